"""Bursts in a timeline, and what speaks for each."""

from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ml.danmaku.bursts import MOST_BURSTS, find_bursts
from ml.danmaku.denoiser import Remark, Verdict
from ml.danmaku.highlights import find_highlights
from ml.danmaku.recipe.corpus import timed_lines
from ml.sentiment.recipe.corpora import Corpora


def scattered(count, start, end, seed=0):
    return np.random.default_rng(seed).integers(start, end, count)


def test_planted_bursts_are_found_strongest_first_and_the_opening_is_not():
    greetings = np.random.default_rng(0).exponential(6, 900).astype(int)
    planted = [scattered(60, 200, 205), scattered(120, 70, 78)]

    bursts = find_bursts(np.concatenate([scattered(900, 0, 300), greetings, *planted]))

    assert [(burst.start_seconds, burst.end_seconds) for burst in bursts] == [(70, 78), (200, 205)]


def test_a_short_video_can_have_a_highlight():
    (burst,) = find_bursts(np.append(scattered(30, 0, 15), scattered(40, 9, 12)))

    assert (burst.start_seconds, burst.end_seconds) == (9, 12)


@pytest.mark.parametrize("count", [0, 1, 30, 3_000, 100_000])
def test_evenly_scattered_danmaku_have_none(count):
    assert find_bursts(scattered(count, 0, 600)) == []


@given(st.lists(st.tuples(st.integers(0, 90) | st.integers(0, 2_000_000), st.integers(1, 60))))
def test_bursts_are_apart_and_count_what_lies_within(piles):
    seconds = np.array([second for second, count in piles for _ in range(count)], np.int64)

    bursts = sorted(find_bursts(seconds))

    assert len(bursts) <= MOST_BURSTS
    assert all(first.end_seconds < second.start_seconds for first, second in pairwise(bursts))
    for start, end, peak, count, lift in bursts:
        assert start <= peak < end
        assert count == ((seconds >= start) & (seconds < end)).sum()
        assert lift > 1


def test_typical_danmaku_differ_and_keywords_belong_to_the_moment():
    usual = [Remark("主播说得对", 0, second * 1000) for second in range(100)]
    said = ["小猫跳起来了"] * 12 + ["小猫跳起来了！"] * 8 + ["主播快接住"] * 6 + ["好可爱"] * 4
    moment = [Remark(text, 0, 50_000 + 90 * number) for number, text in enumerate(said)]
    noise = [Remark("打卡签到", 0, 51_000)] * 50
    everything = [*noise, *usual, *moment]
    verdicts = [Verdict(0.9, "meaningless")] * 50 + [Verdict(0.0, None)] * 130

    (highlight,) = find_highlights(everything, verdicts)

    typical = [everything[row].text for row in highlight.typical_rows]
    assert typical[:2] == ["小猫跳起来了", "主播快接住"]
    assert "小猫跳起来了！" not in typical
    assert highlight.keywords[0] == "小猫"
    assert not {"主播", "打卡"} & set(highlight.keywords)


def test_a_burst_planted_in_each_real_timeline_is_recovered(shared_data):
    lines = list(timed_lines(Corpora(shared_data)))
    videos = np.array([line.video for line in lines])
    everything = np.array([line.offset_ms // 1000 for line in lines])
    missed = []
    for video in np.unique(videos):
        seconds = everything[videos == video]
        start = int(seconds.max() * 0.4)
        rate = max((abs(seconds - start) < 30).sum() / 60, len(seconds) / seconds.max())
        bursts = find_bursts(np.append(seconds, scattered(int(30 * rate), start, start + 6)))
        if not any(burst.start_seconds <= start + 3 < burst.end_seconds for burst in bursts):
            missed.append(video)

    assert missed == []
