"""What the stand-ins for other sites share: the sample site's videos, in another site's shapes."""

import re
from datetime import UTC, datetime

from crawlers.sample_site.server import LoopbackSite


class StandIn(LoopbackSite):
    """Shows all that its videos hold. A subclass maps path patterns to its methods' names."""

    routes = ()

    def __init__(self, *videos):
        super().__init__()
        self.videos = list(videos)

    def respond(self, request):
        for pattern, name in self.routes:
            if match := re.fullmatch(pattern, request.path):
                return getattr(self, name)(request.parameters, *match.groups())
        return super().respond(request)

    def video(self, video_id):
        return next((one for one in self.videos if self.id_of(one) == video_id), None)

    def id_of(self, video):
        return str(video.aid)

    def advance_to(self, day_number):
        pass


def newest_threads(video):
    return [comment for comment in reversed(video.comments) if not comment.root]


def replies_in(video, thread_id):
    return [comment for comment in video.comments if comment.root == thread_id]


def iso(seconds):
    return datetime.fromtimestamp(seconds, UTC).isoformat().replace("+00:00", "Z")


def nickname(comment):
    return f"观众{comment.user}"
