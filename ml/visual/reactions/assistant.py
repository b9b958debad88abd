"""Chooses, from what viewers wrote elsewhere, a few sentences that fit a picture."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache

from ml.text.folding import fold
from ml.text.words import NEGATORS, is_telling, segmenter
from ml.visual.ontology import Pair, pairs
from ml.visual.reactions.bayes import Reaction

_SUGGESTION_COUNT = 3
# Chinese joins whole sentences with commas.
_SENTENCE = re.compile(r"[^，。！？!?.\n]+[。！？!?.]*")
# What asks, points elsewhere or hangs on another sentence belongs where it was written.
_PARTICULAR = re.compile(
    r"[@\d?吗你他她]|什么|http|www|n't\b|^(?:但|而|可是|不过|所以|因为|如果|虽然|就|还|也|又|才|都|but\b)"
)
_MOST_WORDS = 10
# What is left of a sentence's fit for each word that is neither a reaction nor in the picture.
_STRAY_WORD_FACTOR = 0.4
_MOST_STRAY_WORDS = 1
# And for each word beyond a few, which likely tells of something else.
_FEW_WORDS, _FURTHER_WORD_FACTOR = 4, 0.8


def suggest(
    comments: Iterable[str], expected: Sequence[Reaction], seen: Sequence[Pair]
) -> list[str]:
    """Up to three sentences, each of which brings a reaction that the earlier ones do not."""
    # By lift too, or the words that every picture draws would always win.
    wanted = {reaction.word: reaction.share * reaction.lift for reaction in expected}
    present = {name for pair in seen for name in (pair.noun, pair.noun_chinese)}
    said = Counter(part.strip() for comment in comments for part in _SENTENCE.findall(comment))
    fits = {}
    for sentence, count in said.items():
        words = set(segmenter().cut(folded := fold(sentence)))
        if len(words) > _MOST_WORDS or words & NEGATORS or _PARTICULAR.search(folded):
            continue
        others = {word for word in words - wanted.keys() if not _names(word, present)}
        strays = sum(map(is_telling, others))
        if strays <= _MOST_STRAY_WORDS and not any(_names(word, _all_nouns()) for word in others):
            fit = _STRAY_WORD_FACTOR**strays * (1 + math.log(count) / 10)
            fit *= _FURTHER_WORD_FACTOR ** max(len(others) - _FEW_WORDS, 0)
            fits[sentence] = (words & wanted.keys(), fit)
    return _most_varied(fits, wanted)


def _most_varied(fits: dict[str, tuple[set[str], float]], wanted: dict[str, float]) -> list[str]:
    """Greedily, by the cosine between a sentence's reactions and those not yet voiced."""
    unvoiced, chosen = dict(wanted), list[str]()

    def score(sentence: str) -> float:
        reactions, fit = fits[sentence]
        return fit * sum(unvoiced[word] for word in reactions) / math.sqrt(len(reactions) or 1)

    while fits and len(chosen) < _SUGGESTION_COUNT:
        # Of two that fit alike, the longer is more than the bare word.
        best = max(fits, key=lambda sentence: (score(sentence), len(sentence), sentence))
        if not score(best):
            break
        chosen.append(best)
        unvoiced |= dict.fromkeys(fits[best][0], 0)
    return chosen


def _names(word: str, nouns: set[str]) -> bool:
    """As 猫, 小猫, 猫咪 and cats name a cat."""
    forms = {word, word.removesuffix("s")} if word.isascii() else {word, word[0], word[-1]}
    return bool(forms & nouns)


@cache
def _all_nouns() -> set[str]:
    return {name for pair in pairs() for name in (pair.noun, pair.noun_chinese)}
