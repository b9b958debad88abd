"""Reads Wikidata's items, from its JSON dump or from an answer of its API."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import msgspec

from ml.topics.knowledge.entities import Entity, reference
from ml.topics.knowledge.files import damaged, numbered_lines, unpacked
from ml.topics.knowledge.staging import Rows, Stage

# `mul` holds the names that are the same in every language.
ENGLISH = ("en", "mul")
CHINESE = ("zh-cn", "zh-hans", "zh", "zh-sg", "zh-hant", "zh-tw", "zh-hk", "zh-mo")
# Instance of, subclass of, occupation and sport: the ways up to a category.
UPWARD = ("P31", "P279", "P106", "P641")
# Disambiguation pages, categories, lists, templates and scholarly articles.
_NOT_TOPICS = frozenset({"Q4167410", "Q4167836", "Q13406463", "Q11266439", "Q13442814"})


class _Term(msgspec.Struct):
    value: str


class _Sitelink(msgspec.Struct):
    title: str


class _Value(msgspec.Struct):
    value: Any


class _Snak(msgspec.Struct):
    # Absent where the value is unknown or none.
    datavalue: _Value | None = None


class _Claim(msgspec.Struct):
    mainsnak: _Snak
    rank: str = "normal"


class Item(msgspec.Struct):
    """The fields that are read. Wikidata writes an empty map as `[]`."""

    id: str = ""
    labels: dict[str, _Term] | tuple[()] = ()
    aliases: dict[str, list[_Term]] | tuple[()] = ()
    descriptions: dict[str, _Term] | tuple[()] = ()
    sitelinks: dict[str, _Sitelink] | tuple[()] = ()
    claims: dict[str, list[_Claim]] | tuple[()] = ()

    def statements(self) -> Iterator[tuple[str, str]]:
        """Each property whose value is an item, and that item."""
        for name, claims in dict(self.claims).items():
            for claim in claims:
                if claim.mainsnak.datavalue and claim.rank != "deprecated":
                    value = claim.mainsnak.datavalue.value
                    if isinstance(value, dict) and value.get("entity-type") == "item":
                        yield name, value.get("id") or f"Q{value['numeric-id']}"

    def title(self, wiki: str) -> str | None:
        sitelink = dict(self.sitelinks).get(wiki)
        return sitelink.title if sitelink else None

    def names(self, languages: tuple[str, ...]) -> list[str]:
        """The labels, in the order of the languages, and then the aliases."""
        labels, aliases = dict(self.labels), dict(self.aliases)
        terms = [labels[language] for language in languages if language in labels]
        terms += [term for language in languages for term in aliases.get(language, ())]
        return list(dict.fromkeys(term.value for term in terms))


class Answer(msgspec.Struct):
    entities: dict[str, Item]


_decode_item = msgspec.json.Decoder(Item).decode


def stage_dump(stage: Stage, path: Path) -> None:
    stage.add_each(str(path), _item_lines(path), partial(_add_line, path), on_all_cores=True)


def stage_saved_answer(stage: Stage, path: Path) -> None:
    with unpacked(path) as stream:
        try:
            answer = msgspec.json.decode(stream.read(), type=Answer)
        except (msgspec.DecodeError, UnicodeError) as error:
            raise damaged(path, error) from None
    stage.add_each(str(path), answer.entities.values(), add_item)


def add_item(rows: Rows, item: Item) -> None:
    """Keep an item that has an article or a Chinese name. Of other classes, keep the parents."""
    statements = list(item.statements())
    classes = [value for name, value in statements if name == "P31"]
    if not item.id.startswith("Q") or _NOT_TOPICS.intersection(classes):
        return
    english, chinese = item.names(ENGLISH), item.names(CHINESE)
    description = dict(item.descriptions).get("en")
    entity = Entity(
        item.id,
        label_en=next(iter(english), None),
        label_zh=next(iter(chinese), None),
        names_en=english,
        names_zh=chinese,
        description_en=description.value if description else None,
        enwiki=item.title("enwiki"),
        zhwiki=item.title("zhwiki"),
        sitelink_count=len(item.sitelinks),
        p31=classes,
    )
    if entity.pages or chinese:
        rows.add_entity(entity)
    else:
        statements = [(name, value) for name, value in statements if name == "P279"]
    for name, value in statements:
        add_statement(rows, item.id, name, value)


def add_statement(rows: Rows, subject: str, name: str, value: str) -> None:
    rows.add("links", reference(subject), reference(value))
    if name in UPWARD:
        rows.add("parents", reference(subject), value)


def _add_line(path: Path, rows: Rows, numbered: tuple[int, bytes]) -> None:
    number, line = numbered
    try:
        add_item(rows, _decode_item(line))
    except (msgspec.DecodeError, UnicodeError) as error:
        raise damaged(path, f"line {number}: {error}") from None


def _item_lines(path: Path) -> Iterator[tuple[int, bytes]]:
    is_open = False
    for number, line in numbered_lines(path):
        if line in (b"[", b"]"):
            is_open = line == b"["
        else:
            yield number, line.removesuffix(b",")
    if is_open:
        raise damaged(path, "it has no closing ]")
