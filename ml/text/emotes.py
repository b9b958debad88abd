"""Emotes such as [笑哭], emoji, and the attitude of the comments that use each."""

from functools import cache

import regex

from ml.text import read_list
from ml.text.folding import fold

ATTITUDES_FILE = "emote_attitudes.txt"

# A name holds a letter, and no space or comma: [1] and [see above] are not emotes.
BRACKETED = r"\[(?=[\d_]{0,29}[^\W\d_])[\w?!·-]{1,30}\]"

_EMOJI = r"(?![©®™])(?=[\p{Extended_Pictographic}\p{Regional_Indicator}])\X"
_EMOTE = regex.compile(f"{BRACKETED}|{_EMOJI}")
# Emoji can be joined without end, into something too long for an index.
_LONGEST_EMOTE = 32
_STYLES_AND_SKIN_TONES = dict.fromkeys([0xFE0E, 0xFE0F, *range(0x1F3FB, 0x1F400)])


def emotes(text: str) -> list[str]:
    """The distinct emotes and emoji of a text, in order. 👍🏽 counts as 👍."""
    found = (emote for emote in _EMOTE.findall(text) if len(emote) <= _LONGEST_EMOTE)
    return list(dict.fromkeys(emote.translate(_STYLES_AND_SKIN_TONES) for emote in found))


def without_emotes(text: str) -> str:
    """The text less its emotes and emoji."""
    return _EMOTE.sub("", text)


def attitude(emote: str) -> float | None:
    """From -1 to 1, how comments with this emote lean; None if too few were seen."""
    return _attitudes().get(fold(emote))


@cache
def _attitudes() -> dict[str, float]:
    entries = read_list(ATTITUDES_FILE)
    return dict(zip(entries[::2], map(float, entries[1::2]), strict=True))
