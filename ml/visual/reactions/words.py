"""Finds the words in which viewers react: those that many use, and that lean one way alone."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import rjieba

from ml.arrays import Floats
from ml.sentiment import Scorer
from ml.visual.captions import leanings

MOST_WORDS = 400
_LEAST_PICTURES = 3
# By jieba's tag: adjective, verb, foreign word. A topic such as 音乐 leans a little too, so any
# other kind of word has to lean far.
_LEAST_LEANINGS = {"a": 0.45, "v": 0.55, "eng": 0.45}
_LEAST_OTHER_LEANING = 0.8
# They lean, but say nothing by themselves.
_NOT_REACTIONS = {"no", "yes", "truly", "kind", "不如", "希望", "愿意", "相信"}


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
    words = [word for word in common if abs(leaning[word]) >= _least_leaning(word)]
    scores = zip(words, scorer.score(words), strict=True)
    words = [word for word, score in scores if not score.is_abusive and word not in _NOT_REACTIONS]
    columns = {word: column for column, word in enumerate(words[:MOST_WORDS])}
    counts = np.zeros((len(usages), len(columns)))
    for row, used in enumerate(usages):
        for word, comment_count, positive_count, negative_count in used:
            if word in columns:
                # 好看 in a negative comment is most often 不好看.
                denials = negative_count if leaning[word] > 0 else positive_count
                counts[row, columns[word]] += comment_count - denials
    return list(columns), counts


def _least_leaning(word: str) -> float:
    _, tag = rjieba.tag(word)[-1]
    return _LEAST_LEANINGS.get(tag, _LEAST_OTHER_LEANING)
