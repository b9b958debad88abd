"""One space for the words and texts of two domains, by three probabilistic matchings.

After Hao, Mu et al., "Cross-domain sentiment encoding through stochastic word embedding", 2020.
In each matching, P says which points should be near which, Q is the softmax of negative squared
distance, and the loss is KL(P || Q).
"""

import numpy as np
from scipy.sparse import csr_array
from sklearn.preprocessing import normalize

from ml.arrays import Floats, Integers, softmax
from ml.sentiment.adaptation.domains import Domains

SIZE = 32
MAX_WORDS = 20_000
STEPS = 150
WORDS_A_STEP = 2_000
TEXTS_A_STEP = 256
NEIGHBOURS = 5
PIVOT_WEIGHT = 0.1
TEXT_WEIGHT = 0.1
RESTRAINT = 1e-6
LEARNING_RATE = 0.3
_UNLABELLED = -1


def gradients(
    points: Floats, anchors: Floats, wanted: Floats, *, is_self: bool = False
) -> tuple[Floats, Floats]:
    """Of the points' mean KL(P || Q), by the points and by the anchors.

    `wanted` has each point's P over the anchors, or zeros where nothing is wanted of it.
    """
    nearness = 2 * points @ anchors.T - np.square(anchors).sum(axis=1)
    if is_self:
        np.fill_diagonal(nearness, -np.inf)
    excess = softmax(nearness) * wanted.sum(axis=1, keepdims=True) - wanted
    scale = 2 / len(points)
    by_anchors = excess.T @ points - excess.sum(axis=0)[:, None] * anchors
    return scale * (excess @ anchors), scale * by_anchors


def embed(domains: Domains) -> Floats:
    """A vector for each feature. Those too rare to place stay at the origin."""
    commonest = np.argsort(-domains.both.sum(axis=0), kind="stable")
    words = np.concatenate([domains.pivots, commonest[~np.isin(commonest, domains.pivots)]])
    words = words[:MAX_WORDS]
    placed = _word_vectors(domains, words)
    vectors = np.zeros((len(domains.vocabulary), SIZE), np.float32)
    vectors[words] = placed - placed.mean(axis=0)
    return vectors


def _word_vectors(domains: Domains, words: Integers) -> Floats:
    """AdaGrad on samples of words and texts. The pivots are the first words."""
    chance = np.random.default_rng(0)
    pivots = slice(len(domains.pivots))
    near_pivots = normalize(
        sum(
            _affinity(present, words, domains.pivots)
            for present in (domains.source, domains.target)
        ),
        "l1",
    )
    like_pivots = _shares(domains.pivot_classes[:, None] == domains.pivot_classes)
    classes = np.concatenate([domains.classes, np.full(domains.target.shape[0], _UNLABELLED)])
    weighted = normalize(domains.weighted[:, words])
    mixtures = normalize(weighted, "l1")  # A text is the tf-idf-weighted mean of its words.

    vectors = chance.normal(0, 0.02, (len(words), SIZE)).astype(np.float32)
    squares = np.full((len(words), 1), 1e-12, np.float32)
    for _ in range(STEPS):
        gradient = RESTRAINT * vectors
        some = chance.permutation(len(words))[:WORDS_A_STEP]
        by_words, by_pivots = gradients(vectors[some], vectors[pivots], near_pivots[some])
        gradient[some] += by_words
        gradient[pivots] += by_pivots + PIVOT_WEIGHT * _among(vectors[pivots], like_pivots)

        some = chance.permutation(len(classes))[:TEXTS_A_STEP]
        mixture, neighbours = mixtures[some], _neighbours(weighted[some], classes[some])
        gradient += TEXT_WEIGHT * (mixture.T @ _among(mixture @ vectors, neighbours))

        squares += np.square(gradient).sum(axis=1, keepdims=True)
        vectors -= LEARNING_RATE * gradient / np.sqrt(squares)
    return vectors


def _among(points: Floats, wanted: Floats) -> Floats:
    return np.add(*gradients(points, points, wanted, is_self=True))


def _affinity(present: csr_array, words: Integers, pivots: Integers) -> Floats:
    """Positive pointwise mutual information of each word with each pivot, within one domain."""
    together = (present[:, words].T @ present[:, pivots]).toarray()
    np.fill_diagonal(together, 0)
    expected = np.outer(together.sum(axis=1), together.sum(axis=0) / (together.sum() or 1))
    # Adding one to both keeps a single meeting of two rare words from counting for much.
    return np.asarray(np.log((together + 1) / (expected + 1)).clip(0))


def _neighbours(weighted: csr_array, classes: Integers) -> Floats:
    """Each text's nearest texts: in the source, of its own class, and in the target, its own."""
    likeness = (weighted @ weighted.T).toarray() * (classes[:, None] == classes)
    np.fill_diagonal(likeness, 0)
    least = np.sort(likeness, axis=1)[:, [-NEIGHBOURS]]
    return _shares((likeness >= least) & (likeness > 0))


def _shares(is_wanted: np.ndarray) -> Floats:
    wanted = is_wanted.astype(np.float32)
    np.fill_diagonal(wanted, 0)
    return np.asarray(normalize(wanted, "l1"))
