"""Reads the marts. A query that joins `{mine}` sees only the videos granted to its member."""

from collections.abc import Iterator
from functools import cache
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from django.db import connection
from django.http import Http404

from portal.models import Member

QUERIES = Path(__file__).with_name("queries")

Row = SimpleNamespace


def rows(name: str, member: Member, **parameters: Any) -> list[Row]:
    """The rows of the query of that name in `queries/`."""
    return select(sql_of(name), member, **parameters)


def select(query: str, member: Member, **parameters: Any) -> list[Row]:
    with connection.cursor() as cursor:
        cursor.execute(_with_access(query), _viewer(member) | parameters)
        columns = [column.name for column in cursor.description]
        return [Row(**dict(zip(columns, row, strict=True))) for row in cursor.fetchall()]


def stream(query: str, member: Member, **parameters: Any) -> Iterator[tuple[Any, ...]]:
    """Plain rows, fetched a few thousand at a time."""
    with connection.chunked_cursor() as cursor:
        cursor.execute(_with_access(query), _viewer(member) | parameters)
        while chunk := cursor.fetchmany(5000):
            yield from chunk


def granted_video(member: Member, key: str) -> Row:
    """The summary of a video. One that is not the member's looks like one that does not exist."""
    platform, _, video_id = key.partition(":")
    found = "\0" not in key and rows("video", member, platform=platform, video_id=video_id)
    if not found:
        raise Http404
    return found[0]


def mine_by_id(
    member: Member, platform: str | None, video_id: str | None
) -> tuple[str, dict[str, Any]]:
    """A condition, and its parameters, for the member's videos or the one of them that is named.

    Given the ids, Postgres knows how many comments they have and picks the right index.
    A join to `{mine}` would have it sort them all.
    """
    if member.is_admin and video_id is None:
        return "true", {}
    conditions = ["false"]
    parameters: dict[str, Any] = {}
    for n, row in enumerate(rows("my_ids", member, platform=platform, video_id=video_id)):
        conditions.append(f"(platform = %(platform{n})s and video_id in %(video_ids{n})s)")
        parameters |= {f"platform{n}": row.platform, f"video_ids{n}": tuple(row.video_ids)}
    return f"({' or '.join(conditions)})", parameters


def keys_of(video: Any) -> dict[str, Any]:
    """The parameters that narrow a query to one video, or to none in particular."""
    return {name: getattr(video, name, None) for name in ("platform", "video_id")}


@cache
def sql_of(name: str) -> str:
    return (QUERIES / f"{name}.sql").read_text(encoding="utf-8")


def _with_access(query: str) -> str:
    return query.replace("{mine}", f"({sql_of('mine')}) as mine")


def _viewer(member: Member) -> dict[str, Any]:
    return {"member_id": member.pk, "sees_all": member.is_admin}
