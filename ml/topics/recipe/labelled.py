"""The real videos that were model-labelled, split by channel.

`labels.tsv` gives each video's id and its central topics; any other candidate is off. A topic is
central when the link is right, and it is the video's subject, performer, show, genre or setting.
"""

import csv
import json
import zlib
from pathlib import Path
from typing import Any, NamedTuple

from ml.topics.candidates import read
from ml.topics.examples import Example
from ml.topics.linker import Linker
from ml.topics.videos import Video, plain_video, video_of

LABELS_FILE = Path(__file__).with_name("labels.tsv")
RECORDS = {
    "bilibili_popular": "Bilibili",
    "youtube_trending_2018": "YouTube",
    "youtube_trending_2017_titles": "YouTube",
}
_SPLITS = 5 * ["training"] + 2 * ["validation"] + 3 * ["test"]


class Labelled(NamedTuple):
    site: str
    video: Video
    central: frozenset[str]


def read_labelled(data: Path, split: str) -> list[Labelled]:
    with LABELS_FILE.open(encoding="utf-8") as lines:
        rows = csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE)
        labels = {row["video_id"]: frozenset(row["central"].split("|")) - {""} for row in rows}
    labelled = []
    for name, site in RECORDS.items():
        for row in read_records(data, name):
            if row["id"] in labels and _SPLITS[_number(row["channel"]) % len(_SPLITS)] == split:
                video = video_of(row["title"], row.get("description"), row["tags"], row["channel"])
                labelled.append(Labelled(site, video, labels.pop(row["id"])))
    return labelled


def read_records(data: Path, name: str) -> list[dict[str, Any]]:
    with (data / "video_metadata" / f"{name}.jsonl").open("rb") as lines:
        return list(map(json.loads, lines))


def titles_alone(labelled: list[Labelled]) -> list[Labelled]:
    """The same videos as a user with only their titles would give them."""
    return [
        each._replace(video=plain_video(each.video.text[: each.video.title_end]))
        for each in labelled
    ]


def examples_of(linker: Linker, labelled: list[Labelled]) -> list[Example]:
    examples = []
    for view in (labelled, titles_alone(labelled)):
        readings = read(linker, [each.video for each in view])
        for (_, video, central), reading in zip(labelled, readings, strict=True):
            group = f"{_number(video.channel or ''):08x}"
            examples += [
                Example(entity, measures, entity in central, group)
                for entity, measures in reading.candidates.items()
            ]
    return examples


def _number(channel: str) -> int:
    return zlib.crc32(channel.encode())
