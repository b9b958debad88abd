"""Builds the sample site's videos from story.yaml, the same way every time."""

import itertools
import random
from collections.abc import Iterator
from importlib.resources import files
from typing import Any

import yaml

from crawlers.sample_site.model import DAY, Creator, SampleComment, SampleDanmaku, SampleVideo

STUDIO = Creator(1001, "灯笼厨房")
RIVAL = Creator(1002, "巷口食记")

_HOUR = 3600
_COMMENT_IDS = 250_000_000_000
# As on the real site, these pass what a JavaScript number can hold.
_DANMAKU_IDS = 1_800_000_000_000_000_000


def story_videos(start: int) -> Iterator[SampleVideo]:
    """`start` is the first moment of day 0."""
    story = yaml.safe_load(files(__package__).joinpath("story.yaml").read_text("utf-8"))
    aids = [entry["aid"] for entry in story["videos"]]
    for number, entry in enumerate(story["videos"], start=1):
        video = SampleVideo(
            aid=entry["aid"],
            title=entry["title"],
            creator=STUDIO if entry["by"] == "studio" else RIVAL,
            posted=start + entry["published_day"] * DAY + 8 * _HOUR,
            description=f"{entry['description']}（虚构示例）",
            category=entry["category"],
            tags=entry["tags"],
            staff=list(entry.get("staff", {}).items()),
            part_seconds=entry["part_seconds"],
            views=entry["views"],
            like_rate=entry["like_rate"],
            related=[aid for aid in aids if aid != entry["aid"]],
            is_walled=entry.get("is_walled", False),
            has_poster=True,
        )
        audience = _Audience(video, number, start)
        for day, lines in entry["comments"].items():
            audience.comment(day, lines)
        for day, moods in entry["chorus"].items():
            for mood, count in moods.items():
                audience.comment(day, audience.pick(story["chorus"][mood], count))
        for burst in entry["danmaku"]:
            audience.burst(burst)
        audience.chatter(story["danmaku_chatter"], entry["chatter"])
        yield video


class _Audience:
    def __init__(self, video: SampleVideo, number: int, start: int) -> None:
        self._video = video
        self._start = start
        self._random = random.Random(number)
        self._serials = itertools.count(number * 100_000)

    def pick(self, lines: list[str], count: int) -> list[str]:
        endings = ("", "", "", "！", "。", "啊")
        return [line + self._random.choice(endings) for line in self._random.sample(lines, count)]

    def comment(self, day: int, lines: list[Any]) -> None:
        for line in lines:
            entry = line if isinstance(line, dict) else {"text": line}
            for _ in range(entry.get("copies", 1)):
                self._post(entry, self._moment_in(day), None)

    def burst(self, burst: dict[str, Any]) -> None:
        for _ in range(burst["count"]):
            second = burst["at"] + self._random.triangular(0, 8, 2)
            day = self._random.choice(burst["days"])
            self._send(self._random.choice(burst["lines"]), burst.get("part", 1), second, day)

    def chatter(self, lines: list[str], count: int) -> None:
        first_day = max(0, (self._video.posted - self._start) // DAY)
        for _ in range(count):
            part = self._random.randint(1, len(self._video.part_seconds))
            second = self._random.uniform(0, self._video.part_seconds[part - 1] - 1)
            self._send(self._random.choice(lines), part, second, self._random.randint(first_day, 2))

    def _post(self, entry: dict[str, Any], posted: int, parent: SampleComment | None) -> None:
        text = entry["text"]
        if parent and parent.root:
            text = f"回复 @观众{parent.user} :{text}"
        comment = SampleComment(
            rpid=_COMMENT_IDS + next(self._serials),
            text=text,
            user=self._video.creator.mid if entry.get("by_creator") else self._viewer(),
            posted=posted,
            root=(parent.root or parent.rpid) if parent else 0,
            parent=parent.rpid if parent else 0,
            likes=entry.get("likes", int(self._random.paretovariate(1.3)) - 1),
        )
        self._video.comments.append(comment)
        if entry.get("is_pinned"):
            self._video.pinned = comment.rpid
        for line in entry.get("replies", ()):
            reply = line if isinstance(line, dict) else {"text": line}
            posted += self._random.randint(60, 900)
            self._post(reply, self._moment_in(reply["day"]) if "day" in reply else posted, comment)

    def _send(self, text: str, part: int, second: float, day: int) -> None:
        danmaku_id, offset_ms = _DANMAKU_IDS + next(self._serials), int(second * 1000)
        self._video.danmaku.append(
            SampleDanmaku(danmaku_id, text, offset_ms, self._viewer(), self._moment_in(day), part)
        )

    def _moment_in(self, day: int) -> int:
        return self._start + day * DAY + self._random.randint(9 * _HOUR, 21 * _HOUR)

    def _viewer(self) -> int:
        return self._random.randint(50_001, 50_900)
