"""Fits the linker's weights on the training halves of the gold sets."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from ml.arrays import Floats
from ml.topics.disambiguation import EVIDENCE
from ml.topics.knowledge.store import Knowledge
from ml.topics.linker import Linker
from ml.topics.priors import Cues, Priors, Setting, Weights, sense_cues, spot_cues
from ml.topics.recipe.gold import HALVED_SETS, GoldMention, GoldText, read_gold
from ml.topics.spotting import find_phrases, lines_of

_SENTENCE = re.compile(r".+?(?:[a-z]{2}[.!?] |$)", re.MULTILINE)


def fit_weights(data: Path, knowledge: Knowledge) -> Weights:
    texts = [text for name in HALVED_SETS for text in read_gold(data, name, is_training=True)]
    # Titles and tags come in any case.
    retyped = [copy for text in texts for copy in _retyped(text)]
    phrases = list(_phrases(retyped, knowledge))
    weights = Weights({}, _fit_senses(phrases, knowledge), dict.fromkeys(EVIDENCE, 1.0))
    weights.spot = _fit_spots(phrases, knowledge, weights)
    # Videos' texts are short, so the votes also learn from single sentences.
    pieces = [*texts, *(sentence for text in texts for sentence in _sentences(text))]
    weights.vote = _fit_votes(pieces, Linker(knowledge, weights))
    return weights


def _retyped(gold: GoldText) -> list[GoldText]:
    spellings = dict.fromkeys([gold.text, gold.text.lower(), gold.text.title()])
    return [
        GoldText(gold.id, text, gold.mentions, gold.evaluation_span)
        for text in spellings
        if len(text) == len(gold.text)
    ]


def _sentences(gold: GoldText) -> Iterator[GoldText]:
    for sentence in _SENTENCE.finditer(gold.text):
        start, end = sentence.span()
        mentions = [
            GoldMention(each.start - start, each.end - start, each.qid, each.kb_id)
            for each in gold.mentions
            if start <= each.start and each.end <= end
        ]
        if mentions and sentence[0] != gold.text:
            yield GoldText(gold.id, sentence[0], mentions)


def _answers(gold: GoldText, knowledge: Knowledge) -> dict[tuple[int, int], int | None]:
    return {
        gold.trimmed(each.start, each.end): knowledge.number_of(each.kb_id) if each.kb_id else None
        for each in gold.mentions
    }


def _phrases(
    texts: Sequence[GoldText], knowledge: Knowledge
) -> Iterator[tuple[str, Setting, int | None]]:
    """Each known phrase of the annotated parts, with the entity that people linked it to."""
    for gold in texts:
        answers = _answers(gold, knowledge)
        for offset, line in lines_of(gold.text):
            for start, end, phrase, setting in find_phrases(line, knowledge.phrases):
                if gold.covers(*(span := (offset + start, offset + end))):
                    yield phrase, setting, answers.get(gold.trimmed(*span))


def _fit_senses(
    phrases: Sequence[tuple[str, Setting, int | None]], knowledge: Knowledge
) -> dict[str, float]:
    groups: list[tuple[list[Cues], int]] = []
    for phrase, setting, answer in dict.fromkeys(each for each in phrases if each[2]):
        senses, _ = knowledge.look_up(phrase)
        if answer in (entities := [sense.entity for sense in senses]):
            groups.append(
                ([sense_cues(sense, setting) for sense in senses], entities.index(answer))
            )
    names = sorted({name for options, _ in groups for cues in options for name in cues})
    choices = [
        (np.array([[cues.get(name, 0) for name in names] for cues in options], float), right)
        for options, right in groups
    ]
    return _named(names, _fit_choices(choices))


def _fit_spots(
    phrases: Sequence[tuple[str, Setting, int | None]], knowledge: Knowledge, weights: Weights
) -> dict[str, float]:
    priors, cues, is_link = Priors(knowledge, weights), [], []
    for phrase, setting, answer in phrases:
        prior = priors.of(phrase, setting)
        cues.append(spot_cues(phrase, setting, next(iter(prior.senses.values())), prior.wording))
        is_link.append(answer in prior.senses)
    columns = DictVectorizer(sparse=False)
    model = LogisticRegression(fit_intercept=False, solver="newton-cholesky")
    model.fit(columns.fit_transform(cues), is_link)
    return _named(columns.feature_names_, model.coef_[0])


def _fit_votes(texts: Sequence[GoldText], linker: Linker) -> dict[str, float]:
    choices = []
    for stretches, ballot in linker.ballots([gold.text for gold in texts]):
        evidence = ballot.evidence(ballot.commonness).T
        rows = pairwise([*ballot.starts, len(ballot.entities)])
        for index, spots, voters in stretches:
            answers = _answers(gold := texts[index], linker.knowledge)
            wanted = {
                spot.phrase: answer
                for spot in spots
                if (answer := answers.get(gold.trimmed(spot.start, spot.end)))
            }
            for phrase, (start, end) in zip(voters, rows, strict=False):
                if (answer := wanted.get(phrase, 0)) in (entities := ballot.entities[start:end]):
                    choices.append((evidence[start:end], entities.index(answer)))
    return _named(EVIDENCE, _fit_choices(choices))


def _fit_choices(choices: Sequence[tuple[Floats, int]]) -> Floats:
    """Weights under which each right row is likely among its rivals: a conditional logit."""
    rows = np.concatenate([options for options, _ in choices])
    lengths = [len(options) for options, _ in choices]
    starts = np.cumsum([0, *lengths[:-1]])
    right = rows[starts + [index for _, index in choices]].sum(axis=0)

    def loss(weights: Floats) -> tuple[float, Floats]:
        odds = np.exp(rows @ weights)
        totals = np.add.reduceat(odds, starts)
        value = np.log(totals).sum() - right @ weights + weights @ weights / 2
        return value, odds / totals.repeat(lengths) @ rows - right + weights

    return np.asarray(minimize(loss, np.zeros(rows.shape[1]), jac=True, method="L-BFGS-B").x)


def _named(names: Sequence[str], weights: Floats) -> dict[str, float]:
    return {name: round(float(weight), 3) for name, weight in zip(names, weights, strict=True)}
