"""The overview in a few sentences."""

from collections.abc import Iterator
from typing import Any

from reports.overview import Overview
from reports.rendering import signed, whole

# With fewer positive and negative comments, a video's net sentiment is mostly chance.
ENOUGH_OPINIONS = 20


def findings(overview: Overview) -> list[str]:
    return [
        *_growth(overview.videos),
        *_reception(overview.videos),
        *(
            f"Sentiment on “{turn.title}” fell from {signed(turn.net_before)} "
            f"to {signed(turn.net_sentiment)} on {turn.day}."
            for turn in overview.turns
        ),
        *_gaps(overview.videos),
    ]


def _growth(videos: list[Any]) -> Iterator[str]:
    if gained := [one for one in videos if (one.view_gain or 0) > 0 and one.gain_day_count == 1]:
        best = max(gained, key=lambda video: video.view_gain)
        yield f"“{best.title}” grew most on {best.snapshot_date}: {whole(best.view_gain)} views."


def _reception(videos: list[Any]) -> Iterator[str]:
    judged = [
        video
        for video in videos
        if video.comment_count and video.positive_count + video.negative_count >= ENOUGH_OPINIONS
    ]
    judged.sort(key=lambda video: video.net_sentiment)
    if len(judged) > 1:
        for word, video in (("best", judged[-1]), ("worst", judged[0])):
            yield (
                f"“{video.title}” is received {word}: net sentiment "
                f"{signed(video.net_sentiment)} over {whole(video.comment_count)} comments."
            )


def _gaps(videos: list[Any]) -> Iterator[str]:
    if partial := [video for video in videos if video.is_incomplete]:
        video = max(partial, key=lambda video: video.advertised_count or 0)
        others = f" {len(partial) - 1} more are incomplete." if len(partial) > 1 else ""
        yield (
            f"“{video.title}” is incomplete ({video.outcome}): "
            f"{whole(video.fetched_count)} of {whole(video.advertised_count)} comments.{others}"
        )
