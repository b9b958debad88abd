"""From an upload to real playback and its end, in Chromium, through the manual's proxy."""

from django.conf import global_settings
from django.test import override_settings
from playwright.sync_api import expect

from portal.exchange.models import Entry, Licence
from tests.cli import eventually, reelpulse
from tests.portal import people
from tests.portal.exchange.market import frames_in, run_out
from tests.portal.mailbox import link_in
from tests.portal.people import PHONE, press, sign_in

MEI, LAN = "mei@example.com", "lan@example.com"
# Plays into the second segment, and says what came of it.
PLAY = """video => new Promise(resolve => {
    video.onerror = () => resolve("refused");
    video.ontimeupdate = () => video.currentTime > video.duration * 0.8 && resolve({
        width: video.videoWidth,
        isSeen: video.getVideoPlaybackQuality().totalVideoFrames > 10,
        isHeard: video.webkitAudioDecodedByteCount > 0,
    });
    video.load();
    video.muted = true;
    video.playbackRate = 3;
    video.play().catch(() => {});
})"""


def play(window):
    return window.locator("video").evaluate(PLAY)


def test_from_an_upload_to_playback_and_its_end(open_window, mailbox, clip, monkeypatch):
    # Playwright runs an event loop in this thread, which Django takes for asynchronous code.
    monkeypatch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "1")
    with override_settings(PASSWORD_HASHERS=global_settings.PASSWORD_HASHERS):
        people.member("mei"), people.member("lan", None)
    mei, lan = open_window(), open_window(["status of 403"], viewport=PHONE)
    sign_in(mei, MEI), sign_in(lan, LAN)

    mei.get_by_role("link", name="Exchange").click()
    mei.get_by_role("link", name="Upload a work").click()
    mei.get_by_label("Title").fill("夜市")
    # Over the proxy's limit for other forms.
    file = {"name": "夜市.mp4", "mimeType": "video/mp4", "buffer": clip.ljust(2 << 20, b"\0")}
    mei.get_by_label("Video", exact=True).set_input_files(file)
    press(mei, "Upload")
    expect(mei.get_by_text("Your video is being prepared")).to_be_visible()
    assert "Uploads prepared: 1." in reelpulse("exchange", "run").stderr
    mei.goto(link_in(mailbox.to(MEI, "Added to the catalogue")[0], "/works/"))
    mei.get_by_label("View and download").check()
    mei.get_by_label("Price", exact=True).fill("120")
    press(mei, "Make the offer")

    def license_it(request_count):
        lan.goto("/exchange/?q=夜")
        lan.get_by_role("link", name="夜市").click()
        assert play(lan) == {"width": 320, "isSeen": True, "isHeard": False}
        press(lan, "Request a licence")
        asked = eventually(lambda: mailbox.to(MEI, "Licence requested")[request_count:], 60)
        mei.goto(link_in(asked[0], "/licences/"))
        press(mei, "Accept")
        expect(mei.get_by_text("In force")).to_be_visible()
        lan.goto(mei.url)
        assert play(lan) == {"width": 384, "isSeen": True, "isHeard": True}
        assert lan.evaluate("document.documentElement.scrollWidth") == PHONE["width"]

    def assert_refused():
        assert play(lan) == "refused"
        assert lan.request.get(f"{lan.url}key").status == 403

    license_it(0)
    from dags.exchange import mark_copies

    assert mark_copies() == 1
    lan.reload()
    with lan.expect_download() as saving:
        lan.get_by_role("link", name="Download").click()
    assert saving.value.suggested_filename == "夜市.mp4"
    assert frames_in(saving.value.path().read_bytes()).shape == frames_in(clip).shape
    mei.get_by_text("Revoke this licence").click()
    press(mei, "Confirm")
    expect(mei.get_by_text("Licence revoked")).to_be_visible()
    assert_refused()

    license_it(1)
    run_out(Licence.objects.get(state="active"))
    assert_refused()
    assert Entry.objects.filter(event="key_released").count() == 2
