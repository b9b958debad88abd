"""Rewrites the files in `ml/topics/models`. DATA is the folder that docs/topics.md describes."""

import gzip
import sys
import tempfile
from pathlib import Path

import msgspec

from ml.topics.candidates import Measures
from ml.topics.examples import EXAMPLES_FILE, Example, Shipped
from ml.topics.filtering import SHIPPED_FILE
from ml.topics.knowledge.loading import load, sources_at
from ml.topics.knowledge.store import Knowledge
from ml.topics.linker import Linker
from ml.topics.ordinary import WORDS_FILE
from ml.topics.priors import WEIGHTS_FILE
from ml.topics.recipe.labelled import examples_of, read_labelled
from ml.topics.recipe.linking import fit_weights
from ml.topics.recipe.words import ordinary_words
from ml.topics.training import train_filter


def main(data: Path) -> None:
    WORDS_FILE.write_text("\n".join(ordinary_words(data)) + "\n", encoding="utf-8")
    with tempfile.TemporaryDirectory() as scratch:
        load(Path(scratch), sources_at([data / "kb"]))
        fit_models(data, Knowledge(Path(scratch)))


def fit_models(data: Path, knowledge: Knowledge) -> None:
    weights = fit_weights(data, knowledge)
    WEIGHTS_FILE.write_bytes(msgspec.json.format(msgspec.json.encode(weights)) + b"\n")
    linker = Linker(knowledge, weights)
    training, validation = (
        list(map(_rounded, examples_of(linker, read_labelled(data, split))))
        for split in ("training", "validation")
    )
    encoded = msgspec.json.encode(Shipped(training, validation))
    EXAMPLES_FILE.write_bytes(gzip.compress(encoded, mtime=0))
    train_filter(training, validation).save(SHIPPED_FILE)


def _rounded(example: Example) -> Example:
    kinds = Measures.__annotations__.values()
    values = zip(kinds, msgspec.structs.astuple(example.measures), strict=True)
    return example._replace(measures=Measures(*(kind(round(value, 4)) for kind, value in values)))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
