"""Fits the heads on OASIS (rated pictures) and MVSA (labelled posts)."""

import csv
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import numpy as np
from sklearn.linear_model import LogisticRegression

from ml.arrays import Floats, Integers
from ml.sentiment import load_model
from ml.sentiment.model import POLARITIES, class_numbers
from ml.visual.bank import PairBank
from ml.visual.captions import leanings
from ml.visual.heads import Features, Heads, features
from ml.visual.recipe.ridge import Block, Ridge, fit_ridge
from ml.visual.sightings import Sighting, Sightings

# Where a picture that one person called positive or negative is put on the scale of valence.
_LABELLED_VALENCE = 0.6

Rows = Integers | slice


class Rated(NamedTuple):
    sightings: list[Sighting]
    features: Features
    themes: np.ndarray
    valence: Floats
    beauty: Floats


class Posts(NamedTuple):
    features: Features
    leanings: Floats
    picture_classes: Integers
    post_classes: Integers


def read_oasis(folder: Path, store: Sightings) -> Rated:
    column, sightings, found = _read(folder / "oasis.tsv", store)
    valence, beauty = (np.array(column(name), float) for name in ("valence", "beauty"))
    # Both were rated from 1 to 7.
    return Rated(sightings, found, np.array(column("theme")), (valence - 4) / 3, (beauty - 1) / 6)


def read_mvsa(folder: Path, store: Sightings) -> Posts:
    column, _, found = _read(folder / "mvsa.tsv", store)
    classes = (class_numbers(column(name)) for name in ("image_label", "pair_label"))
    return Posts(found, leanings(column("text"), load_model()), *classes)


def fit_heads(rated: Rated, posts: Posts) -> Heads:
    everything = slice(None)
    polarity = fit_polarity(posts, everything)
    return Heads(
        fit_valence(rated, everything, posts),
        fit_beauty(rated, everything),
        polarity.weights,
        fit_classes(np.hstack([polarity.held_out, posts.leanings]), posts.post_classes),
    )


def fit_valence(rated: Rated, rows: Rows, posts: Posts) -> Floats:
    """The posts' pictures teach it selfies, screenshots and captions, of which OASIS has none."""
    both = [
        np.vstack([own[rows], other])
        for own, other in zip(rated.features, posts.features, strict=True)
    ]
    valence = np.append(rated.valence[rows], (posts.picture_classes - 1) * _LABELLED_VALENCE)
    themes = np.append(rated.themes[rows], [""] * len(posts.picture_classes))
    return fit_ridge(_blocks(both, slice(None)), valence, themes, is_aside=themes == "").weights


def fit_beauty(rated: Rated, rows: Rows) -> Floats:
    return fit_ridge(_blocks(rated.features, rows), rated.beauty[rows], rated.themes[rows]).weights


def fit_polarity(posts: Posts, rows: Rows) -> Ridge:
    classes = posts.post_classes[rows]
    targets = np.eye(len(POLARITIES))[classes]
    return fit_ridge(_blocks(posts.features, rows), targets, np.arange(len(classes)))


def fit_classes(inputs: Floats, classes: Integers) -> Floats:
    """Logistic regression on a handful of inputs, which hardly need a penalty."""
    model = LogisticRegression(C=10, max_iter=1000).fit(inputs, classes)
    return np.vstack([model.coef_.T, model.intercept_])


def _blocks(found: Features | list[Floats], rows: Rows) -> list[Block]:
    vector, texture, affect, craft = (block[rows] for block in found)
    return [
        Block(vector),
        Block(texture, (0.2, 0.6), is_mixed=True),
        Block(affect, (0.05, 0.3)),
        Block(craft, (0.02,), is_mixed=True),
    ]


def _read(
    path: Path, store: Sightings
) -> tuple[Callable[[str], list[str]], list[Sighting], Features]:
    with path.open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    sightings = [store.of_file(path.parent / row["file"]) for row in rows]
    embeddings = np.concatenate([sighting.embeddings for sighting in sightings])
    found, _ = features(PairBank(), embeddings, [sighting.crafts[0] for sighting in sightings])
    return lambda name: [row[name] for row in rows], sightings, found
