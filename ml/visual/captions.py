"""How a title or a caption leans, on one scale for Chinese and English."""

import re
from collections.abc import Sequence

import numpy as np
from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

from ml.arrays import Floats
from ml.sentiment import Scorer
from ml.text.folding import clip, fold
from ml.text.language import Language, language_of

_MAX_CHARACTERS = 500
# A hashtag's word says as much as any other.
_MARKUP = re.compile(r"\bRT\b|@\w{1,30}:?|https?:[!-~]*|#")


def leanings(texts: Sequence[str], scorer: Scorer) -> Floats:
    """How negative and how positive each text is, from 0 to 1.

    The English model learnt from comments, which captions are not like. There the VADER lexicon
    has an equal say, and the only one on a text that the model cannot read.
    """
    texts = [_MARKUP.sub(" ", clip(text, _MAX_CHARACTERS)) for text in texts]
    lexicon, rows = SentimentIntensityAnalyzer(), []
    for text, score in zip(texts, scorer.score(texts), strict=True):
        opinions = []
        if score.sentiment:
            opinions.append((score.negative_probability, score.positive_probability))
        if not opinions or language_of(fold(text)) is not Language.CHINESE:
            compound = lexicon.polarity_scores(text)["compound"]
            opinions.append((max(-compound, 0), max(compound, 0)))
        rows.append(np.array(opinions).mean(axis=0))
    return np.array(rows).reshape(-1, 2)
