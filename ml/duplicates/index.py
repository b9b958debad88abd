"""Hamming search over the codes of many clips, on faiss."""

from collections.abc import Sequence
from math import isqrt

import faiss
import numpy as np

from ml.duplicates.imaging import Bytes

RADIUS = 76
# Up to this many codes, every one is compared.
_EXHAUSTIVE = 100_000
_LISTS_PROBED = 12
# A clip's score is that of its best few codes, so that an excerpt ranks as high as a whole copy.
_VOTES = 5
_ASKED_AT_ONCE = 256


class CodeIndex:
    """Clips are numbered in the order given."""

    def __init__(self, codes_by_clip: Sequence[Bytes]) -> None:
        codes = np.concatenate(codes_by_clip)
        self._clip_count = len(codes_by_clip)
        self._clips = np.arange(self._clip_count).repeat([len(one) for one in codes_by_clip])
        bits = 8 * codes.shape[1]
        self._index = faiss.IndexBinaryFlat(bits)
        if len(codes) > _EXHAUSTIVE:
            # A sample of the codes serves as the lists' centres, and needs no training.
            self._index.add(np.random.default_rng(0).choice(codes, isqrt(len(codes))))
            self._index = faiss.IndexBinaryIVF(self._index, bits, self._index.ntotal)
            self._index.nprobe = _LISTS_PROBED
        self._index.add(codes)

    def ranked(self, asked: Bytes, radius: int = RADIUS) -> list[int]:
        """The clips with a code within the radius of one that is asked, closest first."""
        if not len(asked):
            return []
        parts = [
            self._votes(asked[start : start + _ASKED_AT_ONCE], radius)
            for start in range(0, len(asked), _ASKED_AT_ONCE)
        ]
        clips, margins = np.hstack(parts)
        order = np.lexsort((-margins, clips))
        clips, margins = clips[order], margins[order]
        is_counted = np.arange(len(clips)) - np.searchsorted(clips, clips) < _VOTES
        scores = np.bincount(clips, is_counted * margins**2)
        return np.argsort(-scores, kind="stable")[: np.count_nonzero(scores)].tolist()  # type: ignore[no-any-return]

    def _votes(self, asked: Bytes, radius: int) -> np.ndarray:
        """For each asked code and each clip near it: the clip, and how far inside the radius."""
        limits, distances, found = self._index.range_search(asked, radius)
        askers = np.arange(len(asked)).repeat(np.diff(limits).astype(np.intp))
        # One sort orders the hits by asker, clip and distance.
        hits = np.sort(
            (askers * self._clip_count + self._clips[found]) * radius + distances.astype(int)
        )
        pairs, distances = np.divmod(hits, radius)
        is_closest = np.diff(pairs, prepend=-1) != 0
        return np.stack([pairs[is_closest] % self._clip_count, radius - distances[is_closest]])
