"""Responses recorded from the real sites, replayed on loopback through the real readers."""

import json
from contextlib import ExitStack
from datetime import UTC, datetime

import pytest

from crawlers.sample_site.server import Reply
from crawlers.sites import identify
from crawlers.sites.bilibili.segments import decode_segment
from storage.records import Outcome
from tests.crawlers.harness import add_danmaku, make_video, sample_site, video_source
from tests.crawlers.stand_ins.acfun import AcFunStandIn
from tests.crawlers.stand_ins.peertube import PeerTubeStandIn

THREADS = "/reply/wbi/main"
PEERTUBE_UUID = "9c9de5e8-0a1e-484a-b099-e80766180a6d"
REFUSALS = {
    "error_352.json": (200, Outcome.BLOCKED),
    "error_412.html": (412, Outcome.BLOCKED),
    "error_403.json": (200, Outcome.LOGIN_REQUIRED),
    "error_login_required.json": (200, Outcome.LOGIN_REQUIRED),
    "reply_paged_guest_empty_2026.json": (200, Outcome.LOGIN_REQUIRED),
}
LISTINGS = {"list_popular_2026.json": 2, "list_ranking_2026.json": 2, "search_video_2022.json": 42}


class Replay:
    """Sets up a server for each recording, and collects the sources that read them."""

    def __init__(self, folder, stack):
        self.folder, self.stack = folder, stack
        self.sources, self.ids = [], {}

    def read(self, name):
        return (self.folder / name).read_bytes()

    def json(self, name):
        return json.loads(self.read(name))

    def bilibili(self, label, pattern, reply, aid=None):
        video = make_video(aid or len(self.ids) + 1, threads=1)
        add_danmaku(video, 1)
        site = self.stack.enter_context(sample_site(video))
        site.fault(pattern, reply)
        self.sources.append(video_source(site, video))
        self.ids[label] = video.bvid
        return site

    def state(self, label, state):
        page = Reply(
            f"<script>window.__INITIAL_STATE__={json.dumps(state)};(function(){{}})()</script>"
        )
        site = self.bilibili(label, "^/video/", page, state["videoData"]["aid"])
        site.robots = "User-agent: *\nDisallow: /x/\n"

    def episode(self):
        season = self.json("bilibili/pgc_season_2026.json")
        moved = Reply(status=302, headers={"Location": "/bangumi/play/ep1"})
        site = self.bilibili("episode", "^/video/", moved, season["result"]["episodes"][0]["aid"])
        site.fault("^/bangumi/", Reply("<script>fetch('/pgc/view/web/season?ep_id=1')</script>"))
        site.fault("^/pgc/", Reply.of_json(season))
        site.robots = "User-agent: *\nDisallow: /x/\n"

    def listing(self, name):
        site = self.stack.enter_context(sample_site())
        payload = self.json(f"bilibili/{name}")
        data = payload.get("data", payload)
        if "numPages" in data:  # Only its first page was recorded.
            data["numPages"] = 1
        site.fault("/popular.pn", Reply.of_json({"code": 0, "data": data}))
        site.robots = "User-agent: *\nDisallow: /video/\n"
        self.sources.append(identify(f"{site.url}/v/popular/all", "bilibili"))
        self.ids[name] = site.url

    def acfun(self):
        video = make_video(77, threads=1, part_seconds=[10])
        add_danmaku(video, 1)
        site = self.stack.enter_context(AcFunStandIn(video))
        floors = {**self.json("acfun/comments_by_floor_2022.json"), "totalPage": 1}
        site.fault("comment/list", Reply.of_json(floors))
        danmaku = {**self.json("acfun/danmaku_list_2021.json"), "pcursor": "no_more"}
        site.fault("new-danmaku", Reply.of_json(danmaku))
        self.sources.append(identify(site.url + site.video_path(video), "acfun"))

    def peertube(self):
        site = self.stack.enter_context(PeerTubeStandIn())
        for pattern, name in {
            f"{PEERTUBE_UUID}$": "video",
            "threads.start=0": "threads_p1",
            "threads.start=12": "threads_p2",
            "threads/34293": "thread_tree",
            "videos.start=0": "list_trending",
        }.items():
            site.fault(pattern, Reply(self.read(f"peertube/{name}.json")))
        self.sources.append(identify(f"{site.url}/w/kkGMgK9ZtnKfYAgnEtQxbv"))
        self.sources.append(identify(f"{site.url}/videos/trending", "peertube"))
        self.ids["peertube"] = site.url


