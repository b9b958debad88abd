"""Matches a clip against many: the index proposes, and a comparison of the frames decides."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping, Set
from typing import Generic, NamedTuple, TypeVar

import numpy as np

from ml.duplicates.comparison import THRESHOLD, Span, compare, swapped
from ml.duplicates.fingerprints import Fingerprint
from ml.duplicates.imaging import Bytes
from ml.duplicates.index import RADIUS, CodeIndex

Key = TypeVar("Key", bound=Hashable)

# Candidates come closest first, so after this many misses in a row the rest are left.
PATIENCE = 6


class Match(NamedTuple, Generic[Key]):
    key: Key
    similarity: float
    # Side a is the clip that was asked about.
    spans: list[Span]
    is_mirrored: bool

    def seen_from_other(self, asked: Key) -> "Match[Key]":
        return self._replace(key=asked, spans=swapped(self.spans))


class Catalogue(Generic[Key]):
    """Given `codes`, it looks a fingerprint up only to compare it, so they may be on disk."""

    def __init__(
        self,
        fingerprints: Mapping[Key, Fingerprint],
        codes: Mapping[Key, Bytes] | None = None,
        radius: int = RADIUS,
    ) -> None:
        if codes is None:
            codes = {key: one.codes for key, one in fingerprints.items()}
        self._fingerprints = fingerprints
        self._keys = list(codes)
        self._index = CodeIndex(list(codes.values()), radius) if codes else None

    def candidates(self, asked: Fingerprint) -> list[Key]:
        codes = np.vstack([asked.codes, asked.mirrored_codes])
        return [self._keys[clip] for clip in self._index.ranked(codes)] if self._index else []

    def matches(self, asked: Fingerprint, threshold: float = THRESHOLD) -> list[Match[Key]]:
        """The most similar first."""
        found = [match for _, match in self._compared(asked, threshold, frozenset()) if match]
        return sorted(found, key=lambda match: -match.similarity)

    def matches_of(
        self, keys: Iterable[Key], threshold: float = THRESHOLD
    ) -> Iterator[tuple[Key, list[Match[Key]]]]:
        """The matches of some of its own clips. A pair comes once, under either of the two."""
        settled: defaultdict[Key, set[Key]] = defaultdict(set)
        for key in keys:
            found = []
            skipped = settled.pop(key, set()) | {key}
            for other, match in self._compared(self._fingerprints[key], threshold, skipped):
                settled[other].add(key)
                found += [match] if match else []
            yield key, found

    def _compared(
        self, asked: Fingerprint, threshold: float, skipped: Set[Key]
    ) -> Iterator[tuple[Key, Match[Key] | None]]:
        miss_count = 0
        for key in self.candidates(asked):
            if key not in skipped:
                comparison = compare(asked, self._fingerprints[key], threshold)
                yield key, Match(key, *comparison) if comparison else None
                miss_count = 0 if comparison else miss_count + 1
                if miss_count == PATIENCE:
                    return
