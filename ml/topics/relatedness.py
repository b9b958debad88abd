"""How closely entities belong together, judged by the links between pages.

Many texts are done at once, in sparse matrices: for one short text, numpy's overhead is the cost.
"""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from ml.arrays import Floats, Integers, Mask

_PACKED = np.dtype("<i4")


class Neighbours(NamedTuple):
    entity: int
    in_link_count: int
    # All the entities that link to it, or the lowest-numbered of them.
    sources: bytes
    targets: bytes


def packed(entities: Iterable[int]) -> bytes:
    """As `Neighbours` holds them. Short bytes are joined far quicker than short arrays."""
    return np.fromiter(entities, _PACKED).tobytes()


class Ties(NamedTuple):
    """Pairs of positions among some entities, each in both orders, and how strong each is."""

    rows: Integers
    columns: Integers
    strengths: Floats

    def where(self, is_kept: Mask) -> "Ties":
        return Ties(self.rows[is_kept], self.columns[is_kept], self.strengths[is_kept])


class Graph(NamedTuple):
    # Milne and Witten's measure of shared in-links, from 0 to 1.
    related: Ties
    # Either links to the other.
    linked: Ties
    # One entity in two positions, or in one. Such a pair is in neither of the above.
    same: Ties


def graph_of(entities: Sequence[Neighbours], texts: Integers, entity_count: int) -> Graph:
    """The ties among the entities of each text, in knowledge that has `entity_count`."""
    numbers, counts, sources, targets = zip(*entities, strict=True)
    # A page has a different key in each text, so that no tie crosses texts.
    offsets = texts.astype(np.int64) << 32
    own = offsets + numbers
    related = _relatedness(np.array(counts), sources, offsets, entity_count)

    distinct, places = np.unique(own, return_inverse=True)
    shape = len(own), len(distinct)
    members = _matrix(np.arange(len(own)), places, shape)
    owners, pages = _flattened(targets, offsets)
    nearest = np.minimum(distinct.searchsorted(pages), len(distinct) - 1)
    is_among = distinct[nearest] == pages
    links = _matrix(owners[is_among], nearest[is_among], shape) @ members.T
    linked = _ties(links.maximum(links.T))
    related, linked = (
        ties.where(own[ties.rows] != own[ties.columns]) for ties in (related, linked)
    )
    return Graph(related, linked, _ties(members @ members.T))


def _relatedness(
    counts: Integers, sources: Sequence[bytes], offsets: Integers, entity_count: int
) -> Ties:
    owners, pages = _flattened(sources, offsets)
    distinct, places = np.unique(pages, return_inverse=True)
    links = _matrix(owners, places, (len(sources), len(distinct)))
    rows, columns, shared = _ties(links @ links.T)

    sizes = np.maximum(counts, 1)
    logs, sampled = np.log(sizes), np.bincount(owners, minlength=len(sizes)) / sizes
    larger, smaller = np.maximum(logs[rows], logs[columns]), np.minimum(logs[rows], logs[columns])
    overlap = np.minimum(np.log(shared / np.minimum(sampled[rows], sampled[columns])), smaller)
    distance = (larger - overlap) / (math.log(entity_count + 1) - smaller)
    return Ties(rows, columns, 1 - distance).where(distance < 1)


def _flattened(lists: Sequence[bytes], offsets: Integers) -> tuple[Integers, Integers]:
    lengths = np.fromiter(map(len, lists), int) // _PACKED.itemsize
    pages = np.frombuffer(b"".join(lists), _PACKED) + offsets.repeat(lengths)
    return np.arange(len(lists)).repeat(lengths), pages


def _matrix(rows: Integers, columns: Integers, shape: tuple[int, int]) -> csr_array:
    """Ones at these places. The rows are in order."""
    starts = rows.searchsorted(np.arange(shape[0] + 1))
    return csr_array((np.ones(len(rows)), columns, starts), shape)


def _ties(matrix: csr_array) -> Ties:
    cells = matrix.tocoo()
    return Ties(cells.row, cells.col, cells.data)
