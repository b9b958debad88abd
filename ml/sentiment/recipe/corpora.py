"""The public data sets that the bundled models are trained and measured on."""

import csv
import gzip
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from ml.text.folding import fold

Row = dict[str, str]

COMMENTS = "sentiment/short_video_model_labelled"
HUMAN_TEST = "sentiment/bilibili_human_test"
EMOTIONS = "sentiment/smp2020_usual"
WEIBO = "sentiment/weibo2018"
ENGLISH = "sentiment/tiktok_english"
DANMAKU = "danmaku/quality_model_labelled"
ENGLISH_REVIEWS = "cross_domain/amazon_english"
ADVERTS = "spam/weibo_adverts"
UNLABELLED = (
    "comments/varied",
    "danmaku/varied",
    "comments/douyin_bilibili_events",
    "comments/bilibili_threads",
    "danmaku/one_season",
    "danmaku/weighted",
)
_EMOTION_DEV_ONE_IN = 15


@dataclass(frozen=True)
class Corpora:
    """A folder of gzipped, unquoted TSV files; the model card lists them."""

    folder: Path

    def rows(self, name: str, split: str | None = None) -> list[Row]:
        """The rows of one data set, or of one of its splits."""
        with gzip.open(self.folder / f"{name}.tsv.gz", "rt", encoding="utf-8", newline="") as file:
            rows = csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE)
            return [row for row in rows if split is None or row["split"] == split]

    def training_rows(self, name: str) -> list[Row]:
        return self.without_held_out(self.rows(name, "train"))

    def without_held_out(self, rows: list[Row]) -> list[Row]:
        """The rows whose text no dev or test split holds."""
        return [row for row in rows if fold(row["text"]) not in self.held_out_texts]

    def polarity_rows(self) -> list[Row]:
        """The in-domain training rows: comments, then danmaku, which carry no flags."""
        return self.training_rows(COMMENTS) + self.training_rows(DANMAKU)

    def emotion_rows(self) -> tuple[list[Row], list[Row]]:
        """Training and dev rows. The data set has no dev split, so one is cut from its train."""
        rows = self.training_rows(EMOTIONS)
        dev = rows[::_EMOTION_DEV_ONE_IN]
        dev_texts = {fold(row["text"]) for row in dev}
        return [row for row in rows if fold(row["text"]) not in dev_texts], dev

    def unlabelled_texts(self, name: str) -> list[str]:
        """The distinct texts of a data set, folded, less those of any dev or test split."""
        folded = dict.fromkeys(fold(row["text"]) for row in self.rows(name))
        return [text for text in folded if text and text not in self.held_out_texts]

    @cached_property
    def held_out_texts(self) -> frozenset[str]:
        """Every dev and test text, folded."""
        names = (COMMENTS, HUMAN_TEST, EMOTIONS, WEIBO, DANMAKU, ENGLISH)
        rows = (row for name in names for row in self.rows(name))
        return frozenset(fold(row["text"]) for row in rows if row.get("split") != "train")
