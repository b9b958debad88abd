"""Cuts text into words, by jieba's dictionary and algorithm in their Rust port."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import TYPE_CHECKING

from ml.text import read_list
from ml.text.emotes import BRACKETED
from ml.text.folding import fold

if TYPE_CHECKING:
    from rjieba import Jieba

USER_WORDS_FILE = "user_words.txt"
NEGATORS = frozenset(read_list("negators.txt"))
STOP_WORDS = frozenset(read_list("stop_words.txt"))
# Anything longer is keyboard mash, and a database index has a limit.
MAX_WORD_LENGTH = 30

_AROUND_EMOTES = re.compile(f"({BRACKETED})")
_EMOTE = re.compile(BRACKETED)
_WORD = re.compile(r"[^\W_]")
_TELLING_WORD = re.compile(r"(?![\d.%]+$|[哈呵嘿嘻啊呜哦噢嗯h]+$)(?=.{2})")


class Segmenter:
    """jieba's dictionary, the bundled slang, and any words of the user's own."""

    def __init__(self, user_words: Iterable[str] = ()) -> None:
        self._jieba = new_jieba()
        for word in (*read_list(USER_WORDS_FILE), *filter(None, map(fold, user_words))):
            self._jieba.add_word(word, None, None)

    def cut(self, folded: str) -> list[str]:
        """The words, punctuation and emotes of a folded text, each emote in one piece."""
        if "[" not in folded:
            words: list[str] = self._jieba.cut(folded)
        else:
            words = []
            for position, piece in enumerate(_AROUND_EMOTES.split(folded)):
                words += [piece] if position % 2 else self._jieba.cut(piece)
        return [word for word in words if word != " "] if " " in folded else words

    def keywords(self, text: str) -> list[str]:
        """The distinct words worth counting: no stop words, numbers, laughter or emotes."""
        prose = _EMOTE.sub(" ", fold(text))
        return list(filter(is_telling, _distinct_words(self._jieba.cut(prose))))

    def search_words(self, folded: str) -> list[str]:
        """Every word and the words within it: 好看 finds 很好看, and 动画 finds 动画片."""
        return _distinct_words(self._jieba.cut_for_search(folded))


@lru_cache(maxsize=2)
def segmenter(*user_words: str) -> Segmenter:
    """With no words, the segmenter that the models were trained with. Each is slow to make."""
    return Segmenter(user_words)


def new_jieba() -> "Jieba":
    import rjieba  # It builds a dictionary as it is imported, which only cutting should wait for.

    return rjieba.Jieba()


def is_word(piece: str) -> bool:
    return len(piece) <= MAX_WORD_LENGTH and bool(_WORD.match(piece))


def is_telling(word: str) -> bool:
    return word not in STOP_WORDS and word not in NEGATORS and bool(_TELLING_WORD.match(word))


def _distinct_words(pieces: list[str]) -> list[str]:
    return list(filter(is_word, dict.fromkeys(pieces)))
