"""Finds comments. The explorer, its export, the overview and mail all choose them here."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from typing import Any

from ml.text.terms import query_words
from portal import marts
from portal.marts import Row
from portal.models import Member
from reports.spreadsheets import MAX_CELL_LENGTH

EXPORTED = (
    *("platform", "video_id", "title", "comment_id", "parent_comment_id", "posted_at", "text"),
    *("like_count", "reply_count", "sentiment", "sentiment_score", "is_corrected"),
    *("is_question", "is_spam"),
)

_CONDITIONS = {
    "thread": "root_comment_id = %(thread)s",
    "q": "words @> %(words)s::text[] and cardinality(%(words)s::text[]) > 0",
    "keyword": "%(keyword)s = any(keywords)",
    "aspect": "%(aspect)s = any(aspects)",
    "sentiment": "sentiment = %(sentiment)s",
    "since": "comment_date >= %(since)s",
    "until": "comment_date <= %(until)s",
}
_KINDS = {
    # As in the marts' counts, so that a number and its comments agree.
    "": "is_spam is not true",
    "all": "true",
    "questions": "is_question and is_spam is not true",
    "unanswered": """exists (
        select from marts.unanswered_comments as asked
        where (asked.platform, asked.video_id, asked.comment_id)
            = (comments.platform, comments.video_id, comments.comment_id)
    )""",
    "corrected": "(platform, comment_id) in (select platform, comment_id from app.corrections)",
    "spam": "is_spam",
}
_ORDERS = {
    "": "like_count desc nulls last, comment_id, platform",
    "newest": "comment_date desc, posted_at desc nulls last, comment_id, platform",
    "oldest": "comment_date, posted_at, comment_id, platform",
}
_SHOWN = """
    select
        page.*,
        mine.may_correct,
        videos.plain_title as name,
        nullif(corrections.sentiment, page.sentiment) as awaited_sentiment
    from (
        select
            platform, video_id, comment_id, parent_comment_id, root_comment_id, text, posted_at,
            comment_date, like_count, reply_count, sentiment, is_creator, is_question, is_spam,
            is_corrected
        from {matching} order by {order} limit %(limit)s offset %(offset)s
    ) as page
    inner join {{mine}} using (platform, video_id)
    inner join marts.video_names as videos using (platform, video_id)
    left join app.corrections using (platform, comment_id)
    order by {order}
"""


@dataclass(frozen=True, kw_only=True)
class Selection:
    """Some of one member's comments. What is left empty narrows nothing."""

    member: Member
    platform: str | None = None
    video_id: str | None = None
    thread: str = ""
    q: str = ""
    keyword: str = ""
    aspect: str = ""
    sentiment: str = ""
    since: date | None = None
    until: date | None = None
    kind: str = ""
    order: str = ""

    def page(self, limit: int, offset: int = 0) -> list[Row]:
        query = _SHOWN.format(matching=self._matching, order=_ORDERS[self.order])
        return marts.select(query, limit=limit, offset=offset, **self._parameters())

    def count(self, most: int) -> int:
        """How many there are, or `most` + 1 if there are more."""
        query = f"select count(*) from (select from {self._matching} limit %(most)s + 1) as found"
        return int(marts.select(query, most=most, **self._parameters())[0].count)

    def exported(self) -> Iterator[tuple[Any, ...]]:
        cells = (f"left(text, {MAX_CELL_LENGTH})" if name == "text" else name for name in EXPORTED)
        query = f"""
            select {", ".join(cells)}
            from (select * from {self._matching}) as found
            inner join marts.dim_videos using (platform, video_id)
            order by {_ORDERS[self.order]}
        """
        return marts.stream(query, **self._parameters())

    @cached_property
    def _videos(self) -> tuple[str, dict[str, Any]]:
        return marts.mine_by_id(self.member, self.platform, self.video_id)

    @property
    def _matching(self) -> str:
        chosen = [condition for name, condition in _CONDITIONS.items() if getattr(self, name)]
        conditions = " and ".join([self._videos[0], _KINDS[self.kind], *chosen])
        return f"marts.fct_comments as comments where {conditions}"

    def _parameters(self) -> dict[str, Any]:
        filters = {name: getattr(self, name) for name in ("member", *_CONDITIONS)}
        return filters | self._videos[1] | {"words": query_words(self.q) if self.q else []}


def in_reading_order(thread: list[Row]) -> list[tuple[int, Row]]:
    """Each comment with its indent, followed by its replies. An orphan starts a branch."""
    known = {comment.comment_id for comment in thread}
    replies = defaultdict(list)
    for comment in reversed(thread):
        parent = comment.parent_comment_id
        replies[parent if parent in known else None].append(comment)
    ordered, waiting = [], [(0, comment) for comment in replies[None]]
    while waiting:
        indent, comment = waiting.pop()
        ordered.append((indent, comment))
        waiting += [(indent + 1, reply) for reply in replies[comment.comment_id]]
    return ordered
