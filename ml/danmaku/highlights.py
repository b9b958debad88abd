"""A pool's highlights: when viewers reacted, and what they said."""

import math
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse

from ml.arrays import Integers
from ml.danmaku.bursts import Burst, find_bursts
from ml.danmaku.denoiser import Remark, Verdict, pools_of
from ml.danmaku.grams import Grams
from ml.danmaku.pools import UNTIMED, Pools, known_offsets
from ml.danmaku.wording import ngrams
from ml.text.words import segmenter

_TYPICAL_COUNT = 3
_KEYWORD_COUNT = 5
_KEYWORD_CANDIDATES = 30
# Two texts more alike than this say the same thing.
_MOST_ALIKE = 0.5


class Highlight(NamedTuple):
    burst: Burst
    typical_rows: list[int]
    """The places, among the danmaku given, of those that speak for the rest."""
    keywords: list[str]


def find_highlights(remarks: Sequence[Remark], verdicts: Sequence[Verdict]) -> list[Highlight]:
    """The highlights of one pool, strongest first. Noise has no part in them."""
    offsets = known_offsets(remark.offset_ms for remark in remarks)
    is_kept = np.array([not verdict.is_noise for verdict in verdicts], bool)
    rows = np.flatnonzero(is_kept & (offsets != UNTIMED))
    seconds = offsets[rows] // 1000
    if not (bursts := find_bursts(seconds)):
        return []
    pool = pools_of([remarks[row] for row in rows.tolist()])
    everything = "\n".join([pool.wordings[number] for number in pool.wording_of.tolist()])
    highlights = []
    for burst in bursts:
        is_within = (seconds >= burst.start_seconds) & (seconds < burst.end_seconds)
        within = pool.take(is_within)
        keywords = _keywords(within, everything, len(within) / len(pool))
        highlights.append(Highlight(burst, rows[is_within][_typical(within)].tolist(), keywords))
    return highlights


def _typical(within: Pools) -> Integers:
    """The rows most like all the others, and unlike each other."""
    _, firsts, copy_counts = np.unique(within.wording_of, return_index=True, return_counts=True)
    hashed = ngrams(Grams.characters(within.wordings), len(within.wordings))
    used_columns = np.unique(hashed.indices, return_inverse=True)[1]
    vectors = sparse.csr_array((hashed.data, used_columns, hashed.indptr))
    # Rounded, so that a tie goes to the earlier row on every processor.
    likeness = (vectors @ (copy_counts @ vectors)).round(6)
    chosen: list[int] = []
    while len(chosen) < _TYPICAL_COUNT and likeness[best := int(likeness.argmax())] > 0:
        chosen.append(best)
        likeness[vectors @ vectors[best].toarray() > _MOST_ALIKE] = 0
    return np.asarray(firsts[chosen])


def _keywords(within: Pools, everything: str, share: float) -> list[str]:
    """The words said more than once here, and more than in the video as a whole."""
    counts: Counter[str] = Counter()
    for wording, copy_count in zip(within.wordings, np.bincount(within.wording_of), strict=True):
        counts.update(dict.fromkeys(segmenter().keywords(wording), int(copy_count)))
    excess = {
        word: count * math.log(count / (share * max(everything.count(word), count)))
        for word, count in counts.most_common(_KEYWORD_CANDIDATES)
        if count > 1
    }
    telling = sorted((word for word in excess if excess[word] > 0), key=lambda word: -excess[word])
    return telling[:_KEYWORD_COUNT]
