"""The outbox repeats nothing and loses nothing."""

from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta

import pytest
from django.db import connections
from django.urls import reverse

from portal.mail import MOST_REFUSALS, results
from portal.mail.delivery import MailServerError, deliver
from portal.mail.letters import Letter
from portal.mail.operations import queue_failures
from portal.mail.outbox import queue
from portal.models import Alert, Mail, Topic
from reelpulse.health import findings
from storage.connections import transaction
from storage.runs import record_failure
from tests.cli import invoke
from tests.portal import people
from tests.portal.mailbox import text_of


def queue_some(member, count):
    for number in range(count):
        queue(member, Topic.DIGEST, str(number), lambda number=number: Letter(str(number)))


def subjects(mailbox):
    return [message["Subject"] for _, message in mailbox.received]


def mail_state(site):
    return next(finding.state for finding in findings(site) if finding.part == "mail")


def test_a_retry_after_a_dropped_connection_sends_only_the_rest(mailbox):
    queue_some(mei := people.member(), 5)
    mailbox.capacity = 2
    with pytest.raises(MailServerError):
        deliver()
    mailbox.capacity = None
    queue_some(mei, 5)
    assert (deliver(), deliver()) == (3, 0)
    assert subjects(mailbox) == list("01234")
    assert set(Mail.objects.values_list("text", "html")) == {("", "")}


def test_an_outage_loses_nothing_and_status_tells_of_it(mailbox, site):
    queue_some(people.member(), 3)
    mailbox.stop()
    with pytest.raises(MailServerError, match="waits in the outbox"):
        deliver()
    mailbox.start()
    assert mail_state(site) == "failing"
    deliver()
    assert (subjects(mailbox), mail_state(site)) == (list("012"), "ok")


def test_a_server_that_cannot_encrypt_is_sent_nothing_by_default(mailbox, site):
    queue_some(people.member(), 1)
    site.smtp_security = type(site).model_fields["smtp_security"].default
    with pytest.raises(MailServerError, match="STARTTLS"):
        deliver()
    assert mailbox.received == []


@pytest.mark.parametrize("reply", ["450 Try later", "550 No such mailbox"])
def test_a_refused_address_holds_back_no_other_and_is_tried_again(mailbox, reply):
    queue_some(people.member("full"), 1)
    queue_some(people.member(), 1)
    mailbox.refusals["full@example.com"] = reply
    assert deliver() == 1
    assert Mail.objects.get(sent_at=None).last_error == reply
    mailbox.refusals.clear()
    assert deliver() == 1


def test_mail_that_was_refused_too_often_waits_for_the_operator(mailbox, site):
    queue_some(people.member(digest="off"), 1)
    Mail.objects.update(refusal_count=MOST_REFUSALS, last_error="550 No such mailbox")
    assert deliver() == 0
    assert "--retry" in next(one.detail for one in findings(site) if one.part == "mail")

    invoke("members", "mail", "--retry")

    assert "0" in subjects(mailbox)


def test_a_server_that_comes_late_is_sent_no_stale_backlog(mailbox):
    mei = people.member()
    backlog = {Topic.DIGEST: (3, 2, 1), Topic.ALERTS: (8, 6), Topic.ACCOUNT: (30,)}
    for topic, ages in backlog.items():
        for days in ages:
            queue(mei, topic, str(days), lambda days=days: Letter(str(days)))
            Mail.objects.filter(key=days).update(queued_at=datetime.now(UTC) - timedelta(days))

    deliver()

    assert subjects(mailbox) == ["6", "1"]
    assert set(Mail.objects.values_list("text", "html")) == {("", "")}


def test_one_members_failure_holds_back_no_other_members_mail(monkeypatch):
    members = [people.member(name, digest="off") for name in ("first", "second", "third")]
    write = results._alerts_letter
    monkeypatch.setattr(
        results,
        "_alerts_letter",
        lambda to, events: 1 / 0 if to == members[0] else write(to, events),
    )

    with pytest.raises(ZeroDivisionError):
        results.queue_results(datetime.now(UTC))

    assert {mail.member for mail in Mail.objects.all()} == set(members[1:])


def test_an_address_that_cannot_be_written_holds_back_no_other(mailbox, site):
    (slip := people.member("slip")).change(email="slip@example。.com")
    queue_some(slip, 1)
    queue_some(people.member(), 1)
    assert (deliver(), mail_state(site)) == (1, "failing")
    assert len(mailbox.to("mei@example.com")) == 1


def test_senders_at_once_send_each_mail_once(mailbox):
    queue_some(people.member(), 12)

    def sender(_):
        try:
            return deliver()
        finally:
            connections.close_all()

    with ThreadPoolExecutor() as pool:
        assert sum(pool.map(sender, range(3))) == 12
    assert len(set(subjects(mailbox))) == len(mailbox.received) == 12


def test_an_event_whose_mail_could_not_be_written_is_told_next_time(monkeypatch):
    people.member(digest="off")
    with monkeypatch.context() as broken:
        broken.setattr(results, "_alerts_letter", lambda *_: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            results.queue_results(datetime.now(UTC))
    assert not Alert.objects.exists()
    assert results.queue_results(datetime.now(UTC)) == 1


def test_results_that_wait_are_not_sent_to_a_member_who_is_suspended_meanwhile():
    queue_some(mei := people.member(), 2)
    people.browser(people.admin()).post(reverse("decide", args=[mei.pk]), {"status": "suspended"})
    assert list(Mail.objects.values_list("subject", flat=True)) == ["Your account is suspended"]


def test_administrators_alone_hear_once_of_a_failed_run_and_a_held_batch(mailbox, site):
    people.admin()
    people.member()
    for run in ("first", "second"):
        record_failure(site, run, "load", "The disk is full: free some space.")
    with transaction(site) as work:
        work.execute("""
            insert into raw.batches (batch_id, opened_at, status, held_by_gate, held_because)
            values (999, now(), 'held', 'load', 'it holds no record')
        """)
    try:
        assert [queue_failures(datetime.now(UTC)) for _ in range(2)] == [2, 0]
    finally:
        with transaction(site) as work:
            work.execute("delete from raw.batches where batch_id = 999")
    deliver()
    failure, held = mailbox.to("admin@example.com")
    assert "The disk is full" in text_of(failure)
    assert held["Subject"] == "A gate holds batch 999"
