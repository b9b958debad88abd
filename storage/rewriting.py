"""What erasure and retention share: taking comments and danmaku out of both stores."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from filelock import FileLock
from psycopg2.extensions import cursor

from storage.settings import Settings

# Each kind of thing that viewers write, and its table in schema `raw`.
POST_TABLES = {"comment": "comments", "danmaku": "danmaku"}


@contextmanager
def rewriting_lock(settings: Settings) -> Iterator[None]:
    """Keeps a backup from saving one store before a rewrite and the other after it."""
    with FileLock(settings.folder("run") / "rewriting.lock"):
        yield


def withdraw(work: cursor, entity: str, condition: str, parameters: dict[str, Any]) -> None:
    """Delete the observations `post` that meet a condition. The night then amends the marts.

    Do it before rewriting their pages, or a replay in between would take them for a parser's loss.
    """
    work.execute(
        f"""
        with gone as (
            delete from raw.{POST_TABLES[entity]} as post where {condition}
            returning batch_id, platform, {entity}_id as post_id, md5(text)::uuid as text_hash
        ),
        marked as (
            insert into raw.dirty (entity, platform, entity_id)
            select distinct '{entity}', platform, post_id from gone
        ),
        unscored as (delete from raw.scores where text_hash in (select text_hash from gone))
        -- A batch keeps at least one record: that its video was seen.
        update raw.batches set
            record_count = greatest(record_count - gone_count, 1),
            published_record_count
                = published_record_count - least(gone_count, published_record_count - 1)
        from (select batch_id, count(*) as gone_count from gone group by batch_id) as counts
        where counts.batch_id = batches.batch_id
        """,
        parameters,
    )
