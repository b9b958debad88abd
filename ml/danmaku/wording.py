"""What a danmaku's own text says about it."""

import re
import tomllib
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np
from scipy import sparse

from ml.arrays import Floats, Integers, Mask
from ml.danmaku.background import Background
from ml.danmaku.grams import BITS, LAST_CHARACTER, Grams, means

# N-grams are hashed, so that a user's labels can teach ones that the shipped model never met.
HASH_BITS = 20
_MIXER = np.uint64(0x9E3779B97F4A7C15)
_HAN = (0x4E00, 0x9FFF)
_SCRIPTS = (_HAN, (ord("a"), ord("z")), (ord("0"), ord("9")), (0x3040, 0x30FF), (0x2190, 0x25FF))
_NUMERAL = "[0-9一二两三四五六七八九十百千万几半]"


def ngrams(characters: Grams, text_count: int) -> sparse.csr_array:
    """Which runs of one to three characters each text has, as a vector of length 1."""
    runs = [characters.runs(length) for length in (1, 2, 3)]
    codes, text_of = map(np.concatenate, zip(*runs, strict=True))
    columns = (codes.astype(np.uint64) * _MIXER >> np.uint64(64 - HASH_BITS)).astype(np.int64)
    found = sparse.csr_array(
        (np.ones(len(codes), np.float32), (text_of, columns)), shape=(text_count, 2**HASH_BITS)
    )
    sizes = np.diff(found.indptr)
    found.data = np.repeat(sizes**-0.5, sizes)
    return found


def cues(folded: Sequence[str], kind: str) -> Mask:
    """Which patterns of one table of `cues.toml` each text has."""
    found = [list(map(bool, map(pattern.search, folded))) for pattern in _patterns(kind)]
    return np.array(found, bool).T


def texture(characters: Grams, text_count: int, background: Background) -> Floats:
    """Length, scripts, and how unlike language the text is: mashed keys surprise at each step."""
    written, pairs = characters.unmarked(), characters.runs(2)
    alone, in_sequence = background.surprise(pairs.codes)
    is_new = background.count(pairs.codes) == 0
    is_han = _is_in(pairs.codes >> BITS, _HAN) & _is_in(pairs.codes & LAST_CHARACTER, _HAN)
    han_count = np.bincount(pairs.text_of, is_han, text_count) + 2
    return np.column_stack(
        [
            np.log1p(np.bincount(written.text_of, minlength=text_count)),
            *(means(pairs.text_of, each, text_count) for each in (alone / 2, in_sequence / 2)),
            means(pairs.text_of, 3.0 * is_new, text_count),
            np.bincount(pairs.text_of, is_han * (in_sequence - alone), text_count) / han_count,
            np.bincount(pairs.text_of, 4.0 * (is_han & is_new), text_count) / han_count,
            *(
                means(written.text_of, 3.0 * _is_in(written.codes, script), text_count)
                for script in _SCRIPTS
            ),
        ]
    )


def _is_in(codes: Integers, span: tuple[int, int]) -> Mask:
    return (codes >= span[0]) & (codes <= span[1])


@cache
def _patterns(kind: str) -> list[re.Pattern[str]]:
    written = tomllib.loads(Path(__file__).with_name("cues.toml").read_text(encoding="utf-8"))
    return [re.compile(pattern.replace("NUM", _NUMERAL)) for pattern in written[kind].values()]
