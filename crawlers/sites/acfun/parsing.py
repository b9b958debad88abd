"""Turns AcFun's landed pages into records. Its times are Unix milliseconds."""

from collections.abc import Iterator
from datetime import datetime

from crawlers.sites.markup import text_of
from crawlers.sites.values import count_of, from_unix, id_of
from storage.landing import Page
from storage.records import Comment, Counters, Danmaku, Record, Video

PLATFORM = "acfun"
VIDEO = "acfun.video"
COMMENTS = "acfun.comments"
DANMAKU = "acfun.danmaku"


def parse_page(page: Page) -> Iterator[Record]:
    return {VIDEO: _video, COMMENTS: _comments, DANMAKU: _danmaku}[page.kind](page)


def from_millis(millis: int | None) -> datetime | None:
    return from_unix(millis and millis / 1000)


def _video(page: Page) -> Iterator[Record]:
    video = page.body
    # `durationMillis` of the video is that of the part on show.
    durations = [part.get("durationMillis") for part in video["videoList"]]
    millis = sum(durations) if all(durations) else video["durationMillis"]
    yield Video(
        platform=PLATFORM,
        video_id=str(video["dougaId"]),
        observed_at=page.fetched_at,
        creator_id=str(video["user"]["id"]),
        creator_name=video["user"]["name"],
        title=video["title"],
        description=text_of(video.get("description") or ""),
        duration_seconds=round(millis / 1000),
        category=video["channel"].get("name"),
        tags=[tag["name"] for tag in video["tagList"]] or None,
        poster_url=video.get("coverUrl"),
        published_at=from_millis(video.get("createTimeMillis")),
        url=page.source,
        part_ids=[str(part["id"]) for part in video["videoList"]],
    )
    yield Counters(
        platform=PLATFORM,
        video_id=str(video["dougaId"]),
        observed_at=page.fetched_at,
        view_count=count_of(video["viewCount"]),
        like_count=count_of(video.get("likeCount")),
        comment_count=count_of(video.get("commentCount")),
        danmaku_count=count_of(video.get("danmakuCount")),
        favourite_count=count_of(video.get("stowCount")),
        coin_count=count_of(video.get("bananaCount")),
        share_count=count_of(video.get("shareCount")),
    )


def _comments(page: Page) -> Iterator[Record]:
    for row in page.body:
        if row.get("isDelete"):
            continue
        # The floor view names a comment `cid` and its parent `quoteId`, and has no threads.
        parent_id = id_of(row.get("replyTo")) or id_of(row.get("quoteId")) or row["root"]
        yield Comment(
            platform=PLATFORM,
            video_id=page.context["video_id"],
            observed_at=page.fetched_at,
            comment_id=str(row.get("commentId") or row["cid"]),
            text=row["content"],
            parent_comment_id=parent_id,
            root_comment_id=row["root"],
            author_key=row["author"],
            is_creator=row["author"] == page.context["creator"],
            posted_at=from_millis(row.get("timestamp")),
            like_count=row.get("likeCount"),
            reply_count=None if parent_id else row.get("subCommentCount"),
        )


def _danmaku(page: Page) -> Iterator[Record]:
    for item in page.body:
        yield Danmaku(
            platform=PLATFORM,
            video_id=page.context["video_id"],
            observed_at=page.fetched_at,
            danmaku_id=str(item["danmakuId"]),
            text=item["body"],
            part=page.context["part"],
            part_id=page.context["part_id"],
            offset_ms=item["position"],
            sent_at=from_millis(item.get("createTime")),
            author_key=item["author"],
            mode=item.get("mode"),
        )
