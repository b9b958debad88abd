"""Takes viewers' identities out of what they wrote, before anything is stored."""

import hmac
import re
from collections.abc import Iterable

from storage.settings import Settings
from storage.vault import read_vault

MENTION_MASK = "@用户"
PHONE_MASK = "***********"
AUTHOR_KEY_PATTERN = "[0-9a-f]{24}"

# Postgres takes no NUL, and no store takes half a surrogate pair (a cut emoji).
_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")

_NAME_CHARACTER = r"""[^\s@＠:：,，。!！?？;；、"“”()（）\[\]【】<>]"""
_MENTION = "|".join(
    (
        # A reply's prefix delimits the name, whatever characters it holds.
        r"(?:(?<=^回复 )|(?<=^回复))[@＠][^:：\n]{1,40}?(?= ?[:：])",
        # Not an e-mail address, a face such as @_@, or a sentence too long to be a name.
        r"(?!(?<=[A-Za-z0-9_])[@＠][A-Za-z0-9-]+\.[A-Za-z])(?![@＠][_＿.-][@＠])"
        rf"[@＠]{_NAME_CHARACTER}{{1,30}}(?!{_NAME_CHARACTER})",
    )
)
_ANY_MENTION = re.compile(_MENTION)
# A reply that was copied from a page names its addressee with no @.
_BARE_ADDRESSEE = re.compile(r"^回复 [^\s@＠:：，。！？]{1,30}(?= ?[:：])")

_PHONE = re.compile(
    r"""(?=[+\d])(?<![\dA-Za-z./=_])(?:
        (?:\+?86[- ]?)?[1１][3-9３-９]\d[- ]?\d{4}[- ]?\d{4}  # mainland mobile
        | 0\d{2,3}-\d{7,8}                                   # mainland landline
        | \+[1-9]\d{0,2}(?:[- ]\d{2,5}){2,4}(?<=\d{3})       # international
    )(?!\d)
    | (?<=[A-Za-z])1[3-9]\d{9}(?![\dA-Za-z])                 # after "vx" or "tel"
    """,
    re.VERBOSE,
)

# Most texts have nothing to mask, and these find that out several times faster.
_WORTH_A_LOOK = re.compile("[@＠0-9０-９\x00\ud800-\udfff]")
_THREE_DIGITS = re.compile(r"\d\d\d")


def storable(text: str) -> str:
    """The text without the characters that a database would refuse."""
    return _UNSTORABLE.sub("", text)


def mask_text(text: str, mentioned_names: Iterable[str] = ()) -> str:
    """Mask mentions and phone numbers, and keep the rest as it was written.

    Pass the names that a site says are mentioned: Chinese has no space to show where one ends.
    """
    if text.startswith("回复 "):
        text = _BARE_ADDRESSEE.sub(f"回复 {MENTION_MASK}", text)
    if not _WORTH_A_LOOK.search(text):
        return text
    text = storable(text)
    if "@" in text or "＠" in text:
        names = sorted(filter(None, mentioned_names), key=len, reverse=True)
        known = "".join(f"[@＠]{re.escape(name)}|" for name in names)
        text = (re.compile(known + _MENTION) if known else _ANY_MENTION).sub(MENTION_MASK, text)
    return _PHONE.sub(_mask_phone, text) if _THREE_DIGITS.search(text) else text


def _mask_phone(match: re.Match[str]) -> str:
    is_laughter = len(set(match[0])) <= 2  # 16666666666
    return match[0] if is_laughter else PHONE_MASK


class Pseudonyms:
    """Turns a site's user id into a key that only this home can compute."""

    def __init__(self, settings: Settings) -> None:
        self._keyed = hmac.new(read_vault(settings).hash_key.encode(), digestmod="sha256")

    @property
    def key_digest(self) -> str:
        """Tells one hash key from another, without giving it away."""
        return self.author_key("reelpulse", "key check")

    def author_key(self, platform: str, user_id: str) -> str:
        keyed = self._keyed.copy()
        keyed.update(storable(f"{platform}:{user_id}").encode())
        return keyed.hexdigest()[:24]
