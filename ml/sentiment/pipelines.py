"""Naive Bayes, maximum entropy and a linear SVM, as scikit-learn pipelines over folded text."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import Normalizer
from sklearn.svm import LinearSVC

from ml.arrays import Floats, Integers
from ml.sentiment.calibration import calibration
from ml.sentiment.features import features
from ml.sentiment.linear import LinearModel
from ml.sentiment.model import POLARITIES

ALGORITHMS = ("svm", "maxent", "naive-bayes")
MAX_FEATURES = 80_000
NEVER = -1000.0


def vectorizer(min_texts: int = 1) -> CountVectorizer:
    """The commonest Boolean features, of those that enough texts have."""
    return CountVectorizer(
        analyzer=features, binary=True, min_df=min_texts, max_features=MAX_FEATURES
    )


def pipeline(algorithm: str, min_texts: int = 1) -> Pipeline:
    """An unfitted pipeline for one of ALGORITHMS."""
    steps = {
        "naive-bayes": [MultinomialNB(alpha=0.5)],
        "maxent": [Normalizer(), LogisticRegression(C=4, max_iter=300)],
        "svm": [Normalizer(), LinearSVC(C=0.3, random_state=0)],
    }
    return make_pipeline(vectorizer(min_texts), *steps[algorithm])


def as_linear_model(fitted: Pipeline) -> LinearModel:
    vocabulary, classifier = fitted[0].get_feature_names_out().tolist(), fitted[-1]
    is_bayes = isinstance(classifier, MultinomialNB)
    return LinearModel(vocabulary, *class_weights(classifier), is_normalised=not is_bayes)


def class_weights(
    classifier: MultinomialNB | LogisticRegression | LinearSVC, scale: float = 1
) -> tuple[Floats, Floats]:
    """A column of weights and a bias for each polarity. One that was never seen is never chosen."""
    if isinstance(classifier, MultinomialNB):
        seen_weights, seen_bias = classifier.feature_log_prob_.T, classifier.class_log_prior_
    else:
        sides = [-0.5, 0.5] if len(classifier.classes_) == 2 else 1  # Two classes share one row.
        seen_weights, seen_bias = classifier.coef_.T * sides, classifier.intercept_ * sides
    weights = np.zeros((len(seen_weights), len(POLARITIES)))
    bias = np.full(len(POLARITIES), NEVER)
    # Only differences between classes matter, and small numbers keep their precision.
    weights[:, classifier.classes_] = scale * (seen_weights - seen_weights.mean(1, keepdims=True))
    bias[classifier.classes_] = scale * seen_bias
    return weights, bias


def calibrated(model: LinearModel, folded: Sequence[str], classes: Integers) -> LinearModel:
    """The model, rescaled so that its probabilities fit texts that it was not trained on."""
    scale, shift = calibration(model.predict(folded).polarity, classes)
    return replace(
        model, weights=np.multiply(model.weights, scale), bias=model.bias * scale + shift
    )
