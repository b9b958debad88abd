"""Registering, signing in, and an administrator's decisions."""

from datetime import UTC, datetime, timedelta

from django.urls import reverse

from crawlers.sites import identify
from portal.links import link
from portal.models import FollowRequest, Grant, Mail, Member, Status
from storage.watchlist import watch, watched_sources
from tests.cli import eventually, invoke, reelpulse, rows
from tests.portal import people
from tests.portal.mailbox import link_in
from tests.portal.people import PASSWORD

CREATOR_URL = "https://space.bilibili.com/42"


def register(email="Mei@Example.com", password=PASSWORD):
    form = {"name": "小梅", "email": email, "password": password}
    return people.browser().post(link("register"), form)


def sign_in(password=PASSWORD, email="mei@example.com", **headers):
    form = {"username": email, "password": password}
    return people.browser().post(link("sign-in"), form, headers=headers).status_code


def test_a_link_confirms_only_the_password_that_was_chosen_with_it(mailbox):
    register(password="a stranger's choice")
    eventually(lambda: mailbox.received)
    register()
    eventually(lambda: len(mailbox.received) == 2)
    strangers, own = (link_in(message, "/confirm/") for message in mailbox.to("mei@example.com"))
    assert people.browser().post(strangers).status_code == 404
    people.browser().get(own)
    assert Member.objects.get().status == Status.UNCONFIRMED
    people.browser().post(own, {"password": PASSWORD})
    assert Member.objects.get().status == Status.PENDING
    assert (sign_in("a stranger's choice"), sign_in(email="MEI@example.com")) == (200, 302)


def test_an_applicant_cannot_confirm_a_password_that_a_stranger_chose_after_them(mailbox):
    register()
    eventually(lambda: mailbox.received)
    register(password="a stranger's choice")
    eventually(lambda: len(mailbox.received) == 2)
    newest = link_in(mailbox.to("mei@example.com")[-1], "/confirm/")
    assert "Register again" in people.browser().post(newest, {"password": PASSWORD}).text
    assert Member.objects.get().status == Status.UNCONFIRMED


def test_with_no_mail_server_a_stranger_cannot_replace_an_applicants_password():
    register()
    register(password="a stranger's choice")
    assert (sign_in("a stranger's choice"), sign_in()) == (200, 302)


def test_registering_a_known_address_looks_the_same_and_changes_nothing():
    people.member()
    assert register(password="another long one").url == register("new@example.com").url
    assert sign_in() == 302
    assert Member.objects.get(name="mei").status == Status.APPROVED


def test_an_address_that_nobody_confirms_is_forgotten_after_a_month(mailbox):
    people.member(), people.member("robot", status=Status.UNCONFIRMED)
    Member.objects.update(joined_at=datetime.now(UTC) - timedelta(days=31))
    register("new@example.com")
    eventually(lambda: mailbox.received)
    assert {member.email[:3] for member in Member.objects.all()} == {"mei", "new"}


def test_a_weak_password_is_refused():
    assert "too common" in register(password="password123").text
    assert not Member.objects.exists()


def test_an_address_that_no_mail_can_reach_is_refused():
    assert "Enter a valid email address" in register("mei@example。.com").text
    assert not Member.objects.exists()


def test_the_forms_cannot_flood_a_mailbox_or_many():
    for _ in range(7):
        register()
    assert Mail.objects.count() == 5
    statuses = [register(f"robot{number}@example.com").status_code for number in range(20)]
    assert statuses == [302] * 19 + [429]


def test_a_forgotten_password_is_replaced_through_a_link_that_works_once(mailbox):
    people.member()
    client = people.browser()
    client.post(link("forgotten-password"), {"email": "mei@example.com"})
    (message,) = eventually(lambda: mailbox.to("mei@example.com"))
    form_url = client.get(link_in(message, "/password/")).url
    client.post(form_url, {"new_password1": "green lantern 5", "new_password2": "green lantern 5"})
    assert (sign_in(), sign_in("green lantern 5")) == (200, 302)
    assert "expired" in people.browser().get(link_in(message, "/password/")).text


