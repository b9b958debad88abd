"""The student's wide half: for each of its outputs, an SVM and Naive Bayes over n-grams."""

from collections.abc import Iterator

import numpy as np
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.naive_bayes import MultinomialNB
from sklearn.preprocessing import normalize
from sklearn.svm import LinearSVC

from ml.arrays import Floats
from ml.sentiment.features import features
from ml.sentiment.linear import LinearModel
from ml.sentiment.recipe.deep.lessons import Lessons

MAX_FEATURES = 200_000
# Without a neutral class, a Weibo post pulls its plain words to one side too.
LEANING_SHARE = 0.3


def train_wide(lessons: Lessons) -> tuple[LinearModel, LinearModel]:
    """Both read the same scaled features, so any blend of them is one linear model."""
    words = CountVectorizer(analyzer=features, binary=True, min_df=3, max_features=MAX_FEATURES)
    present = words.fit_transform(lessons.texts)
    scaled = normalize(present)
    margins, biases, odds = [], [], []
    for shares in _class_shares(lessons):
        weights = shares.sum(axis=1)
        known = weights > 0
        classes, weights = shares.argmax(axis=1)[known], weights[known]
        svm = LinearSVC(C=0.3, dual=True, tol=0.1, random_state=0)
        svm.fit(scaled[known], classes, weights)
        bayes = MultinomialNB(alpha=0.5).fit(present[known], classes, weights).feature_log_prob_
        margins.append(svm.coef_)
        biases.append(svm.intercept_)
        odds.append(np.diff(bayes, axis=0) if len(bayes) == 2 else bayes - bayes.mean(axis=0))
    vocabulary, bias = words.get_feature_names_out().tolist(), np.concatenate(biases)
    return (
        LinearModel(vocabulary, np.vstack(margins).T, bias, is_normalised=True),
        LinearModel(vocabulary, np.vstack(odds).T, np.zeros_like(bias), is_normalised=True),
    )


def _class_shares(lessons: Lessons) -> Iterator[Floats]:
    """For polarity, emotion and each flag: a row a text, of zeros where nothing is known."""
    polarity = lessons.polarity.numpy().copy()
    polarity[:, ::2] += LEANING_SHARE * lessons.leaning.numpy()
    yield polarity
    yield lessons.emotion.numpy()
    for flag in lessons.flags.numpy().T:
        yield np.nan_to_num(np.stack([1 - flag, flag], axis=1))
