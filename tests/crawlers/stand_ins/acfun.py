"""Pages that behave as AcFun's are described to."""

import json
import math

from crawlers.sample_site.server import Reply
from tests.crawlers.stand_ins.base import StandIn, newest_threads, nickname, replies_in

VIDEO_SCRIPT = """
const api = async (path, options) => (await fetch(`/rest/pc-direct/${path}`, options)).json();
const pager = ({ curPage, totalPage }, turn) => {
  const next = document.createElement("a");
  next.className = `pager__btn__next ${curPage >= totalPage ? "pager__btn__disabled" : ""}`;
  next.onclick = () => turn(curPage + 1);
  return next;
};
const thread = ({ commentId }) => {
  const box = document.createElement("div");
  box.dataset.commentid = commentId;
  const query = `sourceId=${videoInfo.dougaId}&rootCommentId=${commentId}`;
  const turn = async (page) =>
    box.replaceChildren(pager(await api(`comment/sublist?${query}&page=${page}`), turn));
  box.innerHTML = '<span class="area-sec-seemore">点击查看</span>';
  box.firstChild.onclick = () => turn(1);
  return box;
};
const turn = async (page) => {
  const data = await api(`comment/list?sourceId=${videoInfo.dougaId}&page=${page}`);
  const list = document.querySelector(".ac-comment-root-list");
  const threads = [...data.hotComments, ...data.rootComments].map(thread);
  list.replaceChildren(...threads, pager(data, turn));
};
turn(1);
Object.defineProperty(document.querySelector("video"), "currentTime", { set(seconds) {
  const body = new URLSearchParams({
    resourceId: videoInfo.currentVideoId,
    positionFromInclude: seconds * 1000,
    positionToExclude: seconds * 1000 + 20000,
  });
  api("new-danmaku/pollByPosition", { method: "POST", body });
}});
"""


class AcFunStandIn(StandIn):
    name = "acfun"
    creator_path = "/u/42"
    comments_pattern = "/comment/list"
    routes = (
        (r"/u/42", "creator"),
        (r"/rank/list/", "ranking_page"),
        (r"/rest/pc-direct/rank/channel", "ranking"),
        (r"/v/ac(\d+)(?:_(\d+))?", "video_page"),
        (r"/rest/pc-direct/comment/list", "threads"),
        (r"/rest/pc-direct/comment/sublist", "replies"),
        (r"/rest/pc-direct/new-danmaku/pollByPosition", "danmaku"),
    )

    def video_path(self, video):
        return f"/v/ac{video.aid}"

    def creator(self, asked):
        """The first video is in the document, and the others come with the second page."""
        first, *others = (f'<a href="{self.video_path(one)}">视频</a>' for one in self.videos)
        if "page" in asked:
            return Reply.of_json({"html": "".join(others)})
        turn = "fetch('/u/42?page=2'); this.classList.add('pager__btn__disabled')"
        button = f'<a class="pager__btn__next" onclick="{turn}">下一页</a>' if others else ""
        return Reply(f'<div id="ac-space-video-list">{first}</div>{button}')

    def ranking_page(self, asked):
        return Reply("<script>fetch('/rest/pc-direct/rank/channel')</script>")

    def ranking(self, asked):
        return _success(rankList=[{"dougaId": str(video.aid)} for video in self.videos])

    def video_page(self, asked, douga_id, part):
        if (video := self.video(douga_id)) is None:
            return Reply("<h1>404</h1>", 404)
        info = {
            "dougaId": douga_id,
            "title": video.title,
            "description": "第一行<br/>第二行",
            "durationMillis": video.part_seconds[0] * 1000,
            "createTimeMillis": video.posted * 1000,
            "user": {"id": "42", "name": video.creator.name, "headUrl": "/face.png"},
            "currentVideoId": video.cid(int(part or 1)),
            "videoList": [
                {"id": str(video.cid(number)), "durationMillis": seconds * 1000}
                for number, seconds in enumerate(video.part_seconds, start=1)
            ],
            "viewCount": video.views[0],
            "commentCount": len(video.comments),
            "danmakuCount": len(video.danmaku),
        }
        return Reply(
            '<video></video><div class="ac-comment-root-list"></div><script>'
            f"window.pageInfo = window.videoInfo = {json.dumps(info)};{VIDEO_SCRIPT}</script>"
        )

    def threads(self, asked):
        video = self.video(asked["sourceId"])
        roots, paging = _paged(asked, newest_threads(video), 30)
        hot = video.comments[:1] if paging["curPage"] == 1 else []
        previews = {
            root.rpid: {
                "subComments": [_row(video, one) for one in replies_in(video, root.rpid)[:3]]
            }
            for root in [*hot, *roots]
        }
        return _success(
            rootComments=[_row(video, root) for root in roots],
            hotComments=[_row(video, root) for root in hot],
            subCommentsMap=previews,
            **paging,
        )

    def replies(self, asked):
        video = self.video(asked["sourceId"])
        replies, paging = _paged(asked, replies_in(video, int(asked["rootCommentId"])), 10)
        return _success(subComments=[_row(video, reply) for reply in replies], **paging)

    def danmaku(self, asked):
        window = range(int(asked["positionFromInclude"]), int(asked["positionToExclude"]))
        items = [
            {
                "danmakuId": one.danmaku_id,
                "body": one.text,
                "position": one.offset_ms,
                "userId": one.user,
            }
            for video in self.videos
            for one in video.danmaku
            if str(video.cid(one.part)) == asked["resourceId"] and one.offset_ms in window
        ]
        return _success(danmakus=items)


def _success(**data):
    return Reply.of_json({"result": 0, **data})


def _paged(asked, items, size):
    page = int(asked["page"])
    paging = {"curPage": page, "totalPage": math.ceil(len(items) / size), "pcursor": "no_more"}
    return items[(page - 1) * size : page * size], paging


def _row(video, comment):
    return {
        "commentId": comment.rpid,
        "replyTo": comment.parent,
        "content": comment.text,
        "userId": comment.user,
        "userName": nickname(comment),
        "timestamp": comment.posted * 1000,
        "likeCount": comment.likes,
        "subCommentCount": len(replies_in(video, comment.rpid)),
    }
