"""Danmaku as columns. A pool is the danmaku of one part of one video."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Self

import numpy as np

from ml.arrays import Integers, Mask, numbered
from ml.text.folding import clip, fold

# Sites stop a danmaku at 100 characters, and the long ones repeat themselves.
MAX_CHARACTERS = 60
UNTIMED = -1
# About 24 days. A later offset is a fault of the file, and is taken as none.
MAX_OFFSET_MS = 2**31


@dataclass(frozen=True)
class Pools:
    """One row a danmaku. What a row is given depends on its own pool, and on no other."""

    wordings: Sequence[str]
    """The distinct texts, folded."""
    wording_of: Integers
    pool_of: Integers
    offsets_ms: Integers

    @classmethod
    def of(
        cls, texts: Iterable[str], pool_keys: Iterable[Hashable], offsets_ms: Iterable[int | None]
    ) -> Self:
        written, written_of = numbered(texts)
        wordings, wording_of = numbered(map(prepare, written))
        pool_of = numbered(pool_keys)[1]
        return cls(wordings, wording_of[written_of], pool_of, known_offsets(offsets_ms))

    def __len__(self) -> int:
        return len(self.pool_of)

    def take(self, rows: Mask | Integers) -> Self:
        used, wording_of = np.unique(self.wording_of[rows], return_inverse=True)
        return replace(
            self,
            wordings=[self.wordings[number] for number in used.tolist()],
            wording_of=wording_of,
            pool_of=self.pool_of[rows],
            offsets_ms=self.offsets_ms[rows],
        )


@lru_cache(maxsize=100_000)  # Highlights ask again for the texts that were just judged.
def prepare(text: str) -> str:
    """A text as the models read it."""
    return clip(fold(clip(text, 10 * MAX_CHARACTERS)), MAX_CHARACTERS)


def known_offsets(offsets_ms: Iterable[int | None]) -> Integers:
    known = (ms if ms is not None and 0 <= ms < MAX_OFFSET_MS else UNTIMED for ms in offsets_ms)
    return np.fromiter(known, np.int64)
