"""Parts of speech, and the adjective and adverb phrases in which opinions are put."""

from functools import cache
from typing import TYPE_CHECKING

from ml.text import read_list
from ml.text.emotes import without_emotes
from ml.text.folding import fold
from ml.text.words import NEGATORS, USER_WORDS_FILE, new_jieba

if TYPE_CHECKING:
    from rjieba import Jieba

DEGREES = {
    word: strength
    for strength, words in {
        0.6: "有点 有点儿 有些 稍微 略 略微 还算 比较",
        1.3: "很 挺 蛮 真 真的 真是 更 更加 这么 那么 确实 实在",
        1.7: "太 非常 特别 十分 相当 超 超级 巨 贼 最 极 极其 无比 简直",
    }.items()
    for word in words.split()
}
_NOUN_PREFIXES = frozenset({"超", "超级", "巨", "真"})  # 超级英雄
_UNKNOWN_PART = "x"


def tag(text: str) -> list[tuple[str, str]]:
    """Each word of a text with its part of speech, in jieba's codes: a adjective, d adverb..."""
    return list(_tagger().tag(without_emotes(fold(text))))


def phrases(text: str) -> list[str]:
    """Each adjective with the adverbs before it, and each other word that has a degree adverb.

    The second kind catches 很好看 and 很精彩, whose heads jieba calls a verb and a noun.
    """
    found: list[str] = []
    modifiers: list[str] = []
    for word, part in tag(text):
        if word in DEGREES or word in NEGATORS or part == "d":
            modifiers.append(word)
            continue
        degrees = DEGREES.keys() & modifiers
        is_graded = degrees - _NOUN_PREFIXES if part[0] == "n" else degrees and part[0] in "vilz"
        if is_graded or (part[0] == "a" and (modifiers or len(word) > 1)):
            found.append("".join(modifiers) + word)
        modifiers = []
    return found


@cache
def _tagger() -> "Jieba":
    """Not the segmenter's, where a word that is added again loses its part of speech."""
    tagger = new_jieba()
    for word in read_list(USER_WORDS_FILE):
        if not tagger.has_word(word):
            tagger.add_word(word, None, _UNKNOWN_PART)
    return tagger
