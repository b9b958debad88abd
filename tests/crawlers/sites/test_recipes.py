from contextlib import ExitStack, suppress

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from crawlers.sample_site.server import Reply
from crawlers.sites import identify
from crawlers.sites.recipes.files import load_recipe
from storage.errors import ReelpulseError
from storage.records import Outcome
from storage.settings import Settings
from tests.crawlers.harness import add_comment, make_video, sample_site
from tests.crawlers.stand_ins.clips import ClipsStandIn, manual_recipe, save_recipe

SHADOW_RECIPE = """
hosts: [example.org]
video_url: '/video/(\\w+)'
video: {title: h1}
counters:
  view_count: {select: main p, pattern: '播放 (\\d+)'}
comments:
  each: 'bili-comments >>> bili-comment-thread-renderer >>> bili-comment-renderer'
  text: 'bili-rich-text >>> #contents'
  more: scroll
"""
FOLDED_REPLIES = """<button class="unfold" onclick="this.textContent = 'Hide';
  this.insertAdjacentHTML('afterend',
    '<article class=comment data-id=7><p class=text>藏起来的<img alt=[笑]></p></article>')"
>1 reply</button></article>"""


def edit(site, old, new):
    site.fault("/watch/", lambda request: Reply(site.respond(request).body.replace(old, new)))


@pytest.fixture(scope="module")
def crawled(shared_crawler):
    recipe = manual_recipe()
    scrolling = recipe.replace("more: .older", "more: scroll")
    recipes = {
        "button": recipe,
        "scroll": scrolling,
        "broken-scroll": scrolling,
        "no-ids": recipe.replace("  id: {attribute: data-id}\n", ""),
        "folded": recipe.replace("more: .older", "more_replies: .unfold"),
        **dict.fromkeys(("new-comments", "new-counter", "odd-counter", "wall", "deleted"), recipe),
    }
    sites, sources = {}, []
    with ExitStack() as stack, pytest.MonkeyPatch.context() as patch:
        patch.setenv("REELPULSE_HOME", str(shared_crawler.settings.home))
        for aid, (name, text) in enumerate(recipes.items(), start=1):
            video = make_video(aid, threads=120 if name.endswith(("button", "scroll")) else 1)
            site = sites[name] = stack.enter_context(ClipsStandIn(video))
            site.pager = name.removeprefix("broken-") if name.endswith("scroll") else "button"
            path = save_recipe(shared_crawler.settings, text, name)
            sources.append(identify(site.url + site.video_path(video), name))
        path.unlink()
        sites["broken-scroll"].fault("page=3", Reply(status=404))
        for _ in range(2):
            add_comment(sites["no-ids"].videos[0], text="同一句话")
        edit(sites["no-ids"], 'class="author"', "")
        edit(sites["folded"], "</article>", FOLDED_REPLIES)
        edit(sites["new-comments"], 'class="comment"', 'class="remark"')
        edit(sites["new-counter"], 'class="likes"', 'class="hearts"')
        edit(sites["odd-counter"], "1.2万", "many")
        edit(sites["wall"], "<h1>", '<p class="sign-in-wall">Sign in</p><h1>')

        video = make_video(99, threads=45)
        shadow = stack.enter_context(sample_site(video))
        save_recipe(shared_crawler.settings, SHADOW_RECIPE, "shadow")
        shared_crawler.crawl(*sources, identify(f"{shadow.url}/video/{video.bvid}/", "shadow"))
    landed = shared_crawler.landed()
    found = {name: landed[str(site.videos[0].aid)] for name, site in sites.items()}
    return found | {"shadow": landed[video.bvid]}


