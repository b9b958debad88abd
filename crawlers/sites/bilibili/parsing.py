"""Turns Bilibili's landed pages into records."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from crawlers.sites.bilibili.ids import PLATFORM
from crawlers.sites.values import count_of, from_unix, id_of
from storage.landing import Page
from storage.records import FIRST_SCRIPT_MODE, Comment, Counters, Danmaku, Record, Video

VIDEO = "bilibili.video"
EPISODE = "bilibili.episode"
COMMENTS = "bilibili.comments"
DANMAKU = "bilibili.danmaku"

_DIRECTORS = {"导演", "监督", "总导演", "总监督"}
_PERFORMERS = {"参演", "主演", "演员", "配音"}


def parse_page(page: Page) -> Iterator[Record]:
    return _PARSERS[page.kind](page)


def _video(page: Page) -> Iterator[Record]:
    video, stat = page.body, page.body["stat"]
    credits = [(member["title"], member["name"]) for member in video["staff"]]
    yield Video(
        platform=PLATFORM,
        video_id=video["bvid"],
        observed_at=page.fetched_at,
        creator_id=str(video["owner"]["mid"]),
        creator_name=video["owner"]["name"],
        title=video["title"],
        description=video.get("desc"),
        duration_seconds=count_of(video.get("duration")),
        director=_director(credits),
        cast_names=[name for role, name in credits if role in _PERFORMERS] or None,
        category=video.get("tname") or page.context.get("category"),
        tags=[tag["tag_name"] for tag in video["tags"]] or None,
        poster_url=video.get("pic"),
        published_at=from_unix(video.get("pubdate")),
        url=page.source,
        part_ids=[str(part["cid"]) for part in video["pages"]],
    )
    # `dislike` is always 0, which means unknown.
    yield Counters(
        platform=PLATFORM,
        video_id=video["bvid"],
        observed_at=page.fetched_at,
        view_count=count_of(stat["view"]),
        like_count=count_of(stat.get("like")),
        comment_count=count_of(stat.get("reply")),
        danmaku_count=count_of(stat.get("danmaku")),
        favourite_count=count_of(stat.get("favorite")),
        coin_count=count_of(stat.get("coin")),
        share_count=count_of(stat.get("share")),
    )


def _episode(page: Page) -> Iterator[Record]:
    season, episode = page.body, page.body["episode"]
    titles = (season["title"], episode.get("title"), episode.get("long_title"))
    yield Video(
        platform=PLATFORM,
        video_id=episode["bvid"],
        observed_at=page.fetched_at,
        title=" ".join(filter(None, titles)),
        description=season.get("evaluate"),
        duration_seconds=round(episode["duration"] / 1000),
        director=_director(_credits(season.get("staff"))),
        cast_names=[name for _, name in _credits(season.get("actors"))] or None,
        tags=season.get("styles"),
        poster_url=episode.get("cover"),
        published_at=from_unix(episode.get("pub_time")),
        url=page.source,
        part_ids=[str(episode["cid"])],
    )
    # The season's other counters are totals over all its episodes.
    yield Counters(
        platform=PLATFORM,
        video_id=episode["bvid"],
        observed_at=page.fetched_at,
        score=(season.get("rating") or {}).get("score") or None,
    )


def _credits(lines: str | None) -> list[tuple[str, str]]:
    """Lines of "role：name", or of a name alone."""
    return re.findall(r"^(?:(.*?)\s*[:：])?\s*(\S.*?)\s*$", lines or "", re.MULTILINE)


def _director(credits: Iterable[tuple[str, str]]) -> str | None:
    names = [name for roles, name in credits if _DIRECTORS & set(re.split(r"[\s/、]+", roles))]
    return " / ".join(names) or None


def _comments(page: Page) -> Iterator[Record]:
    video_id, creator = page.context["video_id"], page.context["creator"]
    rows: list[dict[str, Any]] = page.body
    for row in (row for listed in rows for row in (listed, *listed["replies"])):
        parent_id = id_of(row["parent"])
        yield Comment(
            platform=PLATFORM,
            video_id=video_id,
            observed_at=page.fetched_at,
            comment_id=row["rpid"],
            text=row["message"],
            parent_comment_id=parent_id,
            root_comment_id=id_of(row["root"]),
            author_key=row["author"],
            is_creator=row["author"] == creator if creator else None,
            posted_at=from_unix(row.get("ctime")),
            like_count=row.get("like"),
            # A reply always says 0, however many answer it.
            reply_count=None if parent_id else row.get("rcount"),
        )


def _danmaku(page: Page) -> Iterator[Record]:
    for item in page.body:
        if item["mode"] < FIRST_SCRIPT_MODE:
            yield Danmaku(
                platform=PLATFORM,
                video_id=page.context["video_id"],
                observed_at=page.fetched_at,
                danmaku_id=str(item["id"]),
                text=item["text"],
                part=page.context["part"],
                part_id=page.context["part_id"],
                offset_ms=item["offset_ms"],
                sent_at=from_unix(item["sent"]),
                author_key=item["sender"],
                mode=item["mode"],
                weight=item["weight"] or None,
            )


_PARSERS = {VIDEO: _video, EPISODE: _episode, COMMENTS: _comments, DANMAKU: _danmaku}
