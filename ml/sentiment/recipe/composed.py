"""Composes training sentences from the patterns in composed.toml."""

import random
import re
import tomllib
from pathlib import Path

from ml.sentiment.behaviour import behaviour_sentences
from ml.sentiment.recipe.corpora import Row
from ml.text.folding import fold

DRAWS_PER_PATTERN = 250

_SLOT = re.compile(r"\{(\w+)\}")


def composed_rows(language: str) -> list[Row]:
    """Distinct labelled sentences, less any that the behaviour checks happen to hold."""
    grammar = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))[language]
    chance = random.Random(0)

    def fill(pattern: str) -> str:
        return _SLOT.sub(
            lambda slot: fill(chance.choice(_listed(grammar["parts"][slot[1]]))), pattern
        )

    kinds = {
        fold(fill(pattern)): kind
        for kind, patterns in grammar["patterns"].items()
        for pattern in patterns * DRAWS_PER_PATTERN
    }
    checks = {fold(sentence.text) for sentence in behaviour_sentences()}
    return [
        {
            "text": text,
            "label": "neutral" if kind in ("question", "advert") else kind,
            "question": str(int(kind == "question")),
            "advert": str(int(kind == "advert")),
            "junk": "0",
        }
        for text, kind in kinds.items()
        if text not in checks
    ]


def _listed(part: str | list[str]) -> list[str]:
    return part.split() if isinstance(part, str) else part
