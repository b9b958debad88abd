"""Measures adaptation beside no adaptation, SCL and self-training, then its time and memory.

python benchmarks/adaptation.py DATA [--only amazon|shopping|comments|speed]

A target's labels are used for the final score alone.
"""

import argparse
import json
import random
import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import permutations
from pathlib import Path

import numpy as np
from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import normalize
from timing import REELPULSE, cost_of

from ml.sentiment.adaptation.domains import Domains
from ml.sentiment.adaptation.embedding import embed
from ml.sentiment.adaptation.estimator import Adapter, Projection
from ml.sentiment.adaptation.files import MAX_CHARACTERS, domains_of
from ml.sentiment.adaptation.projections import correspondences, themes
from ml.sentiment.features import features
from ml.sentiment.model import POLARITIES
from ml.sentiment.recipe.corpora import COMMENTS, ENGLISH_REVIEWS, WEIBO, Corpora, Row
from ml.sentiment.scorer import prepare
from reelpulse.output import Format, print_rows

SHOPPING = "cross_domain/shopping_chinese"
DOMAIN_SIZE = 2_000
LARGE_TARGET_SIZE = 200_000
LABELS = {"0": "negative", "1": "positive", "negative": "negative", "positive": "positive"}
METHODS = ("unadapted", "SCL", "embedding", "self-training", "adapt")

Pair = tuple[str, str, list[Row], list[Row]]


def sample(rows: list[Row]) -> list[Row]:
    rows = [row for row in rows if row["label"] in LABELS]
    return random.Random(0).sample(rows, min(len(rows), DOMAIN_SIZE))


def grouped(rows: list[Row], column: str) -> dict[str, list[Row]]:
    groups = defaultdict(list)
    for row in rows:
        groups[row[column]].append(row)
    return {name: sample(members) for name, members in groups.items()}


def all_pairs(groups: dict[str, list[Row]]) -> Iterator[Pair]:
    return ((a, b, groups[a], groups[b]) for a, b in permutations(groups, 2))


def comment_pairs(corpora: Corpora) -> Iterator[Pair]:
    weibo = sample(corpora.rows(WEIBO, "train"))
    yield "weibo2018", "comments (test)", weibo, sample(corpora.rows(COMMENTS, "test"))
    yield from all_pairs(grouped(corpora.rows(COMMENTS, "train"), "source"))


def accuracies(source: list[Row], target: list[Row]) -> list[float]:
    texts, truth = [row["text"] for row in target], [LABELS[row["label"]] for row in target]
    labels = [LABELS[row["label"]] for row in source]
    domains, _ = domains_of([row["text"] for row in source], labels, texts)
    folded = [prepare(text, MAX_CHARACTERS) for text in texts]
    present = CountVectorizer(analyzer=features, vocabulary=domains.vocabulary).transform(folded)
    embedded, corresponding = (_once(project, domains) for project in (embed, correspondences))
    adapters = [
        Adapter([corresponding], rounds=0),
        Adapter([embedded], rounds=0),
        Adapter([]),
        Adapter([embedded, themes, corresponding]),
    ]
    unadapted = make_pipeline(TfidfTransformer(), LogisticRegression(C=10))
    guesses = [unadapted.fit(domains.source, domains.classes).predict(present)]
    for model in (adapter.fit(domains) for adapter in adapters):
        guesses.append((normalize(present) @ model.weights + model.bias).argmax(axis=1))
    return [float(np.mean(np.take(POLARITIES, each) == truth)) for each in guesses]


def _once(project: Projection, domains: Domains) -> Projection:
    vectors = project(domains)
    return lambda _: vectors


def print_accuracies(pairs: Iterator[Pair]) -> None:
    rows = {(a, b): accuracies(source, target) for a, b, source, target in pairs}
    figures = np.array(list(rows.values()))
    rows["mean", ""] = figures.mean(axis=0).tolist()
    rounded = [(*pair, *(round(figure, 3) for figure in row)) for pair, row in rows.items()]
    print_rows(["source", "target", *METHODS], rounded, Format.TABLE)
    before, after = figures[:, 0], figures[:, -1]
    print(
        f"Errors: {(1 - after).mean() / (1 - before).mean() - 1:+.0%}. "
        f"Worst pair: {100 * (after - before).min():+.1f} points."
    )


def print_speed(corpora: Corpora) -> None:
    amazon = grouped(corpora.rows(ENGLISH_REVIEWS), "domain")
    reviews = corpora.rows(SHOPPING)
    comments = corpora.rows("comments/douyin_bilibili_events") + corpora.rows("comments/varied")
    cases = {
        "2,000 English reviews each": (amazon["books"], amazon["dvd"]),
        "2,000 to 200,000 Chinese texts": (
            grouped(reviews, "category")["酒店"],
            (reviews + comments)[:LARGE_TARGET_SIZE],
        ),
    }
    for name, tables in cases.items():
        with tempfile.TemporaryDirectory() as folder:
            options = [f"--out={folder}"]
            for side, rows in zip(("source", "target"), tables, strict=True):
                path = Path(folder, f"{side}.jsonl")
                path.write_text("\n".join(map(json.dumps, rows)), "utf-8")
                options.append(f"--{side}={path}")
            cost = cost_of(REELPULSE, "sentiment", "adapt", *options)
        print(f"{name}: {cost.seconds:.1f} s, {cost.megabytes} MB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--only", choices=["amazon", "shopping", "comments", "speed"])
    arguments = parser.parse_args()
    corpora = Corpora(arguments.data)
    parts: dict[str, Callable[[], Iterator[Pair]]] = {
        "amazon": lambda: all_pairs(grouped(corpora.rows(ENGLISH_REVIEWS), "domain")),
        "shopping": lambda: all_pairs(grouped(corpora.rows(SHOPPING), "category")),
        "comments": lambda: comment_pairs(corpora),
    }
    for name, pairs in parts.items():
        if arguments.only in (None, name):
            print_accuracies(pairs())
    if arguments.only in (None, "speed"):
        print_speed(corpora)


if __name__ == "__main__":
    main()
