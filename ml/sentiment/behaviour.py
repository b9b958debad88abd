"""Sentences, written for this check, that a model must not unlearn. None is trained on."""

import tomllib
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from ml.sentiment.scorer import Scorer


class Sentence(NamedTuple):
    kind: str
    label: str
    text: str


def behaviour_sentences() -> list[Sentence]:
    kinds = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
    return [
        Sentence(kind, label, text)
        for kind, by_label in kinds.items()
        for label, texts in by_label.items()
        for text in texts
    ]


def check_behaviour(scorer: Scorer) -> Counter[str]:
    """How many sentences of each kind the model gets right."""
    sentences = behaviour_sentences()
    scores = scorer.score([sentence.text for sentence in sentences])
    return Counter(
        sentence.kind
        for sentence, score in zip(sentences, scores, strict=True)
        if score.sentiment == sentence.label
    )
