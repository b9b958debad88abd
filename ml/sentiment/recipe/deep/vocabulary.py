"""The student's words, and what the teachers make of each."""

from collections import Counter
from collections.abc import Sequence

import torch
from sklearn.decomposition import PCA

from ml.arrays import Floats
from ml.sentiment.recipe.deep.reading import Reader
from ml.sentiment.recipe.deep.training import SEED
from ml.text.words import segmenter

MIN_WORD_USES = 3
MEANING_SIZE = 128


def vocabulary(folded: Sequence[str]) -> list[str]:
    """The words in common use, and the characters with which to spell the rest."""
    counts = Counter(word for text in folded for word in set(segmenter().cut(text)))
    counts |= Counter(character for text in folded for character in set(text) - {" "})
    return sorted(word for word, count in counts.items() if count >= MIN_WORD_USES)


def word_meanings(words: Sequence[str], teachers: Sequence[Reader]) -> torch.Tensor:
    return torch.cat([_main_axes(teacher.read(words)) for teacher in teachers], dim=1)


def _main_axes(vectors: torch.Tensor) -> torch.Tensor:
    """Principal components, with the small ones partly raised, at a mean square of 1."""
    axes = PCA(MEANING_SIZE, svd_solver="covariance_eigh", random_state=SEED)
    reduced: Floats = axes.fit_transform(vectors.numpy()) / axes.explained_variance_**0.25
    return torch.tensor(reduced / reduced.std()).float()
