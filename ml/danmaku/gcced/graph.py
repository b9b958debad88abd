"""A season's words, their vectors, and the graph that joins each to those most like it."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from ml.arrays import Floats, Integers
from ml.text.words import segmenter

UNKNOWN = 0
DIMENSIONS = 100
_MOST_WORDS = 8_000
_WINDOW = 5
_NEIGHBOUR_SHARE = 0.001
_PARTICLES = frozenset("的了着过地得吧呢吗啊呀哦嘛啦")


@dataclass(frozen=True)
class WordGraph:
    words: Sequence[str]
    """The first stands for every unknown word."""
    edges: sparse.csr_array
    """Undirected, with self-loops."""

    def count_words(self, folded: Sequence[str]) -> sparse.csr_array:
        """One row a text, one column a word."""
        found = [[self._numbers.get(word, UNKNOWN) for word in _cut(text)] for text in folded]
        text_of = np.repeat(np.arange(len(found)), list(map(len, found)))
        columns = np.array([number for numbers in found for number in numbers], np.int64)
        return ones_at(text_of, columns, (len(found), len(self.words)))

    @cached_property
    def _numbers(self) -> dict[str, int]:
        return {word: number for number, word in enumerate(self.words)}


def learn_graph(folded: Sequence[str]) -> tuple[WordGraph, Floats]:
    """The graph of these texts' words, and a vector for each word. It needs no labels."""
    texts = list(map(_cut, folded))
    counts = Counter(word for text in texts for word in text)
    words = ["", *(word for word, count in counts.most_common(_MOST_WORDS - 1) if count > 2)]
    vectors = _word_vectors(texts, {word: number for number, word in enumerate(words)})
    # Each word is the nearest to itself, which gives the self-loops.
    degree = min(1 + max(round(len(words) * _NEIGHBOUR_SHARE), 1), len(words))
    nearest = np.argpartition(-vectors @ vectors.T, degree - 1)[:, :degree]
    chosen = ones_at(np.arange(len(words)).repeat(degree), nearest.ravel(), (len(words),) * 2)
    return WordGraph(words, (chosen + chosen.T).sign()), vectors


def ones_at(rows: Integers, columns: Integers, shape: tuple[int, int]) -> sparse.csr_array:
    """A matrix that counts how often each place is given."""
    return sparse.csr_array((np.ones(len(rows), np.float32), (rows, columns)), shape)


def _cut(folded: str) -> list[str]:
    return [word for word in segmenter().cut(folded) if word not in _PARTICLES]


def _word_vectors(texts: list[list[str]], numbers: dict[str, int]) -> Floats:
    """Factors the words' mutual information, which is what word2vec approximates, in one step."""
    from sklearn.utils.extmath import randomized_svd

    sequence = np.array([numbers.get(word, UNKNOWN) for text in texts for word in text])
    text_of = np.repeat(np.arange(len(texts)), list(map(len, texts)))
    together = sparse.csr_array((len(numbers),) * 2)
    for gap in range(1, _WINDOW + 1):
        (firsts,) = np.nonzero(text_of[:-gap] == text_of[gap:])
        together += ones_at(sequence[firsts], sequence[firsts + gap], together.shape)
    pairs = (together + together.T).tocoo()
    totals = pairs.sum(axis=1)
    chance = totals[pairs.row] * totals[pairs.col] ** 0.75 / (totals**0.75).sum()
    pairs.data = np.log(pairs.data / chance).clip(0)
    axes, sizes, _ = randomized_svd(pairs.tocsr(), DIMENSIONS, n_iter=4, random_state=0)
    vectors = axes * np.sqrt(sizes)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-9
    return np.asarray(vectors, np.float32)
