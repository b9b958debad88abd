"""The chart of danmaku along a video."""

from types import SimpleNamespace

import pytest

from reports.timeline import timeline_chart


def second(offset_seconds):
    counts = {"kept_count": 7, "positive_count": 4, "negative_count": 1, "noise_count": 3}
    return SimpleNamespace(offset_seconds=offset_seconds, **counts)


def test_seconds_are_gathered_into_bars_and_quotes_stay_text():
    quoted = SimpleNamespace(
        rank=1, start_seconds=65, end_seconds=70, lift=3.21, typical_texts=["<script>好"]
    )

    chart = timeline_chart("<b>", [second(65), second(69), second(299)], [quoted])

    for expected in ("per 5 s", "1:05, positive: 8", "1:05, neutral: 4", "4:55, noise: 3"):
        assert expected in chart
    assert "1:05–1:10, 3.2× the usual rate: 「&lt;script&gt;好」" in chart
    assert "&lt;b&gt;" in chart


@pytest.mark.parametrize("offsets", [[], [0], [3, 10**15]])
def test_any_length_gives_a_small_chart(offsets):
    chart = timeline_chart("a", list(map(second, offsets)), [])

    assert chart.count("<rect") == 4 * len(offsets)
    assert len(chart) < 10_000
