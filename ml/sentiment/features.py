"""What a linear model reads: words, word pairs, and (outside ASCII) characters and their pairs."""

import re
from collections.abc import Mapping, Sequence
from itertools import chain, repeat
from operator import add
from typing import NamedTuple

import numpy as np

from ml.arrays import Integers, numbered
from ml.text.words import segmenter

_NOT_ASCII = re.compile(r"[^\x00-\x7f]+")
_START, _END = "^", "$"


def features(folded: str) -> list[str]:
    """The distinct features of one text."""
    words = segmenter().cut(folded)
    found = words + list(map(" ".join, zip([_START, *words], [*words, _END], strict=True)))
    for run in _NOT_ASCII.findall(folded):
        found += run
        found += map(add, run, run[1:])
    return list(dict.fromkeys(found))


def known_features(
    folded: Sequence[str], cut_texts: Sequence[Sequence[str]], rows: Mapping[str, int]
) -> tuple[Integers, Integers]:
    """Those of many texts that `rows` has: each one's text and row, in that order.

    Quicker than `features` on each text, since a pair is spelled and looked up only once.
    """
    characters = _Tokens.of(folded)
    kinds = (
        _Tokens.of(cut_texts),
        _Tokens.of([(_START, *words, _END) for words in cut_texts]).pairs(" "),
        characters.outside_ascii(),
        characters.pairs("").outside_ascii(),
    )
    row_of = np.concatenate([kind.looked_up(rows) for kind in kinds])
    text_of = np.concatenate([kind.text_of for kind in kinds])
    cells = np.sort((text_of * len(rows) + row_of)[row_of >= 0])
    return np.divmod(cells[np.diff(cells, prepend=-1) > 0], len(rows))


class _Tokens(NamedTuple):
    """The words, characters or pairs of many texts, end to end."""

    distinct: list[str]
    place_of: Integers
    """Each token's place in `distinct`."""
    text_of: Integers

    @classmethod
    def of(cls, texts: Sequence[Sequence[str]]) -> "_Tokens":
        text_of = np.repeat(np.arange(len(texts)), list(map(len, texts)))
        return cls(*numbered(chain.from_iterable(texts)), text_of)

    def pairs(self, joint: str) -> "_Tokens":
        is_within = self.text_of[:-1] == self.text_of[1:]
        codes = self.place_of[:-1] * len(self.distinct) + self.place_of[1:]
        found, place_of = np.unique(codes[is_within], return_inverse=True)
        names = np.array(self.distinct, object)
        halves = zip(names[found // len(names)], names[found % len(names)], strict=True)
        distinct = list(map(joint.join, halves))
        return _Tokens(distinct, place_of, self.text_of[1:][is_within])

    def outside_ascii(self) -> "_Tokens":
        is_kept = np.fromiter(map(_NOT_ASCII.fullmatch, self.distinct), bool)[self.place_of]
        return _Tokens(self.distinct, self.place_of[is_kept], self.text_of[is_kept])

    def looked_up(self, rows: Mapping[str, int]) -> Integers:
        """Each token's row, or -1."""
        return np.fromiter(map(rows.get, self.distinct, repeat(-1)), np.int64)[self.place_of]
