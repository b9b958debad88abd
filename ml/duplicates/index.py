"""Hamming search over the codes of many clips, on faiss."""

from collections.abc import Sequence
from math import isqrt

import faiss
import numpy as np
from numpy.typing import NDArray

from ml.duplicates.imaging import Bytes, Indices

# The shipped hasher puts one pair of unrelated pictures in a thousand this close.
RADIUS = 76
# Up to this many codes, every one is compared.
_EXHAUSTIVE = 100_000
_LISTS_PROBED = 12
# A clip's score is that of its best few codes, so that an excerpt ranks as high as a whole copy.
_VOTES = 5
_ASKED_AT_ONCE = 256


class CodeIndex:
    """Clips are numbered in the order given."""

    def __init__(self, codes_by_clip: Sequence[Bytes], radius: int = RADIUS) -> None:
        self._radius = radius
        codes = np.concatenate(codes_by_clip)
        self._clip_count = len(codes_by_clip)
        self._clips = np.arange(self._clip_count).repeat([len(one) for one in codes_by_clip])
        bits = 8 * codes.shape[1]
        self._index: faiss.IndexBinary = faiss.IndexBinaryFlat(bits)
        if len(codes) > _EXHAUSTIVE:
            # A sample of the codes serves as the lists' centres, and needs no training.
            # So many that choosing the lists costs about as much as reading them.
            list_count = isqrt(len(codes) * _LISTS_PROBED // 2)
            self._index.add(np.random.default_rng(0).choice(codes, list_count))
            lists = faiss.IndexBinaryIVF(self._index, bits, self._index.ntotal)
            lists.nprobe = _LISTS_PROBED
            self._index = lists
        self._index.add(codes)

    def ranked(self, asked: Bytes) -> list[int]:
        """The clips with a code near one that is asked, closest first."""
        if not len(asked):
            return []
        parts = np.array_split(asked, -(-len(asked) // _ASKED_AT_ONCE))
        clips, votes = map(np.concatenate, zip(*map(self._votes, parts), strict=True))
        order = np.lexsort((-votes, clips))
        clips, votes = clips[order], votes[order]
        is_counted = np.arange(len(clips)) - np.searchsorted(clips, clips) < _VOTES
        scores = np.bincount(clips, is_counted * votes)
        return list(map(int, np.argsort(-scores, kind="stable")[: np.count_nonzero(scores)]))

    def _votes(self, asked: Bytes) -> tuple[Indices, NDArray[np.float64]]:
        """Each asked code votes once for each clip that is near it."""
        limits, distances, found = self._index.range_search(asked, self._radius)
        askers = np.arange(len(asked)).repeat(np.diff(limits).astype(np.intp))
        # One sort orders the hits by asker, clip and distance.
        pairs = askers * self._clip_count + self._clips[found]
        pairs, distances = np.divmod(
            np.sort(pairs * self._radius + distances.astype(int)), self._radius
        )
        is_closest = np.diff(pairs, prepend=-1) != 0
        askers, clips = np.divmod(pairs[is_closest], self._clip_count)
        closeness = (self._radius - distances[is_closest]) ** 2.0
        # A frame that many clips have, such as a channel's intro, says little about any of them.
        return clips, closeness * np.sqrt(closeness / np.bincount(askers, closeness)[askers])
