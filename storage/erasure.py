"""Erases a person in three steps, each of which a later run takes up again if it is cut short.

`request` records it. The night's load calls `clear`, which takes their posts out of `raw` and the
landing zone. Once the night has published, `finish` deletes what was derived from those posts.
"""

from collections.abc import Callable, Sequence
from datetime import datetime
from functools import partial
from typing import NamedTuple

from psycopg2.extensions import cursor
from psycopg2.sql import SQL, Identifier

from storage.compaction import QUARANTINED_CHARACTERS, Parser
from storage.connections import select, transaction
from storage.erased import erased_by
from storage.errors import ReelpulseError
from storage.label_files import drop_labels, find_labels
from storage.landing import LandingZone
from storage.records import ROW_NUMBER_LENGTH
from storage.rewriting import POST_TABLES, rewriting_lock, withdraw
from storage.settings import Settings

# Takes their texts, and whether any of them was a label to train on.
Unlearner = Callable[[set[str], bool], None]


class Person(NamedTuple):
    # A site may know one person by several ids.
    author_keys: Sequence[str]
    # The platform and id of a comment whose source names no author.
    lone_comment: tuple[str, str] | None = None


class Tally(NamedTuple):
    comment_count: int
    danmaku_count: int


def writer_of(settings: Settings, comment_id: str, platform: str | None) -> Person:
    found = select(
        settings,
        """
        select distinct on (platform) platform, author_key from raw.comments
        where comment_id = %s and platform = coalesce(%s, platform)
        order by platform, author_key is null, observed_at desc, batch_id desc, position desc
        """,
        [comment_id, platform],
    )
    if not found:
        raise ReelpulseError(
            f"No comment {comment_id} is loaded: look it up with `reelpulse sql`, "
            "after `reelpulse run` if it was only just imported."
        )
    if len(found) > 1:
        platforms = " and ".join(row.platform for row in found)
        raise ReelpulseError(f"{platforms} each have {comment_id}: give --platform.")
    ((platform, author_key),) = found
    return Person([author_key]) if author_key else Person([], (str(platform), comment_id))


def loaded_posts(settings: Settings, person: Person) -> Tally:
    with transaction(settings) as work:
        tally = _tally(work, _enter(work, person))
        work.connection.rollback()
    return tally


def request(settings: Settings, person: Person) -> int:
    with transaction(settings) as work:
        return _enter(work, person)


def outcome(settings: Settings, erasure_id: int) -> Tally:
    with transaction(settings) as work:
        return _tally(work, erasure_id)


def unfinished(settings: Settings) -> list[datetime]:
    """When each unfinished erasure was asked for."""
    query = "select requested_at from app.erasures where finished_at is null order by 1"
    return [row.requested_at for row in select(settings, query)]


def clear(settings: Settings, parse: Parser) -> None:
    """Take the requested people's posts out of `raw` and of every landed page."""
    with transaction(settings) as work:
        work.execute("select erasure_id from app.erasures where cleared_at is null")
        erasure_ids = [erasure_id for (erasure_id,) in work]
    if not erasure_ids:
        return
    with rewriting_lock(settings), LandingZone(settings) as zone:
        with transaction(settings) as work:
            for erasure_id in erasure_ids:
                _find_posts(work, erasure_id)
                _withdraw_posts(work, erasure_id)
            erased = erased_by(work, erasure_ids)
        for batch in zone.batches():
            zone.rewrite(batch.batch_id, partial(erased.sieve, parse=parse))
        with transaction(settings) as work:
            work.execute(
                "update app.erasures set cleared_at = now() where erasure_id = any(%s)",
                [erasure_ids],
            )


def awaiting_finish(settings: Settings) -> list[int]:
    query = "select erasure_id from app.erasures where cleared_at notnull and finished_at isnull"
    return [row.erasure_id for row in select(settings, query)]


def finish(settings: Settings, erasure_ids: list[int], unlearn: Unlearner) -> None:
    """Call it once the marts are published without them."""
    with rewriting_lock(settings), transaction(settings) as work:
        # A text that someone else wrote too is not theirs alone to take.
        for table in POST_TABLES.values():
            work.execute(f"""
                delete from app.erased_texts
                where text_digest in (select md5(text)::uuid from raw.{table})
            """)
        _untrain(settings, work, erasure_ids, unlearn)
        _delete_derived_rows(work)
        # The night that took them out of the totals has left their words in its workings.
        for built in _tables_with(work, ["build"]):
            work.execute(SQL("truncate {}").format(built))
        work.execute(
            """
            delete from app.erased_texts;
            update app.erasures set finished_at = now() where erasure_id = any(%s)
            """,
            [erasure_ids],
        )


def _untrain(settings: Settings, work: cursor, erasure_ids: list[int], unlearn: Unlearner) -> None:
    """The models go first: a second try could not find them without the labels."""
    work.execute("select replace(text_digest::text, '-', ''), text from app.erased_texts")
    text_of = dict(work.fetchall())
    labels = find_labels(settings.folder("labels"), erased_by(work, erasure_ids), set(text_of))
    work.execute(
        "select from app.erasures where had_corrections and erasure_id = any(%s)", [erasure_ids]
    )
    texts = {*filter(None, text_of.values()), *(label.text for label in labels)}
    unlearn(texts, bool(labels or work.rowcount))
    drop_labels(labels)


