"""Matches a clip against many: the index proposes, and a comparison of the frames decides."""

from collections.abc import Container, Hashable, Mapping
from typing import Generic, NamedTuple, TypeVar

import numpy as np

from ml.duplicates.comparison import THRESHOLD, Span, compare
from ml.duplicates.fingerprints import Fingerprint
from ml.duplicates.imaging import Bytes
from ml.duplicates.index import CodeIndex

Key = TypeVar("Key", bound=Hashable)

# Candidates come closest first, so after this many misses in a row the rest are left.
_PATIENCE = 8


class Match(NamedTuple, Generic[Key]):
    key: Key
    similarity: float
    # Side a is the clip that was asked about.
    spans: list[Span]
    is_mirrored: bool


class Catalogue(Generic[Key]):
    """Given `codes`, it looks a fingerprint up only to compare it, so they may be on disk."""

    def __init__(
        self, fingerprints: Mapping[Key, Fingerprint], codes: Mapping[Key, Bytes] | None = None
    ) -> None:
        if codes is None:
            codes = {key: one.codes for key, one in fingerprints.items()}
        self._fingerprints = fingerprints
        self._keys = list(codes)
        self._index = CodeIndex(list(codes.values())) if codes else None

    def candidates(self, asked: Fingerprint) -> list[Key]:
        codes = np.vstack([asked.codes, asked.mirrored_codes])
        return [self._keys[clip] for clip in self._index.ranked(codes)] if self._index else []

    def matches(
        self, asked: Fingerprint, threshold: float = THRESHOLD, skip: Container[Key] = ()
    ) -> list[Match[Key]]:
        """The most similar first."""
        found, miss_count = [], 0
        for key in self.candidates(asked):
            if key in skip:
                continue
            if comparison := compare(asked, self._fingerprints[key], threshold):
                found.append(Match(key, *comparison))
                miss_count = 0
            elif (miss_count := miss_count + 1) == _PATIENCE:
                break
        return sorted(found, key=lambda match: -match.similarity)
