"""Turns a user's labels into training and held-out examples."""

import zlib
from collections.abc import Sequence

from ml.sentiment.model import POLARITIES
from ml.sentiment.scorer import prepare
from ml.text.language import Language, language_of
from storage.errors import ReelpulseError

MIN_LABELS = 100
HELD_OUT_ONE_IN = 4


def usable_labels(texts: Sequence[str], labels: Sequence[str]) -> dict[str, str]:
    """The last label of each distinct Chinese text, by its folded form."""
    if unknown := set(labels) - set(POLARITIES):
        raise ReelpulseError(
            f"The label {min(unknown)!r} is unknown: write positive, neutral or negative."
        )
    labelled = dict(zip(map(prepare, texts), labels, strict=True))
    return {
        text: label
        for text, label in sorted(labelled.items())
        if text and language_of(text) is Language.CHINESE
    }


def split(labelled: dict[str, str]) -> tuple[dict[str, str], dict[str, str]]:
    """Training and held-out labels. A text's side is fixed, so no champion has seen the second."""
    training: dict[str, str] = {}
    held_out: dict[str, str] = {}
    for text, label in labelled.items():
        side = training if zlib.crc32(text.encode()) % HELD_OUT_ONE_IN else held_out
        side[text] = label
    return training, held_out
