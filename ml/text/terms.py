"""What the warehouse keeps of a comment's wording, and the words to search it by."""

from collections import defaultdict
from collections.abc import Iterable
from functools import partial
from typing import NamedTuple

from ml.text.emotes import emotes
from ml.text.folding import clip, fold
from ml.text.words import is_telling, is_word, segmenter

# The longest comment that a site accepts. Of a longer text, the two ends are read.
MAX_CHARACTERS = 10_000
_REMEMBERED_PIECES = 500_000

# Finding repeats would take a fifth of the time, and a repeated word counts once anyway.
_folded = partial(fold, keep_repeats=True)


class Wording(NamedTuple):
    """Four lists, each as one text with tabs between its entries. Only `words` has repeats."""

    words: str
    keywords: str
    emotes: str
    aspects: str


class WordingReader:
    """Reads texts against a list of (aspect, word). It never splits a word of that list."""

    def __init__(self, aspect_words: Iterable[tuple[str, str]]) -> None:
        self._listed: defaultdict[str, set[str]] = defaultdict(set)
        for aspect, word in aspect_words:
            self._listed[_folded(word)].add(aspect)
        self._segmenter = segmenter(*self._listed)
        self._forget()

    def read(self, text: str) -> Wording:
        """Each piece of text is looked into once, so that a text costs only look-ups."""
        if len(self._words_in) > _REMEMBERED_PIECES:
            self._forget()
        text = clip(text, MAX_CHARACTERS)
        pieces = dict.fromkeys(self._segmenter.cut(_folded(text)))
        words_in, shown = self._words_in, emotes(text)
        words = [words_in[piece] if piece in words_in else self._learn(piece) for piece in pieces]
        marked = self._aspects_of.keys() & pieces.keys()
        aspects = {aspect for piece in marked for aspect in self._aspects_of[piece]}
        return Wording(
            "\t".join(filter(None, words + shown)),
            "\t".join(filter(self._keywords.__contains__, pieces)),
            "\t".join(shown),
            "\t".join(sorted(aspects)),
        )

    def _learn(self, piece: str) -> str:
        words = [piece] if is_word(piece) else []
        if words and is_telling(piece):
            self._keywords.add(piece)
        if words and (len(piece) > 2 or piece in self._listed):
            # A search is cut by the usual dictionary, which may split a word of the list.
            words = list(dict.fromkeys([*segmenter().search_words(piece), piece]))
        if listed := self._listed.keys() & {piece, *words}:
            self._aspects_of[piece] = {aspect for word in listed for aspect in self._listed[word]}
        joined = self._words_in[piece] = "\t".join(words)
        return joined

    def _forget(self) -> None:
        self._words_in: dict[str, str] = {}
        self._keywords: set[str] = set()
        self._aspects_of: dict[str, set[str]] = {}


def query_words(query: str) -> list[str]:
    """What `fct_comments.words` must contain to match a search. Empty if it holds no word."""
    query = clip(query, MAX_CHARACTERS)
    words = filter(is_word, segmenter().cut(_folded(query)))
    return list(dict.fromkeys([*words, *emotes(query)]))
