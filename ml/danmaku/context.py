"""What the rest of its pool says about a danmaku. A remark on the video has company.

Copies of a text never vouch for each other, so a flood cannot make itself relevant. Nothing here
compares danmaku pair by pair: a crowded second costs what a quiet minute does.
"""

from collections.abc import Iterator

import numpy as np
from scipy import sparse

from ml.danmaku.background import Background
from ml.danmaku.grams import Grams, means
from ml.danmaku.pools import MAX_OFFSET_MS, UNTIMED, Pools
from ml.sentiment.model import Floats, Integers

REACHES_MS = (3_000, 12_000)
# A pool with fewer characters than this says little about what the video is about.
_PRIOR_GRAMS = 300


def context(pools: Pools, characters: Grams, background: Background) -> Floats:
    """For characters and for their pairs: how typical of this video, and of this moment."""
    written = characters.unmarked()
    company = _Company(pools)
    columns = [
        column for length in (1, 2) for column in company.measure(written.runs(length), background)
    ]
    return np.column_stack(columns)


class _Company:
    def __init__(self, pools: Pools) -> None:
        self._pools = pools
        self._pool_of = np.unique(pools.pool_of, return_inverse=True)[1]
        self._is_timed = pools.offsets_ms != UNTIMED
        self._times = np.where(self._is_timed, pools.offsets_ms, MAX_OFFSET_MS * 3 // 2)
        _, firsts, copy_of, sizes = np.unique(
            self._pool_of * len(pools.wordings) + pools.wording_of,
            return_index=True,
            return_inverse=True,
            return_counts=True,
        )
        self._copy_counts = sizes[copy_of]
        self._is_first_copy = np.zeros(len(pools), bool)
        self._is_first_copy[firsts] = True
        self._copies_near = _counts_near(copy_of, self._times)
        pool_sizes = np.bincount(self._pool_of)[self._pool_of]
        self._shares_near = _counts_near(self._pool_of, self._times) / pool_sizes

    def measure(self, grams: Grams, background: Background) -> Iterator[Floats]:
        codes, gram_of = np.unique(grams.codes, return_inverse=True)
        shape = (len(self._pools.wordings), len(codes))
        by_wording = sparse.csr_array(
            (np.ones(len(gram_of), bool), (grams.text_of, gram_of)), shape
        )
        row_of, gram_of = by_wording[self._pools.wording_of].tocoo().coords
        pool_of, is_first = self._pool_of[row_of], self._is_first_copy[row_of]
        use_of = np.unique(pool_of * len(codes) + gram_of, return_inverse=True)[1]

        other_wordings = np.bincount(use_of, is_first)[use_of] - 1
        pool_grams = np.bincount(pool_of, is_first)[pool_of]
        usual = background.share(codes)[gram_of]
        typicality = np.log((other_wordings / usual + _PRIOR_GRAMS) / (pool_grams + _PRIOR_GRAMS))
        yield from self._summaries(row_of, typicality, other_wordings)

        others = np.bincount(use_of)[use_of] - self._copy_counts[row_of]
        others_near = _counts_near(use_of, self._times[row_of]) - self._copies_near[:, row_of]
        for near, shares in zip(others_near, self._shares_near, strict=True):
            lift = np.log((near + 0.3) / (others * shares[row_of] + 0.3))
            yield from (each * self._is_timed for each in self._summaries(row_of, lift, near))

    def _summaries(self, row_of: Integers, scores: Floats, counts: Floats) -> Iterator[Floats]:
        """Over each danmaku's grams: the mean score, the best, and the share with any company."""
        best = np.zeros(len(self._pools))
        np.maximum.at(best, row_of, scores)
        yield means(row_of, scores, len(best))
        yield best / 2
        yield means(row_of, 3.0 * (counts > 0), len(best))


def _counts_near(group_of: Integers, times: Integers) -> Integers:
    """For each reach, how many of each item's group lie that near it in time, itself included."""
    keys = group_of.astype(np.int64) * (2 * MAX_OFFSET_MS) + times
    order = np.argsort(keys)
    keys = keys[order]
    counts = np.empty((len(REACHES_MS), len(keys)), np.int64)
    for row, reach in zip(counts, REACHES_MS, strict=True):
        row[order] = np.searchsorted(keys, keys + reach, "right") - np.searchsorted(
            keys, keys - reach
        )
    return counts
