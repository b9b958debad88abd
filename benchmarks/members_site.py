"""Times the members' site under ten clients at once, on the home that REELPULSE_HOME names.

python benchmarks/members_site.py [--seconds 40] [--creators 3] [--admin]

`benchmarks/warehouse.py first-night` makes such a home. Use a copy: this adds accounts to it.
Each client is another member, granted the busiest creators' videos or, with --admin, everything.
It asks for its next page as soon as it has the last, and shares the processors with the site.
"""

import argparse
import random
import statistics
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection
from typing import Any

from portal.addresses import SERVER
from portal.bootstrap import start_django
from portal.links import link
from reelpulse.output import Format, print_rows
from reelpulse.services import portal
from reelpulse.services.home import stop_everything
from reelpulse.services.stores import open_home
from storage.connections import LOOPBACK, select
from storage.settings import Settings
from storage.vault import read_vault

CLIENT_COUNT = 10
WARM_UP_SECONDS = 5

Timing = tuple[str, float]


def signed_in_member(number: int, creators: list[Any], is_admin: bool) -> str:
    """Make a member, and return the cookie of a session."""
    from django.conf import settings
    from django.test import Client

    from portal.models import Grant, Member, Status

    Member.objects.filter(email=(email := f"benchmark{number}@example.com")).delete()
    member = Member.objects.create(email=email, status=Status.APPROVED, is_admin=is_admin)
    for platform, creator_id in creators:
        Grant.objects.create(member=member, kind="creator", platform=platform, target_id=creator_id)
    client = Client()
    client.force_login(member, "django.contrib.auth.backends.ModelBackend")
    return client.cookies[settings.SESSION_COOKIE_NAME].OutputString(attrs=[])


def pages_around(comment: Any, other: Any, rng: random.Random) -> dict[str, str]:
    """One of each kind of page. Starting from a comment favours big videos and common words."""
    word, day = rng.choice(comment.keywords), comment.comment_date
    second = f"&v={other.platform}:{other.video_id}"
    return {
        "overview": link("overview"),
        "videos": link("videos", order=rng.choice(["", "views", "sentiment"])),
        "video": link("video", comment),
        "compare": link("compare", comment) + second,
        "all comments": link("comments", order=rng.choice(["", "newest"]), page=rng.randint(1, 3)),
        "a video's comments": link("comments", comment, order=rng.choice(["", "newest"])),
        "a chart's bar": link("comments", comment, since=day, until=day, sentiment="negative"),
        "a keyword": link("comments", comment, keyword=word),
        "unanswered": link("comments", comment, kind="unanswered"),
        "search": link("comments", q=word),
        "thread": link("thread", comment, thread=comment.root_comment_id),
    }


def browse(port: int, cookie: str, comments: list[Any], seed: int, seconds: int) -> list[Timing]:
    rng, timings = random.Random(seed), []
    server = HTTPConnection(LOOPBACK, port)
    counted_from = time.perf_counter() + WARM_UP_SECONDS
    while time.perf_counter() < counted_from + seconds:
        comment = rng.choice(comments)
        other = rng.choice([each for each in comments if each.video_id != comment.video_id])
        pages = list(pages_around(comment, other, rng).items())
        for kind, path in rng.sample(pages, len(pages)):
            started = time.perf_counter()
            server.request("GET", path, headers={"Cookie": cookie})
            response = server.getresponse()
            assert response.read().endswith(b"</html>"), path
            assert response.status == 200, path
            if started > counted_from:
                timings.append((kind, time.perf_counter() - started))
    return timings


def measure(settings: Settings, seconds: int, creator_count: int, is_admin: bool) -> list[Timing]:
    busiest = select(
        settings,
        """
        select platform, creator_id from marts.video_summary where creator_id is not null
        group by platform, creator_id order by sum(collected_count) desc
        """,
    )
    visits = []
    for number in range(CLIENT_COUNT):
        creators = [busiest[(number + step) % len(busiest)] for step in range(creator_count)]
        comments = select(
            settings,
            """
            select platform, video_id, root_comment_id, comment_date, keywords
            from marts.fct_comments inner join marts.dim_videos using (platform, video_id)
            where (platform, creator_id) in %s and keywords != '{}' and root_comment_id is not null
            order by md5(comment_id) limit 300
            """,
            [tuple(map(tuple, creators))],
        )
        visits.append((signed_in_member(number, creators, is_admin), comments, number, seconds))
    portal.start(settings)
    port = read_vault(settings).ports[SERVER]
    with ThreadPoolExecutor(CLIENT_COUNT) as pool:
        clients = [pool.submit(browse, port, *visit) for visit in visits]
        return [timing for client in clients for timing in client.result()]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=int, default=40)
    parser.add_argument("--creators", type=int, default=3)
    parser.add_argument("--admin", action="store_true")
    arguments = parser.parse_args()
    settings = open_home()
    try:
        start_django()
        (stored,) = select(settings, "select count(*) from marts.fct_comments")
        timings = measure(settings, arguments.seconds, arguments.creators, arguments.admin)
    finally:
        stop_everything(settings)
    milliseconds = defaultdict(list)
    for kind, spent in sorted(timings):
        milliseconds[kind].append(spent * 1000)
    milliseconds["every page"] = [spent * 1000 for _, spent in timings]
    rows = [
        (
            kind,
            len(each),
            round(statistics.median(each)),
            round(statistics.quantiles(each, n=20)[-1]),
        )
        for kind, each in milliseconds.items()
    ]
    print(f"{stored[0]:,} comments stored, {CLIENT_COUNT} clients")
    print_rows(("page", "count", "median_ms", "p95_ms"), rows, Format.TABLE)


if __name__ == "__main__":
    main()
