"""Finds the words in which viewers react: those that many use, and that lean one way alone."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import rjieba

from ml.sentiment import Scorer
from ml.visual.arrays import Floats
from ml.visual.captions import leanings

MOST_WORDS = 400
_LEAST_PICTURES = 3
_LEAST_LEANING = 0.45
# jieba's tags for people, places and organisations. Fans make a name lean, but it is no reaction.
_NAME_TAGS = ("nr", "ns", "nt", "nz")


class Usage(NamedTuple):
    """How many of one picture's comments use a word."""

    word: str
    comment_count: int
    positive_count: int
    negative_count: int


def mine_reactions(usages: Sequence[Sequence[Usage]], scorer: Scorer) -> tuple[list[str], Floats]:
    """The reaction words, the most widespread first, and their counts under each picture."""
    spread = Counter(word for used in usages for word in {usage.word for usage in used})
    common = [word for word, count in spread.items() if count >= _LEAST_PICTURES]
    common.sort(key=lambda word: (-spread[word], word))
    leaning = dict(zip(common, leanings(common, scorer) @ [-1, 1], strict=True))
    words = [word for word in common if abs(leaning[word]) >= _LEAST_LEANING and not _is_name(word)]
    columns = {word: column for column, word in enumerate(words[:MOST_WORDS])}
    counts = np.zeros((len(usages), len(columns)))
    for row, used in enumerate(usages):
        for word, comment_count, positive_count, negative_count in used:
            if word in columns:
                # 好看 in a negative comment is most often 不好看.
                denials = negative_count if leaning[word] > 0 else positive_count
                counts[row, columns[word]] += comment_count - denials
    return list(columns), counts


def _is_name(word: str) -> bool:
    return all(tag.startswith(_NAME_TAGS) for _, tag in rjieba.tag(word))
