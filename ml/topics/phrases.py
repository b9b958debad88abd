"""Cuts names and texts into the same tokens, so that a name is found however it is typed.

A phrase is its folded tokens, each followed by a space. One phrase is then a prefix of another
only at a token's end: a word's in English, and a character's in Chinese.
"""

import re
import unicodedata
from enum import IntEnum
from functools import cache, lru_cache

from ml.text.folding import fold

# Stands for punctuation that a name does not run across, unless the name has it too.
BREAK = "|"
MAX_PHRASE_LENGTH = 80

_UNSPACED = "\u3041-\u30fa\u30fc-\u30ff\u3400-\u9fff\uf900-\ufaff\U00020000-\U000323af"
_LETTER = rf"[^\W_{_UNSPACED}]"
_BREAKING = r"\n\r\t,;!?|()\[\]，；！？｜（）。、【】《》「」『』#＃"
TOKEN = re.compile(
    rf"[{_UNSPACED}]|(?:https?://|www\.)[!-~]+"
    rf"|{_LETTER}+(?:[\u0300-\u036f]+{_LETTER}*)*(?:['’][tT]\b|\+\+)?"
    rf"|[{_BREAKING}]+|&"
)
_IS_BREAK = re.compile(rf"[{_BREAKING}]|https?://|www\.").match
_ACCENT = re.compile("[\u0300-\u036f]")
is_unspaced = re.compile(f"[{_UNSPACED}]").match


class Shape(IntEnum):
    """How a name is capitalised. Of several spellings, the lowest counts."""

    LOWER = 0
    CAPITALISED = 1
    UPPER = 2
    # Chinese, or an article's title, whose first letter is always a capital.
    UNKNOWN = 3


WITH_CAPITALS = frozenset({Shape.CAPITALISED, Shape.UPPER})


@lru_cache(maxsize=1 << 17)
def fold_token(token: str) -> str:
    """Narrow, lower-case, simplified and without accents."""
    if _IS_BREAK(token):
        return BREAK
    if token.isascii():
        return token.lower()
    if is_unspaced(token):
        return fold(token)[0]
    plain = _ACCENT.sub("", unicodedata.normalize("NFKD", token).casefold())
    return "".join(plain.split()) or BREAK


def phrase_of(text: str) -> str:
    if text.isascii() and text.replace(" ", "").isalnum():  # Most names, in half of the time.
        return " ".join(text.lower().split()) + " "
    return " ".join(map(fold_token, TOKEN.findall(text))).strip(f"{BREAK} ") + " "


def can_be_spotted(phrase: str) -> bool:
    """Single characters and numbers are never worth a link."""
    return 2 < len(phrase) <= MAX_PHRASE_LENGTH and not phrase.replace(" ", "").isdigit()


@lru_cache(maxsize=1 << 16)
def shape_of(name: str) -> Shape:
    if name.islower():
        return Shape.LOWER
    if name.isupper():
        return Shape.UPPER
    return Shape.UNKNOWN if name == name.lower() else Shape.CAPITALISED


def simplified(text: str) -> str:
    """The text with its Chinese characters folded, and nothing else changed."""
    return text if text.isascii() else "".join(map(_simplified_character, text))


@cache
def _simplified_character(character: str) -> str:
    return fold_token(character) if is_unspaced(character) else character
