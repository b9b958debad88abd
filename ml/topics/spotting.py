"""Finds the known phrases in a text, and keeps those that do not overlap."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import accumulate
from operator import attrgetter

import marisa_trie
from msgspec import Struct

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

_WORD = re.compile(r"[A-Za-z]{4,}")
# An abbreviation's last full stop belongs to it.
_ABBREVIATION = re.compile(r"(?:\.[A-Za-z]|\b(?:Inc|Corp|Co|Ltd|Jr))\Z")
_OPENERS = {")": "(", "）": "（", "]": "[", "》": "《", "”": "“"}
_SENTENCE_END = re.compile(r'[.:"“]')
_JOINED_WORDS = re.compile(r"(?<=#)[A-Za-z0-9]+")
_HUMP = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|[0-9]+")
_CACHED_LINES = 50_000


class Spot(Struct, gc=False):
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
            Spot(offset + spot.start, offset + spot.end, spot.phrase, spot.setting, spot.prior)
            for offset, line in lines_of(text)
            for spot in self._in_line(line)
        ]

    def _spots_in_line(self, line: str) -> list[Spot]:
        found, reach, has_overlap = [], 0, False
        for start, end, phrase, setting in find_phrases(line, self._phrases):
            if (prior := self._priors.of(phrase, setting)).link_probability >= MIN_LINK_PROBABILITY:
                found.append(Spot(start, end, phrase, setting, prior))
                has_overlap, reach = has_overlap or start < reach, end
        return _without_overlaps(found, len(line)) if has_overlap else found


def _without_overlaps(spots: list[Spot], length: int) -> list[Spot]:
    """Of two that overlap, the longer stays unless it is far less likely to be a link."""
    spots.sort(key=lambda spot: (spot.start - spot.end) * spot.prior.link_probability**0.2)
    kept, taken = [], bytearray(length)
    for spot in spots:
        if taken.find(1, spot.start, spot.end) < 0:
            taken[spot.start : spot.end] = b"\1" * (spot.end - spot.start)
            kept.append(spot)
    return sorted(kept, key=attrgetter("start"))


def lines_of(text: str) -> Iterator[tuple[int, str]]:
    """Each line, after its place in the text."""
    lines = text.replace("\r", "\n").split("\n")
    offset = 0
    for line in lines:
        yield offset, line
        offset += len(line) + 1


def find_phrases(text: str, phrases: marisa_trie.Trie) -> Iterator[tuple[int, int, str, Setting]]:
    """Every known phrase of one line, with its place."""
    tokens = _tokens(text, phrases)
    folded = [fold_token(token[0]) for token in tokens]
    joined, position, line = " ".join(folded) + " ", 0, None
    for first, token in enumerate(folded):
        for phrase in phrases.prefixes(joined[position : position + MAX_PHRASE_LENGTH]):
            line = line or _Line(text, tokens, folded)
            # In running text, the article of "the Pacific" is no part of the name.
            if not (token == "the" and line.has_plain_article(first) and phrase[4:] in phrases):
                last = first + phrase.count(" ") - 1
                start, end = tokens[first].start(), tokens[last].end()
                setting = line.setting(first, last, start, end)
                yield start, end + _has_closing_mark(text, start, end), phrase, setting
        position += len(token) + 1


def _has_closing_mark(text: str, start: int, end: int) -> bool:
    """Whether the next character belongs to the name: its bracket, or an abbreviation's stop."""
    if (following := text[end : end + 1]) == ".":
        return bool(_ABBREVIATION.search(text, start, end))
    return following in _OPENERS and _OPENERS[following] in text[start:end]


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


def _is_in_sentence_case(line: str) -> bool:
    # Most tags are in lower case, or have a capital on every word.
    if line.islower() or (line.isascii() and line.istitle()):
        return False
    words = _WORD.findall(line)
    return sum(map(str.islower, words)) >= max(1, len(words) / 4)


class _Line:
    def __init__(self, text: str, tokens: list[re.Match[str]], folded: list[str]) -> None:
        self._text, self._tokens, self._folded = text, tokens, folded
        self._is_in_sentence_case = _is_in_sentence_case(text)
        self._word_edges: set[int] = set()

    def setting(self, first: int, last: int, start: int, end: int) -> Setting:
        """Of the phrase with these first and last tokens, at this place in the text."""
        text, folded, after = self._text, self._folded, last + 1
        is_first = first == 0 or folded[first - 1] == BREAK
        is_whole = is_first and (after == len(folded) or folded[after] == BREAK)
        is_hashtag = text[start - 1 : start] == "#" and not text[end : end + 1].isalnum()
        stands_alone, words = is_whole or is_hashtag, text[start:end]
        if not words.isascii() and (is_unspaced(folded[first]) or is_unspaced(folded[last])):
            is_split = not is_whole and self._splits_a_word(first, after)
            return Setting(Shape.UNKNOWN, splits_a_word=is_split, stands_alone=stands_alone)
        shape = shape_of(words)
        if shape == Shape.LOWER or not self._is_in_sentence_case:
            return Setting(shape, self._is_in_sentence_case, stands_alone=stands_alone)
        is_telling = shape == Shape.UPPER or last > first or not self._opens_sentence(first)
        is_beside = self._continues_name(first - 1, first) or self._continues_name(after, after)
        return Setting(shape, is_telling, is_beside, stands_alone=stands_alone)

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

            characters = "".join(token if is_unspaced(token) else "," for token in self._folded)
            self._word_edges.update(accumulate(map(len, rjieba.cut(characters, False)), initial=0))
        return not self._word_edges.issuperset(edges)
