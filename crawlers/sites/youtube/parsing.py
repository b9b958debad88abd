"""Turns YouTube's landed pages into records."""

from collections.abc import Iterator

from isodate import parse_duration

from crawlers.sites.values import count_of, from_iso
from storage.landing import Page
from storage.records import Comment, Counters, Record, Video

PLATFORM = "youtube"
VIDEO = "youtube.video"
COMMENTS = "youtube.comments"

# The categories that a video can be given. Looking them up would spend quota.
_CATEGORIES = {
    "1": "Film & Animation",
    "2": "Autos & Vehicles",
    "10": "Music",
    "15": "Pets & Animals",
    "17": "Sports",
    "19": "Travel & Events",
    "20": "Gaming",
    "22": "People & Blogs",
    "23": "Comedy",
    "24": "Entertainment",
    "25": "News & Politics",
    "26": "Howto & Style",
    "27": "Education",
    "28": "Science & Technology",
    "29": "Nonprofits & Activism",
}


def parse_page(page: Page) -> Iterator[Record]:
    return {VIDEO: _video, COMMENTS: _comments}[page.kind](page)


def _video(page: Page) -> Iterator[Record]:
    snippet, statistics = page.body["snippet"], page.body["statistics"]
    posters = [(one.get("width", 0), one["url"]) for one in snippet.get("thumbnails", {}).values()]
    # A live stream has none, or "P0D".
    duration = parse_duration(page.body["contentDetails"].get("duration", "P0D"))
    yield Video(
        platform=PLATFORM,
        video_id=page.body["id"],
        observed_at=page.fetched_at,
        creator_id=snippet["channelId"],
        creator_name=snippet.get("channelTitle"),
        title=snippet["title"],
        description=snippet.get("description"),
        duration_seconds=round(duration.total_seconds()) or None,
        category=_CATEGORIES.get(snippet.get("categoryId")),
        tags=snippet.get("tags"),
        poster_url=max(posters)[1] if posters else None,
        published_at=from_iso(snippet.get("publishedAt")),
        url=page.source,
    )
    # `favoriteCount` is always 0, and a creator may hide the others.
    yield Counters(
        platform=PLATFORM,
        video_id=page.body["id"],
        observed_at=page.fetched_at,
        view_count=count_of(statistics.get("viewCount")),
        like_count=count_of(statistics.get("likeCount")),
        comment_count=count_of(statistics.get("commentCount")),
    )


def _comments(page: Page) -> Iterator[Record]:
    for row in page.body:
        yield Comment(
            platform=PLATFORM,
            video_id=page.context["video_id"],
            observed_at=page.fetched_at,
            comment_id=row["id"],
            text=row["text"],
            parent_comment_id=row.get("parentId"),
            root_comment_id=row.get("parentId"),
            author_key=row["author"],
            is_creator=row["author"] == page.context["creator"],
            posted_at=from_iso(row.get("publishedAt")),
            like_count=row.get("likeCount"),
            reply_count=row.get("totalReplyCount"),
        )
