"""From labelled comments to the shipped model: teachers, the student's two halves, their blend."""

from pathlib import Path

import numpy as np

from ml.sentiment.distilled import OUTPUT_COUNT, WIDE_SUFFIX, Network
from ml.sentiment.recipe.classic import auto_tagged
from ml.sentiment.recipe.composed import composed_rows
from ml.sentiment.recipe.corpora import ADVERTS, COMMENTS, WEIBO, Corpora
from ml.sentiment.recipe.deep import lessons
from ml.sentiment.recipe.deep.blending import blended, fit_blend
from ml.sentiment.recipe.deep.export import export
from ml.sentiment.recipe.deep.lessons import Lessons
from ml.sentiment.recipe.deep.reading import Reader
from ml.sentiment.recipe.deep.student import train_student
from ml.sentiment.recipe.deep.teacher import BERT, MINILM, train_teacher
from ml.sentiment.recipe.deep.vocabulary import vocabulary, word_meanings
from ml.sentiment.recipe.deep.wide import train_wide
from ml.sentiment.recipe.pool import Pool
from ml.text.words import segmenter


def distil(corpora: Corpora, pool: Pool, work: Path, target: Path) -> None:
    """Run every step that has no finished checkpoint, and write the model to `target`."""
    everything = training_lessons(corpora, pool)
    words = vocabulary(everything.texts)
    teachers = [
        Reader(train_teacher(plan, corpora.polarity_rows(), work), work / plan.name)
        for plan in (MINILM, BERT)
    ]
    student = train_student(words, word_meanings(words, teachers), everything, work / "student.pt")
    wide = train_wide(everything)

    comments, posts = corpora.rows(COMMENTS, "dev"), corpora.emotion_rows()[1]
    dev = Lessons.joined([lessons.from_comments(comments), lessons.from_leanings(posts)])
    draft = work / target.name
    export(student, words, np.ones(OUTPUT_COUNT), draft)
    cut_texts = list(map(segmenter().cut, dev.texts))
    opinions = [Network(draft).outputs(cut_texts), *(m.sums(dev.texts, cut_texts) for m in wide)]
    scales, shifts = fit_blend(np.stack(opinions), dev)
    export(student, words, scales[0], target)
    blended(wide, scales[1:], shifts).save(target.with_suffix(WIDE_SUFFIX))


def training_lessons(corpora: Corpora, pool: Pool) -> Lessons:
    posts = corpora.emotion_rows()[0] + corpora.training_rows(WEIBO)
    composed, tagged, adverts = map(
        corpora.without_held_out,
        (composed_rows("chinese"), auto_tagged(pool.unlabelled), corpora.rows(ADVERTS)),
    )
    return Lessons.joined(
        [
            lessons.with_calm(lessons.from_comments(corpora.polarity_rows())),
            lessons.with_calm(lessons.from_comments(composed)),
            lessons.from_comments(pool.labelled),
            lessons.from_leanings(posts + tagged),
            lessons.from_adverts(adverts),
        ]
    )
