"""How well chances of noise agree with labels."""

from typing import NamedTuple

import numpy as np
from sklearn.metrics import average_precision_score, roc_auc_score

from ml.arrays import Floats, Mask
from ml.danmaku.denoiser import Denoiser
from ml.danmaku.examples import Examples


class Figures(NamedTuple):
    auc: float
    average_precision: float
    good_removed: float
    noise_caught: float


def measure(is_noise: Mask, chances: Floats, threshold: float) -> Figures:
    is_flagged = chances.round(3) > threshold
    found = (
        roc_auc_score(is_noise, chances),
        average_precision_score(is_noise, chances),
        is_flagged[~is_noise].mean(),
        is_flagged[is_noise].mean(),
    )
    return Figures(*(round(float(figure), 3) for figure in found))


def labelled_chances(denoiser: Denoiser, examples: Examples) -> Floats:
    """The chance of noise of each labelled danmaku, judged among the rest of its pool."""
    return np.asarray(1 - denoiser.chances(examples.pools)[examples.is_labelled, 0])


def evaluate(denoiser: Denoiser, examples: Examples) -> Figures:
    is_noise = examples.is_noise[examples.is_labelled]
    return measure(is_noise, labelled_chances(denoiser, examples), denoiser.threshold)
