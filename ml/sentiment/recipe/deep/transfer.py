"""Labels the pool: a teacher reads the texts that a linear model is least sure of."""

import hashlib
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from sklearn.decomposition import PCA

from ml.sentiment.calibration import blend
from ml.sentiment.model import FLAGS, POLARITIES, Floats, Integers, Model, softmax
from ml.sentiment.recipe.corpora import UNLABELLED
from ml.sentiment.recipe.deep.lessons import HINT_SIZE, Lessons, student_flags
from ml.sentiment.recipe.deep.reading import Reader
from ml.sentiment.recipe.deep.training import SEED

# A budget of time, not a best value: the pool has five times as many.
TEACHER_TEXTS = 45_000
# Added to a text's sureness. The later sources are large, but each is about few subjects.
NARROWNESS = dict(zip(UNLABELLED, (0.0, 0.0, 0.2, 0.3, 0.3), strict=True))
HARD_LABELS_FILE = Path(__file__).with_name("hard_labels.txt")
HARD_LABEL_SHARE = 0.7
MEANING_SIZE = 128


def least_sure_first(pool: dict[str, list[str]], linear: Model) -> list[str]:
    """The pool, in the order in which a teacher's time is best spent on it."""
    sureness = {
        text: chance + NARROWNESS[name]
        for name, texts in pool.items()
        for text, chance in zip(texts, softmax(linear.predict(texts).polarity).max(1), strict=True)
    }
    return sorted(sureness, key=sureness.__getitem__)


def label_pool(
    ranked: Sequence[str], linear: Model, teacher: Reader, dev: tuple[list[str], Integers]
) -> Lessons:
    """Polarity by a blend, fitted on dev, of the teacher and the linear model."""
    hard_labels = _hard_labels(ranked)
    texts = list(dict.fromkeys([*ranked[:TEACHER_TEXTS], *hard_labels]))

    def opinions(folded: Sequence[str]) -> Floats:
        return np.stack([linear.predict(folded).polarity, teacher.read(folded).polarity])

    dev_texts, dev_classes = dev
    scales, shift = blend(opinions(dev_texts), dev_classes)
    lessons, reading = Lessons.blank(texts), teacher.read(texts)
    lessons.polarity[:] = torch.tensor(softmax(np.tensordot(scales, opinions(texts), 1) + shift))
    lessons.flags = student_flags(reading.flags.sigmoid())
    lessons.hint = _main_axes(reading.meaning, HINT_SIZE)
    for row, text in enumerate(texts):
        for label in hard_labels.get(text, []):
            if label in POLARITIES:
                lessons.polarity[row] *= 1 - HARD_LABEL_SHARE
                lessons.polarity[row, POLARITIES.index(label)] += HARD_LABEL_SHARE
            else:
                lessons.flags[row, FLAGS.index("question")] = float(label == "question")
    return lessons


def word_meanings(vocabulary: Sequence[str], teachers: Sequence[Reader]) -> torch.Tensor:
    """What each teacher makes of each word on its own."""
    meanings = (teacher.read(vocabulary).meaning for teacher in teachers)
    return torch.cat([_main_axes(meaning, MEANING_SIZE) for meaning in meanings], dim=1)


def text_key(folded: str) -> str:
    """Names a text in hard_labels.txt, which may not hold the text itself."""
    return hashlib.sha256(folded.encode()).hexdigest()[:10]


def _hard_labels(texts: Sequence[str]) -> dict[str, list[str]]:
    lines = HARD_LABELS_FILE.read_text("utf-8").splitlines()
    by_key = {key: labels for key, *labels in map(str.split, lines) if key != "#"}
    return {text: by_key[text_key(text)] for text in texts if text_key(text) in by_key}


def _main_axes(vectors: torch.Tensor, size: int) -> torch.Tensor:
    """Principal components, with the small ones partly raised, at a mean square of 1."""
    axes = PCA(size, svd_solver="covariance_eigh", random_state=SEED)
    reduced: Floats = axes.fit_transform(vectors.numpy()) / axes.explained_variance_**0.25
    return torch.tensor(reduced / reduced.std()).float()
