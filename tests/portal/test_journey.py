"""A provider's whole path: in Chromium, through the manual's proxy, and back by SMTP."""

from playwright.sync_api import expect

from portal import covers
from tests.cli import eventually, reelpulse
from tests.ml.visual.drawing import bar_chart, night_sky, saved
from tests.portal.mailbox import link_in, text_of
from tests.portal.people import PASSWORD, PHONE, press, sign_in
from tests.studio import Studio

MEI, ADMIN = "mei@example.com", "admin@example.com"


def use_the_menu(phone, desktop):
    more, shown = "aside summary", "aside nav a:visible"
    expect(desktop.locator(shown)).to_have_count(9)
    expect(desktop.locator(more)).to_be_hidden()
    expect(phone.locator(shown)).to_have_count(4)
    phone.locator(more).tap()
    expect(phone.locator(shown)).to_have_count(8)
    phone.touchscreen.tap(50, 200)
    expect(phone.locator(shown)).to_have_count(4)
    phone.locator(more).tap()
    phone.get_by_role("link", name="Exchange").tap()
    expect(phone.locator("h1")).to_have_text("Exchange")
    expect(phone.locator(more)).to_have_attribute("aria-current", "true")


def try_two_covers(window, folder):
    covers.encoder()  # The site does not build the model.
    files = [saved(draw(0), folder / f"{draw.__name__}.png") for draw in (night_sky, bar_chart)]
    window.get_by_role("link", name="Try a cover").click()
    window.get_by_label("Pictures, or a clip").set_input_files(files)
    press(window, "Score")
    widths = window.locator(".cover img").evaluate_all("all => all.map(img => img.naturalWidth)")
    assert widths == [320, 320]


def test_from_registering_to_a_corrected_number_and_a_digest(open_window, mailbox, site, tmp_path):
    reelpulse("members", "add-admin", ADMIN, input=f"{PASSWORD}\n")
    mei, office = open_window(viewport=PHONE, has_touch=True), open_window()

    mei.goto("/")
    mei.get_by_role("link", name="Register").click()
    for label, value in (("Your name", "小梅"), ("E-mail address", MEI), ("Password", PASSWORD)):
        mei.get_by_label(label).fill(value)
    press(mei, "Register")
    mei.goto(link_in(eventually(lambda: mailbox.to(MEI), 60)[0], "/confirm/"))
    mei.get_by_label("Password").fill(PASSWORD)
    press(mei, "Confirm")
    sign_in(mei, MEI)
    expect(mei.locator("h1")).to_have_text("Waiting for approval")
    assert all(cookie["secure"] for cookie in mei.context.cookies())

    sign_in(office, ADMIN)
    office.goto(link_in(eventually(lambda: mailbox.to(ADMIN), 60)[0], "/admin/"))
    office.get_by_role("link", name="小梅").click()
    press(office, "Approve")
    press(office.locator(".entry", has_text="小梅"), "Grant")
    expect(office.get_by_role("button", name="Revoke")).to_be_visible()

    mei.goto(link_in(eventually(lambda: mailbox.to(MEI, "approved"), 60)[0], ""))
    mei.get_by_role("link", name="日常第2期", exact=True).click()
    video_url, net_sentiment = mei.url, mei.locator(".tile .net")
    expect(net_sentiment).to_have_text("+1.00")
    mei.locator(".chart", has_text="Comments by day posted").locator("a rect").click()
    expect(mei.locator(".comment p")).to_have_text("画面好美，太好看了")
    press(mei, "Negative")
    expect(mei.get_by_text("Counted from the next run")).to_be_visible()
    Studio(site).night()
    mei.goto(video_url)
    expect(net_sentiment).to_have_text("-1.00")

    reelpulse("members", "mail")
    (digest,) = mailbox.to(MEI, "Your videos up to")
    assert "Net sentiment: -1.00" in text_of(digest)
    for path in ("/", "/videos/", "/video/?v=bilibili:hit", "/comments/", "/follow/", "/settings/"):
        assert mei.goto(path).ok
        assert mei.evaluate("document.documentElement.scrollWidth") == PHONE["width"], path
    use_the_menu(mei, office)
    try_two_covers(office, tmp_path)
    mei.goto(link_in(digest, "/unsubscribe/"))
    press(mei, "Unsubscribe")
    expect(mei.locator("h1")).to_have_text("Unsubscribed")
