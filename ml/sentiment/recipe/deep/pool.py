"""The unlabelled texts that the teachers read, and the student's vocabulary."""

import random
from collections import Counter
from collections.abc import Iterable

from ml.sentiment.recipe.corpora import EMOTIONS, UNLABELLED, WEIBO, Corpora
from ml.sentiment.scorer import prepare
from ml.text.language import Language, language_of
from ml.text.words import segmenter

MAX_POOL_CHARACTERS = 100
MIN_WORD_USES = 3


def pool_texts(corpora: Corpora) -> dict[str, list[str]]:
    """By source, shuffled, the distinct Chinese texts that have no label and are not held out."""
    seen = {prepare(row["text"]) for row in corpora.polarity_rows()}
    pool = {}
    for name in UNLABELLED:
        texts = [
            text
            for text in corpora.unlabelled_texts(name)
            if text not in seen
            and len(text) <= MAX_POOL_CHARACTERS
            and language_of(text) is Language.CHINESE
        ]
        random.Random(0).shuffle(texts)
        seen.update(texts)
        pool[name] = texts
    return pool


def vocabulary(corpora: Corpora, pool: Iterable[str]) -> list[str]:
    """The words in common use, and the characters with which to spell the rest."""
    rows = corpora.polarity_rows() + corpora.training_rows(EMOTIONS) + corpora.training_rows(WEIBO)
    texts = [*pool, *(prepare(row["text"]) for row in rows)]
    counts = Counter(word for text in texts for word in set(segmenter().cut(text)))
    counts |= Counter(character for text in texts for character in set(text) - {" "})
    return sorted(word for word, count in counts.items() if count >= MIN_WORD_USES)