def _enter(work: cursor, person: Person) -> int:
    work.execute(
        "insert into app.erasures (author_keys) values (%s) returning erasure_id",
        [list(person.author_keys)],
    )
    erasure_id: int = work.fetchall()[0][0]
    if person.lone_comment:
        is_it = "(platform, comment_id) = %(comment)s"
        _note_posts(work, "comment", is_it, erasure_id=erasure_id, comment=person.lone_comment)
    _find_posts(work, erasure_id)
    return erasure_id


def _tally(work: cursor, erasure_id: int) -> Tally:
    work.execute(
        "select comment_count, danmaku_count from app.erasures where erasure_id = %s", [erasure_id]
    )
    return Tally(*work.fetchall()[0])


def _find_posts(work: cursor, erasure_id: int) -> None:
    work.execute("select author_keys from app.erasures where erasure_id = %s", [erasure_id])
    ((keys,),) = work.fetchall()
    for entity in POST_TABLES:
        _note_posts(work, entity, "author_key = any(%(keys)s)", erasure_id=erasure_id, keys=keys)
    work.execute(
        """
        update app.erasures set (comment_count, danmaku_count) = (
            select
                count(distinct (platform, post_id)) filter (where entity = 'comment'),
                count(distinct (platform, post_id)) filter (where entity = 'danmaku')
            from app.erased_posts where erasure_id = erasures.erasure_id
        )
        where erasure_id = %s
        """,
        [erasure_id],
    )


def _note_posts(work: cursor, entity: str, condition: str, **parameters: object) -> None:
    work.execute(
        f"""
        insert into app.erased_posts (erasure_id, entity, platform, post_id, text_digest)
        select %(erasure_id)s, '{entity}', {_identity(entity)}
        from raw.{POST_TABLES[entity]} as post where {condition}
        on conflict do nothing
        """,
        parameters,
    )


def _identity(entity: str) -> str:
    return f"""
        post.platform, post.{entity}_id,
        case when length(post.{entity}_id) <= {ROW_NUMBER_LENGTH} then md5(post.text) else '' end
    """


def _withdraw_posts(work: cursor, erasure_id: int) -> None:
    parameters = {"erasure_id": erasure_id, "cut_at": QUARANTINED_CHARACTERS}
    for entity, table in POST_TABLES.items():
        is_theirs = f"""
            ({_identity(entity)}) in (
                select platform, post_id, text_digest from app.erased_posts
                where erasure_id = %(erasure_id)s and entity = '{entity}'
            )
        """
        work.execute(
            f"""
            insert into app.erased_texts
            select md5(text)::uuid, text from raw.{table} as post where {is_theirs}
            on conflict do nothing
            """,
            parameters,
        )
        withdraw(work, entity, is_theirs, parameters)
    _delete_rows_of_posts(work, "comment", Identifier("app", "corrections"))
    if work.rowcount:
        work.execute(
            "update app.erasures set had_corrections = true where erasure_id = %s", [erasure_id]
        )
    # An excerpt that was cut short may have lost its author's key.
    work.execute(
        """
        update raw.quarantine set content = null
        where length(content) = %(cut_at)s or exists (
            select from app.erasures, unnest(author_keys) as author_key
            where erasure_id = %(erasure_id)s and strpos(content, author_key) > 0
        )
        """,
        parameters,
    )


def _delete_derived_rows(work: cursor) -> None:
    """Tables are found by their columns, so that a new stage's are covered from the start."""
    for entity in POST_TABLES:
        for table in _tables_with(work, ["raw", "app"], "platform", f"{entity}_id"):
            _delete_rows_of_posts(work, entity, table)
    for table in _tables_with(work, ["raw", "app"], "text_hash"):
        theirs = SQL("delete from {} where text_hash in (select text_digest from app.erased_texts)")
        work.execute(theirs.format(table))


def _delete_rows_of_posts(work: cursor, entity: str, table: Identifier) -> None:
    work.execute(
        SQL(f"""
            delete from {{}} where (platform, {entity}_id) in (
                select platform, post_id from app.erased_posts as erased
                -- Another file may use the same row number for another person's post.
                where entity = '{entity}' and not exists (
                    select from raw.{POST_TABLES[entity]} as post
                    where (post.platform, post.{entity}_id) = (erased.platform, erased.post_id)
                )
            )
        """).format(table)
    )


def _tables_with(work: cursor, schemas: list[str], *columns: str) -> list[Identifier]:
    work.execute(
        """
        select table_schema, table_name
        from information_schema.tables
        inner join information_schema.columns using (table_schema, table_name)
        where table_type = 'BASE TABLE' and table_schema = any(%s)
        group by table_schema, table_name having array_agg(column_name::text) @> %s
        """,
        [schemas, list(columns)],
    )
    return [Identifier(*table) for table in work]
