"""The published figures, on real data. benchmarks/topics.py prints them in full."""

from collections import Counter

import pytest

from benchmarks import topics_gold as gold
from ml.topics.candidates import read
from ml.topics.filtering import load_filter
from ml.topics.knowledge.loading import load, sources_at
from ml.topics.knowledge.store import Knowledge
from ml.topics.linker import Linker
from ml.topics.ranking import rank
from ml.topics.recipe.labelled import read_labelled


@pytest.fixture(scope="module")
def data(shared_data):
    return shared_data / "topics"


@pytest.fixture(scope="module")
def linker(data, tmp_path_factory):
    load(folder := tmp_path_factory.mktemp("real"), sources_at([data / "kb"]))
    return Linker(Knowledge(folder))


def test_votes_gain_on_the_most_linked_candidate(data):
    accuracy = gold.aida_accuracy(data)
    assert accuracy["most in-links"] == pytest.approx(0.802, abs=0.001)
    assert accuracy["votes on in-link shares"] > 0.87
    assert accuracy["votes on estimated commonness"] > 0.84


def test_short_texts_together_are_linked_better_than_by_wat(data, linker):
    counts = [gold.gold_counts(data, linker, name) for name in gold.SHORT_SETS]
    ours, wat = (
        gold.scores(sum((each[system] for each in counts), Counter()), "known")[2]
        for system in ("mentions", "WAT")
    )
    assert ours > wat


@pytest.mark.parametrize("site", ["Bilibili", "YouTube"])
def test_a_request_for_90_percent_gives_85_on_held_out_channels(data, linker, site, tmp_path):
    videos = [each for each in read_labelled(data, "test") if each.site == site]
    rankings = rank(read(linker, [each.video for each in videos]), load_filter(tmp_path), 0.9)
    passed = [
        topic.qid in each.central
        for each, ranked in zip(videos, rankings, strict=True)
        for topic in ranked
        if topic.has_passed
    ]
    assert len(passed) >= 20
    assert sum(passed) / len(passed) >= 0.85
