"""Rolls a topic up into a category, through the hierarchy of classes."""

import tomllib
from collections import Counter
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from ml.topics.knowledge.entities import HUMAN
from ml.topics.knowledge.store import Knowledge

CATEGORIES_FILE = Path(__file__).with_name("categories.toml")
# Further up, Wikidata's classes are so abstract that they lead everywhere.
MAX_STEPS = 5


class Category(NamedTuple):
    name: str
    chinese: str


PEOPLE = Category("People", "人物")
OTHER = Category("Other", "其他")


class Categories:
    def __init__(self, knowledge: Knowledge) -> None:
        listed = tomllib.loads(CATEGORIES_FILE.read_text(encoding="utf-8"))
        entries = {Category(name, entry["chinese"]): entry for name, entry in listed.items()}
        self._in_order = list(entries)
        self._classes = {id_: each for each in entries for id_ in entries[each]["classes"].split()}
        self._subjects = [(start, each) for each in entries for start in entries[each]["subjects"]]
        self._parents = knowledge.parents
        self.of = lru_cache(100_000)(self._category)

    def _category(self, entity_id: str) -> Category:
        is_person = HUMAN in self._parents(entity_id)
        # Through `human`, everyone would be an animal.
        seen, level = {entity_id, HUMAN}, {entity_id}
        for _ in range(MAX_STEPS + 1):
            if votes := Counter(filter(None, map(self._listed, level))):
                return max(self._in_order, key=votes.__getitem__)
            level = {parent for child in level for parent in self._parents(child)} - seen
            seen |= level
        return PEOPLE if is_person else OTHER

    def _listed(self, class_id: str) -> Category | None:
        if "." not in class_id:
            return self._classes.get(class_id)
        return next((each for start, each in self._subjects if class_id.startswith(start)), None)
