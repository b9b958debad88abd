import subprocess
import sys
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from crawlers.sites import identify
from crawlers.sites.bilibili.ids import bvid_of, video_key
from storage.errors import ReelpulseError

BVID = "BV17x411w7KC"
UUID = "9c9de5e8-0a1e-484a-b099-e80766180a6d"
CHANNEL = "UC" + "a" * 22


@pytest.mark.parametrize(
    ("address", "expected"),
    [
        (
            f"https://www.bilibili.com/video/{BVID}?p=2&vd_source=x#reply",
            ("bilibili", "video", BVID),
        ),
        ("【标题】 https://m.bilibili.com/video/av170001", ("bilibili", "video", BVID)),
        (f"bilibili.com/festival/2025?bvid={BVID}", ("bilibili", "video", BVID)),
        ("https://space.bilibili.com/42/upload/video", ("bilibili", "creator", "42")),
        ("https://search.bilibili.com/all?keyword=面", ("bilibili", "listing", None)),
        ("https://www.bilibili.com/bangumi/play/ss1172", ("bilibili", "listing", None)),
        ("https://www.acfun.cn/v/ac123_2", ("acfun", "video", "123")),
        ("https://m.acfun.cn/v/?ac=123", ("acfun", "video", "123")),
        ("https://www.acfun.cn/rank/list/", ("acfun", "listing", None)),
        ("https://youtu.be/abcdefghij_?si=1", ("youtube", "video", "abcdefghij_")),
        ("https://youtube.com/shorts/abcdefghij_", ("youtube", "video", "abcdefghij_")),
        (f"https://www.youtube.com/channel/{CHANNEL}/shorts", ("youtube", "creator", CHANNEL)),
        ("https://www.youtube.com/@kitchen", ("youtube", "creator", None)),
        ("https://www.youtube.com/playlist?list=PL1", ("youtube", "listing", None)),
        ("https://tube.example/w/kkGMgK9ZtnKfYAgnEtQxbv", ("peertube", "video", UUID)),
        ("https://tube.example/video-channels/cook", ("peertube", "creator", "cook@tube.example")),
    ],
)
def test_an_address_names_its_source_in_one_spelling(address, expected):
    source = identify(address)
    assert (source.platform, source.kind, source.target_id) == expected
    assert identify(source.url, source.site) == source


@pytest.mark.parametrize(
    ("address", "options", "cause"),
    [
        ("hello", {}, "not a web address"),
        ("file:///tmp/page.html", {}, "not a web address"),
        ("https://example.org:99999/", {}, "not a web address"),
        ("https://example.org/" + "a" * 3000, {}, "at most 2000"),
        ("https://me:secret@www.bilibili.com/", {}, "user and password"),
        ("https://notbilibili.com/video/" + BVID, {}, "No site is known"),
        ("https://www.douyin.com/video/1", {}, "reelpulse import"),
        ("https://b23.tv/abc", {}, "short link"),
        ("https://www.bilibili.com/read/cv1", {}, "no video, creator or listing"),
        ("https://example.org/", {"site": "vimeo"}, "no site 'vimeo'"),
        ("https://example.org/watch?v=abcdefghijk", {"site": "youtube"}, "no video, creator"),
        ("https://www.youtube.com/@kitchen", {"is_own": True}, "--own needs"),
    ],
)
def test_a_bad_address_is_refused_with_its_cause(address, options, cause):
    with pytest.raises(ReelpulseError, match=cause):
        identify(address, **options)


@given(
    start=st.sampled_from(
        ["", "https://", "https://www.bilibili.com/video/", "youtube.com/@", "a.b/c/"]
    ),
    rest=st.text(max_size=20),
    site=st.sampled_from([None, "bilibili", "acfun", "peertube"]),
)
def test_any_text_is_a_source_or_a_plain_refusal(start, rest, site):
    with suppress(ReelpulseError):
        assert identify(start + rest, site).url.startswith("http")


@given(st.integers(1, 2**51 - 1))
def test_every_alias_of_a_bilibili_video_meets_in_its_bvid(aid):
    bvid = bvid_of(aid)
    assert {video_key(alias) for alias in (str(aid), f"av{aid}", bvid, f"{bvid}_p2")} == {bvid}


def test_parsing_a_landed_page_loads_no_browser_or_http_client():
    kinds = ["acfun.", "bilibili.", "crawl.", "peertube.", "recipe.", "youtube."]
    program = (
        f"import sys; from crawlers.parsing import parser_of; list(map(parser_of, {kinds}));"
        "print(sorted({'playwright', 'httpx'} & set(sys.modules)))"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "[]\n"
