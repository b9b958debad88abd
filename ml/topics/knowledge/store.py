"""Reads compiled knowledge. Opening is quick at any size, since rows are read as they are met."""

from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import marisa_trie
import numpy as np

from ml.topics.knowledge.versions import open_knowledge
from ml.topics.relatedness import Neighbours

# Relatedness is estimated from this many of an entity's in-links.
IN_LINK_SAMPLE = 400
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


class Knowledge:
    def __init__(self, folder: Path) -> None:
        self._database = open_knowledge(folder)
        facts = self._database.execute("select * from facts").fetchone()
        self.version, self.entity_count, self.phrase_count, self.link_count, trie = facts
        self.phrases = marisa_trie.Trie().frombytes(trie)
        self.neighbours = lru_cache(_CACHED)(self._neighbours)
        self.parents = lru_cache(_CACHED)(self._parents)
        self.describe = lru_cache(_CACHED)(self._describe)

    def senses(self, phrase: str) -> list[Sense]:
        query = """
            select entity, kind, shape, link_count, fame + in_link_count
            from senses inner join entities on number = entity where phrase = ?
        """
        return list(map(Sense._make, self._database.execute(query, [phrase])))

    def usage(self, phrase: str) -> Usage:
        query = """
            select ifnull(linked_count, 0), ifnull(page_count, 0),
                ifnull(frequency, 0), ifnull(is_proper, 0)
            from (select ? as phrase) left join uses using (phrase) left join words using (phrase)
        """
        return Usage(*self._database.execute(query, [phrase]).fetchone())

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
        return frozenset(row[0] for row in self._database.execute(query, [entity_id]))

    def _describe(self, entity: int) -> Description:
        query = "select id, label_en, label_zh, about from entities where number = ?"
        return Description(*self._database.execute(query, [entity]).fetchone())

    def _neighbours(self, entity: int) -> Neighbours:
        query = f"""
            select
                in_link_count,
                (select group_concat(source) from (
                    select source from links where target = ?1 order by 1 limit {IN_LINK_SAMPLE}
                )),
                (select group_concat(target) from links where source = ?1)
            from entities where number = ?1
        """
        count, *lists = self._database.execute(query, [entity]).fetchone()
        sources, targets = (np.fromstring(each or "", np.int32, sep=",") for each in lists)
        return Neighbours(entity, count, sources, targets)
