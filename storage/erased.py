"""Who has been erased, and the sieve that keeps them out of landed pages."""

import hashlib
import re
from dataclasses import dataclass

import bson
from psycopg2.extensions import cursor

from storage.compaction import Parser, Row, compacted, rows_of, without
from storage.connections import transaction
from storage.landing import Page
from storage.masking import AUTHOR_KEY_PATTERN, storable
from storage.records import ROW_NUMBER_LENGTH, Comment, Danmaku, Refusal
from storage.settings import Settings

_ANY_KEY = re.compile(rf"\b{AUTHOR_KEY_PATTERN}\b".encode())


@dataclass(frozen=True)
class Erased:
    author_keys: frozenset[str] = frozenset()
    # The rows of app.erased_posts: entity, platform, id and the text's digest.
    posts: frozenset[tuple[str, str, str, str]] = frozenset()

    def sieve(self, page: Page, parse: Parser) -> Page:
        """The page itself if it holds nothing of theirs, or else a compacted one that does not."""
        if not (self.author_keys or self.posts):
            return page
        rows = list(rows_of(page, parse))
        # A payload can hold what its parser skips, such as a deleted comment.
        payload = bson.encode({"body": page.body, "context": page.context})
        if self._are_named_in(payload) or any(map(self.covers, rows)):
            return compacted(page, without(rows, self.covers))
        return page

    def covers(self, row: Row) -> bool:
        if isinstance(row, Comment):
            return self._wrote(row, "comment", row.comment_id)
        if isinstance(row, Danmaku):
            return self._wrote(row, "danmaku", row.danmaku_id)
        return isinstance(row, Refusal) and self._are_named_in((row.content or "").encode())

    def _wrote(self, post: Comment | Danmaku, entity: str, post_id: str) -> bool:
        if post.author_key in self.author_keys:
            return True
        # Parsers pass on whatever a site sent, and the loader's checks come later.
        is_short = len(str(post_id)) <= ROW_NUMBER_LENGTH
        digest = text_digest(str(post.text)) if is_short else ""
        return (entity, post.platform, post_id, digest) in self.posts

    def _are_named_in(self, content: bytes) -> bool:
        return not self.author_keys.isdisjoint(map(bytes.decode, set(_ANY_KEY.findall(content))))


NOBODY = Erased()


def read_erased(settings: Settings) -> Erased:
    """Those whose rows are cleared. Until then, loading their posts is how their ids are learnt."""
    with transaction(settings) as work:
        work.execute("select erasure_id from app.erasures where cleared_at is not null")
        return erased_by(work, [erasure_id for (erasure_id,) in work])


def erased_by(work: cursor, erasure_ids: list[int]) -> Erased:
    work.execute(
        "select unnest(author_keys) from app.erasures where erasure_id = any(%s)", [erasure_ids]
    )
    author_keys = frozenset(key for (key,) in work)
    work.execute(
        """
        select entity, platform, post_id, text_digest from app.erased_posts
        where erasure_id = any(%s)
        """,
        [erasure_ids],
    )
    return Erased(author_keys, frozenset(work))


def text_digest(text: str) -> str:
    """What Postgres's md5() gives for the text once it is stored."""
    return hashlib.md5(storable(text).encode(), usedforsecurity=False).hexdigest()
