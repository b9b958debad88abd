"""The reaction model on planted links and on real comments. benchmarks/visual.py runs this."""

import gzip
import json
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.metrics import average_precision_score
from sklearn.model_selection import KFold

from ml.sentiment import load_model
from ml.text.words import segmenter
from ml.visual.reactions.bayes import LEAST_MENTIONS, TooLittleDataError, learn, log_likelihoods
from ml.visual.reactions.words import Usage, mine_reactions
from tests.ml.visual.planted import planted_reactions

FOLDS = 5

Rows = Iterator[Sequence[object]]


def planted() -> Rows:
    for count in (60, 200, 1000):
        words, concepts, counts, causes = planted_reactions(count, seed=0)
        try:
            found = learn(words, concepts, counts).links.argmax(axis=0)
        except TooLittleDataError:
            found = np.full(len(words), -1)
        refused = 0
        for seed in range(20):
            try:
                learn(words, np.random.default_rng(seed).permutation(concepts), counts)
            except TooLittleDataError:
                refused += 1
        yield count, len(causes), int((found[: len(causes)] == causes).sum()), refused


def on_titles(data: Path) -> Rows:
    """There are no pictures, so a title's words stand in for the pairs."""
    with gzip.open(data / "topics/video_metadata/youtube_titles_with_comments.jsonl.gz") as file:
        videos = list({video["title"]: video for video in map(json.loads, file)}.values())
    scorer, usages = load_model(), []
    for video in videos:
        texts = [comment["text"] for comment in video["comments"]]
        tally = Counter(
            (word, score.sentiment)
            for text, score in zip(texts, scorer.score(texts), strict=True)
            for word in segmenter().keywords(text)
        )
        total = Counter(word for word, _ in tally.elements())
        usages.append(
            [Usage(w, n, tally[w, "positive"], tally[w, "negative"]) for w, n in total.items()]
        )
    words, counts = mine_reactions(usages, scorer)
    titles = CountVectorizer(binary=True, min_df=3, stop_words="english")
    is_usable = counts.sum(axis=1) >= LEAST_MENTIONS
    concepts = titles.fit_transform(video["title"] for video in videos).toarray()[is_usable]
    counts = counts[is_usable]
    shares = counts / counts.sum(axis=1, keepdims=True)
    predicted = {"prior alone": np.zeros_like(shares), "Bayes": np.zeros_like(shares)}
    for train, test in KFold(FOLDS, shuffle=True, random_state=0).split(shares):
        model = learn(words, concepts[train], counts[train])
        predicted["prior alone"][test] = model.prior
        predicted["Bayes"][test] = model.shares(concepts[test])
    is_common = (counts > 0).sum(axis=0) >= 20
    for name, guess in predicted.items():
        top_five = np.take_along_axis(shares, np.argsort(-guess)[:, :5], axis=1).sum(axis=1)
        finding = average_precision_score(counts[:, is_common] > 0, guess[:, is_common])
        likelihood = log_likelihoods(shares, guess).mean()
        yield name, len(shares), len(words), likelihood, top_five.mean(), finding
