"""What is known of a phrase before its neighbours vote: link probability and commonness.

Wikipedia's link counts give both. Where they are few or absent, two small linear models stand in.
"""

import math
from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

import msgspec

from ml.topics import MODELS
from ml.topics.knowledge.entities import Kind
from ml.topics.knowledge.store import Knowledge, Sense, Usage
from ml.topics.ordinary import ordinariness
from ml.topics.phrases import Shape, is_unspaced

WEIGHTS_FILE = MODELS / "linker.json"
MIN_COMMONNESS = 0.01

Cues = Mapping[str, float]

# The estimates count for as much as this many links, and this many pages.
_ESTIMATE_LINKS = 3
_ESTIMATE_PAGES = 5
# In log-odds. A tag, a hashtag or a title in 《》 is its author's own marking of a name.
_STANDING_ALONE = 2.0
_CACHED = 200_000


class Weights(msgspec.Struct, eq=False):
    spot: dict[str, float]
    sense: dict[str, float]
    vote: dict[str, float]


class Setting(NamedTuple):
    """How a phrase is written in one place."""

    shape: Shape
    # Capitals say nothing in a headline, a line in one case, or at a sentence's start.
    is_shape_telling: bool = False
    has_capitalised_neighbour: bool = False
    splits_a_word: bool = False
    stands_alone: bool = False


class Prior(NamedTuple):
    link_probability: float
    # By entity, the commonest first.
    senses: dict[int, Sense]
    commonness: tuple[float, ...]
    word_frequency: float
    may_be_a_surname: bool


def shipped_weights() -> Weights:
    return msgspec.json.decode(WEIGHTS_FILE.read_bytes(), type=Weights)


class Priors:
    def __init__(self, knowledge: Knowledge, weights: Weights) -> None:
        self._weights = weights
        self._usage = lru_cache(_CACHED)(knowledge.usage)
        self._senses = lru_cache(_CACHED)(knowledge.senses)
        self._ranked = lru_cache(_CACHED)(self._rank)
        self.of = lru_cache(_CACHED)(self._prior)

    def _rank(self, phrase: str, setting: Setting) -> tuple[tuple[float, ...], tuple[Sense, ...]]:
        senses = self._senses(phrase)
        ranked = sorted(zip(commonness(senses, setting, self._weights), senses, strict=True))
        shares, kept = zip(
            *[pair for pair in ranked[::-1] if pair[0] >= MIN_COMMONNESS], strict=True
        )
        return shares, kept

    def _prior(self, phrase: str, setting: Setting) -> Prior:
        usage = self._usage(phrase)
        shares, kept = self._ranked(phrase, Setting(setting.shape, setting.is_shape_telling))
        log_odds = weigh(spot_cues(phrase, setting, kept[0], usage), self._weights.spot)
        estimate = 1 / (1 + math.exp(-log_odds - _STANDING_ALONE * setting.stands_alone))
        page_count = max(usage.page_count, usage.linked_count)
        counted = (usage.linked_count + _ESTIMATE_PAGES * estimate) / (page_count + _ESTIMATE_PAGES)
        # The counts know nothing of this place's capitals, so the estimate keeps a say.
        return Prior(
            link_probability=math.sqrt(counted * estimate),
            senses={sense.entity: sense for sense in kept},
            commonness=shares,
            word_frequency=usage.frequency,
            may_be_a_surname=any(sense.kind in (Kind.SURNAME, Kind.GIVEN_NAME) for sense in kept),
        )


def commonness(senses: list[Sense], setting: Setting, weights: Weights) -> list[float]:
    """Each sense's share of the phrase's links, smoothed by an estimate."""
    if len(senses) == 1:
        return [1.0]
    power = weights.sense["popularity"]
    odds = [
        (1 + popularity) ** power * _odds_apart_from_fame(kind, shape, setting, weights)
        for _, kind, shape, _, popularity in senses
    ]
    scale = _ESTIMATE_LINKS / sum(odds)
    total = sum(sense.link_count for sense in senses) + _ESTIMATE_LINKS
    pairs = zip(senses, odds, strict=True)
    return [(sense.link_count + scale * weight) / total for sense, weight in pairs]


@lru_cache(_CACHED)
def _odds_apart_from_fame(kind: int, shape: int, setting: Setting, weights: Weights) -> float:
    return math.exp(weigh(sense_cues(Sense(0, kind, shape, 0, 0), setting), weights.sense))


def weigh(cues: Cues, weights: Mapping[str, float]) -> float:
    return sum([value * weights.get(name, 0) for name, value in cues.items() if value])


def sense_cues(sense: Sense, setting: Setting) -> Cues:
    is_capitalised = setting.shape in (Shape.CAPITALISED, Shape.UPPER)
    return {
        "popularity": math.log1p(sense.popularity),
        _KIND_CUES[sense.kind]: 1,
        "name in lower case": setting.shape == Shape.LOWER and sense.shape == Shape.CAPITALISED,
        "word in capitals": (
            is_capitalised and setting.is_shape_telling and sense.shape == Shape.LOWER
        ),
        "initials as a word": sense.shape == Shape.UPPER and setting.shape != Shape.UPPER,
    }


def spot_cues(phrase: str, setting: Setting, commonest: Sense, usage: Usage) -> Cues:
    tokens = phrase.split()
    if any(map(is_unspaced, tokens)):
        return {
            "Chinese": 1,
            "Chinese popularity": math.log1p(commonest.popularity),
            "Chinese length": math.log(min(len(tokens), 6)),
            "Chinese part of a name": commonest.kind in (Kind.SURNAME, Kind.GIVEN_NAME),
            "splits a word": setting.splits_a_word,
            "frequency of a word": 0 if usage.is_proper else usage.frequency,
            "dictionary name": usage.is_proper,
        }
    degrees = list(map(ordinariness, tokens))
    is_lower, is_ordinary = setting.shape == Shape.LOWER, min(degrees) > 0
    is_marked = setting.is_shape_telling and not is_lower
    return {
        **sense_cues(commonest, setting),
        "Latin": 1,
        "several words": len(tokens) > 1,
        "two letters": len(phrase) <= 3,
        "three letters": len(phrase) == 4,
        "ordinary": is_ordinary,
        "ordinariness": min(degrees),
        "ordinariness of an end": max(degrees[0], degrees[-1]),
        "ordinary name": is_ordinary and commonest.shape in (Shape.CAPITALISED, Shape.UPPER),
        "ordinary and capitalised": is_ordinary and is_marked,
        "capitalised": is_marked,
        "left in lower case": setting.is_shape_telling and is_lower,
        "beside a capital": setting.has_capitalised_neighbour,
    }


_KIND_CUES = {kind.value: kind.name.lower().replace("_", " ") for kind in Kind}
