"""A video as it stands at one moment, in the shapes that Bilibili's pages load."""

from collections import defaultdict

from crawlers.sample_site.model import SampleComment, SampleVideo
from crawlers.sites.bilibili.ids import sender_of
from crawlers.sites.bilibili.segments import SEGMENT_SECONDS, encode_segment
from crawlers.sites.values import Payload

THREADS_A_PAGE = 20
REPLIES_A_PAGE = 10
PREVIEWS = 3
NEWEST_MODE = 2


def _age_order(comment: SampleComment) -> tuple[int, int]:
    return comment.posted, comment.rpid


class Snapshot:
    def __init__(self, video: SampleVideo, now: int, day_number: int) -> None:
        self.video = video
        self._views = video.views_on(day_number)
        self._danmaku = [item for item in video.danmaku if item.posted <= now]
        shown = sorted((one for one in video.comments if one.posted <= now), key=_age_order)
        self._replies: defaultdict[int, list[SampleComment]] = defaultdict(list)
        for comment in shown:
            self._replies[comment.root].append(comment)
        roots = self._replies.pop(0, [])
        self._roots = {root.rpid: root for root in roots}
        self._count = len(roots) + sum(len(self._replies[rpid]) for rpid in self._roots)
        self._oldest_first = [root for root in roots if root.rpid != video.pinned]
        # Pages are cut from the end, so that a cursor still holds when new threads have come.
        self._coldest_first = sorted(self._oldest_first, key=lambda root: root.likes)

    def card(self) -> Payload:
        video = self.video
        owner = {"mid": video.creator.mid, "name": video.creator.name, "face": "/face.png"}
        return {"aid": video.aid, "bvid": video.bvid, "title": video.title, "owner": owner}

    def state(self, related: list[Payload]) -> Payload:
        video = self.video
        likes = round(self._views * video.like_rate)
        stat = {
            "view": self._views,
            "danmaku": len(self._danmaku),
            "reply": self._count,
            "like": likes,
            "dislike": 0,
            "favorite": likes * 2 // 5,
            "coin": likes // 4,
            "share": likes // 12,
        }
        data = {
            **self.card(),
            "desc": video.description,
            "pubdate": video.posted,
            "tname": video.category,
            "duration": sum(video.part_seconds),
            "staff": [{"title": role, "name": name} for role, name in video.staff],
            "stat": stat,
            "pages": [
                {"cid": video.cid(part), "page": part, "duration": seconds}
                for part, seconds in enumerate(video.part_seconds, start=1)
            ],
        }
        tags = [{"tag_name": tag} for tag in video.tags]
        return {"videoData": data, "tags": tags, "related": related, "error": {}}

    def threads(self, mode: int, offset: str, *, is_signed_in: bool) -> Payload:
        ordered = self._oldest_first if mode == NEWEST_MODE else self._coldest_first
        is_walled = self.video.is_walled and not is_signed_in
        end = int(offset) if offset else len(ordered)
        start = max(0, end - (3 if is_walled else THREADS_A_PAGE))
        pinned = self._roots.get(self.video.pinned or 0)
        top = self._thread(pinned) if pinned and not offset else None
        cursor = {
            "is_end": is_walled or start == 0,
            "all_count": self._count,
            "mode": mode,
            "pagination_reply": {"next_offset": str(start)},
        }
        return {
            "cursor": cursor,
            "replies": [self._thread(root) for root in reversed(ordered[start:end])],
            "top": {"upper": top},
            "top_replies": [top] if top else [],
            "upper": {"mid": self.video.creator.mid},
        }

    def replies(self, root: int, number: int) -> Payload:
        replies = self._replies[root]
        page = replies[(number - 1) * REPLIES_A_PAGE : number * REPLIES_A_PAGE]
        return {
            "page": {"num": number, "size": REPLIES_A_PAGE, "count": len(replies)},
            "replies": [self._row(reply) for reply in page],
            "root": self._row(self._roots[root]),
        }

    def segment(self, part: int, index: int) -> bytes:
        return encode_segment(
            {
                "id": item.danmaku_id,
                "offset_ms": item.offset_ms,
                "mode": 1,
                "sender": sender_of(item.user),
                "text": item.text,
                "sent": item.posted,
                "cid": self.video.cid(part),
            }
            for item in self._danmaku
            if item.part == part and item.offset_ms // (SEGMENT_SECONDS * 1000) + 1 == index
        )

    def _thread(self, root: SampleComment) -> Payload:
        previews = [self._row(reply) for reply in self._replies[root.rpid][:PREVIEWS]]
        return {**self._row(root), "replies": previews or None}

    def _row(self, comment: SampleComment) -> Payload:
        ids = {"rpid": comment.rpid, "root": comment.root, "parent": comment.parent}
        reply_count = 0 if comment.root else len(self._replies[comment.rpid])
        creator = self.video.creator
        name = creator.name if comment.user == creator.mid else f"观众{comment.user}"
        return {
            **ids,
            **{f"{name}_str": str(number) for name, number in ids.items()},
            "oid": self.video.aid,
            "mid": comment.user,
            "ctime": comment.posted,
            "like": comment.likes,
            "count": reply_count,
            "rcount": reply_count,
            "member": {
                "mid": str(comment.user),
                "uname": name,
                "avatar": "/face.png",
                "sign": "虚构",
            },
            "content": {"message": comment.text, "members": []},
            "reply_control": {"location": "IP属地：虚构"},
            "replies": None,
        }
