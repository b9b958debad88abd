"""Makes a model's probabilities mean what they say."""

import numpy as np
from scipy.optimize import minimize

from ml.arrays import Floats, Integers, softmax


def cross_entropy(logits: Floats, classes: Integers) -> tuple[float, Floats]:
    """The summed loss, and its gradient by each logit."""
    rows, gradient = np.arange(len(classes)), softmax(logits)
    loss = -np.log(gradient[rows, classes].clip(1e-300)).sum()
    gradient[rows, classes] -= 1
    return float(loss), gradient


def calibration(logits: Floats, classes: Integers) -> tuple[float, Floats]:
    """The scale, and the shift of each class, under which the labels are likeliest."""
    scales, shift = blend(logits[None], classes)
    return float(scales[0]), shift


def blend(opinions: Floats, classes: Integers) -> tuple[Floats, Floats]:
    """The same for a sum of several models' logits, stacked on the first axis: a scale for each."""
    model_count, _, class_count = opinions.shape

    def loss_and_gradient(guess: Floats) -> tuple[float, Floats]:
        scales, shift = np.split(guess, [model_count])
        loss, gradient = cross_entropy(np.tensordot(scales, opinions, 1) + shift, classes)
        return loss, np.concatenate([np.tensordot(opinions, gradient), gradient.sum(axis=0)])

    start = np.array([1 / model_count] * model_count + [0.0] * class_count)
    # A few easy labels would run to infinity.
    bounds = [(0.05, 10)] * model_count + [(-5, 5)] * class_count
    best = minimize(loss_and_gradient, start, jac=True, method="L-BFGS-B", bounds=bounds).x
    return best[:model_count], best[model_count:]
