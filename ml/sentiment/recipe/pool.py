"""The comments that came without labels, and the labels that a language model gave them.

The texts are other people's, so `pool_labels.txt.gz` names each by a hash. Its letters are the
labelling guide's: a polarity, then any flags.
"""

import gzip
import hashlib
from pathlib import Path
from typing import NamedTuple

from ml.sentiment.recipe.corpora import UNLABELLED, Corpora, Row
from ml.sentiment.scorer import MAX_CHARACTERS, prepare
from ml.text.language import Language, language_of

LABELS_FILE = Path(__file__).with_name("pool_labels.txt.gz")

_POLARITIES = {"n": "negative", "o": "neutral", "p": "positive"}
_FLAGS = {"q": "question", "j": "junk", "a": "advert", "x": "abuse"}


class Pool(NamedTuple):
    labelled: list[Row]
    unlabelled: list[str]


def read_pool(corpora: Corpora) -> Pool:
    """The distinct Chinese texts that are in no labelled set."""
    seen = {prepare(row["text"]) for row in corpora.polarity_rows()}
    texts = dict.fromkeys(text for name in UNLABELLED for text in corpora.unlabelled_texts(name))
    with gzip.open(LABELS_FILE, "rt") as lines:
        letters_of = dict(map(str.split, lines))
    pool = Pool([], [])
    for text in texts:
        if text in seen or len(text) > MAX_CHARACTERS or language_of(text) is not Language.CHINESE:
            continue
        if letters := letters_of.get(text_key(text)):
            flags = {flag: str(int(letter in letters)) for letter, flag in _FLAGS.items()}
            pool.labelled.append({"text": text, "label": _POLARITIES[letters[0]], **flags})
        else:
            pool.unlabelled.append(text)
    return pool


def text_key(folded: str) -> str:
    return hashlib.sha256(folded.encode()).hexdigest()[:10]
