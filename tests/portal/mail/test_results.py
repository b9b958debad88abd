"""Alerts and digests."""

import random
from datetime import UTC, datetime, time, timedelta

import pytest
from django.urls import reverse
from psycopg2.extras import execute_values
from selectolax.lexbor import LexborHTMLParser

from portal import marts
from portal.links import link
from portal.mail import results
from portal.mail.delivery import deliver
from portal.mail.results import queue_results
from portal.models import Alert, AlertKind, Digest, Grant, Mail, Status
from storage.connections import transaction
from tests.portal import people
from tests.portal.mailbox import link_in, text_of
from tests.portal.story import RIVAL_MARKS, YESTERDAY

MEI = "mei@example.com"


def mail_pass(days_later=0):
    queue_results(datetime.now(UTC) + timedelta(days=days_later))
    return deliver()


def test_a_nights_events_come_once_in_one_mail_with_their_comments(mailbox):
    mei = people.member(digest=Digest.OFF, watched_words=["螺蛳粉"])
    assert (mail_pass(), mail_pass()) == (1, 0)
    assert sorted(Alert.objects.values_list("kind", "video_id")) == [
        ("breakout", "hit"),
        ("coverage", "usual1"),
        ("removed", "usual0"),
        ("surge", "hit"),
        ("word", "hit"),
    ]
    (message,) = mailbox.to(MEI, "5 alerts")
    html = LexborHTMLParser(text_of(message, "html"))
    assert not html.css("script, [onerror]")
    for part in (text_of(message), html.text()):
        assert "<b>太烂了，难看死了，很失望</b>" in part
        assert "同问，想去吃螺蛳粉" in part
        assert not any(mark in part for mark in RIVAL_MARKS)
    assert len(people.page(people.browser(mei), "/").css(".event")) == 5


def test_a_watched_word_is_told_again_only_when_there_are_more(mailbox):
    people.member(digest=Digest.OFF, watched_words=["螺蛳粉"])
    mail_pass()
    for told_count, sent_count in ((2, 0), (0, 1)):
        Alert.objects.filter(kind="word").update(
            key=str(told_count), facts={"word": "螺蛳粉", "count": told_count}
        )
        assert mail_pass() == sent_count


def test_watched_words_crowd_no_other_alert_out_of_the_mail(mailbox, monkeypatch):
    monkeypatch.setattr(results, "_MOST_ITEMS", 4)
    people.member(digest=Digest.OFF, watched_words=["剪辑"])
    mail_pass()
    assert "[Video removed]" in text_of(mailbox.to(MEI)[0])


def test_mail_that_waits_follows_the_settings_saved_meanwhile(mailbox):
    mei = people.member()
    assert queue_results(datetime.now(UTC)) == 2
    choices = {"digest": "off", "alerts": ["removed"], "language": "en"}
    people.browser(mei).post(link("preferences"), choices)
    assert mail_pass() == 1
    assert mailbox.to(MEI)[0]["Subject"] == "Video removed: 日常第0期"


def test_revoking_a_grant_loses_no_other_alert_and_repeats_none(mailbox):
    mei = people.member(creator=None, digest=Digest.OFF)

    def grant(video_id):
        return Grant.objects.create(
            member=mei, kind="video", platform="bilibili", target_id=video_id
        )

    grant("usual1")
    mail_pass()
    grant("usual0")
    hit = grant("hit")
    queue_results(datetime.now(UTC))
    people.browser(people.admin()).post(reverse("revoke", args=[hit.pk]))
    mail_pass()
    assert [message["Subject"].strip() for message in mailbox.to(MEI)] == [
        "Comments closed or unreadable: 日常第1期",
        "Video removed: 日常第0期",
    ]


def test_a_title_stays_text_in_the_subject(mailbox):
    people.member(digest=Digest.OFF)
    mail_pass()
    (message,) = mailbox.to(MEI)
    assert message["Subject"].endswith('</script>"& Bcc: x@example.com =?utf-8?q?spoof?=')
    assert "Bcc" not in message


def test_stale_data_is_told_once_with_no_night_to_announce_it(mailbox):
    people.member(digest=Digest.OFF)
    assert [mail_pass(days) for days in (0, 2, 3)] == [1, 1, 0]
    assert len(mailbox.to(MEI, "Stale data: bilibili")) == 1


def test_only_approved_members_get_mail_and_only_the_kinds_they_chose(mailbox):
    people.member("suspended", status=Status.SUSPENDED)
    people.member("pending", status=Status.PENDING)
    people.member("empty-handed", creator=None)
    choices = {"digest": "off", "alerts": ["removed"], "language": "zh-hans"}
    people.browser(people.member()).post(link("preferences"), choices)
    assert mail_pass() == 1
    assert len(mailbox.to(MEI, "视频下架：日常第0期")) == 1


