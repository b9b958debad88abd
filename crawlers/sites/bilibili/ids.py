"""A Bilibili video has several names. Its key is the bvid."""

import re
import zlib

PLATFORM = "bilibili"

_DIGITS = "FcwAPNKTMug3GV5Lj7EJnHpWsx4tb8haYeviqBz6rkCy12mUSDQX9RdoZf"
_SCRAMBLE = 23442827791579
_AID_LIMIT = 1 << 51
# The power of 58 that each character after "BV1" stands for.
_POWERS = (2, 4, 6, 5, 7, 3, 8, 1, 0)

_ALIAS = re.compile(r"(?:(?i:bv)(1[0-9A-Za-z]{9})|(?i:av)?([0-9]{1,16}))(?:_p[0-9]+)?")


def bvid_of(aid: int) -> str:
    number = (_AID_LIMIT | aid) ^ _SCRAMBLE
    return "BV1" + "".join(_DIGITS[number // 58**power % 58] for power in _POWERS)


def sender_of(user_id: int | str) -> str:
    """The name that a user's danmaku carry in place of their id."""
    return f"{zlib.crc32(str(user_id).encode()):x}"


def video_key(alias: str) -> str | None:
    """The bvid that "BV…", "av170001" or "170001" names, with or without a part such as "_p2"."""
    match = _ALIAS.fullmatch(alias)
    if match is None:
        return None
    if match[1]:
        return f"BV{match[1]}"
    return bvid_of(int(match[2])) if 0 < int(match[2]) < _AID_LIMIT else None
