"""Tells which model can read a comment. Most are too short for a statistical detector."""

import re
from enum import Enum, auto
from functools import cache

import regex

from ml.text import read_list
from ml.text.emotes import BRACKETED

ENGLISH_WORDS_FILE = "english_words.txt"
MIN_ENGLISH_SHARE = 0.5

_NOT_PROSE = re.compile(f"{BRACKETED}|http")
_HAN = re.compile("[\u3400-\u9fff]")
# The common case, settled in one step: Chinese characters among digits and punctuation.
_FOREIGN_LETTER = re.compile(r"[^\W\d_\u3400-\u9fff]")
_KANA_OR_HANGUL = re.compile("[ぁ-ゖァ-ヺ가-힣]")
# Those of a face such as (づ￣3￣)づ stand among symbols.
_IN_A_WORD = re.compile(f"{_HAN.pattern}{_KANA_OR_HANGUL.pattern}|[가-힣]{{2}}")
# With one of these, the kana are only a name or a quotation.
_CHINESE_GRAMMAR = re.compile("[是这吗呢吧啊呀啦哪啥很你们么欢听]")
_LATIN_WORD = regex.compile(r"\p{Latin}{2,}")
# Three letters in a row: a face such as (ノдヽ) borrows them singly.
_OTHER_SCRIPT_WORD = regex.compile(
    r"(?V1)[\p{L}--[\p{Latin}\p{Han}\p{Lm}]][[\p{L}\p{M}]--[\p{Latin}\p{Han}]]{2,}"
)
# One letter held down, laughter, or initials with no vowel.
_WORDLESS = re.compile(r"(.)\1+|[ah]{4,}|[b-df-hj-np-tv-xz]+")
_DRAWN_OUT = re.compile(r"(.)\1\1")


class Language(Enum):
    CHINESE = auto()
    ENGLISH = auto()
    OTHER = auto()


def language_of(folded: str) -> Language:
    """Emoji, digits, faces and slang such as yyds count as Chinese, whose model has met them."""
    if not _FOREIGN_LETTER.search(folded):
        return Language.CHINESE
    prose = _NOT_PROSE.sub(" ", folded)
    han_count = len(_HAN.findall(prose))
    if _is_japanese_or_korean(prose, han_count):
        return Language.OTHER
    other_count = len(_OTHER_SCRIPT_WORD.findall(prose))
    words = [word for word in latin_words(prose) if not _is_chinese_slang(word)]
    if han_count * 2 >= len(words) + other_count:
        return Language.CHINESE
    return Language.ENGLISH if other_count < len(words) and _is_english(words) else Language.OTHER


def latin_words(folded: str) -> list[str]:
    """Runs of two or more Latin letters."""
    return _LATIN_WORD.findall(folded)


def _is_japanese_or_korean(prose: str, han_count: int) -> bool:
    is_much = len(_KANA_OR_HANGUL.findall(prose)) >= max(2, han_count / 3)
    return is_much and bool(_IN_A_WORD.search(prose)) and not _CHINESE_GRAMMAR.search(prose)


def _is_chinese_slang(word: str) -> bool:
    return word in _listed("latin_slang.txt") or bool(_WORDLESS.fullmatch(word))


def _is_english(words: list[str]) -> bool:
    english, foreign = _listed(ENGLISH_WORDS_FILE), _listed("foreign_words.txt")
    votes = sum(
        -1 if word in foreign else word in english or _DRAWN_OUT.sub(r"\1", word) in english
        for word in words
    )
    return votes >= MIN_ENGLISH_SHARE * len(words)


@cache
def _listed(name: str) -> frozenset[str]:
    return frozenset(read_list(name))
