"""Remakes the shipped models and learned word lists, in place. Needs the `deep` extra.

python -m ml.sentiment.recipe DATA WORK

DATA holds the data sets that the model card lists. WORK keeps checkpoints: stop at any time, and
the same command goes on from there. After changing a step, delete its checkpoint.
"""

import argparse
import logging
from pathlib import Path

from ml.sentiment.loading import ENGLISH_FILE, SHIPPED_FILES
from ml.sentiment.model import SHIPPED
from ml.sentiment.pipelines import ALGORITHMS
from ml.sentiment.recipe import classic
from ml.sentiment.recipe.corpora import COMMENTS, Corpora
from ml.sentiment.recipe.deep.distillation import distil
from ml.sentiment.recipe.pool import read_pool
from ml.text import DATA
from ml.text.emotes import ATTITUDES_FILE
from ml.text.language import ENGLISH_WORDS_FILE

LEARNED_NOTE = "# Learned by `python -m ml.sentiment.recipe`."


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    arguments = parser.parse_args()
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message)s")
    corpora = Corpora(arguments.data)

    attitudes = classic.emote_attitudes(corpora)
    _write_list(ATTITUDES_FILE, [f"{emote} {attitude}" for emote, attitude in attitudes.items()])
    _write_list(ENGLISH_WORDS_FILE, classic.english_words(corpora))
    classic.train_lexicon(corpora).save(SHIPPED / SHIPPED_FILES["lexicon"])
    classic.train_english(corpora).save(SHIPPED / ENGLISH_FILE)
    pool = read_pool(corpora)
    train, dev = corpora.polarity_rows() + pool.labelled, corpora.rows(COMMENTS, "dev")
    for algorithm in ALGORITHMS:
        classic.train_linear(algorithm, train, dev).save(SHIPPED / SHIPPED_FILES[algorithm])

    arguments.work.mkdir(parents=True, exist_ok=True)
    distil(corpora, pool, arguments.work, SHIPPED / SHIPPED_FILES["deep"])


def _write_list(name: str, entries: list[str]) -> None:
    (DATA / name).write_text("\n".join([LEARNED_NOTE, *entries, ""]), encoding="utf-8")


if __name__ == "__main__":
    main()
