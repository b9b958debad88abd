"""How ordinary an English word is. An ordinary word is seldom the name of anything."""

import math
from functools import cache

from ml.topics import MODELS

WORDS_FILE = MODELS / "ordinary_words.txt"


def ordinariness(word: str) -> float:
    """1 for `the`, about 0.1 for a rare word, and 0 for one that is not written in lower case."""
    return _degrees().get(word, 0)


@cache
def _degrees() -> dict[str, float]:
    words = WORDS_FILE.read_text(encoding="utf-8").split()
    scale = math.log(3 * len(words))
    return {word: 1 - math.log(rank) / scale for rank, word in enumerate(words, start=1)}
