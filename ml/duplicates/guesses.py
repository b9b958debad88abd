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

_CLOSEST_PAIRS = 300
_MOST_TRIES = 8
_COARSE_TO_FINE = (2.5, 2.5, 1.4, 1.4, 1.4, 1.4, 0.8, 0.8)
_LEAST_LIKENESS = 0.5


class Guess(NamedTuple):
    panes: tuple[int, int]
    frames: tuple[int, int]
    overlay: Overlay


def registered_guesses(a: Fingerprint, b: Fingerprint) -> Iterator[Guess]:
    """Overlays under which at least one pair of frames is alike, the most promising first."""
    found: defaultdict[tuple[int, int], list[Overlay]] = defaultdict(list)
    for guess in islice(_guesses(a, b), _MOST_TRIES):
        one, other = (
            clip.thumbnails[pane, [frame]]
            for clip, pane, frame in zip((a, b), guess.panes, guess.frames, strict=True)
        )
        shifted = guess.overlay.shifted(one, other)
        overlay = shifted and shifted.fitted(one, other, _COARSE_TO_FINE)
        if overlay is None or any(map(overlay.is_near, found[guess.panes])):
            continue
        if likeness(*map(Footage, overlay.laid(one, other))) > _LEAST_LIKENESS:
            found[guess.panes].append(overlay)
            yield guess._replace(overlay=overlay)


def _guesses(a: Fingerprint, b: Fingerprint) -> Iterator[Guess]:
    """Pairs of close codes, leaving out those that would only repeat an earlier try."""
    asked = np.vstack([a.codes, a.mirrored_codes])
    distances, nearest = faiss.knn_hamming(asked, b.codes, min(3, len(b.codes)))
    made: list[Guess] = []
    for closest in np.argsort(distances, axis=None, kind="stable")[:_CLOSEST_PAIRS]:
        is_mirrored, code = divmod(int(closest) // nearest.shape[1], len(a.codes))
        places = a.places[code].item(), b.places[nearest.flat[closest]].item()
        panes, frames, windows = zip(*places, strict=True)
        overlay = Overlay.between(*(Box(*box.tolist()) for box in windows), bool(is_mirrored))
        alike = [one for one in made if one.panes == panes and one.overlay.is_near(overlay)]
        # A second try is worth making at another moment.
        if len(alike) < 2 and all(abs(one.frames[0] - frames[0]) > 3 for one in alike):
            made.append(Guess(panes, frames, overlay))
            yield made[-1]
