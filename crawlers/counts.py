"""Reads counts as pages and people write them."""

import re
import unicodedata
from decimal import Decimal

from storage.validation import MAX_COUNT

# How tools and people write "no value", in lower case.
_MISSING_WORDS = r"- -- — / \n none null nan nat na n/a 无 未知 #n/a #value! #ref! #div/0! #name?"
MISSING = frozenset(["", *_MISSING_WORDS.split()])

_SCALES = {"": 0, "k": 3, "千": 3, "w": 4, "万": 4, "萬": 4, "m": 6, "亿": 8, "億": 8, "b": 9}
# A button with no count shows only its label.
_LABEL = r"[个条次人]?(?:点?赞|回复|评论|播放|观看|收藏|分享|转发|likes?|repl(?:y|ies)|views?)?"
_COUNT = re.compile(
    rf"""(?:
        (?P<grouped>[1-9]\d{{0,2}}(?:(?:[, ']\d{{3}})+(?:\.00?)?|(?:\.\d{{3}})+(?:,00?)?))
        | (?P<plain>\d+(?:[.,]\d+)?(?:e\+?\d{{1,2}})?)\ ?(?P<scale>[{"".join(_SCALES)}]?)
    )?\+?\ ?{_LABEL}""",
    re.VERBOSE,
)


def parse_count(text: str) -> int | None:
    """Read "1,234", "1.2万" or "2.4k". None stands for no value; ValueError, for no count."""
    if text.isdecimal() and len(text) < 16:
        return int(text)
    text = unicodedata.normalize("NFKC", text).strip().lower()
    if text in MISSING:
        return None
    match = _COUNT.fullmatch(text)
    if match is None:
        raise ValueError("is not a count")
    if match["grouped"]:
        count = Decimal(re.sub(r"[.,]0{1,2}$|\D", "", match["grouped"]))
    elif match["plain"]:
        count = Decimal(match["plain"].replace(",", ".")).scaleb(_SCALES[match["scale"]])
    else:
        return None
    if count > MAX_COUNT or count % 1:
        raise ValueError("is not a count")
    return int(count)


def is_rounded(text: str) -> bool:
    """Whether a count stands for a range, as "1.2万" and "999+" do."""
    match = _COUNT.fullmatch(unicodedata.normalize("NFKC", text).strip().lower())
    return bool(match and (match["scale"] or "+" in match[0]))