@pytest.mark.parametrize(
    ("name", "verdict", "detail"),
    [
        ("button", (Outcome.COMPLETE, 120, 120), ""),
        ("scroll", (Outcome.COMPLETE, 120, 120), ""),
        ("shadow", (Outcome.COMPLETE, 45, None), ""),
        ("no-ids", (Outcome.COMPLETE, 3, 3), ""),
        ("broken-scroll", (Outcome.CAPPED, 100, 120), "HTTP 404"),
        ("new-comments", (Outcome.UNPARSEABLE, 0, 1), "comments.each"),
        ("new-counter", (Outcome.UNPARSEABLE, 0, None), "counters.like_count"),
        ("odd-counter", (Outcome.UNPARSEABLE, 0, None), "like_count"),
        ("wall", (Outcome.LOGIN_REQUIRED, 1, 1), ".sign-in-wall"),
        ("deleted", (Outcome.UNPARSEABLE, 0, None), "no site 'deleted'"),
    ],
)
def test_outcome(crawled, name, verdict, detail):
    assert crawled[name].verdict == verdict
    assert detail in (crawled[name].coverage.detail or "")


def test_the_manuals_recipe_reads_each_field(crawled):
    video, [counters] = crawled["button"].video, crawled["button"].counters
    assert (video.duration_seconds, video.tags) == (60, ["面条", "家常菜"])
    assert video.poster_url.endswith("/posters/1.jpg")
    assert (counters.view_count, counters.like_count, counters.share_count) == (1000, 12_000, None)


def test_folded_replies_are_opened_once(crawled):
    root, reply = crawled["folded"].comments
    assert (reply.text, reply.parent_comment_id) == ("藏起来的[笑]", root.comment_id)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("title: h1", "titel: h1", r"line 11: video.titel is not a key here; perhaps title"),
        ("title: h1", "title: #name", r"line 11: video.title.select is empty; .* needs quotes"),
        ("title: h1", "title: 'h1['", r"line 11: video.title.select 'h1\[' is not a CSS selector"),
        ("  title: h1\n", "", r"line 10: video.title is missing"),
        (r"'/watch/(\d+)'", r"'/watch/(\d+'", r"line 2: video_url is not a regular expression"),
        (r"'/watch/(\d+)'", r"'/watch/\d+'", r"line 2: video_url needs exactly one"),
        (r"'/watch/(\d+)'", r'"/watch/(\d+)"', r"line 2: not valid YAML"),
        ("[clips.example.org", "['https://clips.example.org/'", r"line 1: hosts.0 must be a host"),
        ("  text: .text", "\ttext: .text", r"line 28: not valid YAML"),
        ("  text: .text", "  text: .text\n  text: p", r"line 29: text is given twice"),
        ("  closed:", "  shut:", r"line 36: signals.shut is wrong"),
        ("related: aside a", "timezone: Mars/Base", r"line 8: timezone is wrong"),
        ("related: aside a", "related: &a [*a]", r"line 8: too much is nested"),
    ],
)
def test_a_mistake_is_reported_with_its_place(old, new, message):
    save_recipe(Settings(), manual_recipe().replace(old, new))
    with pytest.raises(ReelpulseError, match=rf"clips\.yaml, {message}"):
        identify("https://clips.example.org/watch/7")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "gbk", "utf-16"])
def test_a_recipe_reads_the_same_however_it_was_saved(tmp_path, encoding):
    (tmp_path / "a.yaml").write_text(SHADOW_RECIPE, "utf-8")
    (tmp_path / "b.yaml").write_text(SHADOW_RECIPE, encoding, newline="\r\n")
    assert load_recipe(tmp_path / "b.yaml") == load_recipe(tmp_path / "a.yaml")


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    at=st.integers(0, 900),
    length=st.integers(0, 40),
    junk=st.text(":-#[]{}'\"&*!? \n\ta\0", max_size=4),
)
def test_a_damaged_recipe_loads_or_is_plainly_refused(tmp_path, at, length, junk):
    text = manual_recipe()
    (tmp_path / "a.yaml").write_text(text[:at] + junk + text[at + length :], "utf-8")
    with suppress(ReelpulseError):
        assert load_recipe(tmp_path / "a.yaml").video.title