def test_a_member_changes_their_password():
    client, new = people.browser(people.member()), "green lantern 5"
    form = {"old_password": PASSWORD, "new_password1": new, "new_password2": new}
    assert "Saved." in client.post(link("change-password"), form, follow=True).text
    assert (sign_in(), sign_in(new)) == (200, 302)


def test_five_wrong_passwords_lock_out_that_client_alone():
    people.member()

    def attempt(password, client, invented):
        spelling = "MEI@example.com" if invented % 2 else "mei@example.com"
        return sign_in(password, spelling, x_forwarded_for=f"192.0.2.{invented}, {client}")

    assert [attempt("wrong", "198.51.100.1", n) for n in range(5)] == [200] * 4 + [429]
    assert attempt(PASSWORD, "198.51.100.1", 9) == 429
    assert attempt(PASSWORD, "198.51.100.2", 9) == 302


def test_an_unconfirmed_address_is_approved_only_where_no_mail_can_confirm_it(site):
    applicant, office = people.member(status=Status.UNCONFIRMED), people.browser(people.admin())
    for smtp_host, status in (("set", Status.UNCONFIRMED), (None, Status.APPROVED)):
        site.smtp_host = smtp_host
        office.post(reverse("decide", args=[applicant.pk]), {"status": "approved"})
        assert Member.objects.get(pk=applicant.pk).status == status


def test_an_administrator_cannot_shut_themselves_out():
    admin = people.admin()
    people.browser(admin).post(reverse("decide", args=[admin.pk]), {"status": "suspended"})
    assert Member.objects.get().is_approved


def ask_and_answer(status):
    client, office = people.browser(people.member(creator=None)), people.browser(people.admin())
    assert "not the page of one video" in client.post(link("follow"), {"url": "hello"}).text
    client.post(link("follow"), {"url": f"看看 {CREATOR_URL}?spm=1"})
    assert Mail.objects.get().member.is_admin
    assert CREATOR_URL in office.get(link("members")).text
    office.post(reverse("answer", args=[FollowRequest.objects.get().pk]), {"status": status})


def test_an_approved_request_is_watched_and_granted(site):
    ask_and_answer("approved")
    (source,) = watched_sources(site)
    assert (source.kind, source.target_id, source.is_authorised) == ("creator", "42", False)
    assert list(Grant.objects.values_list("target_id", "may_correct")) == [("42", False)]


def test_a_refused_request_is_neither(site):
    ask_and_answer("refused")
    assert (watched_sources(site), Grant.objects.count()) == ([], 0)


def test_approving_leaves_a_source_as_the_operator_set_it(site):
    watch(site, source := identify(CREATOR_URL, is_own=True, is_authorised=True))
    ask_and_answer("approved")
    assert watched_sources(site) == [source]


def test_a_members_own_server_cannot_claim_what_is_at_home_on_another(site):
    video = "/videos/watch/9c9de5e8-0a1e-484a-b099-e80766180a6d"
    watch(site, source := identify(f"https://home.example{video}"))
    mei, office = people.member(creator=None), people.browser(people.admin())
    Grant.objects.create(
        member=mei, kind="video", platform="peertube", target_id=source.target_id, may_correct=False
    )

    def approved(url):
        asked = FollowRequest.objects.create(member=mei, url=url, is_own=True)
        return office.post(reverse("answer", args=[asked.pk]), {"status": "approved"}, follow=True)

    for path in (video, "/video-channels/rival@home.example"):
        assert "at home on home.example" in approved(f"https://other.example{path}").text
    assert (watched_sources(site), Grant.objects.get().may_correct) == ([source], False)
    approved(source.url)
    assert Grant.objects.get().may_correct


def test_with_no_mail_server_the_commands_show_the_outbox():
    register()
    (mail,) = [row for row in rows("status", run=invoke) if row["part"] == "mail"]
    assert mail["state"] == "outbox"
    assert "No smtp_host" in mail["detail"]
    (waiting,) = rows("members", "outbox", run=invoke)
    assert "http://localhost/confirm/" in waiting["text"]
    refused = reelpulse("members", "add-admin", "a@example.com", input="1234\n", succeeds=False)
    assert "too short" in refused.stderr
    invoke("members", "remove", "MEI@example.com")
    assert (Member.objects.count(), Mail.objects.count()) == (0, 0)