@pytest.mark.parametrize("digest", [Digest.DAILY, Digest.WEEKLY])
def test_a_digest_has_charts_and_comes_once(mailbox, digest):
    people.member(digest=digest)
    mail_pass()
    mail_pass(days_later=1)
    (message,) = mailbox.to(MEI, f"Your videos up to {YESTERDAY}")
    pictures = {part["Content-ID"][1:-1]: part for part in message.walk() if part["Content-ID"]}
    shown = LexborHTMLParser(text_of(message, "html")).css("img")
    assert [image.attributes["src"] for image in shown] == [f"cid:{name}" for name in pictures]
    assert [part.get_content()[1:4] for part in pictures.values()] == [b"PNG", b"PNG"]
    assert not any(mark in text_of(message, "html") for mark in RIVAL_MARKS)


def test_a_day_that_was_read_before_midnight_has_its_digest_by_noon(site):
    people.member(creator="rival", muted_alerts=AlertKind.values)
    evening = datetime.combine(YESTERDAY, time(23), site.timezone)
    with transaction(site) as work:
        work.execute(
            """
            insert into marts.fct_crawl_coverage (
                platform, video_id, run_id, outcome, crawled_at, snapshot_date
            ) values ('bilibili', 'secret', 'evening', 'complete', %s, %s)
            """,
            [evening, YESTERDAY],
        )
    try:
        assert [queue_results(evening + timedelta(hours=hours)) for hours in (2, 14)] == [0, 1]
    finally:
        with transaction(site) as work:
            work.execute("delete from marts.fct_crawl_coverage where run_id = 'evening'")


def test_over_two_weeks_a_digest_comes_daily_or_on_mondays(monkeypatch):
    monkeypatch.setattr(results, "overview_of", lambda member: None)
    daily, weekly = people.member("daily"), people.member("weekly", digest=Digest.WEEKLY)
    sunday, read = datetime(2025, 3, 2, tzinfo=UTC).date(), marts.sql_of
    for day in (sunday + timedelta(days=count) for count in range(14)):
        closed = {"closed_day": f"select date '{day}' as day"}
        monkeypatch.setattr(marts, "sql_of", lambda name, own=closed: own.get(name) or read(name))
        queue_results(datetime.now(UTC))
    digests = Mail.objects.filter(topic="digest").order_by("queued_at")
    assert digests.filter(member=daily).count() == 14
    assert [mail.subject[-5:] for mail in digests.filter(member=weekly)] == ["03-02", "03-09"]


def test_one_click_unsubscribes_from_that_topic_alone(mailbox):
    mei = people.member()
    mail_pass()
    (message,) = mailbox.to(MEI, "Your videos")
    url = link_in(message, "/unsubscribe/")
    assert message["List-Unsubscribe"].strip() == f"<{url}>"
    reader = people.browser(enforce_csrf_checks=True)
    assert reader.get(url).status_code == 200
    assert reader.post(url.replace("digest", "alerts")).status_code == 404
    mei.refresh_from_db()
    assert mei.digest == Digest.DAILY
    reader.post(url, dict([message["List-Unsubscribe-Post"].split("=")]))
    mei.refresh_from_db()
    assert (mei.digest, mei.muted_alerts) == (Digest.OFF, [])


def surge_rate(site, daily_count, usual_share, rise):
    """The share of 2,000 simulated videos that surge on their eighth day."""
    rng, rows = random.Random(daily_count), []
    for video in range(2000):
        for day in range(8):
            count = rng.randint(daily_count, daily_count * 3 // 2)
            share = usual_share + (rise if day == 7 else 0)
            negative = sum(rng.random() < share for _ in range(count))
            rows.append((str(video), YESTERDAY + timedelta(day - 7), count - negative, negative))
    with transaction(site) as work:
        execute_values(
            work,
            """
            insert into marts.fct_video_sentiment_daily (
                platform, neutral_count, video_id, comment_date, positive_count, negative_count
            ) select 'simulated', 0, * from (values %s) as days
            """,
            rows,
            page_size=4000,
        )
        work.execute(
            """
            select avg(is_negative_surge::integer), count(*) from marts.sentiment_turns
            where platform = 'simulated' and comment_date = %s
            """,
            [YESTERDAY],
        )
        rate, night_count = work.fetchone()
        work.connection.rollback()
    assert night_count == 2000
    print(f"{rate:.2%} of nights are surges")
    return rate


@pytest.mark.parametrize(("daily_count", "share"), [(30, 0.1), (30, 0.3), (30, 0.5), (100, 0.3)])
def test_fewer_than_one_steady_night_in_a_hundred_is_a_surge(site, daily_count, share):
    assert surge_rate(site, daily_count, share, rise=0) < 0.01


@pytest.mark.parametrize(("daily_count", "rise"), [(30, 0.4), (100, 0.25)])
def test_planted_surges_are_caught(site, daily_count, rise):
    assert surge_rate(site, daily_count, 0.2, rise) > 0.95
