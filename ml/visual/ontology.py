"""The adjective-noun pairs, with their Chinese names, sentiments and emotions."""

import tomllib
from functools import cache
from typing import Any, NamedTuple

from ml.visual.arrays import DATA

# Plutchik's eight, round his wheel.
EMOTIONS = ("joy", "trust", "fear", "surprise", "sadness", "disgust", "anger", "anticipation")


class Pair(NamedTuple):
    adjective: str
    noun: str
    chinese: str
    noun_chinese: str
    # From -2 to 2, as in SentiBank.
    sentiment: float
    emotions: tuple[str, ...]

    @property
    def name(self) -> str:
        return f"{self.adjective} {self.noun}"


@cache
def pairs() -> tuple[Pair, ...]:
    """Every pair. Those of one noun stand together."""
    adjectives, found = _read("adjectives"), []
    for noun, (noun_chinese, noun_value, entries) in _read("nouns").items():
        for entry in entries.split():
            adjective, _, own_name = entry.partition(":")
            adjective_chinese, adjective_value, emotions = adjectives[adjective]
            chinese = own_name or f"{adjective_chinese}的{noun_chinese}"
            sentiment = _merged(adjective_value, noun_value)
            felt = tuple(emotions.split())
            found.append(Pair(adjective, noun, chinese, noun_chinese, sentiment, felt))
    return tuple(found)


def nouns() -> list[str]:
    return list(dict.fromkeys(pair.noun for pair in pairs()))


def _merged(adjective: float, noun: float) -> float:
    """The sum, except that harm to something dear is the worse for it: an injured puppy."""
    is_harm = adjective <= -0.5 and noun > 0
    return round(adjective - noun / 2 if is_harm else adjective + noun, 2)


def _read(name: str) -> dict[str, Any]:
    return tomllib.loads((DATA / f"{name}.toml").read_text(encoding="utf-8"))
