"""Fits the say that the network and the linear models have in each output, on dev rows."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ml.arrays import Floats
from ml.sentiment.calibration import blend
from ml.sentiment.distilled import OUTPUT_COUNT, OUTPUT_CUTS
from ml.sentiment.linear import LinearModel
from ml.sentiment.recipe.deep.lessons import Lessons

# How often each flag is raised, against how often dev's labels raise it. Spam is left out of the
# warehouse's counts, so a false alarm there costs more than a miss.
FLAG_READINESS = (1.0, 0.6, 1.0)
# Weights are kept to the nearest of these steps, which packs them into a third of the space.
WEIGHT_STEP = 1 / 64


def fit_blend(opinions: Floats, dev: Lessons) -> tuple[Floats, Floats]:
    """From each model's outputs on dev: its scale for each output, and each output's shift."""
    scales, shifts = np.empty((len(opinions), OUTPUT_COUNT)), np.empty(OUTPUT_COUNT)
    *choices, flags = np.split(np.arange(OUTPUT_COUNT), OUTPUT_CUTS)
    for outputs, shares in zip(choices, (dev.polarity.numpy(), dev.emotion.numpy()), strict=True):
        known = shares.any(axis=1)
        found = blend(opinions[:, known][..., outputs], shares[known].argmax(axis=1))
        scales[:, outputs], shifts[outputs] = found[0][:, None], found[1]

    is_comment = dev.polarity.numpy().any(axis=1)
    truths = dev.flags.numpy()[is_comment].T
    for output, truth, readiness in zip(flags, truths, FLAG_READINESS, strict=True):
        logits = opinions[:, is_comment, output]
        scales[:, output], _ = blend(np.stack([0 * logits, logits], axis=2), truth.astype(int))
        shifts[output] = -np.quantile(scales[:, output] @ logits, 1 - readiness * truth.mean())
    return scales, shifts


def blended(models: Sequence[LinearModel], scales: Floats, shifts: Floats) -> LinearModel:
    pairs = list(zip(models, scales, strict=True))
    weights = np.sum([model.weights * scale for model, scale in pairs], axis=0)
    bias = np.sum([model.bias * scale for model, scale in pairs], axis=0) + shifts
    return replace(models[0], weights=(weights / WEIGHT_STEP).round() * WEIGHT_STEP, bias=bias)
