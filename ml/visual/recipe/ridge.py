"""Ridge regression that chooses its own settings, by leaving out one group at a time."""

from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

import numpy as np

from ml.arrays import Floats

PENALTIES = (0.3, 1.0, 3.0)


class Block(NamedTuple):
    """Features that are weighed as one. Each of `weights` is tried as their total variance."""

    values: Floats
    weights: Sequence[float] = (1.0,)
    # Whether the columns are on unrelated scales.
    is_mixed: bool = False


class Ridge(NamedTuple):
    # For the blocks' own columns, side by side, then the intercept.
    weights: Floats
    # Each row's prediction by the model that never saw its group.
    held_out: Floats


def fit_ridge(
    blocks: Sequence[Block], targets: Floats, groups: np.ndarray, is_aside: np.ndarray | None = None
) -> Ridge:
    """Rows that are aside come from another set: they count for less, have an offset of their
    own, and have no say in the settings."""
    is_aside = np.zeros(len(targets), bool) if is_aside is None else is_aside
    means = [block.values.mean(axis=0) for block in blocks]
    scales = list(map(_scale, blocks))
    scaled = [
        (block.values - mean) * scale
        for block, mean, scale in zip(blocks, means, scales, strict=True)
    ]
    kernels = [values @ values.T for values in scaled]
    members = [np.flatnonzero(groups == group) for group in np.unique(groups[~is_aside])]
    level = targets[~is_aside].mean(axis=0)

    def trial(penalty: float, *shares: float) -> tuple[float, Sequence[float], Floats, Floats]:
        kernel = sum(share * kernel for share, kernel in zip(shares, kernels, strict=True))
        noise = np.diag(penalty * np.where(is_aside, 10, 1))
        inverse = np.linalg.inv(kernel + 1 + np.outer(is_aside, is_aside) + noise)
        duals, errors = inverse @ (targets - level), np.zeros_like(targets)
        for rows in members:  # Exactly what refitting without those rows would give.
            errors[rows] = np.linalg.solve(inverse[np.ix_(rows, rows)], duals[rows])
        return float((errors**2).sum()), shares, duals, targets - errors

    settings = product(PENALTIES, *(block.weights for block in blocks))
    _, shares, duals, held_out = min((trial(*each) for each in settings), key=lambda t: t[0])
    slopes = np.concatenate(
        [
            share * (values * scale).T @ duals
            for share, values, scale in zip(shares, scaled, scales, strict=True)
        ]
    )
    intercept = level + duals.sum(axis=0) - np.concatenate(means) @ slopes
    return Ridge(np.concatenate([slopes, [intercept]]), held_out)


def _scale(block: Block) -> Floats:
    """What gives the block a variance of 1 in all."""
    variances = block.values.var(axis=0, dtype=np.float64) + 1e-12
    scale: Floats = (variances * len(variances) if block.is_mixed else variances.sum()) ** -0.5
    return scale
