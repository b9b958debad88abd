"""Makes the linear models, the lexicon and the English word list."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from ml.arrays import Integers
from ml.sentiment.calibration import calibration
from ml.sentiment.lexicon import LexiconModel, weighted_words
from ml.sentiment.linear import LinearModel
from ml.sentiment.model import class_numbers
from ml.sentiment.pipelines import as_linear_model, calibrated, pipeline
from ml.sentiment.recipe.composed import composed_rows
from ml.sentiment.recipe.corpora import COMMENTS, ENGLISH, ENGLISH_REVIEWS, Corpora, Row
from ml.sentiment.scorer import prepare
from ml.text.emotes import attitude, emotes, without_emotes
from ml.text.folding import fold
from ml.text.language import latin_words
from ml.text.words import STOP_WORDS

# A mean is taken as if this many neutral uses had been seen too, so rare words stay near 0.
PRIOR_USES = 4
MIN_VALENCE = 0.25
MIN_EMOTE_USES = 8
MIN_TAGGING_ATTITUDE = 0.45
MIN_ENGLISH_USES = 3
# 0 keeps the odds of the data set's classes, and 1 makes them even.
ENGLISH_EVENING_OUT = 0.5


def examples(rows: Sequence[Row]) -> tuple[list[str], Integers]:
    """Texts as the models read them, and their classes."""
    return [prepare(row["text"]) for row in rows], class_numbers([row["label"] for row in rows])


def train_linear(algorithm: str, train: Sequence[Row], dev: Sequence[Row]) -> LinearModel:
    """Fit on one split and calibrate on the other."""
    fitted = pipeline(algorithm, min_texts=2).fit(*examples(train))
    return calibrated(as_linear_model(fitted), *examples(dev))


def train_english(corpora: Corpora) -> LinearModel:
    """One in nine of its labels is negative; at those odds "this is terrible" is not negative."""
    dev = corpora.rows(ENGLISH, "dev")
    train = corpora.without_held_out(corpora.rows(ENGLISH, "train") + composed_rows("english"))
    model = train_linear("svm", train, dev)
    shares = np.bincount(examples(dev)[1]) / len(dev)
    return replace(model, bias=model.bias - ENGLISH_EVENING_OUT * np.log(shares))


def train_lexicon(corpora: Corpora) -> LexiconModel:
    """A word's valence is how the comments that use it lean, with negated uses turned round."""
    leanings = _mean_leanings(
        (word, _leaning(row) * (1 if factor > 0 else -1))
        for row in corpora.polarity_rows()
        for word, factor in weighted_words(without_emotes(prepare(row["text"])))
        if word.isalnum() and word not in STOP_WORDS
    )
    model = LexiconModel({word: v for word, v in leanings.items() if abs(v) >= MIN_VALENCE})
    folded, classes = examples(corpora.rows(COMMENTS, "dev"))
    scale, shift = calibration(model.predict(folded).polarity, classes)
    return replace(model, scale=scale, shift=tuple(shift.tolist()))


def emote_attitudes(corpora: Corpora) -> dict[str, float]:
    """How the labelled comments that use each emote lean."""
    uses = [
        (emote, _leaning(row))
        for row in corpora.polarity_rows()
        for emote in emotes(fold(row["text"]))
    ]
    counts = Counter(emote for emote, _ in uses)
    return _mean_leanings(use for use in uses if counts[use[0]] >= MIN_EMOTE_USES)


def auto_tagged(texts: Iterable[str]) -> list[Row]:
    """Rows labelled by their emotes, which are then hidden so that a model must read the words.

    Most emotes are glad ones, so only as many positive rows are kept as there are negative.
    """
    rows: dict[str, list[Row]] = {"negative": [], "positive": []}
    for text in texts:
        attitudes = [attitude(emote) or 0 for emote in emotes(text)]
        is_clear = attitudes and max(map(abs, attitudes)) >= MIN_TAGGING_ATTITUDE
        words = without_emotes(text).strip()
        if is_clear and words and min(attitudes) * max(attitudes) >= 0:
            label = "positive" if sum(attitudes) > 0 else "negative"
            rows[label].append({"text": words, "label": label})
    return [row for pair in zip(*rows.values(), strict=False) for row in pair]


def english_words(corpora: Corpora) -> list[str]:
    """The words by which English is recognised."""
    rows = corpora.rows(ENGLISH, "train") + corpora.rows(ENGLISH_REVIEWS)
    counts = Counter(word for row in rows for word in set(latin_words(fold(row["text"]))))
    return sorted(
        word for word, count in counts.items() if count >= MIN_ENGLISH_USES and word.isascii()
    )


def _leaning(row: Row) -> int:
    return {"negative": -1, "neutral": 0, "positive": 1}[row["label"]]


def _mean_leanings(uses: Iterable[tuple[str, int]]) -> dict[str, float]:
    seen = defaultdict(list)
    for word, leaning in uses:
        seen[word].append(leaning)
    return {
        word: round(sum(leanings) / (len(leanings) + PRIOR_USES), 2)
        for word, leanings in sorted(seen.items())
    }
