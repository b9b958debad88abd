"""Deletes the home's models that learnt from an erased person: a model's file lists its words."""

from collections.abc import Collection
from pathlib import Path

from ml.arrays import DAMAGE
from ml.sentiment.features import features
from ml.sentiment.linear import LinearModel
from ml.sentiment.pipelines import MAX_FEATURES
from ml.sentiment.registry import Entry, Registry
from ml.sentiment.scorer import prepare

# A model may know every word and pair of a shorter text without having met it.
_TELLING_LENGTH = 8


def unlearn(models_dir: Path, texts: Collection[str], *, were_labels: bool) -> None:
    """`were_labels` says that some of the texts were among the home's labels or corrections."""
    registry, shortest = Registry(models_dir), 1 if were_labels else _TELLING_LENGTH
    lessons = [features(folded) for folded in map(prepare, texts) if len(folded) >= shortest]

    def has_learnt(entry: Entry) -> bool:
        try:
            vocabulary = set(LinearModel.load(registry.file_of(entry.name)).vocabulary)
        except (FileNotFoundError, *DAMAGE):
            return True
        # A full vocabulary has dropped its rarest words, so go by what the model could have read.
        is_full = len(vocabulary) >= MAX_FEATURES
        could_read = were_labels or entry.domain is not None
        return (is_full and could_read) or any(map(vocabulary.issuperset, lessons))

    if lessons:
        registry.delete(has_learnt)