@pytest.fixture(scope="module")
def replayed(shared_crawler, shared_data):
    with ExitStack() as stack:
        replay = Replay(shared_data / "platforms", stack)
        replay.state("2022", replay.json("bilibili/initial_state_2022.json"))
        replay.state("2026", {"videoData": replay.json("bilibili/view_2026.json")["data"]})
        replay.episode()
        for name, (status, _) in REFUSALS.items():
            replay.bilibili(name, THREADS, Reply(replay.read(f"bilibili/{name}"), status))
        threads = replay.json("bilibili/reply_paged_full_2026-02.json")
        threads["data"]["page"].update(count=20, acount=20)
        site = replay.bilibili("threads", THREADS, Reply.of_json(threads))
        site.fault("/reply/reply", Reply(status=404))
        replies = replay.json("bilibili/reply_sub_guest_2026.json")
        root = {"cursor": {"is_end": True}, "replies": [replies["data"]["root"]]}
        site = replay.bilibili("replies", THREADS, Reply.of_json({"code": 0, "data": root}))
        site.fault("/reply/reply", Reply.of_json(replies))
        replay.bilibili(
            "segment", "seg.so", Reply(replay.read("bilibili_danmaku/seg_guest_2026.pb"))
        )
        for name in LISTINGS:
            replay.listing(name)
        replay.acfun()
        replay.peertube()
        shared_crawler.crawl(*replay.sources)
    replay.landed = shared_crawler.landed()
    replay.of = lambda label: replay.landed[replay.ids[label]]
    replay.pages = shared_crawler.pages()
    return replay


def videos_reached_on(replayed, origin):
    return {page.source for page in replayed.pages if page.source.startswith(origin + "/video")}


def test_bilibili_video_pages(replayed):
    old, new = replayed.of("2022"), replayed.of("2026")
    assert (old.video.video_id, old.video.duration_seconds) == ("BV1ZF411g7EZ", 777)
    assert (len(old.video.tags), len(old.video.part_ids), old.video.category) == (5, 4, "手机游戏")
    assert (old.counters[0].view_count, old.counters[0].coin_count) == (7_080_001, 507_512)
    assert old.verdict == (Outcome.ROBOTS_DISALLOWED, 0, 44_813)
    assert (new.video.category, new.counters[0].dislike_count) == (None, None)
    assert new.video.part_ids[0] == "36936485341"
    assert new.video.published_at == datetime.fromtimestamp(1_773_979_200, UTC)


def test_a_bilibili_series_gives_its_director_cast_and_score(replayed):
    episode = replayed.of("episode")
    assert episode.video.director == "山田尚子"
    assert len(episode.video.cast_names) == 9
    assert 1000 < episode.video.duration_seconds < 2000
    assert (episode.counters[0].score, episode.counters[0].view_count) == (9.9, None)


@pytest.mark.parametrize("name", REFUSALS)
def test_bilibili_refusals(replayed, name):
    assert replayed.of(name).coverage.outcome is REFUSALS[name][1]


def test_bilibili_comments_and_danmaku(replayed):
    comments = replayed.of("threads").comments
    assert (len(comments), sum(not one.parent_comment_id for one in comments)) == (71, 20)
    assert any("[doge]" in comment.text for comment in comments)
    root, reply = replayed.of("replies").comments
    assert (reply.comment_id, reply.parent_comment_id) == ("273662325057", root.comment_id)
    assert len(replayed.of("segment").danmaku) == 63


@pytest.mark.parametrize(("name", "count"), LISTINGS.items())
def test_bilibili_listings(replayed, name, count):
    assert len(videos_reached_on(replayed, replayed.ids[name])) == count


@pytest.mark.parametrize(
    ("name", "count"), [("seg_2021", 4067), ("1660054944-0", 1283), ("18678311-1", 0)]
)
def test_bilibili_segments(shared_data, name, count):
    items = decode_segment((shared_data / f"platforms/bilibili_danmaku/{name}.pb").read_bytes())
    assert len({item["id"] for item in items}) == count
    assert all(0 <= item["offset_ms"] < 360_000 for item in items)


def test_acfun_floors_and_danmaku(replayed):
    landed = replayed.landed["77"]
    parents = {comment.comment_id: comment.parent_comment_id for comment in landed.comments}
    assert (len(parents), parents["639801093"], parents["639888434"]) == (46, "639568303", None)
    assert [(one.danmaku_id, one.offset_ms) for one in landed.danmaku] == [("204617830", 587_200)]


def test_peertube_video_threads_and_listing(replayed):
    landed, host = replayed.landed[PEERTUBE_UUID], replayed.ids["peertube"].removeprefix("http://")
    assert (landed.video.creator_id, landed.video.duration_seconds) == (
        "joinpeertube@framatube.org",
        113,
    )
    assert (landed.counters[0].view_count, landed.counters[0].dislike_count) == (143_684, 0)
    assert landed.verdict == (Outcome.COMPLETE, 10, 10)
    [reply] = (comment for comment in landed.comments if comment.parent_comment_id)
    assert (reply.comment_id, reply.parent_comment_id) == (f"{host}/34294", f"{host}/34293")
    assert not any("<p>" in comment.text or "href" in comment.text for comment in landed.comments)
    assert len(videos_reached_on(replayed, replayed.ids["peertube"])) in (12, 13)


def test_no_viewers_details_land(replayed):
    stored = repr(
        [page.body for page in replayed.pages if page.kind.endswith(("comments", "danmaku"))]
    )
    for detail in "avatar", "uname", "userName", "deviceModel", "IP属地", "946353604", "newUpload":
        assert detail not in stored
