"""The pages and members' commands that benchmarks/interfaces.py times."""

import multiprocessing
import os
import random
import re
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from typing import Any

import httpx
from homes import CREATOR_COUNT
from interfaces_trials import PLATFORM, Step, Trial
from members_site import pages_around, signed_in_member

from portal.addresses import site_url
from portal.bootstrap import start_django
from portal.links import link
from reelpulse.services import portal
from storage.connections import select

REPEATS = 5
OWNER, LICENSEE, ADMIN = range(3)
_PASSWORD = "a long benchmark phrase"
_PLAIN_PAGES = {
    OWNER: "topics copies cover follow preferences change-password my-works upload",
    LICENSEE: "exchange licences record",
    ADMIN: "members review",
    None: "sign-in register forgotten-password mail-sent",
}

# Who asks, and for what.
Visit = tuple[int | None, str]


def in_home(trial: Trial, work: Callable[[Trial], Any]) -> Any:
    """A process can start Django for one home only."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(_with_django, trial, work).result()


def _with_django(trial: Trial, work: Callable[[Trial], Any]) -> Any:
    os.environ["REELPULSE_HOME"] = str(trial.settings.home)
    start_django()
    return work(trial)


def add_members(trial: Trial) -> None:
    """The owner is granted every creator, and uploads a work."""
    from portal.exchange import uploads
    from portal.models import Member

    creators = [(PLATFORM, f"c{number}") for number in range(CREATOR_COUNT)]
    cookies = [
        signed_in_member(who, creators if who == OWNER else [], who == ADMIN)
        for who in (OWNER, LICENSEE, ADMIN)
    ]
    (trial.folder / "cookies").write_text("\n".join(cookies))
    with (trial.folder / "clip.mp4").open("rb") as clip:
        uploads.store(Member.objects.earliest("pk"), clip, title="A work")


def license_and_list_pages(trial: Trial) -> dict[str, Visit]:
    from django.urls import reverse

    from portal.exchange import deals
    from portal.exchange.models import Right, Work
    from portal.models import Member

    work, licensee = Work.objects.get(), Member.objects.order_by("pk")[LICENSEE]
    offer = deals.make_offer(
        work, right=Right.DOWNLOAD, day_count=30, is_exclusive=False, price=1, currency="CNY"
    )
    deals.accept(licence := deals.request(offer, licensee, None, ""))
    busiest, other = select(
        trial.settings,
        """
        select distinct on (collected_count, video_id)
            platform, video_id, root_comment_id, comment_date, keywords
        from marts.fct_comments inner join marts.video_summary using (platform, video_id)
        where keywords != '{}' and root_comment_id is not null and comment_date is not null
        order by collected_count desc, video_id, depth desc, comment_id limit 2
        """,
    )
    own = pages_around(busiest, other, random.Random(0)) | {
        "copy-still": link("copy-still", v=f"{PLATFORM}:v0", other=f"{PLATFORM}:v1", moment="late"),
        **{name: reverse(name, args=[work.pk]) for name in ("work", "edit-work")},
        **{name: reverse(name, args=[work.pk]) for name in ("work-poster", "work-preview")},
        **{f"export {kind}": reverse("export", args=[kind]) for kind in ("csv", "xlsx")},
    }
    licensed = ("licence", "playlist", "stream-key", "download")
    return {
        **{name: (OWNER, path) for name, path in own.items()},
        **{name: (LICENSEE, reverse(name, args=[licence.pk])) for name in licensed},
        "segment": (LICENSEE, reverse("segment", args=[licence.pk, 0])),
        "member": (ADMIN, reverse("member", args=[work.owner.pk])),
        **{
            name: (who, link(name)) for who, names in _PLAIN_PAGES.items() for name in names.split()
        },
    }


def site(trial: Trial) -> Iterator[Step]:
    command, visits = trial.command, in_home(trial, license_and_list_pages)
    cookies = dict(enumerate((trial.folder / "cookies").read_text().splitlines()))
    yield command("exchange run", unit="A download to watermark")
    yield Step("The site's start", partial(portal.start, trial.settings))
    with httpx.Client(base_url=site_url(trial.settings), trust_env=False, timeout=120) as client:

        def get(name: str) -> httpx.Response:
            who, path = visits[name]
            return client.get(path, headers={"Cookie": cookies.get(who, "")}).raise_for_status()

        def post(name: str, status: int, fields: dict[str, str], **files: bytes) -> None:
            (who, path), form = visits[name], get(name)
            (token, *_) = re.findall(r'name="csrfmiddlewaretoken" value="(\w+)"', form.text)
            jar = [cookies.get(who, ""), *map("=".join, form.cookies.items())]
            headers = {"Cookie": "; ".join(filter(None, jar)), "X-CSRFToken": token}
            answer = client.post(path, headers=headers, data=fields, files=files or None)
            assert answer.status_code == status, answer

        for name in visits:
            repeats = 1 if name.startswith("export") else REPEATS
            yield Step(f"Page: {name}", partial(get, name), repeats=repeats)
        clip = (trial.folder / "clip.mp4").read_bytes()
        picture = (trial.folder / "pictures/0.jpg").read_bytes()
        try_cover = partial(post, "cover", 200, {}, uploads=picture)
        yield Step("Form: cover", try_cover, unit="A picture, and loading the model")
        upload = partial(post, "upload", 302, {"title": "Another"}, file=clip)
        yield Step("Form: upload", upload, unit="A clip")
        add_admin = partial(trial.run, "members add-admin new@example.com", stdin=_PASSWORD)
        yield Step("`members add-admin`", add_admin)
        login = {"username": "new@example.com", "password": _PASSWORD}
        yield Step("Form: sign-in", partial(post, "sign-in", 302, login))
        (trial.folder / "leak.mp4").write_bytes(get("download").content)
    portal.daemon(trial.settings).stop()
    yield command("exchange trace", "leak.mp4", unit="A clip")
    for name in ("list", "outbox", "mail"):
        yield command(f"members {name}")
    yield command("members remove", f"benchmark{OWNER}@example.com")
