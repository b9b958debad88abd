"""What the rest of its pool says about a danmaku. A remark on the video has company.

Copies of a text never vouch for each other, so a flood cannot make itself relevant. Nothing here
compares danmaku pair by pair: a crowded second costs what a quiet minute does. The constant
factors only give the columns a similar spread.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy import sparse

from ml.arrays import Floats, Integers, Mask
from ml.danmaku.background import Background
from ml.danmaku.grams import Grams, means
from ml.danmaku.pools import MAX_OFFSET_MS, UNTIMED, Pools

_REACHES_MS = (3_000, 12_000)
# A pool with fewer characters than this says little about what the video is about.
_PRIOR_GRAMS = 300
# Noise comes in patches, but a flood of it must not take the good danmaku around it down too.
_MOST_SUSPECT_SHARE = 0.3


def context(pools: Pools, characters: Grams, background: Background, is_suspect: Mask) -> Floats:
    """One row a danmaku. `is_suspect` says which wordings have a cue of noise."""
    written, company = characters.unmarked(), _Company(pools, is_suspect[pools.wording_of])
    uses = [company.uses_of(written.runs(length), background) for length in (1, 2)]
    relevance = np.column_stack(
        [column for each in uses for column in (*company.in_video(each), *company.in_moment(each))]
    )
    # Company means more to a long text than to a short one, and to a remark than to a check-in.
    lengths = np.bincount(written.text_of, minlength=len(pools.wordings))
    factors = (np.ones(len(lengths)), (np.log1p(lengths) - 2) / 1.5, is_suspect / 1.5)
    return np.column_stack(
        [
            *(relevance * factor[pools.wording_of, None] for factor in factors),
            *(25 * column for each in uses for column in company.suspects_alike(each)),
            30 * company.suspects_around(),
        ]
    )


class _Uses(NamedTuple):
    """One entry for each distinct gram of each danmaku."""

    row_of: Integers
    group_of: Integers
    """Equal for the uses of one gram in one pool."""
    other_wordings: Floats
    """How many other wordings of the pool have the gram."""
    usual_share: Floats


class _Company:
    def __init__(self, pools: Pools, is_suspect: Mask) -> None:
        self._pools, self._is_suspect = pools, is_suspect
        self._pool_of = np.unique(pools.pool_of, return_inverse=True)[1]
        self._is_timed = pools.offsets_ms != UNTIMED
        self._times = np.where(self._is_timed, pools.offsets_ms, MAX_OFFSET_MS * 3 // 2)
        _, firsts, copy_of = np.unique(
            self._pool_of * len(pools.wordings) + pools.wording_of,
            return_index=True,
            return_inverse=True,
        )
        self._is_first_copy = np.isin(np.arange(len(pools)), firsts)
        self._copies, self._copies_near = _totals(copy_of), _counts_near(copy_of, self._times)
        self._all_near = _counts_near(self._pool_of, self._times)

    def uses_of(self, grams: Grams, background: Background) -> _Uses:
        codes, gram_of = np.unique(grams.codes, return_inverse=True)
        shape = (len(self._pools.wordings), len(codes))
        has = sparse.csr_array((np.ones(len(gram_of), bool), (grams.text_of, gram_of)), shape)
        row_of, gram_of = has[self._pools.wording_of].tocoo().coords
        group_of = np.unique(self._pool_of[row_of] * len(codes) + gram_of, return_inverse=True)[1]
        others = _totals(group_of, self._is_first_copy[row_of]) - 1
        return _Uses(row_of, group_of, others, background.share(codes)[gram_of])

    def in_video(self, uses: _Uses) -> Iterator[Floats]:
        """How much more this video's viewers use its grams than viewers at large do."""
        pool_grams = _totals(self._pool_of[uses.row_of], self._is_first_copy[uses.row_of])
        lift = (uses.other_wordings / uses.usual_share + _PRIOR_GRAMS) / (pool_grams + _PRIOR_GRAMS)
        yield from self._relevance(uses, lift, uses.other_wordings > 0)

    def in_moment(self, uses: _Uses) -> Iterator[Floats]:
        """How much more its grams are used around it than in the rest of the video."""
        rows = uses.row_of
        others = _totals(uses.group_of) - self._copies[rows]
        others_near = _counts_near(uses.group_of, self._times[rows]) - self._copies_near[:, rows]
        for near, shares in zip(others_near, self._all_near / _totals(self._pool_of), strict=True):
            lift = (near + 0.3) / (others * shares[rows] + 0.3)
            yield from (each * self._is_timed for each in self._relevance(uses, lift, near > 0))

    def suspects_alike(self, uses: _Uses) -> tuple[Floats, Floats]:
        """The suspect share of other wordings with its grams. Each video has its own check-ins."""
        is_suspect = self._is_suspect[uses.row_of]
        others = _totals(uses.group_of, is_suspect & self._is_first_copy[uses.row_of]) - is_suspect
        return self._mean_and_best(uses, (others + 0.1) / (uses.other_wordings + 2))

    def suspects_around(self) -> Floats:
        """The suspect share of the danmaku around it."""
        copies, suspects = self._copies_near[-1], self._is_suspect
        others = _counts_near(self._pool_of, self._times, suspects)[-1] - copies * suspects
        shares: Floats = (others + 0.5) / (self._all_near[-1] - copies + 5)
        return shares.clip(max=_MOST_SUSPECT_SHARE)

    def _relevance(self, uses: _Uses, lift: Floats, has_company: Mask) -> tuple[Floats, ...]:
        mean, best = self._mean_and_best(uses, np.log(lift))
        return mean, best / 2, means(uses.row_of, 3.0 * has_company, len(self._pools))

    def _mean_and_best(self, uses: _Uses, scores: Floats) -> tuple[Floats, Floats]:
        best = np.zeros(len(self._pools))
        np.maximum.at(best, uses.row_of, scores)
        return means(uses.row_of, scores, len(best)), best


def _totals(group_of: Integers, is_counted: Mask | None = None) -> Floats:
    """How many each item's group has, itself included."""
    return np.bincount(group_of, is_counted).astype(float)[group_of]


def _counts_near(group_of: Integers, times: Integers, is_counted: Mask | None = None) -> Integers:
    """For each reach, how many of each item's group lie that near it in time, itself included."""
    keys = group_of.astype(np.int64) * (2 * MAX_OFFSET_MS) + times
    order = np.argsort(keys)
    keys = keys[order]
    counted = keys if is_counted is None else keys[is_counted[order]]
    counts = np.empty((len(_REACHES_MS), len(keys)), np.int64)
    for row, reach in zip(counts, _REACHES_MS, strict=True):
        row[order] = counted.searchsorted(keys + reach + 1) - counted.searchsorted(keys - reach)
    return counts
