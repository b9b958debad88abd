import json

import pytest

from crawlers.downloads import MOST_FAILURES
from crawlers.parsing import parse_page
from crawlers.sample_site.posters import poster_of
from crawlers.sample_site.server import LoopbackSite, Reply
from crawlers.sites import identify
from storage.landing import LandingZone
from storage.media import MediaStore
from storage.media_landing import settle_files
from storage.records import Media
from tests.crawlers.harness import make_video, sample_site, targets, video_source
from tests.crawlers.stand_ins.peertube import PeerTubeStandIn


class Instance(PeerTubeStandIn):
    """Each video has a poster and files in several sizes."""

    def __init__(self, video_count=1):
        super().__init__(*(make_video(7 + number, threads=2) for number in range(video_count)))
        self.fields = {
            "previewPath": "/files/poster.jpg",
            "downloadEnabled": True,
            "files": [self.file(0), self.file(240), self.file(1080)],
            "streamingPlaylists": [{"playlistUrl": "/master.m3u8", "files": [self.file(480)]}],
        }
        self.sources = [identify(self.url + self.video_path(one), None) for one in self.videos]
        self.source = self.sources[0]

    def file(self, lines, origin=None):
        address = f"{origin or self.url}/files/{lines}.mp4?token=secret"
        return {"resolution": {"id": lines}, "size": lines * 4000, "fileDownloadUrl": address}

    def details(self, asked, uuid):
        return Reply.of_json(json.loads(super().details(asked, uuid).body) | self.fields)

    def respond(self, request):
        if request.path.startswith("/files/"):
            return Reply(request.path, content_type="application/octet-stream")
        return super().respond(request)


@pytest.fixture
def instance():
    with Instance() as site:
        yield site


def files_of(crawler):
    """For each kind, the stored bytes, or else why there are none."""
    settle_files(crawler.settings)
    store = MediaStore(crawler.settings)
    return {
        one.kind: store.path(one.digest).read_bytes() if one.digest else one.detail
        for page in crawler.pages()
        for one in parse_page(page)
        if isinstance(one, Media)
    }


def test_a_page_s_poster_is_stored(crawler):
    video = make_video(5, has_poster=True)
    with sample_site(video) as site:
        crawler.crawl(video_source(site, video))

    assert files_of(crawler) == {"poster": poster_of(5)}


def test_offered_files_are_fetched_once_and_again_when_they_change(crawler, instance):
    crawler.crawl(instance.source)
    assert files_of(crawler) == {"poster": b"/files/poster.jpg", "clip": b"/files/480.mp4"}
    assert "secret" not in str(crawler.pages())

    instance.fields["previewPath"] = "/files/new.jpg"
    instance.requests.clear()
    crawler.crawl(instance.source, day=1)

    assert targets(instance, "/files/") == ["/files/new.jpg"]


def test_undoing_the_crawl_deletes_its_files(crawler, instance):
    crawler.crawl(instance.source)
    with LandingZone(crawler.settings) as zone:
        zone.undo(zone.batches()[0].batch_id)

    assert files_of(crawler) == {}
    assert MediaStore(crawler.settings).digests() == set()


def test_nothing_is_taken_that_is_not_offered_or_not_wanted(crawler, instance):
    instance.fields["downloadEnabled"] = False
    crawler.set(downloads=["clip"])
    crawler.crawl(instance.source)

    assert targets(instance, "/files/") == targets(instance, "m3u8") == []


def test_files_keep_to_robots_txt_and_to_the_source_s_own_hosts(crawler, instance):
    instance.robots = "User-agent: *\nDisallow: /files/\n"
    with LoopbackSite() as elsewhere:
        instance.fields |= {"files": [instance.file(360, elsewhere.url)]}
        assert crawler.crawl(instance.source) == {"complete": 1}

    found = files_of(crawler)
    assert "robots.txt" in found["poster"]
    assert "not one of the source's own hosts" in found["clip"]
    assert elsewhere.requests == targets(instance, "/files/") == []


def test_a_smaller_file_is_chosen_to_keep_to_the_size_limit_or_else_none(crawler, instance):
    crawler.set(response_megabytes=1, downloads=["clip"])
    small = instance.fields["files"].pop(1)
    crawler.crawl(instance.source)
    assert files_of(crawler) == {"clip": "it is larger than response_megabytes"}

    instance.fields["files"].append(small)
    crawler.crawl(instance.source, day=1)
    assert targets(instance, "/files/") == ["/files/240.mp4?token=secret"]


