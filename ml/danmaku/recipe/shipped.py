"""Trains the shipped models. Their thresholds come from videos that training did not see."""

import random

import numpy as np

from ml.arrays import Mask
from ml.danmaku.background import Background
from ml.danmaku.denoiser import Denoiser
from ml.danmaku.fitting import cross_validate, fit, threshold_for
from ml.danmaku.gcced.graph import learn_graph
from ml.danmaku.linear import LinearModel, features
from ml.danmaku.metrics import Figures, labelled_chances, measure
from ml.danmaku.pools import prepare
from ml.danmaku.recipe.corpus import Line, as_examples
from ml.sentiment.recipe.corpora import DANMAKU, Corpora

# Videos that share an audience and its jokes are held out together. Each is a name's beginning.
FOLDS = (
    ("52753",),
    ("2170097", "1176840"),
    ("745913430",),
    ("1600157973", "1617171254", "1660054944"),
    ("episode", "fate"),
)
_BACKGROUND = ("comments/varied", "comments/douyin_bilibili_events", "comments/bilibili_threads")
_COMMENTS_A_SOURCE = 45_000


def learn_background(corpora: Corpora) -> Background:
    """From comments, not danmaku: else a training text would seem usual just for being there."""
    chance = random.Random(0)
    held_out = {prepare(row["text"]) for row in corpora.rows(DANMAKU, "test")}
    rows = (
        row for name in _BACKGROUND for row in chance.sample(corpora.rows(name), _COMMENTS_A_SOURCE)
    )
    return Background.of(list({prepare(row["text"]) for row in rows} - held_out))


def train_linear(lines: list[Line], background: Background) -> tuple[Denoiser, list[Figures]]:
    """The model, and its cross-validated figures: of all folds, then of each."""
    examples, labelled = as_examples(lines), [line for line in lines if line.label]
    found = features(examples.pools, background, examples.is_labelled)
    allowed = examples.allowed[examples.is_labelled]
    folds = [_is_among(labelled, videos) for videos in FOLDS]
    chances = cross_validate(found, allowed, folds)
    is_fair, is_noise = _is_from_runs(labelled), ~allowed[:, 0]
    # No fold may lose more than 5% of its good danmaku.
    threshold = max(threshold_for(chances[fold & is_fair & ~is_noise], 0.05) for fold in folds)
    parts = [is_fair, *(is_fair & fold for fold in folds)]
    figures = [measure(is_noise[rows], chances[rows], threshold) for rows in parts]
    return Denoiser(LinearModel(background, fit(found, allowed)), threshold), figures


def train_gcced(lines: list[Line], **parts: bool) -> Denoiser:
    """It is too slow to cross-validate, so two folds stay out of training to set its threshold."""
    from ml.danmaku.gcced import training

    examples, is_held_out = as_examples(lines), _is_among(lines, FOLDS[1] + FOLDS[3])
    graph, vectors = learn_graph(examples.pools.wordings)
    model = training.train_gcced(examples.labelled_only_at(~is_held_out), graph, vectors, **parts)
    good = examples.labelled_only_at(is_held_out & _is_from_runs(lines) & ~examples.is_noise)
    return Denoiser(model, threshold_for(labelled_chances(Denoiser(model, 1), good)))


def _is_among(lines: list[Line], videos: tuple[str, ...]) -> Mask:
    return np.array([line.video.startswith(videos) for line in lines])


def _is_from_runs(lines: list[Line]) -> Mask:
    """Only these were drawn without regard to their text, so only they can measure."""
    return np.array([line.source == "runs" for line in lines])
