"""Runs of one to three characters, each packed into an integer, for many texts at once."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

from ml.arrays import Floats, Integers

# Folding removes both from every text.
START, END = "\x02", "\x03"
BITS = 21
LAST_CHARACTER = 2**BITS - 1


class Grams(NamedTuple):
    codes: Integers
    text_of: Integers

    @classmethod
    def characters(cls, texts: Sequence[str]) -> Self:
        """Every character, with a mark at each end of each text."""
        marked = "".join([START + text + END for text in texts])
        codes = np.frombuffer(marked.encode("utf-32-le"), np.uint32).astype(np.int64)
        return cls(codes, np.cumsum(codes == ord(START)) - 1)

    def runs(self, length: int) -> "Grams":
        """Of characters, each run of this length within one text."""
        count = max(len(self.codes) - length + 1, 0)
        codes = self.codes[:count]
        for step in range(1, length):
            codes = codes << BITS | self.codes[step : step + count]
        is_within = self.text_of[:count] == self.text_of[length - 1 :]
        return Grams(codes[is_within], self.text_of[:count][is_within])

    def unmarked(self) -> "Grams":
        """Of characters, all but the marks."""
        is_written = self.codes > ord(END)
        return Grams(self.codes[is_written], self.text_of[is_written])


def means(group_of: Integers, values: Floats, group_count: int) -> Floats:
    """Each group's mean, or 0 where it has no values."""
    sizes = np.bincount(group_of, minlength=group_count)
    return np.asarray(np.bincount(group_of, values, group_count) / sizes.clip(1))