def test_a_clip_that_keeps_arriving_outlasts_the_request_timeout(crawler, instance):
    crawler.set(request_timeout_seconds=1)
    instance.fault("480", Reply(b"x" * 500_000, content_type="video/mp4", seconds=1.5))
    crawler.crawl(instance.source)

    assert files_of(crawler)["clip"] == b"x" * 500_000


def test_a_slow_clip_gets_no_more_than_its_videos_share_of_the_night(crawler, instance):
    crawler.set(request_timeout_seconds=1, crawl_minutes=4 / 60)
    instance.fault("480", Reply(b"x" * 10_000_000, content_type="video/mp4", seconds=30))

    assert crawler.crawl(instance.source) == {"complete": 1}
    assert "share of crawl_minutes" in files_of(crawler)["clip"]


def test_a_trickle_times_out_and_is_asked_for_again(crawler, instance):
    crawler.set(request_timeout_seconds=1)
    instance.fault("480", Reply(b"x" * 1000, content_type="video/mp4", seconds=30), times=1)
    crawler.crawl(instance.source)

    assert len(targets(instance, "480")) > 1


def test_comments_come_first_in_the_request_budget(crawler, instance):
    crawler.set(crawl_requests=3)

    assert crawler.crawl(instance.source) == {"complete": 1}
    assert targets(instance, "/files/") == []


@pytest.mark.parametrize("reply", [Reply(status=403), Reply("<p>Sign in</p>")])
def test_a_failed_file_spoils_no_crawl_and_is_fetched_another_night(crawler, instance, reply):
    instance.fault("poster", reply, times=1)
    assert crawler.crawl(instance.source) == {"complete": 1}
    assert "answered" in files_of(crawler)["poster"]

    crawler.crawl(instance.source, day=1)
    assert files_of(crawler)["poster"] == b"/files/poster.jpg"


@pytest.mark.parametrize(("status", "attempts"), [(403, 1), (500, 3)])
def test_posters_that_keep_failing_are_left_for_the_night(crawler, status, attempts):
    with Instance(video_count=5) as site:
        site.fault("poster", Reply(status=status))
        assert crawler.crawl(*site.sources) == {"complete": 5}

    assert len(targets(site, "poster")) == MOST_FAILURES * attempts
    assert len(targets(site, "480.mp4")) == 5


def test_a_file_that_is_always_refused_is_asked_for_ever_more_rarely(crawler, instance):
    instance.fault("poster", Reply(status=403))
    counts = []
    for day in range(5):
        crawler.crawl(instance.source, day=day)
        counts.append(len(targets(instance, "poster")))

    assert counts == [1, 2, 2, 3, 3]


def test_a_challenge_for_a_poster_stops_its_host(crawler):
    with Instance(video_count=2) as site:
        site.fault("poster", Reply(status=403, headers={"cf-mitigated": "challenge"}))
        assert crawler.crawl(*site.sources) == {"complete": 1, "blocked": 1}

    assert site.requests[-1].path == "/files/poster.jpg"


def test_a_redirect_leads_past_neither_robots_txt_nor_the_source_s_own_hosts(crawler, instance):
    instance.robots = "User-agent: *\nDisallow: /private/\n"
    with LoopbackSite() as elsewhere:
        for pattern, target in {"poster": "/private/a.jpg", "480": f"{elsewhere.url}/a"}.items():
            instance.fault(f"/files/{pattern}", Reply(status=302, headers={"Location": target}))
        assert crawler.crawl(instance.source) == {"complete": 1}

    found = files_of(crawler)
    assert "robots.txt" in found["poster"]
    assert "not one of the source's own hosts" in found["clip"]
    assert elsewhere.requests == targets(instance, "/private/") == []


def test_an_address_without_a_scheme_takes_the_page_s(crawler, instance):
    instance.fields["files"] = [instance.file(360, instance.url.removeprefix("http:"))]
    crawler.crawl(instance.source)

    assert files_of(crawler)["clip"] == b"/files/360.mp4"


@pytest.mark.parametrize(
    "file", [None, {"resolution": 360}, {"resolution": {"id": 360}, "fileDownloadUrl": "//[/a"}]
)
def test_an_odd_list_of_files_costs_no_comments(crawler, instance, file):
    instance.fields["files"] = [file]

    assert crawler.crawl(instance.source) == {"complete": 1}
