"""Trains a linear model on a user's labels alone, into a folder that `--model` takes."""

from collections.abc import Sequence
from pathlib import Path

from ml.sentiment.examples import MIN_LABELS, split, usable_labels
from ml.sentiment.folder import FolderModel
from ml.sentiment.model import class_numbers
from ml.sentiment.pipelines import as_linear_model, calibrated, pipeline
from storage.errors import ReelpulseError


def train_standalone(
    algorithm: str, texts: Sequence[str], labels: Sequence[str], folder: Path
) -> str:
    """Fit on three quarters of the labels, calibrate on the rest, and say how it went."""
    labelled = usable_labels(texts, labels)
    training, held_out = split(labelled)
    class_count = len(set(training.values()))
    if len(labelled) < MIN_LABELS or class_count < 2 or not held_out:
        raise ReelpulseError(
            f"Training needs {MIN_LABELS} distinct Chinese texts of two or more classes, "
            f"and there are {len(labelled)} of {class_count}: label more."
        )
    fitted = pipeline(algorithm).fit(list(training), class_numbers(list(training.values())))
    # A class that only the held-out side has is one that the model cannot be fitted to.
    seen = set(training.values())
    held_out = {text: label for text, label in held_out.items() if label in seen}
    folded, classes = list(held_out), class_numbers(list(held_out.values()))
    FolderModel(calibrated(as_linear_model(fitted), folded, classes)).save(folder)
    return (
        f"Wrote {folder}: {algorithm} on {len(training):,} labels, "
        f"with accuracy {fitted.score(folded, classes):.3f} on {len(held_out):,} held out."
    )
