"""The last step: each video's candidates are ranked, and held against the threshold."""

from collections.abc import Sequence
from typing import NamedTuple

from ml.topics.candidates import Reading
from ml.topics.filtering import TopicFilter


class Topic(NamedTuple):
    qid: str
    score: float
    has_passed: bool


def rank(
    readings: Sequence[Reading], topic_filter: TopicFilter, precision: float
) -> list[list[Topic]]:
    """Every candidate of each video, the best first."""
    threshold = topic_filter.threshold(precision)
    candidates = [pair for reading in readings for pair in reading.candidates.items()]
    scores = iter(topic_filter.scores(candidates).tolist())
    ranked = []
    for reading in readings:
        scored = sorted(((qid, next(scores)) for qid in reading.candidates), key=lambda x: -x[1])
        ranked.append([Topic(qid, score, score >= threshold) for qid, score in scored])
    return ranked
