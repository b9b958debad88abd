"""Each danmaku's words, and the words of the seconds around it."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from ml.arrays import Floats, Integers
from ml.danmaku.gcced.graph import UNKNOWN, WordGraph, ones_at
from ml.danmaku.pools import MAX_OFFSET_MS, UNTIMED, Pools

# In the graph, a context word is one of the danmaku's own, next to one, or further off.
DISTANCE_COUNT = 3
_CONTEXT_WORDS = 50
# The danmaku of one slot share a context, so a crowded second is counted once and not once each.
_SLOT_MS = 500
_REACH_SLOTS = 5


class Encoded(NamedTuple):
    own: sparse.csr_array
    """One row a danmaku, one column a word."""
    context: sparse.csr_array
    """One row a slot, one column a word."""
    slot_of: Integers
    distances: Floats
    """One row a danmaku: how many of its context words lie at each distance."""


def encode(pools: Pools, graph: WordGraph) -> Encoded:
    by_wording = graph.count_words(pools.wordings)
    own = by_wording[pools.wording_of]
    (timed,) = np.nonzero(pools.offsets_ms != UNTIMED)
    # Danmaku with no offset share a slot that is out of every other's reach, and holds no words.
    places = np.where(pools.offsets_ms == UNTIMED, MAX_OFFSET_MS // 2, pools.offsets_ms // _SLOT_MS)
    slots, slot_of = np.unique(pools.pool_of * MAX_OFFSET_MS + places, return_inverse=True)
    in_slot = ones_at(slot_of[timed], timed, (len(slots), len(pools))) @ own
    context = _most_frequent(_within_reach(slots) @ in_slot)

    around = context[slot_of]
    same = (around * own.sign()).sum(axis=1)
    near = (around * (by_wording @ graph.edges).sign()[pools.wording_of]).sum(axis=1)
    distances = np.column_stack([same, near - same, around.sum(axis=1) - near])
    return Encoded(own, context, slot_of, distances)


def _within_reach(slots: Integers) -> sparse.csr_array:
    wanted = slots[:, None] + np.arange(-_REACH_SLOTS, _REACH_SLOTS + 1)
    found = np.searchsorted(slots, wanted).clip(max=len(slots) - 1)
    is_there = slots[found] == wanted
    return ones_at(np.nonzero(is_there)[0], found[is_there], (len(slots),) * 2)


def _most_frequent(counts: sparse.csr_array) -> sparse.csr_array:
    """Marks the commonest known words of each row."""
    cells = counts.tocoo()
    order = np.lexsort((cells.col, -cells.data, cells.col == UNKNOWN, cells.row))
    rows, columns = cells.row[order], cells.col[order]
    is_kept = (np.arange(len(rows)) - counts.indptr[rows] < _CONTEXT_WORDS) & (columns != UNKNOWN)
    return ones_at(rows[is_kept], columns[is_kept], counts.shape)
