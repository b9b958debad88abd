"""What is known of a phrase before its neighbours vote: link probability and commonness.

Wikipedia's link counts give both. Where they are few or absent, two small linear models stand in.
"""

import math
from collections.abc import Mapping
from functools import cache, lru_cache

import msgspec

from ml.topics import MODELS
from ml.topics.knowledge.entities import Kind
from ml.topics.knowledge.store import Knowledge, Sense, Usage
from ml.topics.ordinary import ordinariness
from ml.topics.phrases import WITH_CAPITALS, Shape, is_unspaced

WEIGHTS_FILE = MODELS / "linker.json"
MIN_COMMONNESS = 0.01

Cues = Mapping[str, float]

# The estimates count for as much as this many links, and this many pages.
_ESTIMATE_LINKS = 3
_ESTIMATE_PAGES = 5
# In log-odds. A tag, a hashtag or a title in 《》 is its author's own marking of a name.
_STANDING_ALONE = 2.0
_CACHED = 200_000
_PARTS_OF_A_NAME: frozenset[int] = frozenset({Kind.SURNAME, Kind.GIVEN_NAME})


class Weights(msgspec.Struct, eq=False):
    spot: dict[str, float]
    sense: dict[str, float]
    vote: dict[str, float]


class Setting(msgspec.Struct, frozen=True, gc=False):
    """How a phrase is written in one place."""

    shape: Shape
    # Capitals say nothing in a headline, a line in one case, or at a sentence's start.
    is_shape_telling: bool = False
    has_capitalised_neighbour: bool = False
    splits_a_word: bool = False
    stands_alone: bool = False


class Wording(msgspec.Struct, gc=False):
    """What is true of a phrase wherever it stands."""

    usage: Usage
    token_count: int
    has_chinese: bool
    # That of its rarest word, and that of the more ordinary of its two ends.
    ordinariness: float
    ordinariness_of_an_end: float


class Prior(msgspec.Struct, gc=False):
    link_probability: float
    # By entity, the commonest first.
    senses: dict[int, Sense]
    commonness: list[float]
    may_be_a_surname: bool
    wording: Wording


def shipped_weights() -> Weights:
    return msgspec.json.decode(WEIGHTS_FILE.read_bytes(), type=Weights)


class Priors:
    def __init__(self, knowledge: Knowledge, weights: Weights) -> None:
        self._knowledge, self._weights = knowledge, weights
        self._looked_up = lru_cache(_CACHED)(self._look_up)
        self.of = lru_cache(_CACHED)(self._prior)

    def _look_up(self, phrase: str) -> tuple[list[Sense], Wording]:
        degrees = list(map(ordinariness, phrase.split()))
        has_chinese = not phrase.isascii() and any(map(is_unspaced, phrase))
        senses, usage = self._knowledge.look_up(phrase)
        end = max(degrees[0], degrees[-1])
        return senses, Wording(usage, len(degrees), has_chinese, min(degrees), end)

    def _prior(self, phrase: str, setting: Setting) -> Prior:
        senses, wording = self._looked_up(phrase)
        shares, senses = _ranked(senses, setting, self._weights)
        log_odds = weigh(spot_cues(phrase, setting, senses[0], wording), self._weights.spot)
        estimate = 1 / (1 + math.exp(-log_odds - _STANDING_ALONE * setting.stands_alone))
        linked_count, page_count, _, _ = wording.usage
        page_count = max(page_count, linked_count)
        counted = (linked_count + _ESTIMATE_PAGES * estimate) / (page_count + _ESTIMATE_PAGES)
        # The counts know nothing of this place's capitals, so the estimate keeps a say.
        return Prior(
            link_probability=math.sqrt(counted * estimate),
            senses={sense.entity: sense for sense in senses},
            commonness=shares,
            may_be_a_surname=not _PARTS_OF_A_NAME.isdisjoint([sense.kind for sense in senses]),
            wording=wording,
        )


def _ranked(
    senses: list[Sense], setting: Setting, weights: Weights
) -> tuple[list[float], list[Sense]]:
    """The commonness of each sense that is not rare, and those senses. The commonest is first."""
    if len(senses) == 1:
        return [1.0], senses
    ranked = sorted(zip(commonness(senses, setting, weights), senses, strict=True), reverse=True)
    shares = [share for share, _ in ranked if share >= MIN_COMMONNESS]
    return shares, [sense for _, sense in ranked[: len(shares)]]


def commonness(senses: list[Sense], setting: Setting, weights: Weights) -> list[float]:
    """Each sense's share of the phrase's links, smoothed by an estimate."""
    power, odds_of = weights.sense["popularity"], _odds_apart_from_fame(setting, weights)
    odds = [(1 + fame) ** power * odds_of[kind][shape] for _, kind, shape, _, fame in senses]
    link_counts = [sense.link_count for sense in senses]
    scale, total = _ESTIMATE_LINKS / sum(odds), sum(link_counts) + _ESTIMATE_LINKS
    return [(count + scale * each) / total for count, each in zip(link_counts, odds, strict=True)]


@cache
def _odds_apart_from_fame(setting: Setting, weights: Weights) -> list[list[float]]:
    """By kind of name, and then by shape."""
    return [
        [
            math.exp(weigh(sense_cues(Sense(0, kind, shape, 0, 0), setting), weights.sense))
            for shape in Shape
        ]
        for kind in Kind
    ]


def weigh(cues: Cues, weights: Mapping[str, float]) -> float:
    return sum([value * weights.get(name, 0) for name, value in cues.items() if value])


def sense_cues(sense: Sense, setting: Setting) -> Cues:
    is_capitalised = setting.shape in WITH_CAPITALS
    return {
        "popularity": math.log1p(sense.popularity),
        _KIND_CUES[sense.kind]: 1,
        "name in lower case": setting.shape == Shape.LOWER and sense.shape == Shape.CAPITALISED,
        "word in capitals": (
            is_capitalised and setting.is_shape_telling and sense.shape == Shape.LOWER
        ),
        "initials as a word": sense.shape == Shape.UPPER and setting.shape != Shape.UPPER,
    }


def spot_cues(phrase: str, setting: Setting, commonest: Sense, wording: Wording) -> Cues:
    if wording.has_chinese:
        usage = wording.usage
        return {
            "Chinese": 1,
            "Chinese popularity": math.log1p(commonest.popularity),
            "Chinese length": math.log(min(wording.token_count, 6)),
            "Chinese part of a name": commonest.kind in _PARTS_OF_A_NAME,
            "splits a word": setting.splits_a_word,
            "frequency of a word": 0 if usage.is_proper else usage.frequency,
            "dictionary name": usage.is_proper,
        }
    is_lower, is_ordinary = setting.shape == Shape.LOWER, wording.ordinariness > 0
    is_marked = setting.is_shape_telling and not is_lower
    return {
        **sense_cues(commonest, setting),
        "Latin": 1,
        "several words": wording.token_count > 1,
        "two letters": len(phrase) <= 3,
        "three letters": len(phrase) == 4,
        "ordinary": is_ordinary,
        "ordinariness": wording.ordinariness,
        "ordinariness of an end": wording.ordinariness_of_an_end,
        "ordinary name": is_ordinary and commonest.shape in WITH_CAPITALS,
        "ordinary and capitalised": is_ordinary and is_marked,
        "capitalised": is_marked,
        "left in lower case": setting.is_shape_telling and is_lower,
        "beside a capital": setting.has_capitalised_neighbour,
    }


_KIND_CUES = {kind.value: kind.name.lower().replace("_", " ") for kind in Kind}
