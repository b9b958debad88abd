"""Finds the known phrases in a text, and keeps those that do not overlap."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

import marisa_trie

from ml.topics.phrases import (
    BREAK,
    MAX_PHRASE_LENGTH,
    TOKEN,
    Shape,
    fold_token,
    is_unspaced,
    shape_of,
)
from ml.topics.priors import Prior, Priors, Setting

MIN_LINK_PROBABILITY = 0.004
LINE = re.compile(r"[^\n\r]+")

_WORD = re.compile(r"[A-Za-z]{4,}")
# An abbreviation's last full stop belongs to it.
_ABBREVIATION = re.compile(r"(?:\.[A-Za-z]|\b(?:Inc|Corp|Co|Ltd|Jr))\Z")
_OPENERS = {")": "(", "）": "（", "]": "[", "》": "《", "”": "“"}
_SENTENCE_END = re.compile(r'[.:"“]')
_JOINED_WORDS = re.compile(r"(?<=#)[A-Za-z0-9]+")
_HUMP = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|[0-9]+")
_CACHED_LINES = 50_000


class Spot(NamedTuple):
    start: int
    end: int
    phrase: str
    setting: Setting
    prior: Prior


class Spotter:
    def __init__(self, phrases: marisa_trie.Trie, priors: Priors) -> None:
        self._phrases, self._priors = phrases, priors
        # Tags and credits come again and again.
        self._in_line = lru_cache(_CACHED_LINES)(self._spots_in_line)

    def spots(self, text: str) -> list[Spot]:
        """The spots in order, with their places in the text as given."""
        return [
            Spot(line.start() + start, line.start() + end, phrase, setting, prior)
            for line in LINE.finditer(text)
            for start, end, phrase, setting, prior in self._in_line(line[0])
        ]

    def _spots_in_line(self, line: str) -> list[Spot]:
        """Of two that overlap, the longer stays unless it is far less likely to be a link."""
        found = [
            Spot(start, end, phrase, setting, prior)
            for start, end, phrase, setting in find_phrases(line, self._phrases)
            if (prior := self._priors.of(phrase, setting)).link_probability >= MIN_LINK_PROBABILITY
        ]
        if len(found) < 2:
            return found
        found.sort(key=lambda spot: (spot.start - spot.end) * spot.prior.link_probability**0.2)
        kept, taken = [], bytearray(len(line))
        for spot in found:
            if taken.find(1, spot.start, spot.end) < 0:
                taken[spot.start : spot.end] = b"\1" * (spot.end - spot.start)
                kept.append(spot)
        return sorted(kept)


def find_phrases(text: str, phrases: marisa_trie.Trie) -> Iterator[tuple[int, int, str, Setting]]:
    """Every known phrase of one line, with its place."""
    line = _Line(text, _tokens(text, phrases))
    joined, position = " ".join(line.folded) + " ", 0
    for first, token in enumerate(line.folded):
        for phrase in phrases.prefixes(joined[position : position + MAX_PHRASE_LENGTH]):
            # In running text, the article of "the Pacific" is no part of the name.
            if not (token == "the" and line.has_plain_article(first) and phrase[4:] in phrases):
                last = first + phrase.count(" ") - 1
                start, end = line.span(first, last)
                yield start, end, phrase, line.setting(first, last)
        position += len(token) + 1


def _tokens(text: str, phrases: marisa_trie.Trie) -> list[re.Match[str]]:
    """#TaylorSwift is two words, and #YouTube is one because it is known as one."""
    if "#" not in text:
        return list(TOKEN.finditer(text))
    tokens: list[re.Match[str]] = []
    for token in TOKEN.finditer(text):
        is_joined = _JOINED_WORDS.fullmatch(text, *token.span())
        if is_joined and f"{fold_token(token[0])} " not in phrases:
            tokens += _HUMP.finditer(text, *token.span())
        else:
            tokens.append(token)
    return tokens


class _Line:
    def __init__(self, text: str, tokens: list[re.Match[str]]) -> None:
        self._text, self._tokens = text, tokens
        self.folded = [fold_token(token[0]) for token in self._tokens]
        words = () if text.islower() else _WORD.findall(text)
        self._is_in_sentence_case = sum(map(str.islower, words)) >= max(1, len(words) / 4)
        self._word_edges: set[int] = set()

    def span(self, first: int, last: int) -> tuple[int, int]:
        text, start, end = self._text, self._tokens[first].start(), self._tokens[last].end()
        following = text[end : end + 1]
        if following == ".":
            return start, end + bool(_ABBREVIATION.search(text, start, end))
        return start, end + (following in _OPENERS and _OPENERS[following] in text[start:end])

    def setting(self, first: int, last: int) -> Setting:
        folded, after = self.folded, last + 1
        is_first = first == 0 or folded[first - 1] == BREAK
        is_last = after == len(folded) or folded[after] == BREAK
        start, end = self._tokens[first].start(), self._tokens[last].end()
        is_hashtag = (
            self._text[start - 1 : start] == "#" and not self._text[end : end + 1].isalnum()
        )
        stands_alone = (is_first and is_last) or is_hashtag
        if is_unspaced(folded[first]) or is_unspaced(folded[last]):
            is_split = not (is_first and is_last) and self._splits_a_word(first, after)
            return Setting(Shape.UNKNOWN, False, False, is_split, stands_alone)
        shape = shape_of(self._text[start:end])
        if shape == Shape.LOWER or not self._is_in_sentence_case:
            return Setting(shape, self._is_in_sentence_case, False, False, stands_alone)
        is_telling = shape == Shape.UPPER or last > first or not self._opens_sentence(first)
        is_beside = self._continues_name(first - 1, first) or self._continues_name(after, after)
        return Setting(shape, is_telling, is_beside, False, stands_alone)

    def has_plain_article(self, index: int) -> bool:
        is_plain = self._tokens[index][0].islower() or self._opens_sentence(index)
        return is_plain and self._is_in_sentence_case

    def _gap_before(self, index: int) -> str:
        return self._text[self._tokens[index - 1].end() : self._tokens[index].start()]

    def _opens_sentence(self, index: int) -> bool:
        if index == 0 or self._tokens[index - 1][0][-1] in "!?|":
            return True
        return bool(_SENTENCE_END.search(self._gap_before(index)))

    def _continues_name(self, neighbour: int, later: int) -> bool:
        """Whether a neighbour is capitalised, and only a space lies before the later of the two."""
        return (
            0 <= neighbour < len(self._tokens)
            and self._tokens[neighbour][0][0].isupper()
            and self._gap_before(later) == " "
            and not self._opens_sentence(neighbour)
        )

    def _splits_a_word(self, *edges: int) -> bool:
        """Whether a word of jieba's dictionary runs across the start of any of these tokens."""
        if not self._word_edges:
            import rjieba  # Its dictionary takes a fifth of a second, which English need not pay.

            characters = "".join(token if is_unspaced(token) else "," for token in self.folded)
            self._word_edges.update(accumulate(map(len, rjieba.cut(characters, False)), initial=0))
        return not self._word_edges.issuperset(edges)
