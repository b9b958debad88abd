"""Trains on a user's own season and labels, and measures the result on labels held out."""

from importlib.util import find_spec
from typing import NamedTuple

import numpy as np

from ml.arrays import Mask, load_arrays
from ml.danmaku.denoiser import Denoiser
from ml.danmaku.examples import Examples
from ml.danmaku.fitting import cross_validate, fit, threshold_for
from ml.danmaku.gcced.graph import learn_graph
from ml.danmaku.linear import LinearModel, features
from ml.danmaku.loading import SHIPPED
from ml.danmaku.metrics import Figures, evaluate, labelled_chances, measure
from storage.errors import ReelpulseError

# With fewer, the threshold would rest on two or three danmaku.
LEAST_GOOD, LEAST_NOISE = 100, 20
_FOLD_COUNT = 4


class Trained(NamedTuple):
    denoiser: Denoiser
    figures: Figures
    held_out: Examples
    """The labels that the figures were measured on."""


def retrain_linear(examples: Examples) -> Trained:
    """Go on from the shipped weights, so that a few hundred labels add to what it knows."""
    examples.require_labels(LEAST_GOOD, LEAST_NOISE)
    shipped = LinearModel.from_arrays(load_arrays(SHIPPED["linear"]))
    labelled = examples.is_labelled
    found = features(examples.pools, shipped.background, labelled)
    allowed = examples.allowed[labelled]
    folds = [fold[labelled] for fold in _folds(examples)]
    chances = cross_validate(found, allowed, folds, shipped.weights)
    threshold = threshold_for(chances[allowed[:, 0]])
    model = LinearModel(shipped.background, fit(found, allowed, shipped.weights))
    return Trained(
        Denoiser(model, threshold), measure(~allowed[:, 0], chances, threshold), examples
    )


def retrain_gcced(examples: Examples) -> Trained:
    """Start from nothing, with a graph of the season's own words."""
    if not find_spec("torch"):
        raise ReelpulseError("Training gcced needs torch: install reelpulse[deep].")
    from ml.danmaku.gcced.training import train_gcced

    examples.require_labels(LEAST_GOOD, LEAST_NOISE)
    fold = _folds(examples)[0]
    held_out = examples.labelled_only_at(fold)
    model = train_gcced(examples.labelled_only_at(~fold), *learn_graph(examples.pools.wordings))
    chances = labelled_chances(Denoiser(model, 1), held_out)
    denoiser = Denoiser(model, threshold_for(chances[~held_out.is_noise[fold]]))
    return Trained(denoiser, evaluate(denoiser, held_out), held_out)


def _folds(examples: Examples) -> list[Mask]:
    """Runs of labels in playback order, video after video, each with its share of both classes.

    Drawn at random, a held-out danmaku would have its neighbours in training, and look too easy.
    """
    order = np.lexsort((examples.pools.offsets_ms, examples.pools.pool_of))
    fold_of = np.full(len(order), -1)
    for is_of_class in (examples.is_noise, examples.allowed[:, 0]):
        rows = order[is_of_class[order]]
        fold_of[rows] = np.arange(len(rows)) * _FOLD_COUNT // len(rows)
    return [fold_of == number for number in range(_FOLD_COUNT)]
