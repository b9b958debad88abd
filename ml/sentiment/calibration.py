"""Makes a model's probabilities mean what they say."""

import numpy as np
from scipy.optimize import minimize

from ml.sentiment.model import Floats, Integers, softmax


def cross_entropy(logits: Floats, classes: Integers) -> tuple[float, Floats]:
    """The summed loss, and its gradient by each logit."""
    rows, gradient = np.arange(len(classes)), softmax(logits)
    loss = -np.log(gradient[rows, classes].clip(1e-300)).sum()
    gradient[rows, classes] -= 1
    return float(loss), gradient


def calibration(logits: Floats, classes: Integers) -> tuple[float, Floats]:
    """The scale, and the shift of each class, under which the labels are likeliest."""

    def loss_and_gradient(guess: Floats) -> tuple[float, Floats]:
        loss, gradient = cross_entropy(logits * guess[0] + guess[1:], classes)
        return loss, np.array([(gradient * logits).sum(), *gradient.sum(axis=0)])

    start = np.array([1.0] + [0.0] * logits.shape[1])
    bounds = [(0.05, 10)] + [(-5, 5)] * logits.shape[1]  # A few easy labels would run to infinity.
    best = minimize(loss_and_gradient, start, jac=True, method="L-BFGS-B", bounds=bounds).x
    return float(best[0]), best[1:]
