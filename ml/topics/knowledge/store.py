"""Reads compiled knowledge. Opening is quick at any size, since rows are read as they are met."""

from functools import lru_cache
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import marisa_trie
import msgspec

from ml.topics.knowledge.versions import open_knowledge
from ml.topics.relatedness import Neighbours

_CACHED = 100_000


class Sense(NamedTuple):
    """One thing that a phrase can mean."""

    entity: int
    kind: int
    shape: int
    link_count: int
    # In-links, and other signs of fame counted as such.
    popularity: float


class Usage(NamedTuple):
    """How a phrase is used. Each is 0 where nothing is known."""

    linked_count: int
    page_count: int
    # In jieba's dictionary: the logarithm of its count, and whether it is a name.
    frequency: float
    is_proper: bool


class Description(NamedTuple):
    id: str
    label_en: str | None
    label_zh: str | None
    about: str | None


_decode_senses = msgspec.json.Decoder(list[Sense]).decode


class Knowledge:
    def __init__(self, folder: Path) -> None:
        self._database = open_knowledge(folder)
        facts = self._database.execute("select * from facts").fetchone()
        self.version, self.entity_count, self.phrase_count, self.link_count, trie = facts
        self.phrases = marisa_trie.Trie().frombytes(trie)
        self.neighbours = lru_cache(_CACHED)(self._neighbours)
        self.parents = lru_cache(_CACHED)(self._parents)
        self.describe = lru_cache(_CACHED)(self._describe)

    def look_up(self, phrase: str) -> tuple[list[Sense], Usage]:
        """For one of `phrases`."""
        query = "select * from phrases where phrase = ?"
        _, senses, *usage = self._database.execute(query, [phrase]).fetchone()
        return _decode_senses(senses), Usage._make(usage)

    def number_of(self, entity_id: str) -> int | None:
        query = "select number from entities where id = ?"
        return next((row[0] for row in self._database.execute(query, [entity_id])), None)

    def label(self, entity_id: str, *, in_chinese: bool) -> str:
        query = """
            select coalesce(iif(?, label_zh, label_en), label_en, label_zh, id)
            from entities where id = ?
        """
        return str(self._database.execute(query, [in_chinese, entity_id]).fetchone()[0])

    def _parents(self, entity_id: str) -> frozenset[str]:
        query = "select parent from parents where id = ?"
        return frozenset(chain.from_iterable(self._database.execute(query, [entity_id])))

    def _describe(self, entity: int) -> Description:
        query = "select id, label_en, label_zh, about from entities where number = ?"
        return Description(*self._database.execute(query, [entity]).fetchone())

    def _neighbours(self, entity: int) -> Neighbours:
        query = "select * from neighbours where entity = ?"
        return Neighbours._make(self._database.execute(query, [entity]).fetchone())
