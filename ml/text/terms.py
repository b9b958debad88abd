"""What the warehouse keeps of a comment's wording, and the words to search it by."""

from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

from ml.text.emotes import emotes
from ml.text.folding import clip, fold
from ml.text.words import Segmenter, segmenter

# The longest comment that a site accepts. Of a longer text, the two ends are read.
MAX_CHARACTERS = 10_000
_REMEMBERED_WORDS = 300_000


class Wording(NamedTuple):
    """Each list is distinct, and no entry holds a tab."""

    words: list[str]
    keywords: list[str]
    emotes: list[str]
    aspects: list[str]


class WordingReader:
    """Reads texts against a list of (aspect, word). It never splits a word of that list."""

    def __init__(self, aspect_words: Iterable[tuple[str, str]]) -> None:
        self._aspects_of: defaultdict[str, list[str]] = defaultdict(list)
        for aspect, word in aspect_words:
            self._aspects_of[fold(word)].append(aspect)
        self._segmenter = Segmenter(self._aspects_of)
        # A few thousand words make up most of any text, so each is looked into once.
        self._read_word = lru_cache(_REMEMBERED_WORDS)(self._look_into)

    def read(self, text: str) -> Wording:
        text = clip(text, MAX_CHARACTERS)
        pieces = self._segmenter.cut(fold(text)) or [""]
        words, keywords, aspects = zip(*map(self._read_word, pieces), strict=True)
        shown = emotes(text)
        return Wording(_joined(words) + shown, _joined(keywords), shown, sorted(_joined(aspects)))

    def _look_into(self, word: str) -> tuple[list[str], list[str], list[str]]:
        taught = self._segmenter.terms(word)
        # A search is cut by the usual dictionary, which may split a word of the list.
        words = _joined([taught.search_words, segmenter().terms(word).search_words])
        aspects = _joined(self._aspects_of.get(within, ()) for within in (word, *words))
        return words, taught.keywords, aspects


def query_words(query: str) -> list[str]:
    """What `fct_comments.words` must contain to match a search. Empty if it holds no word."""
    usual = segmenter()
    query = clip(query, MAX_CHARACTERS)
    words = [word for word in usual.cut(fold(query)) if word in usual.terms(word).search_words]
    return _joined([words, emotes(query)])


def _joined(lists: Iterable[Iterable[str]]) -> list[str]:
    return list(dict.fromkeys(chain.from_iterable(lists)))
