"""The sample site, with what the contract tests ask of every stand-in."""

from crawlers.sample_site import SampleSite
from tests.crawlers.harness import CREATOR, FIRST_DAY


class BilibiliStandIn(SampleSite):
    name = "bilibili"
    creator_path = f"/space/{CREATOR.mid}"
    comments_pattern = "/reply/wbi/main"

    def __init__(self, *videos):
        super().__init__(FIRST_DAY, videos)

    def id_of(self, video):
        return video.bvid

    def video_path(self, video):
        return f"/video/av{video.aid}"
