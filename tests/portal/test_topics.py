"""Topics on the site, and who may judge them."""

import pytest

from portal.models import Grant
from storage.connections import select, transaction
from tests.portal import people
from tests.portal.people import page, texts
from tests.portal.story import HIT

HOSTILE_LABEL = "<script>alert(1)</script>"
RIVALS = "bilibili:secret"


@pytest.fixture(autouse=True)
def _topics(site):
    with transaction(site) as work:
        work.execute(
            """
            insert into raw.topic_channels values ('bilibili', 'c', '', '');
            insert into raw.topics values
                ('Q1', 'night market', '夜市', 'a street market', 'Food', '美食', ''),
                ('a&b', %s, null, null, 'Other', '其他', ''),
                ('Q3', 'rivalry', null, null, 'Other', '其他', '');
            insert into raw.topic_candidates values
                ('bilibili', 'hit', 'Q1', 'c', 0.9, true),
                ('bilibili', 'hit', 'a&b', 'c', 0.2, false),
                ('bilibili', 'secret', 'Q1', 'c', 0.9, true),
                ('bilibili', 'secret', 'Q3', 'c', 0.9, true)
            """,
            [HOSTILE_LABEL],
        )
    yield
    with transaction(site) as work:
        work.execute("truncate raw.topic_channels, raw.topics, app.topic_verdicts cascade")


def judge(client, qid, verdict, video=HIT):
    return client.post("/topics/judge/", {"v": video, "qid": qid, "verdict": verdict}).status_code


def test_topics_total_only_the_members_videos_in_their_language():
    client = people.browser(people.member())
    assert texts(page(client, "/topics/"), "tbody td")[:3] == ["night marketFood", "1", "45,000"]
    assert len(page(client, "/topics/", topic="Q1").css("tbody tr")) == 1
    assert client.get("/topics/", {"topic": "Q3"}).status_code == 404
    assert client.get("/topics/", {"topic": "\0"}).status_code == 400
    client.post("/language/", {"language": "zh-hans"})
    assert texts(page(client, "/topics/"), "tbody td")[0] == "夜市美食"


def test_a_verdict_counts_at_once_and_a_second_click_withdraws_it():
    client = people.browser(people.member())
    assert (judge(client, "Q1", "reject"), judge(client, "a&b", "confirm")) == (302, 302)
    (topic,) = page(client, "/topics/").css("tbody a")
    assert texts(page(client, topic.attributes["href"]), "h1") == [HOSTILE_LABEL]
    pressed = page(client, "/video/", v=HIT).css('#topics [aria-pressed="true"]')
    assert [(each.text(), each.attributes["value"]) for each in pressed] == [
        ("Wrong", "withdraw"),
        ("Right", "withdraw"),
    ]
    assert [judge(client, "Q1", "withdraw") for _ in range(2)] == [302, 302]
    assert set(texts(page(client, "/topics/"), "tbody a")) == {"night market", HOSTILE_LABEL}


def test_nobody_judges_what_they_may_only_read(site):
    assert judge(people.browser(people.admin()), "Q3", "confirm", RIVALS) == 302
    client = people.browser(member := people.member())
    assert judge(client, "Q3", "reject", RIVALS) == judge(client, "Q3", "confirm") == 404
    rival = {"kind": "creator", "platform": "bilibili", "target_id": "rival"}
    Grant.objects.create(member=member, may_correct=False, **rival)
    assert [judge(client, "Q3", verdict, RIVALS) for verdict in ("reject", "withdraw")] == [
        404,
        404,
    ]
    card = page(client, "/video/", v=RIVALS)
    assert (len(card.css("#topics a")), card.css("#topics form")) == (2, [])
    assert select(site, "select qid, is_central from app.topic_verdicts") == [("Q3", True)]
