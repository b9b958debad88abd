"""Sentences, written for this check, that a model must not unlearn. None is trained on."""

from pathlib import Path
from typing import NamedTuple

import msgspec

from ml.sentiment.scorer import Scorer

_SENTENCES = Path(__file__).with_name("behaviour.toml")


class Tally(NamedTuple):
    right: int
    total: int


def check_behaviour(scorer: Scorer) -> dict[str, Tally]:
    """How many sentences of each kind the model gets right."""
    kinds = msgspec.toml.decode(_SENTENCES.read_bytes(), type=dict[str, dict[str, list[str]]])
    tallies = {}
    for kind, by_label in kinds.items():
        is_right = [
            score.sentiment == label
            for label, texts in by_label.items()
            for score in scorer.score(texts)
        ]
        tallies[kind] = Tally(sum(is_right), len(is_right))
    return tallies
