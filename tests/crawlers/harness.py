"""Runs real crawls, and reads back what they landed."""

from collections import defaultdict
from datetime import UTC, date, datetime, timedelta
from itertools import count

from crawlers.engine import crawl_shard
from crawlers.night import Night
from crawlers.parsing import parse_page
from crawlers.planning import plan_shards
from crawlers.sample_site import QUICK_SETTINGS, SampleSite
from crawlers.sample_site.model import DAY, Creator, SampleComment, SampleDanmaku, SampleVideo
from crawlers.sites import identify
from storage.landing import LandingZone
from storage.records import Comment, Counters, Coverage, Danmaku, Refusal, Video
from storage.settings import Settings
from storage.validation import validators

FIRST_DAY = date(2025, 3, 1)
# Midnight in Shanghai, as Unix seconds.
START = 1_740_758_400
CREATOR = Creator(42, "试验厨房")

_ids = count(1_000_000)


def make_video(aid, threads=0, replies=None, **fields):
    """A video of day 0. `replies` maps a thread's position, oldest first, to its reply count."""
    video = SampleVideo(
        aid=aid, **{"title": f"视频{aid}", "creator": CREATOR, "posted": START} | fields
    )
    roots = [add_comment(video) for _ in range(threads)]
    for position, reply_count in (replies or {}).items():
        for _ in range(reply_count):
            add_comment(video, parent=roots[position])
    return video


def add_comment(video, parent=None, day=0, text=None):
    rpid = next(_ids)
    comment = SampleComment(
        rpid=rpid,
        text=text or f"评论{rpid}",
        user=7_654_000 + rpid % 50,
        posted=START + day * DAY + len(video.comments) + 1,
        root=(parent.root or parent.rpid) if parent else 0,
        parent=parent.rpid if parent else 0,
        likes=rpid % 7,
    )
    video.comments.append(comment)
    return comment


def add_danmaku(video, second, part=1, day=0):
    number = next(_ids)
    item = SampleDanmaku(
        2**60 + number, f"弹幕{number}", second * 1000, 7_654_321, START + day * DAY, part
    )
    video.danmaku.append(item)
    return item


def sample_site(*videos):
    return SampleSite(FIRST_DAY, videos)


def video_source(site, video, **flags):
    return identify(f"{site.url}/video/{video.bvid}", "bilibili", **flags)


def source_on(stand_in, video):
    return identify(stand_in.url + stand_in.video_path(video), stand_in.name)


def creator_source(site, **flags):
    return identify(f"{site.url}/space/{CREATOR.mid}", "bilibili", **flags)


def targets(site, part=""):
    return [request.target for request in site.requests if part in request.target]


def texts(items):
    return {item.text for item in items}


class Crawler:
    def __init__(self, **settings):
        self.settings = Settings(**{**QUICK_SETTINGS, **settings})
        self._runs = count()

    def set(self, **settings):
        self.settings = Settings(**{**dict(self.settings), **settings})

    def night(self, day=0):
        ends_at = datetime.fromtimestamp(START + (day + 1) * DAY, UTC)
        shift = ends_at - datetime.now(UTC) + timedelta(minutes=(run := next(self._runs)) * 10)
        return Night(f"run-{run}", FIRST_DAY + timedelta(days=day), shift)

    def crawl(self, *sources, day=0):
        """One run. Returns the counts of its outcomes."""
        night = self.night(day)
        shards = plan_shards(self.settings, sources, night)
        return crawl_shard(self.settings, night, shards[0]) if shards else {}

    def pages(self):
        with LandingZone(self.settings) as landing:
            return [page for batch in landing.batches() for page in landing.pages(batch.batch_id)]

    def landed(self):
        """What is held of each video, by id. Every record must be fit for the warehouse."""
        videos, checks = defaultdict(Landed), validators(datetime.now(UTC))
        for record in (record for page in self.pages() for record in parse_page(page)):
            assert not isinstance(record, Refusal), record
            assert checks[type(record)].fault(record) is None, record
            videos[record.video_id].add(record)
        return videos


class Landed:
    """The latest word on each thing."""

    def __init__(self):
        self.video = self.coverage = None
        self.counters = []
        self._comments, self._danmaku = {}, {}

    def add(self, record):
        match record:
            case Video():
                self.video = record
            case Counters():
                self.counters.append(record)
            case Comment():
                self._comments[record.comment_id] = record
            case Danmaku():
                self._danmaku[record.danmaku_id] = record
            case Coverage() if not self.coverage or record.observed_at > self.coverage.observed_at:
                self.coverage = record

    @property
    def comments(self):
        return list(self._comments.values())

    @property
    def danmaku(self):
        return list(self._danmaku.values())

    @property
    def verdict(self):
        coverage = self.coverage
        return coverage.outcome, coverage.fetched_count, coverage.advertised_count
