"""Offers, requests and licences, with their record and their mail."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor

import psycopg2
import pytest
from django.db import IntegrityError, connections

from portal.exchange import deals, processing, record
from portal.exchange.models import Entry, Licence, Offer, State, Work, live_licences
from portal.mail.subscriptions import unsubscribe_path, withdraw_mail
from portal.models import Grant, Mail, Status, Topic
from storage.connections import owner_login, portal_login, transaction
from tests.cli import eventually, invoke
from tests.portal.exchange.market import TERMS, events_of, run_out
from tests.portal.mailbox import link_in, text_of
from tests.portal.people import texts
from tests.portal.story import HIT, HOSTILE_TEXT, HOSTILE_TITLE

SWAP = {"payment": "swap", "price": ""}


def subjects_for(trader):
    mails = Mail.objects.filter(member=trader.member).order_by("queued_at")
    return [mail.subject.partition(":")[0] for mail in mails]


def assert_no_dead_link(trader, page):
    for address in {link.attributes["href"] for link in page.css("main a")}:
        assert trader.browser.get(address).status_code == 200, address


@pytest.mark.parametrize(
    ("deeds", "state"),
    [
        (["accept"], "active"),
        (["refuse", "accept"], "refused"),
        (["withdraw", "accept"], "withdrawn"),
        (["accept", "revoke", "accept"], "revoked"),
        (["revoke"], "requested"),
        (["accept", "withdraw", "refuse", "accept"], "active"),
    ],
)
def test_a_request_is_settled_once(mei, lan, deeds, state):
    licence = lan.ask(mei.offer(mei.listed()))
    for deed in deeds:
        (lan if deed == "withdraw" else mei).settle(licence, deed)
    assert licence.state == state
    assert len(events_of(licence)) == {"requested": 1, "revoked": 3}.get(state, 2)


def test_each_side_can_do_only_its_own_deeds(mei, lan, bo, admin):
    work = mei.listed()
    licence = lan.ask(offer := mei.offer(work))
    for deed in ("accept", "refuse", "revoke"):
        assert lan.settle(licence, deed).status_code == 403
        assert bo.settle(licence, deed).status_code == 404
        assert admin.settle(licence, deed).status_code == 404
    assert mei.settle(licence, "withdraw").status_code == 403
    for name, row in (("make-offer", work), ("close-offer", offer), ("edit-work", work)):
        assert lan.post(name, row, **TERMS, title="Mine").status_code == 404
    assert lan.post("remove-work", work).status_code == 404
    assert "your own work" in mei.post("ask", offer).text
    assert "already" in lan.post("ask", offer).text
    assert Entry.objects.count() == 2


def test_two_requests_accepted_at_once_cannot_both_win_an_exclusive_licence(
    mei, lan, bo, monkeypatch
):
    work = mei.listed()
    # Under two offers, so that no lock on one offer would do.
    exclusive = lan.ask(mei.offer(work, is_exclusive=True))
    for terms in ({"is_exclusive": True, "day_count": 7}, {}):
        rival = bo.ask(mei.offer(work, **terms))
        check, start = deals._require_grantable, threading.Barrier(2)

        def slowly(licence, check=check):
            halves = check(licence)
            time.sleep(0.2)  # Without the lock, both would have passed the check by now.
            return halves

        def accept(licence, start=start):
            start.wait()
            try:
                return mei.settle(licence, "accept").status_code
            finally:
                connections.close_all()

        with monkeypatch.context() as patched, ThreadPoolExecutor(2) as pool:
            patched.setattr(deals, "_require_grantable", slowly)
            assert list(pool.map(accept, (exclusive, rival))) == [200, 200]
        assert live_licences().count() == 1
        Licence.objects.update(state=State.REVOKED)
        exclusive = lan.ask(exclusive.offer)


def test_the_database_itself_holds_one_exclusive_licence(mei, lan, bo):
    offer = mei.offer(mei.listed(), is_exclusive=True)
    lan.ask(offer), bo.ask(offer)
    with pytest.raises(IntegrityError):
        Licence.objects.update(state=State.ACTIVE)


def test_an_exclusive_licence_shuts_others_out_until_it_ends(mei, lan, bo):
    work = mei.listed()
    waiting = bo.ask(shared := mei.offer(work))
    exclusive = mei.license(work, lan, is_exclusive=True)
    assert events_of(waiting) == ["requested", "refused"]
    assert "is under an exclusive licence" in bo.post("ask", shared).text
    run_out(exclusive)
    mei.settle(bo.ask(shared), "accept")
    assert "cannot be exclusive while others" in lan.post("ask", exclusive.offer).text
    assert events_of(exclusive)[-1] == "expired"


def test_a_swap_begins_and_ends_for_both_sides(mei, lan, bo):
    offer, theirs = mei.offer(mei.listed(), **SWAP), lan.listed("Harbour")
    assert "Choose one of your works" in lan.post("ask", offer).text
    assert lan.post("ask", offer, swapped_for=bo.listed().pk).status_code == 400
    mei.settle(lan.ask(offer, swapped_for=theirs.pk), "accept")
    held = {(licence.licensee.name, licence.work.title) for licence in live_licences()}
    assert held == {("lan", "Night market"), ("mei", "Harbour")}
    lan.settle(live_licences().get(work=theirs), "revoke")
    assert not live_licences()


def test_a_swap_cannot_give_what_has_been_licensed_exclusively_meanwhile(mei, lan, bo):
    asked = lan.ask(mei.offer(mei.listed(), **SWAP), swapped_for=(theirs := lan.listed("A")).pk)
    lan.license(theirs, bo, is_exclusive=True)
    assert "“A” is under an exclusive licence" in mei.settle(asked, "accept").text
    assert live_licences().get().licensee == bo.member


def test_withdrawing_an_offer_ends_its_requests_and_removing_a_work_its_licences(mei, lan, bo):
    licence = mei.license(work := mei.listed(), lan)
    waiting = bo.ask(licence.offer)
    mei.post("close-offer", licence.offer)
    assert (events_of(waiting)[-1], live_licences().count()) == ("refused", 1)
    assert "was withdrawn" in bo.post("ask", licence.offer).text
    mei.post("remove-work", work)
    assert events_of(licence)[-1] == "revoked"
    assert lan.get("work", work).status_code == 404
    assert "A work in this deal was removed" in lan.page("licence", licence).text()


def test_each_side_is_mailed_what_it_did_not_do_itself_once(mei, lan, bo, mailbox):
    licence = mei.license(mei.listed(), lan, right="download", price="1200.5")
    (granted,) = eventually(lambda: mailbox.to("lan@example.com", "Licence granted"), 30)
    assert "1,200.50 CNY · View and download · 30 days · Not exclusive" in text_of(granted)
    assert link_in(granted, "/exchange/").endswith(f"/licences/{licence.pk}/")
    assert granted["List-Unsubscribe"]
    bo.member.change(language="zh-hans")
    run_out(bo.ask(licence.offer)), run_out(licence)
    processing.settle(), processing.settle()
    assert sorted(subjects_for(mei)) == [
        "Licence expired",
        "Licence requested",
        "Licence requested",
        "Request expired unanswered",
    ]
    assert subjects_for(lan) == ["Licence granted", "Licence expired"]
    assert subjects_for(bo) == ["申请逾期未答复：Night market"]
    eventually(lambda: len(mailbox.received) == 7, 30)


def test_a_notice_that_cannot_be_written_holds_back_no_other(mei, lan, bo, monkeypatch):
    offer, write = mei.offer(mei.listed()), record._letter
    for trader in (lan, bo):
        deals.request(offer, trader.member, None, "")
    monkeypatch.setattr(record, "_letter", lambda e: write(e) if e.licensee_name == "bo" else 1 / 0)
    with pytest.raises(ZeroDivisionError):
        processing.settle()
    assert "mei → bo" in Mail.objects.get().text


def test_notices_survive_a_change_of_grants_but_not_unsubscribing(mei, lan):
    lan.ask(mei.offer(mei.listed()))
    withdraw_mail(mei.member)
    processing.settle()
    assert subjects_for(mei) == ["Licence requested"]
    mei.browser.post(unsubscribe_path(mei.member, Topic.EXCHANGE))
    processing.settle()
    assert subjects_for(mei) == []


def test_both_sides_read_the_same_record_and_nobody_else_does(mei, lan, bo):
    mei.settle(licence := mei.license(mei.listed(), lan), "revoke")
    lines = texts(lan.page("record"), ".line")
    assert len(lines) == 3
    assert texts(mei.page("record"), ".line")[:3] == lines
    assert texts(bo.page("record"), ".line") == []
    assert bo.get("licence", licence).status_code == 404


@pytest.mark.parametrize("login", [portal_login, owner_login])
@pytest.mark.parametrize("statement", ["update {} set title = ''", "delete from {}"])
def test_the_record_cannot_be_changed(site, login, statement):
    with pytest.raises(psycopg2.Error, match="append-only"), transaction(site, login(site)) as work:
        work.execute(statement.format("app.portal_entry"))


def test_a_removed_members_licensees_are_told_and_keep_the_record(mei, lan, bo, admin):
    licence = mei.license(mei.listed(), lan)
    mei.settle(bo.ask(mei.offer(licence.work, **SWAP), swapped_for=bo.listed("A").pk), "accept")
    assert "Licences ended: 3." in invoke("members", "remove", mei.member.email).stderr
    assert (Work.objects.get().title, Licence.objects.count()) == ("A", 0)
    told = Mail.objects.get(member=lan.member, subject__startswith="Licence revoked")
    assert f"/licences/{licence.pk}/" in told.text
    assert "mei → lan · An account in this deal was deleted." in lan.page("licence", licence).text()
    assert bo.get("licence", licence).status_code == 404
    for trader in (lan, bo, admin):
        assert_no_dead_link(trader, trader.page("record"))


def test_a_suspended_owners_licences_run_on_and_an_administrator_finds_the_work(mei, lan, admin):
    licence = mei.license(mei.listed(), lan)
    mei.member.change(status=Status.SUSPENDED)
    page = lan.page("licence", licence)
    assert page.css("video:not([poster])")
    assert_no_dead_link(lan, page)
    assert admin.page("record").css(f'a[href$="/works/{licence.work.pk}/"]')


@pytest.mark.parametrize(
    "terms",
    [
        {"price": ""},
        {"price": "-1"},
        {"price": "NaN"},
        {"price": "1e30"},
        {"price": "0.001"},
        {"day_count": "0"},
        {"day_count": "99999999999"},
        {"payment": "swap"},
        {"right": "own"},
    ],
)
def test_terms_that_make_no_sense_are_refused(mei, terms):
    assert 'class="error"' in mei.post("make-offer", mei.listed(), **TERMS | terms).text
    assert not Offer.objects.exists()


def test_the_catalogue_is_searched_and_holds_only_listed_works_of_approved_members(mei, lan, bo):
    mei.listed("夜市 100%", description="Noodles"), mei.listed("Harbour")
    mei.listed("Held", stage="held"), bo.listed("Suspended")
    bo.member.change(status=Status.SUSPENDED)

    def found(query):
        return texts(lan.page("exchange", q=query), ".work b")

    assert found("") == found("MEI") == ["Harbour", "夜市 100%"]
    assert found("夜") == found("%") == found("noodles　mei") == ["夜市 100%"]
    assert found("noodles harbour") == []


def test_figures_show_only_while_the_owner_shares_a_video_of_their_own(mei, lan):
    work = mei.listed()
    assert not lan.page("work", work).css(".figures")
    mei.post("edit-work", work, title="Hit", figures_of="bilibili:secret")
    assert not lan.page("work", work).css(".figures")
    mei.post("edit-work", work, title="Hit", figures_of=HIT)
    assert texts(lan.page("work", work), ".figures dd")[0] == "45,000"
    assert "45,000" in lan.page("exchange").text()
    Grant.objects.update(may_correct=False)
    assert not lan.page("work", work).css(".figures")


def test_titles_and_notes_stay_text(mei, lan):
    work = mei.listed(HOSTILE_TITLE, description=HOSTILE_TEXT)
    licence = lan.ask(
        mei.offer(work, **SWAP), swapped_for=lan.listed(HOSTILE_TEXT).pk, remark="<i>"
    )
    pages = [("exchange",), ("work", work), ("licences",), ("licence", licence), ("record",)]
    for document in (trader.page(*page) for trader in (mei, lan) for page in pages):
        assert not document.css("script, [onerror], i")
        assert HOSTILE_TITLE[:27] in document.text()
    assert "<script>" not in Mail.objects.get().html
