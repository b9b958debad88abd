"""Learns from a labelled source and an unlabelled target, and gives a linear model."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array, hstack
from sklearn.preprocessing import normalize

from ml.arrays import Floats, Integers
from ml.sentiment.adaptation.domains import Domains
from ml.sentiment.adaptation.embedding import embed
from ml.sentiment.adaptation.projections import correspondences, themes
from ml.sentiment.adaptation.self_training import guess_classes, taught
from ml.sentiment.linear import LinearModel
from ml.sentiment.pipelines import class_weights

# A short vector for each feature.
Projection = Callable[[Domains], Floats]

# How long a text's projection is, beside its tf-idf row of length 1.
PROJECTION_LENGTH = 0.3
# Turns a margin into a logit: at the margin, a text is about 88% likely to be of its class.
LOGITS_A_MARGIN = 2.0


@dataclass(frozen=True)
class Adapter:
    """A linear SVM over tf-idf and its projections, which then teaches itself on the target."""

    projections: Sequence[Projection] = (embed, themes, correspondences)
    rounds: int = 7

    def fit(self, domains: Domains) -> LinearModel:
        projections = [project(domains) for project in self.projections]
        guesses = guess_classes(_directions(domains, projections), domains.classes, self.rounds)
        return _linear_model(domains, projections, guesses)


def _directions(domains: Domains, projections: Sequence[Floats]) -> csr_array:
    """Every part at a fixed length, or self-training would take long texts for a class."""
    means = (normalize(domains.weighted, "l1") @ vectors for vectors in projections)
    places = [PROJECTION_LENGTH * normalize(mean - mean.mean(axis=0)) for mean in means]
    return hstack([normalize(domains.weighted), *map(csr_array, places)], "csr")


def _linear_model(
    domains: Domains, projections: Sequence[Floats], guesses: Integers
) -> LinearModel:
    """Learns the guesses, with the projections folded into one row of weights a feature."""
    weighted, size = domains.weighted, len(domains.vocabulary)
    scaled = [v * PROJECTION_LENGTH / np.sqrt((weighted @ v).var(0).sum()) for v in projections]
    vectors = np.hstack([np.zeros((size, 0), np.float32), *scaled])
    rows = hstack([weighted, csr_array(weighted @ vectors)], "csr")
    classifier = taught(rows, domains.classes, guesses, np.ones(len(guesses), bool))
    weights, bias = class_weights(classifier, LOGITS_A_MARGIN)
    folded = (weights[:size] + vectors @ weights[size:]) * domains.rarity[:, None]
    return LinearModel(domains.vocabulary, folded, bias, is_normalised=True)
