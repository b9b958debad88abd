import numpy as np
import pytest
from sklearn.base import clone

from ml.duplicates import neighbours
from ml.duplicates.features import VIEW_SIZES
from ml.duplicates.hashers import HASHERS, SMVH, TUDH, TUSMVH, RandomProjections
from ml.duplicates.network import Network

WIDTH = sum(VIEW_SIZES.values())
LEARNED = [SMVH, TUSMVH, TUDH]


def examples(seed, count=40):
    """Four noisy copies of each of some points, which lie in few of the features' dimensions."""
    random, labels = np.random.default_rng(seed), np.arange(count).repeat(4)
    points = random.normal(size=(count, 12)) @ np.random.default_rng(0).normal(size=(12, WIDTH))
    return (points[labels] + random.normal(0, 9, (4 * count, WIDTH))).astype(np.float32), labels


def copies_to_others(hasher, features, labels):
    """The mean Hamming distance between copies, over that between the others."""
    codes = hasher.transform(features)
    distances = np.bitwise_count(codes[:, None] ^ codes).sum(axis=2)
    is_copy = labels[:, None] == labels
    return distances[is_copy].mean() / distances[~is_copy].mean()


@pytest.mark.parametrize("kind", LEARNED)
def test_the_gradient_is_that_of_the_loss(kind):
    random = np.random.default_rng(0)
    features, targets = random.normal(size=(9, 5)), random.random((9, 9)) * (1 - np.eye(9))
    hasher = kind(recall_weight=0.7, decay=0.1)
    shapes = [(6, 4), (5, 8)] if kind.hidden_sizes else [(6, 8)]
    hasher.network_ = Network([random.normal(size=shape) for shape in shapes])

    _, gradients = hasher.objective(features, targets)

    for layer, gradient in zip(hasher.network_.layers, gradients, strict=True):
        for place in np.ndindex(layer.shape):
            losses = []
            for step in (1e-6, -2e-6, 1e-6):
                layer[place] += step
                losses.append(hasher.objective(features, targets)[0])
            assert (losses[0] - losses[1]) / 2e-6 == pytest.approx(gradient[place], abs=1e-6)


@pytest.mark.parametrize("kind", LEARNED)
def test_learning_beats_random_projections_on_unseen_points(kind):
    learned = kind(bits=32, steps=30, learning_rate=0.003).fit(*examples(1, 100))
    baseline = RandomProjections(bits=32).fit(*examples(1, 100))

    assert copies_to_others(learned, *examples(2)) < 0.9 * copies_to_others(baseline, *examples(2))


@pytest.mark.parametrize("kind", HASHERS.values())
def test_each_is_a_repeatable_estimator_whose_network_can_be_saved(kind, tmp_path):
    features, labels = examples(1, 10)
    hasher = kind(bits=64) if kind is RandomProjections else kind(bits=64, steps=2)
    codes = hasher.fit_transform(features, labels)
    hasher.network_.save(tmp_path / "hasher.npz")

    assert (codes.shape, codes.dtype) == ((40, 8), np.uint8)
    assert (clone(hasher).fit(features, labels).transform(features) == codes).all()
    # The file holds half-precision weights.
    saved = Network.load(tmp_path / "hasher.npz").codes(features)
    assert np.bitwise_count(saved ^ codes).sum() <= 3


def test_each_row_has_the_same_perplexity_and_leaves_itself_out():
    chances = neighbours.gaussian(*neighbours.nearest(examples(1)[0])).toarray()

    entropies = -(chances * np.log(chances + 1e-300)).sum(axis=1)
    assert np.exp(entropies) == pytest.approx(15, abs=0.01)
    assert not chances.diagonal().any()
