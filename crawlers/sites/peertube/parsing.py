"""Turns PeerTube's landed pages into records."""

from collections.abc import Iterator

from crawlers.sites.values import count_of, from_iso
from storage.landing import Page
from storage.records import Comment, Counters, Record, Video

PLATFORM = "peertube"
VIDEO = "peertube.video"
COMMENTS = "peertube.comments"


def parse_page(page: Page) -> Iterator[Record]:
    return {VIDEO: _video, COMMENTS: _comments}[page.kind](page)


def comment_key(host: str, number: int) -> str:
    """Each instance numbers comments for itself."""
    return f"{host}/{number}"


def _video(page: Page) -> Iterator[Record]:
    video, channel = page.body, page.body["channel"]
    category = video.get("category") or {}
    poster_path = video.get("previewPath") or video.get("thumbnailPath")
    yield Video(
        platform=PLATFORM,
        video_id=video["uuid"],
        observed_at=page.fetched_at,
        creator_id=f"{channel['name']}@{channel['host']}",
        creator_name=channel.get("displayName"),
        title=video["name"],
        description=video.get("description"),
        duration_seconds=count_of(video.get("duration")) or None,
        category=category["label"] if category.get("id") else None,
        tags=video.get("tags") or None,
        poster_url=poster_path and page.context["origin"] + poster_path,
        published_at=from_iso(video.get("publishedAt")),
        url=page.source,
    )
    yield Counters(
        platform=PLATFORM,
        video_id=video["uuid"],
        observed_at=page.fetched_at,
        view_count=count_of(video["views"]),
        like_count=count_of(video.get("likes")),
        dislike_count=count_of(video.get("dislikes")),
        comment_count=count_of(video.get("comments")),
    )


def _comments(page: Page) -> Iterator[Record]:
    host, creator = page.context["host"], page.context["creator"]
    for row in page.body:
        if row.get("isDeleted"):
            continue
        parent = row["inReplyToCommentId"]
        yield Comment(
            platform=PLATFORM,
            video_id=page.context["video_id"],
            observed_at=page.fetched_at,
            comment_id=comment_key(host, row["id"]),
            text=row["text"],
            parent_comment_id=comment_key(host, parent) if parent else None,
            root_comment_id=comment_key(host, row["threadId"]) if parent else None,
            author_key=row["author"],
            is_creator=row["author"] == creator if creator else None,
            posted_at=from_iso(row["createdAt"]),
            reply_count=None if parent else row.get("totalReplies"),
        )
