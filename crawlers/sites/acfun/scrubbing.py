"""Keeps what is wanted of AcFun's payloads, and nothing that identifies a viewer."""

import re

from crawlers.sites.values import AuthorKey, Payload, only
from storage.masking import MENTION_MASK, mask_text

_VIDEO_FIELDS = (
    *("dougaId", "title", "description", "durationMillis", "coverUrl", "createTimeMillis"),
    *("viewCount", "likeCount", "commentCount", "danmakuCount"),
    *("shareCount", "stowCount", "bananaCount"),
)
_COMMENT_FIELDS = (
    *("commentId", "cid", "replyTo", "quoteId", "timestamp"),
    *("likeCount", "subCommentCount", "isDelete"),
)
# A mention holds a user's id, and so does the address of a picture that they uploaded.
_MENTION = re.compile(r"\[at uid=\d+\][^\[]*\[/at\]")
_PICTURE = re.compile(r"\[img[^\[\]]*\][^\[]*\[/img\]")


def scrub_video(info: Payload) -> Payload:
    return {
        **only(info, *_VIDEO_FIELDS),
        "user": only(info["user"], "id", "name"),
        "channel": only(info.get("channel") or {}, "name", "parentName"),
        "tagList": [only(tag, "name") for tag in info.get("tagList") or ()],
        "videoList": [only(part, "id", "durationMillis") for part in info["videoList"]],
    }


def listed_rows(data: Payload) -> list[Payload]:
    """A page's comments, each once. Those shown out of their order come first."""
    if "commentsMap" in data:
        in_order = [data["commentsMap"][f"c{one}"] for one in data["commentIds"]]
        apart = list(data["commentsMap"].values())
    else:
        in_order = data["rootComments"]
        apart = [*(data.get("stickyComments") or ()), *(data.get("hotComments") or ())]
    listed = {comment_id(row) for row in in_order}
    extra = {comment_id(row): row for row in apart if comment_id(row) not in listed}
    return [*extra.values(), *in_order]


def comment_id(row: Payload) -> str:
    return str(row.get("commentId") or row["cid"])


def scrub_comment(row: Payload, root_id: str | None, author_key: AuthorKey) -> Payload:
    text = _PICTURE.sub("[图片]", _MENTION.sub(f"{MENTION_MASK} ", row["content"]))
    return {
        **only(row, *_COMMENT_FIELDS),
        "root": root_id,
        "author": author_key(row.get("userId")),
        "content": mask_text(text),
    }


def scrub_danmaku(item: Payload, author_key: AuthorKey) -> Payload:
    return {
        **only(item, "danmakuId", "position", "createTime", "mode"),
        "author": author_key(item.get("userId")),
        "body": mask_text(item["body"]),
    }
