"""Adapts one table of texts to another, and says what was learned."""

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ml.sentiment.adaptation.domains import MAX_TEXTS, Domains
from ml.sentiment.adaptation.estimator import Adapter
from ml.sentiment.folder import FolderModel
from ml.sentiment.linear import LinearModel
from ml.sentiment.model import POLARITIES, class_numbers
from ml.sentiment.scorer import prepare
from ml.text.language import Language, language_of
from ml.text.words import is_telling, is_word, segmenter
from storage.errors import ReelpulseError

# A review is far longer than a comment, and a linear model reads it cheaply.
MAX_CHARACTERS = 2_000
# Of each domain's folded texts. Memory grows with this, more than with their number.
MAX_BYTES = 12_000_000
# The target's own words are in this many of its texts, and this much commoner there.
MIN_OWN_TEXTS = 5
MIN_OWN_RATIO = 8


class Word(NamedTuple):
    kind: str
    word: str
    polarity: str
    weight: float
    source_texts: int
    target_texts: int


def adapt_texts(
    source: Sequence[str], labels: Sequence[str], target: Sequence[str]
) -> tuple[Domains, FolderModel]:
    domains, language = domains_of(source, labels, target)
    return domains, FolderModel(Adapter().fit(domains), language, MAX_CHARACTERS)


def domains_of(
    source: Sequence[str], labels: Sequence[str], target: Sequence[str]
) -> tuple[Domains, Language]:
    """The texts that are in the source's main language."""
    label_of = dict(zip(source, labels, strict=True))
    labelled = {folded: label_of[text] for text, folded in _sample(source)}
    unlabelled = dict.fromkeys(folded for _, folded in _sample(target))
    languages = {text: language_of(text) for text in (*labelled, *unlabelled) if text}
    counts = Counter(map(languages.get, labelled))
    language = max(Language.CHINESE, Language.ENGLISH, key=counts.__getitem__)
    known, new = (
        [text for text in texts if languages.get(text) is language]
        for texts in (labelled, unlabelled)
    )
    if 2 * len(known) < len(labelled):
        raise ReelpulseError(
            "Most of the source is neither Chinese nor English, or mixes them evenly: "
            "give a source and a target in one of the two."
        )
    if known and 2 * len(new) < len(unlabelled):
        raise ReelpulseError(
            f"The source is {language.name.title()} and most of the target is not, so they share "
            "no words: give a source in the target's language, Chinese or English."
        )
    return Domains.of(known, class_numbers([labelled[text] for text in known]), new), language


def telling_words(
    domains: Domains, model: LinearModel, target: Sequence[str], limit: int
) -> list[Word]:
    """The best pivots, then the words that only the target uses, by the weight they acquired."""
    in_source, in_target = domains.source.sum(axis=0), domains.target.sum(axis=0)
    seen = np.unique(domains.classes)
    weights = model.weights[:, seen]
    # Other features are pairs, or scraps of words such as the 常好 of 非常好.
    pieces = {piece for _, folded in _sample(target) for piece in segmenter().cut(folded)}
    plain = {piece for piece in pieces if is_word(piece) and is_telling(piece)}

    def listed(kind: str, features: np.ndarray) -> list[Word]:
        words = [at for at in features.tolist() if domains.vocabulary[at] in plain]
        return [
            Word(
                kind,
                domains.vocabulary[at],
                POLARITIES[seen[weights[at].argmax()]],
                round(float(np.ptp(weights[at])), 2),
                int(in_source[at]),
                int(in_target[at]),
            )
            for at in words[:limit]
        ]

    ratios = (in_target / domains.target.shape[0]) / ((in_source + 0.5) / len(domains.classes))
    own = np.flatnonzero((in_target >= MIN_OWN_TEXTS) & (ratios >= MIN_OWN_RATIO))
    strongest = own[np.argsort(-np.ptp(weights[own], axis=1))]
    return listed("pivot", domains.pivots) + listed("target", strongest)


def _sample(texts: Sequence[str]) -> Iterator[tuple[str, str]]:
    """Distinct texts and their folded forms, drawn at random up to the limits."""
    distinct, byte_count = list(dict.fromkeys(texts)), 0
    for text in random.Random(0).sample(distinct, min(len(distinct), MAX_TEXTS)):
        folded = prepare(text, MAX_CHARACTERS)
        byte_count += len(folded.encode())
        if byte_count > MAX_BYTES:
            return
        yield text, folded
