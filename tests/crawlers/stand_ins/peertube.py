"""A PeerTube instance of the newer kind, which cuts reply trees short."""

from uuid import UUID

from crawlers.sample_site.server import Reply
from tests.crawlers.stand_ins.base import StandIn, iso, newest_threads, nickname, replies_in

CHILDREN_SHOWN = 10


class PeerTubeStandIn(StandIn):
    name = "peertube"
    creator_path = "/c/kitchen"
    comments_pattern = "/comment-threads"
    routes = (
        (r"/api/v1/(?:video-channels/kitchen/)?videos", "listing"),
        (r"/api/v1/videos/([\w-]+)", "details"),
        (r"/api/v1/videos/([\w-]+)/comment-threads", "threads"),
        (r"/api/v1/videos/([\w-]+)/comment-threads/(\d+)", "thread"),
        (r"/api/v1/videos/([\w-]+)/comments/(\d+)/replies", "replies"),
    )

    def id_of(self, video):
        return str(UUID(int=video.aid))

    def video_path(self, video):
        return f"/w/{self.id_of(video)}"

    def listing(self, asked):
        return _paged(asked, self.videos, lambda video: {"uuid": self.id_of(video)})

    def details(self, asked, uuid):
        if (video := self.video(uuid)) is None:
            return Reply.of_json({"status": 404, "detail": "Video not found"}, 404)
        host = self.url.removeprefix("http://")
        return Reply.of_json(
            {
                "uuid": uuid,
                "name": video.title,
                "duration": 60,
                "publishedAt": iso(video.posted),
                "views": video.views[0],
                "likes": 5,
                "dislikes": 1,
                "comments": len(video.comments),
                "channel": {"name": "kitchen", "host": host, "displayName": video.creator.name},
                "account": {"name": "cook", "host": host},
            }
        )

    def threads(self, asked, uuid):
        assert asked["sort"] == "-createdAt"
        video = self.video(uuid)
        return _paged(asked, newest_threads(video), lambda comment: _row(video, comment))

    def thread(self, asked, uuid, thread_id):
        video = self.video(uuid)
        root = next(one for one in video.comments if one.rpid == int(thread_id))
        return Reply.of_json(_tree(video, root, levels=1))

    def replies(self, asked, uuid, comment_id):
        video = self.video(uuid)
        children = [one for one in video.comments if one.parent == int(comment_id)]
        return _paged(asked, children, lambda comment: _tree(video, comment, levels=0))


def _paged(asked, items, shape):
    start, count = int(asked["start"]), int(asked["count"])
    assert count <= 100
    return Reply.of_json(
        {"total": len(items), "data": list(map(shape, items[start : start + count]))}
    )


def _tree(video, comment, levels):
    children = [one for one in video.comments if one.parent == comment.rpid]
    shown = children[:CHILDREN_SHOWN] if levels else []
    return {
        "comment": _row(video, comment),
        "children": [_tree(video, child, levels - 1) for child in shown],
        "totalChildren": len(children),
    }


def _row(video, comment):
    return {
        "id": comment.rpid,
        "text": comment.text,
        "threadId": comment.root or comment.rpid,
        "inReplyToCommentId": comment.parent or None,
        "createdAt": iso(comment.posted),
        "isDeleted": False,
        "totalReplies": len(replies_in(video, comment.rpid)),
        "account": {"name": nickname(comment), "host": "example.org", "avatars": ["/face.png"]},
    }
