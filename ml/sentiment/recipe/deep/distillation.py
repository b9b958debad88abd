"""From labelled comments to the shipped network: teachers, the pool, the student, calibration."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from ml.sentiment.calibration import blend
from ml.sentiment.distilled import OUTPUT_COUNT, OUTPUT_CUTS, DistilledModel
from ml.sentiment.model import Model
from ml.sentiment.recipe.classic import auto_tagged, examples
from ml.sentiment.recipe.composed import composed_rows
from ml.sentiment.recipe.corpora import ADVERTS, COMMENTS, WEIBO, Corpora, Row
from ml.sentiment.recipe.deep import lessons
from ml.sentiment.recipe.deep.export import UNCALIBRATED, Calibration, export
from ml.sentiment.recipe.deep.pool import pool_texts, vocabulary
from ml.sentiment.recipe.deep.reading import Reader
from ml.sentiment.recipe.deep.student import train_student
from ml.sentiment.recipe.deep.teacher import BERT, MINILM, labelled_flags, train_teacher
from ml.sentiment.recipe.deep.transfer import label_pool, least_sure_first, word_meanings

# How often each flag is raised, against how often dev's labels raise it. Spam is left out of the
# warehouse's counts, so a false alarm there costs more than a miss.
FLAG_READINESS = np.array([1.0, 0.6, 1.0])


def distil(corpora: Corpora, svm: Model, bayes: Model, work: Path, target: Path) -> None:
    """Run every step that has no finished checkpoint, and write the network to `target`."""
    labelled, dev = corpora.polarity_rows(), corpora.rows(COMMENTS, "dev")
    minilm, bert = (
        Reader(train_teacher(plan, labelled, work), work / plan.name) for plan in (MINILM, BERT)
    )
    pool = least_sure_first(pool_texts(corpora), svm)
    taught = label_pool(pool, svm, minilm, examples(dev))
    words = vocabulary(corpora, pool)
    everything = lessons.Lessons.joined([taught, *other_lessons(corpora, pool)])
    # BERT reads a third as fast, so it is given only the words.
    meanings = word_meanings(words, [minilm, bert])
    student = train_student(words, meanings, everything, work / "student.pt")

    draft = work / target.name
    export(student, words, UNCALIBRATED, draft)
    export(student, words, calibrate(DistilledModel(draft, bayes), bayes, dev), target)


def other_lessons(corpora: Corpora, pool: Sequence[str]) -> list[lessons.Lessons]:
    """All that the student learns without a teacher."""
    leanings = corpora.emotion_rows()[0] + corpora.training_rows(WEIBO) + auto_tagged(pool)
    return [
        lessons.from_comments(corpora.polarity_rows()),
        lessons.from_comments(composed_rows("chinese")),
        lessons.from_leanings(leanings),
        lessons.from_adverts(corpora.rows(ADVERTS)),
    ]


def calibrate(network: Model, bayes: Model, dev: Sequence[Row]) -> Calibration:
    """Fit polarity's probabilities, and the threshold of each flag, to dev."""
    folded, classes = examples(dev)
    logits = network.predict(folded)
    assert logits.flags is not None
    scales, shifts = np.ones(OUTPUT_COUNT), np.zeros(OUTPUT_COUNT)
    polarity_end, flags_start = OUTPUT_CUTS
    opinions = np.stack([logits.polarity, bayes.predict(folded).polarity])
    (scales[:polarity_end], bayes_weight), shifts[:polarity_end] = blend(opinions, classes)
    rates = lessons.student_flags(labelled_flags(dev)).mean(dim=0).numpy() * FLAG_READINESS
    shifts[flags_start:] = [
        -np.quantile(flag, 1 - rate) for flag, rate in zip(logits.flags.T, rates, strict=True)
    ]
    return Calibration(scales, shifts, float(bayes_weight))
