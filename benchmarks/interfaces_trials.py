"""The inputs of one size, and the home that takes them. benchmarks/interfaces.py uses this."""

import csv
import gzip
import json
import random
import shlex
import shutil
import subprocess
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from homes import VIDEO_COUNT, Row, write_studio, write_table
from timing import REELPULSE, environment

from crawlers.importers.importer import Importer
from crawlers.importers.options import ImportOptions
from ml.topics.knowledge.loading import DEMO_KNOWLEDGE
from ml.visual.reactions.bayes import LEAST_PICTURES
from storage.landing import LandingZone
from storage.settings import Settings

PLATFORM = "bilibili"
# Reactions are learnt only where there is a link to find, so each kind of poster draws one word.
REACTIONS = {"Dog": "可爱", "Lake": "风景", "Cat": "可爱", "Beach": "风景"}
POSTER_COUNT = LEAST_PICTURES + 2
_PAIRED_CLIPS = ("toy_pig", "flower", "toy_rabbit", "carphone", "bunny_burrow", "bikes")
_TIMEOUT_SECONDS = 600


class Size(NamedTuple):
    name: str
    comments: int
    labels: int
    danmaku_labels: int
    titles: int
    pictures: int
    clips: int
    clip: str


SIZES = {
    "small": Size("small", 1_000, 500, 3_000, 20, 2, 2, "car_park.mp4"),
    "large": Size("large", 100_000, 5_000, 8_500, 2_000, 20, 8, "doorknob.mp4"),
}


class Step(NamedTuple):
    name: str
    work: Callable[[], object]
    amount: int = 0
    unit: str = ""
    repeats: int = 1
    is_once: bool = False
    """Its work is the same at any size."""
    is_set_up: bool = False
    """Shown only if it fails."""


class CommandError(Exception):
    pass


@dataclass
class Trial:
    size: Size
    data: Path
    folder: Path

    @property
    def settings(self) -> Settings:
        return Settings(home=self.folder / "home")

    @property
    def restored(self) -> Settings:
        return Settings(home=self.folder / "restored")

    @property
    def knowledge(self) -> Path:
        return DEMO_KNOWLEDGE if self.size.name == "small" else self.data / "topics/kb"

    def run(self, line: str, home: Settings | None = None, stdin: str = "") -> None:
        """Run a command in the inputs' folder, with its output going to a file."""
        with (self.folder / "output").open("wb") as output:
            ended = subprocess.run(
                [REELPULSE, *shlex.split(line)],
                cwd=self.folder,
                env=environment((home or self.settings).home),
                input=stdin.encode(),
                stdout=output,
                stderr=subprocess.PIPE,
                timeout=_TIMEOUT_SECONDS,
            )
        if ended.returncode:
            raise CommandError(ended.stderr.decode()[-500:])

    def command(
        self, name: str, arguments: str = "", amount: int = 0, unit: str = "", **options: Any
    ) -> Step:
        return Step(f"`{name}`", lambda: self.run(f"{name} {arguments}"), amount, unit, **options)

    def write_inputs(self) -> None:
        size, data = self.size, self.data
        for name in ("studio", "pictures", "clips"):
            (self.folder / name).mkdir(parents=True)
        texts = [row["text"] for row in _shuffled(data / "comments/douyin_bilibili_events.tsv.gz")]
        write_studio(self.folder / "studio", texts, size.comments)
        labels = _shuffled(data / "sentiment/weibo2018.tsv.gz")[: size.labels]
        danmaku = _rows(data / "danmaku/weighted.tsv.gz")[: size.comments]
        judged = _shuffled(data / "danmaku/quality_model_labelled.tsv.gz")[: size.danmaku_labels]
        popular = _videos(data / "topics/video_metadata/bilibili_popular.jsonl")
        trending = _videos(data / "topics/video_metadata/youtube_trending_2017_titles.jsonl")
        today = datetime.now(self.settings.timezone).date()
        tables = {
            "today": [{"video_id": "v0", "snapshot_date": today, "view_count": 20_000}],
            "texts": [{"text": text} for text in texts[: size.comments]],
            "target": [{"text": text} for text in texts[: size.labels]],
            "labels": [{"text": row["text"], "label": row["label"]} for row in labels],
            "danmaku": [_danmaku(row, row["cid"]) for row in danmaku],
            "danmaku_labels": judged,
            "titles": (popular + trending)[: size.titles],
            "studio/danmaku": [
                _danmaku(row, f"v{int(row['cid']) % VIDEO_COUNT}")
                for row in danmaku[: size.comments // 10]
            ],
            "studio/videos_retitled": [
                {"video_id": f"v{number}", **video}
                for number, video in enumerate(popular[: min(size.titles, VIDEO_COUNT)])
            ],
            "studio/reactions": [
                {"video_id": f"v{video}", "user_id": f"fan{fan}", "text": f"{word}，{opening}"}
                for video, (_, word) in enumerate(self._posters())
                for fan, opening in enumerate(("喜欢", "太棒了", "真不错", "收藏了", "来了") * 2)
            ],
        }
        for name, rows in tables.items():
            write_table(self.folder / f"{name}.csv", rows)
        for number, picture in enumerate(sorted(data.glob("images/oasis/*"))[: size.pictures]):
            shutil.copy(picture, self.folder / f"pictures/{number}.jpg")
        pairs = [clip for name in _PAIRED_CLIPS for clip in data.glob(f"videos/*/{name}[._]*")]
        for number, clip in enumerate(pairs[: size.clips]):
            shutil.copy(clip, self.folder / f"clips/{number:02}{clip.suffix}")
        shutil.copy(data / "videos/distinct" / size.clip, self.folder / "clip.mp4")

    def land_media(self) -> None:
        """In one process, since the command takes one video at a time."""
        posters = [path for path, _ in self._posters()]
        with LandingZone(self.settings) as zone:
            importer = Importer(self.settings, zone)
            for paths in (posters, sorted((self.folder / "clips").iterdir())):
                for video, path in enumerate(paths):
                    options = ImportOptions(platform=PLATFORM, video=f"v{video}")
                    importer.run(path, options, lambda _: None)

    def _posters(self) -> list[tuple[Path, str]]:
        rows = _shuffled(self.data / "images/oasis.tsv")
        return [
            (self.data / "images" / row["file"], word)
            for row in rows
            if (word := REACTIONS.get(row["theme"]))
        ][:POSTER_COUNT]


@cache
def _rows(path: Path) -> list[Row]:
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def _shuffled(path: Path) -> list[Row]:
    return random.Random(0).sample(_rows(path), len(_rows(path)))


def _videos(path: Path) -> list[Row]:
    with path.open(encoding="utf-8") as file:
        return [
            {"title": video["title"], "tags": ",".join(video.get("tags") or [])}
            for video in map(json.loads, file)
        ]


def _danmaku(row: Row, video_id: str) -> Row:
    return {"video_id": video_id, "offset_ms": row["ms"], "text": row["text"]}
