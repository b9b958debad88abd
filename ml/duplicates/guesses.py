"""Turns two clips' closest codes into ways to lay one over the other."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

import faiss
import numpy as np

from ml.duplicates.evidence import Footage, likeness
from ml.duplicates.fingerprints import Fingerprint
from ml.duplicates.geometry import Overlay
from ml.duplicates.imaging import Box
from ml.duplicates.runs import Pane

_CLOSEST_PAIRS = 300
_MOST_TRIES = 8
_COARSE_TO_FINE = (2.5, 2.5, 1.4, 1.4, 1.4, 1.4, 0.8, 0.8)
_LEAST_LIKENESS = 0.5


# A pane's number, and its quarter turns.
_View = tuple[int, int]


class Guess(NamedTuple):
    views: tuple[_View, _View]
    frames: tuple[int, int]
    overlay: Overlay


def registered_guesses(a: Fingerprint, b: Fingerprint) -> Iterator[Guess]:
    """Overlays worth aligning the whole clips under, the most promising first."""
    found: defaultdict[tuple[_View, _View], list[Overlay]] = defaultdict(list)
    guesses = list(islice(_guesses(a, b), _MOST_TRIES))
    for guess in guesses:
        one, other = (
            Pane(clip, *view).around(frame, 0).frames
            for clip, view, frame in zip((a, b), guess.views, guess.frames, strict=True)
        )
        shifted = guess.overlay.shifted(one, other)
        overlay = shifted and shifted.fitted(one, other, _COARSE_TO_FINE)
        if overlay is None or any(map(overlay.is_near, found[guess.views])):
            continue
        if likeness(*map(Footage, overlay.laid(one, other))) > _LEAST_LIKENESS:
            found[guess.views].append(overlay)
            yield guess._replace(overlay=overlay)
    # In a fast pan no two keyframes show the same view, and fitting them only misleads.
    uncropped = Overlay.between(Box(), Box(), guesses[0].overlay.is_mirrored)
    if not any(map(uncropped.is_near, found[guesses[0].views])):
        yield guesses[0]._replace(overlay=uncropped)


def _guesses(a: Fingerprint, b: Fingerprint) -> Iterator[Guess]:
    """Pairs of close codes, leaving out those that would only repeat an earlier try."""
    asked = np.vstack([a.codes, a.mirrored_codes])
    distances, nearest = faiss.knn_hamming(asked, b.codes, min(3, len(b.codes)))
    made: list[Guess] = []
    for closest in np.argsort(distances, axis=None, kind="stable")[:_CLOSEST_PAIRS]:
        is_mirrored, code = divmod(int(closest) // nearest.shape[1], len(a.codes))
        places = a.places[code].item(), b.places[nearest.flat[closest]].item()
        panes, turns, frames, windows = zip(*places, strict=True)
        views = (panes[0], turns[0]), (panes[1], turns[1])
        of_a, of_b = (Box(*window.tolist()) for window in windows)
        overlay = Overlay.between(of_a, of_b, bool(is_mirrored))
        alike = [one for one in made if one.views == views and one.overlay.is_near(overlay)]
        # A second try is worth making at another moment.
        if len(alike) < 2 and all(abs(one.frames[0] - frames[0]) > 3 for one in alike):
            made.append(Guess(views, frames, overlay))
            yield made[-1]
