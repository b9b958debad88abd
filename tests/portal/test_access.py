"""Nobody sees or changes what is not theirs."""

import io
import uuid
import zipfile

import psycopg2
import pytest
from django.urls import get_resolver, reverse

from portal.links import link
from portal.models import FollowRequest, Grant, Member, Status
from storage.connections import analyst_login, portal_login, select, transaction
from tests.portal import people
from tests.portal.story import HIT, RIVAL_MARKS

RIVALS = "bilibili:secret"
PUBLIC = {"register", "mail-sent", "confirm", "sign-in", "language", "unsubscribe"}
PUBLIC |= {"forgotten-password", "new-password"}
OWN_ACCOUNT = {"standing", "sign-out"}
ADMINS = {"members", "member", "decide", "grant", "revoke", "answer", "review", "release"}


def every_url(rival):
    """Each of the site's addresses by name, aimed at the rival's things. A new one joins itself."""
    asked = FollowRequest.objects.create(
        member=rival, url="https://www.bilibili.com/video/BV1GJ411x7h7", is_own=True
    )
    known = {
        "member_id": rival.pk,
        "grant_id": Grant.objects.get(member=rival).pk,
        "request_id": asked.pk,
        "token": f"{rival.pk}.digest:guess",
        "uidb64": "MQ",
        # tests/portal/exchange/test_rights.py aims these at real works and licences.
        **dict.fromkeys(("work_id", "licence_id"), uuid.UUID(int=0)),
        **dict.fromkeys(("offer_id", "number"), 0),
    }
    for name, (forms, *_) in get_resolver().reverse_dict.items():
        for extension in ("csv", "xlsx") if name == "export" else [None]:
            if isinstance(name, str):
                values = known | {"extension": extension}
                yield name, reverse(name, kwargs={key: values[key] for key in forms[0][1]})


def requests_to(client, url, rival):
    aimed = {"v": ["bilibili:usual0", RIVALS], "thread": "theirs"}
    changes = {"platform": "bilibili", "comment_id": "theirs", "sentiment": "positive"}
    changes |= {"status": "refused", "kind": "video", "target_id": "hit", "member_id": rival.pk}
    yield client.get(url)
    yield client.get(url, aimed)
    yield client.get(url, {"v": HIT, "thread": "theirs"})
    yield client.get(url, {"q": "螺蛳粉", "kind": "all"})
    yield client.post(url, changes)


def content_of(response):
    content = response.getvalue()
    if content.startswith(b"PK"):
        with zipfile.ZipFile(io.BytesIO(content)) as workbook:
            content = b"".join(map(workbook.read, workbook.namelist()))
    return content.decode()


def entered(site):
    """All that people have entered, apart from when they last signed in."""
    tables = ("portal_grant", "portal_followrequest", "corrections", "watchlist", "portal_mail")
    members = Member.objects.order_by("pk").values("status", "is_admin", "digest", "password")
    return [list(members), *(select(site, f"select * from app.{name}") for name in tables)]


@pytest.mark.parametrize("status", [None, *Status])
def test_every_url_keeps_the_rivals_things_from_everyone_else(site, status):
    rival = people.member("对手", "rival", introduction="对手")
    # All but the approved member hold the rival's own grant, and even an administrator's flag.
    is_approved = status == Status.APPROVED
    walker = status and people.member(
        "walker", "mei" if is_approved else "rival", status=status, is_admin=not is_approved
    )
    urls = sorted(every_url(rival), key=lambda named: named[0] == "sign-out")
    client = people.browser(walker)
    before = entered(site)

    for name, url in urls:
        for response in requests_to(client, url, rival):
            assert not any(mark in content_of(response) for mark in RIVAL_MARKS), url
            if name in PUBLIC or (walker and name in OWN_ACCOUNT):
                continue
            if not is_approved:
                assert response.url.startswith(link("standing" if walker else "sign-in")), url
            elif name in ADMINS:
                assert response.status_code == 403, url

    assert {name for name, _ in urls} > PUBLIC | OWN_ACCOUNT | ADMINS
    assert entered(site) == before


def test_the_same_walk_shows_the_rival_their_things(site):
    rival = people.member("rival", "rival")
    client = people.browser(rival)
    shown_by = {
        name
        for name, url in every_url(rival)
        if name != "sign-out"
        for response in requests_to(client, url, rival)
        if any(mark in content_of(response) for mark in RIVAL_MARKS)
    }
    results = {"overview", "videos", "video", "comments", "thread", "export"}
    assert shown_by == results | {"copies", "upload"}
    assert len(select(site, "select * from app.corrections")) == 1


def test_totals_and_charts_count_only_what_is_granted():
    mei = people.member(creator=None)
    Grant.objects.create(member=mei, kind="video", platform="bilibili", target_id="usual0")
    overview = people.page(people.browser(mei), "/")
    assert people.texts(overview, ".tile strong") == ["7,000", "–", "0", "0"]
    assert {title.split(": ")[1] for title in people.texts(overview, "rect title")} == {"1,000"}


def test_a_read_only_grant_shows_comments_but_takes_no_correction(site):
    mei = people.member()
    Grant.objects.update(may_correct=False)
    client = people.browser(mei)
    explorer = people.page(client, "/comments/")
    assert explorer.css(".comment")
    assert not explorer.css("form.labels")
    correction = {"platform": "bilibili", "comment_id": "question", "sentiment": "negative"}
    assert client.post(link("correct"), correction).status_code == 404
    assert select(site, "select * from app.corrections") == []


def test_suspending_and_revoking_act_on_a_session_that_is_open():
    mei, office = people.member(), people.browser(people.admin())
    client = people.browser(mei)
    assert client.get("/video/", {"v": HIT}).status_code == 200
    office.post(reverse("revoke", args=[Grant.objects.get().pk]))
    assert client.get("/video/", {"v": HIT}).status_code == 404
    office.post(reverse("decide", args=[mei.pk]), {"status": "suspended"})
    assert "Your account is suspended" in client.get("/", follow=True).text


def test_a_form_from_another_site_is_refused():
    client = people.browser(people.member(), enforce_csrf_checks=True)
    assert client.post(link("preferences"), {"digest": "off", "language": "en"}).status_code == 403


@pytest.mark.parametrize(
    ("login", "statement"),
    [
        (portal_login, "select from raw.comments"),
        (portal_login, "delete from marts.fct_comments"),
        (portal_login, "delete from app.watchlist"),
        (portal_login, "insert into app.watchlist (url, is_authorised) values ('', true)"),
        (portal_login, "select from app.batch_releases"),
        (portal_login, "create table app.more ()"),
        (analyst_login, "select from app.portal_member"),
    ],
)
def test_each_database_role_keeps_to_its_own(site, login, statement):
    with pytest.raises(psycopg2.errors.InsufficientPrivilege), transaction(site, login(site)) as w:
        w.execute(statement)
