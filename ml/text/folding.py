"""Folds the many ways of typing one comment into one form."""

import re
import unicodedata
from functools import cache

import opencc

_REPLY_PREFIX = re.compile(r"^\s*(?:回复|回覆)\s*@[^:]{1,40}:")
_MENTION = re.compile(r"@(?:用户|user)|(?<![a-z0-9])@[\w-]{1,30}")
_LINK = re.compile(r"https?://[!-~]+")
_INVISIBLE = re.compile("[\x00-\x08\u200b-\u200f\u2060\ud800-\udfff\ufe0e\ufe0f\ufeff]")
_REPEATED_CHARACTER = re.compile(r"(.)\1\1\1+")
_REPEATED_PHRASE = re.compile(r"(.{2,12}?)\1\1+")


def fold(text: str, *, keep_repeats: bool = False) -> str:
    """Narrow, lower-case, simplified text, with no reply prefix, names or long repeats.

    A repeat is shortened and not removed, because 哈哈哈 says more than 哈.
    """
    text = unicodedata.normalize("NFKC", _INVISIBLE.sub("", text)).lower()
    if "@" in text:
        text = _MENTION.sub("@", _REPLY_PREFIX.sub("", text))
    text = " ".join(_LINK.sub("http", text).split())
    # The search for repeats is slow, and most texts have too few characters twice to hold one.
    if not keep_repeats and len(text) - len(set(text)) >= 3:
        text = _REPEATED_CHARACTER.sub(lambda repeat: repeat[1] * 3, text)
        text = _REPEATED_PHRASE.sub(lambda repeat: repeat[1] * 2, text)
    return str(_simplifier().convert(text))


def clip(text: str, length: int) -> str:
    """At most `length` characters from the two ends, where an attitude is most often stated."""
    if len(text) <= length:
        return text
    return text[: length // 2] + text[-(length // 2) :]


@cache
def _simplifier() -> opencc.OpenCC:
    return opencc.OpenCC("t2s")
