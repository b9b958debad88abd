"""Measures every shipped sentiment model beside SnowNLP: how right each is, then how fast.

python benchmarks/sentiment.py DATA [--only quality|speed]

DATA holds the data sets of the model card. Quality is measured on test splits only.
"""

import argparse
import random
import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from pathlib import Path

from timing import REELPULSE, cost_of, stopwatch

from ml.sentiment import Score, load_model, metrics
from ml.sentiment.behaviour import behaviour_sentences
from ml.sentiment.loading import SHIPPED_FILES
from ml.sentiment.recipe import corpora as names
from ml.sentiment.recipe.corpora import Corpora, Row
from ml.sentiment.recipe.pool import read_pool
from ml.sentiment.scorer import prepare
from ml.text.emotes import without_emotes
from reelpulse.output import Format, print_rows

TEXT_COUNT = 100_000
# SnowNLP would take minutes over all of them, so it is timed on a sample, without its start-up.
PEER_TEXT_COUNT = 5_000
PEER_CUTS = (0.4, 0.6)

Scoring = Callable[[Sequence[str]], list[Score]]


def snownlp_scores(texts: Sequence[str]) -> list[Score]:
    from snownlp import SnowNLP

    chances = (SnowNLP(text).sentiments if text else 0.5 for text in texts)
    low, high = PEER_CUTS
    return [
        Score("negative" if p < low else "positive" if p > high else "neutral", 2 * p - 1)
        for p in chances
    ]


def wording(row: Row) -> str:
    """Near copies differ only in punctuation and emotes."""
    return "".join(filter(str.isalnum, without_emotes(prepare(row["text"]))))


@cache
def trained_wordings(corpora: Corpora) -> set[str]:
    return set(map(wording, corpora.polarity_rows() + read_pool(corpora).labelled))


def quality(corpora: Corpora, score: Scoring) -> dict[str, float | None]:
    def scored(rows: list[Row]) -> tuple[list[str], list[Score]]:
        return [row["label"] for row in rows], score([row["text"] for row in rows])

    comments = corpora.rows(names.COMMENTS, "test")
    labels, scores = scored(comments)
    is_peer = score is snownlp_scores
    figures = {
        "comments: macro-F1": metrics.macro_f1(labels, [each.sentiment for each in scores]),
        "comments: calibration error": None
        if is_peer
        else metrics.calibration_error(labels, scores),
    }
    flags = {"is_question": ["question"], "is_spam": ["junk", "advert"], "is_abusive": ["abuse"]}
    for flag, columns in flags.items():
        truth = [any(row[column] == "1" for column in columns) for row in comments]
        raised = [getattr(each, flag) for each in scores]
        figures[f"comments: {flag} F1"] = metrics.f1(truth, raised, True) if any(raised) else None

    trained_on = trained_wordings(corpora)
    labels, scores = scored([row for row in comments if wording(row) not in trained_on])
    guesses = [each.sentiment for each in scores]
    figures[f"the {len(labels):,} with no near copy: macro-F1"] = metrics.macro_f1(labels, guesses)

    figures["human-labelled: accuracy"] = metrics.leaning_accuracy(
        *scored(corpora.rows(names.HUMAN_TEST))
    )
    labels, scores = scored(corpora.rows(names.WEIBO, "test"))
    sides = ["positive" if label == "1" else "negative" for label in labels]
    figures["weibo2018: accuracy"] = metrics.leaning_accuracy(sides, scores)

    figures["SMP2020: emotion macro-F1"] = None
    if score(["好"])[0].emotion:
        labels, scores = scored(corpora.rows(names.EMOTIONS, "test"))
        figures["SMP2020: emotion macro-F1"] = metrics.macro_f1(labels, [s.emotion for s in scores])
    labels, scores = scored(corpora.rows(names.ENGLISH, "test"))
    figures["English: macro-F1"] = metrics.macro_f1(labels, [each.sentiment for each in scores])

    for kind in dict.fromkeys(sentence.kind for sentence in behaviour_sentences()):
        rows = [sentence._asdict() for sentence in behaviour_sentences() if sentence.kind == kind]
        labels, scores = scored(rows)
        figures[f"behaviour: {kind}"] = metrics.accuracy(labels, [s.sentiment for s in scores])
    return figures


def print_quality(corpora: Corpora) -> None:
    models: dict[str, Scoring] = {name: load_model(name).score for name in SHIPPED_FILES}
    figures = {name: quality(corpora, score) for name, score in models.items()}
    figures["SnowNLP"] = quality(corpora, snownlp_scores)
    published = {
        "weibo2018: accuracy": "Naive Bayes 0.856, BERT 0.87",
        "SMP2020: emotion macro-F1": "BERT 0.739, the winning ensemble 0.786",
    }
    rows = (
        [
            measure,
            *(each[measure] and round(each[measure] or 0, 3) for each in figures.values()),
            published.get(measure),
        ]
        for measure in figures["SnowNLP"]
    )
    print_rows(["measure", *figures, "published"], rows, Format.TABLE)


def speeds(texts: list[str], folder: Path) -> Iterator[list[object]]:
    """Each model through the command, start-up and output included."""
    snownlp_scores(["好"])
    with stopwatch() as peer:
        snownlp_scores(texts[:PEER_TEXT_COUNT])
    yield ["SnowNLP", round(PEER_TEXT_COUNT / peer.seconds), 1, 1, None]

    source, output = folder / "texts.txt", folder / "scores.jsonl"
    source.write_text("".join(f"{text}\n" for text in texts), encoding="utf-8")
    scale = len(texts) / PEER_TEXT_COUNT
    for name in SHIPPED_FILES:
        options = (f"--model={name}", "--format=jsonl")
        ours = cost_of(REELPULSE, "sentiment", "score", source, *options, output=output)
        if output.read_bytes().count(b"\n") != len(texts):
            sys.exit(f"{name} did not give one row a text")
        ratios = (scale * peer.seconds / ours.seconds, scale * peer.cpu_seconds / ours.cpu_seconds)
        yield [name, round(len(texts) / ours.seconds), *map(round, ratios), ours.megabytes]


def print_speed(corpora: Corpora) -> None:
    sources = (name for name in names.UNLABELLED if name.startswith("comments/"))
    distinct = {row["text"].strip() for name in sources for row in corpora.rows(name)} - {""}
    texts = random.Random(0).sample(sorted(distinct), TEXT_COUNT)
    with tempfile.TemporaryDirectory() as folder:
        columns = ["model", "texts_a_second", "times_snownlp", "by_cpu_seconds", "peak_mb"]
        print_rows(columns, speeds(texts, Path(folder)), Format.TABLE)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--only", choices=["quality", "speed"])
    arguments = parser.parse_args()
    for part, run in {"quality": print_quality, "speed": print_speed}.items():
        if arguments.only in (None, part):
            run(Corpora(arguments.data))


if __name__ == "__main__":
    main()
