"""An entity as every source gives it, and the names by which texts call it."""

import math
import re
from collections.abc import Iterable, Iterator
from enum import IntEnum

import msgspec

from ml.topics.ordinary import ordinariness
from ml.topics.phrases import Shape, can_be_spotted, phrase_of, shape_of, simplified

HUMAN = "Q5"
# Sports teams, and those of basketball, baseball, American football and ice hockey.
_TEAMS = frozenset({"Q12973014", "Q13393265", "Q13027888", "Q17156793", "Q4498974"})
_QUALIFIER = re.compile(r"(?<=.)\s*[(（][^()（）]*[)）]$")
# What people leave off a name: Arsenal F.C., Kobe, Hyogo or 上海市.
_DROPPED = re.compile(
    r"^The |(?:,? (?:Inc|Corp|Corporation|Company|Co|Ltd|plc|Group|A?\.?F\.?C)\.?|, .+"
    r"|(?<=..)(?:足球俱乐部|俱乐部|股份有限公司|有限公司|公司|集团|系列|乐队|队|省|市))$"
)
_TWO_NAMES = re.compile(r"[A-Z]\w+ (?:van |von |de )?[A-Z]\w+")
# What follows a person's name, as in Henry V of England or Sammy Davis Jr.
_STYLE = re.compile(r"(?:,| of | the | [IVX]+\b| [JS]r\b).*")


class Kind(IntEnum):
    """How a name belongs to its entity, the surest first."""

    TITLE = 0
    LABEL = 1
    ALIAS = 2
    SHORTENED = 3
    SURNAME = 4
    GIVEN_NAME = 5
    LINK_TEXT = 6


class Entity(msgspec.Struct, omit_defaults=True):
    """A line of `entities.jsonl` in the exchange format."""

    id: str
    label_en: str | None = None
    label_zh: str | None = None
    names_en: list[str] = []
    names_zh: list[str] = []
    description_en: str | None = None
    enwiki: str | None = None
    zhwiki: str | None = None
    enwiki_inlinks: int | None = None
    sitelink_count: int | None = None
    p31: list[str] = []
    types_codex: list[str] = []
    subjects: list[str] = []

    @property
    def pages(self) -> list[str]:
        titles = {"enwiki": self.enwiki, "zhwiki": self.zhwiki}
        return [reference(f"{wiki}:{title}") for wiki, title in titles.items() if title]

    @property
    def labels(self) -> tuple[str | None, str | None]:
        """What to call it in English and in Chinese."""
        english = self.enwiki or self.label_en or _likeliest_label(self.names_en)
        chinese = self.label_zh or self.zhwiki or _likeliest_label(self.names_zh)
        return english, chinese and simplified(chinese)

    @property
    def fame(self) -> float:
        """Signs of being well known, weighed as so many in-links. A thin graph needs them."""
        fame = len(self.names_en) + 2 * len(self.names_zh) + 4 * len(self.pages)
        # Wikidata numbered the best-known things first.
        is_item = self.id[0] == "Q" and self.id[1:].isdecimal()
        seniority = max(0, 6.5 - math.log10(int(self.id[1:]) + 1)) if is_item else 0
        stated = math.sqrt(max(0, self.enwiki_inlinks or 0)) + max(0, self.sitelink_count or 0)
        return fame + 3 * seniority**2 + stated


def reference(entity_id: str) -> str:
    """What an id is looked up by. A link may spell a Chinese title in the other script."""
    return simplified(entity_id) if entity_id.startswith("zhwiki:") else entity_id


def without_qualifier(title: str) -> str:
    return _QUALIFIER.sub("", title) if ")" in title or "）" in title else title


def names_of(entity: Entity) -> Iterable[tuple[str, Kind, Shape]]:
    """Each phrase that can mean the entity, once."""
    titles = {without_qualifier(title) for title in (entity.enwiki, entity.zhwiki) if title}
    found: dict[str, tuple[str, Kind, Shape]] = {}
    # Of one spelling's kinds, the surest comes last and stays.
    for name, kind in dict(sorted(_spellings(entity), reverse=True)).items():
        if not can_be_spotted(phrase := phrase_of(name)):
            continue
        shape = shape_of(name)
        if name in titles and name[1:].islower() and not entity.p31:
            shape = Shape.UNKNOWN
        if known := found.get(phrase):
            kind, shape = min(kind, known[1]), min(shape, known[2])
        found[phrase] = phrase, kind, shape
    return found.values()


def _spellings(entity: Entity) -> Iterator[tuple[str, Kind]]:
    for title in filter(None, (entity.enwiki, entity.zhwiki)):
        name = without_qualifier(title)
        yield name, Kind.TITLE if name == title else Kind.LABEL
    for name in (*entity.names_en, *entity.names_zh):
        yield name, Kind.ALIAS
    for label in dict.fromkeys(filter(None, (entity.label_en, *entity.labels))):
        yield (label := without_qualifier(label)), Kind.LABEL
        if _is_person(entity, label):
            yield from _parts_of_name(label)
        elif (shortened := _DROPPED.sub("", label)) != label:
            yield shortened, Kind.SHORTENED
        elif _TEAMS.intersection(entity.p31):
            yield label.rpartition(" ")[2], Kind.SHORTENED
        elif label.islower() and label[-1] not in "shxy":
            yield f"{label}s", Kind.SHORTENED


def _is_person(entity: Entity, label: str) -> bool:
    if entity.p31:
        return HUMAN in entity.p31
    return "·" in label or bool(_TWO_NAMES.fullmatch(label) and _is_unusual(label.split()[0]))


def _is_unusual(word: str) -> bool:
    return ordinariness(word.lower()) < 0.2


def _parts_of_name(label: str) -> Iterator[tuple[str, Kind]]:
    words = label.split("·") if "·" in label else _STYLE.sub("", label).split()
    if len(words) > 1:
        yield words[0], Kind.GIVEN_NAME
        yield words[-1], Kind.SURNAME
    if len(words) > 2 and words[-2].islower():
        yield " ".join(words[-2:]), Kind.SURNAME


def _likeliest_label(names: list[str]) -> str | None:
    """The name of middling length: the shortest is often a code, and the longest a formality."""
    worded = [name for name in names if name[:1].isalnum()]
    return sorted(worded, key=len)[len(worded) // 2] if worded else None
