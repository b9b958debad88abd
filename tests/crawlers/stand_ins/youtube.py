"""The parts of YouTube's Data API v3 that the adapter calls."""

from crawlers.sample_site.server import Reply
from tests.crawlers.stand_ins.base import StandIn, iso, newest_threads, nickname, replies_in

KEY = "a-made-up-key"
CHANNEL = "UC" + "k" * 22


def error(status, reason):
    return Reply.of_json({"error": {"code": status, "errors": [{"reason": reason}]}}, status)


class YouTubeStandIn(StandIn):
    name = "youtube"
    creator_path = f"/channel/{CHANNEL}"
    comments_pattern = "/commentThreads"
    routes = (
        ("/youtube/v3/channels", "channels"),
        ("/youtube/v3/playlistItems", "playlist"),
        ("/youtube/v3/videos", "details"),
        ("/youtube/v3/commentThreads", "threads"),
        ("/youtube/v3/comments", "replies"),
    )

    def respond(self, request):
        if request.headers.get("x-goog-api-key") != KEY:
            return error(400, "keyInvalid")
        return super().respond(request)

    def id_of(self, video):
        return f"{video.aid:_>11}"

    def video_path(self, video):
        return f"/shorts/{self.id_of(video)}"

    def channels(self, asked):
        return Reply.of_json(
            {"items": [{"contentDetails": {"relatedPlaylists": {"uploads": "UUk"}}}]}
        )

    def playlist(self, asked):
        assert asked["playlistId"] == "UUk"
        return _paged(
            asked, self.videos, lambda one: {"contentDetails": {"videoId": self.id_of(one)}}
        )

    def details(self, asked):
        if (video := self.video(asked["id"])) is None:
            return Reply.of_json({"items": []})
        snippet = {
            "title": video.title,
            "channelId": CHANNEL,
            "channelTitle": video.creator.name,
            "publishedAt": iso(video.posted),
            "categoryId": "26",
        }
        statistics = {
            "viewCount": str(video.views[0]),
            "favoriteCount": "0",
            "commentCount": str(len(video.comments)),
        }
        details = {
            "snippet": snippet,
            "statistics": statistics,
            "contentDetails": {"duration": "PT1M"},
        }
        return Reply.of_json({"items": [{"id": asked["id"], **details}]})

    def threads(self, asked):
        assert (asked["order"], asked["textFormat"]) == ("time", "plainText")
        video = self.video(asked["videoId"])

        def thread(root):
            replies = replies_in(video, root.rpid)
            snippet = {"topLevelComment": _comment(root), "totalReplyCount": len(replies)}
            inline = {"replies": {"comments": list(map(_comment, replies[:5]))}} if replies else {}
            return {"id": f"Ug{root.rpid}", "snippet": snippet, **inline}

        return _paged(asked, newest_threads(video), thread)

    def replies(self, asked):
        root = int(asked["parentId"].removeprefix("Ug"))
        return _paged(
            asked, [one for video in self.videos for one in replies_in(video, root)], _comment
        )


def _paged(asked, items, shape):
    start = int(asked.get("pageToken", 0))
    end = start + int(asked["maxResults"])
    more = {"nextPageToken": str(end)} if end < len(items) else {}
    return Reply.of_json({"items": list(map(shape, items[start:end])), **more})


def _comment(comment):
    snippet = {
        "textDisplay": comment.text,
        "authorDisplayName": nickname(comment),
        "authorProfileImageUrl": "/face.png",
        "authorChannelId": {"value": f"UC{comment.user}"},
        "likeCount": comment.likes,
        "publishedAt": iso(comment.posted),
    }
    if not comment.root:
        return {"id": f"Ug{comment.rpid}", "snippet": snippet}
    parent = f"Ug{comment.root}"
    return {"id": f"{parent}.{comment.rpid}", "snippet": {**snippet, "parentId": parent}}
