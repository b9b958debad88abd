"""Reads people's labelled danmaku: the output of `danmaku score`, with a `label` column added."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from ml.danmaku.denoiser import Remark, pools_of
from ml.danmaku.examples import LABELS, Examples
from storage.errors import ReelpulseError
from storage.tables import TextTable, read_labelled

_SPELLINGS = {label: label for label in LABELS} | {
    spelling: label
    for label, spellings in {
        "keep": "good 保留 正常",
        "noise": "噪声 噪音 垃圾",
        "advert": "ad 广告",
        "meaningless": "无意义",
        "irrelevant": "无关",
    }.items()
    for spelling in spellings.split()
}


def read_examples(paths: Iterable[Path], is_wanted: Callable[[str], bool]) -> Examples:
    """Every row is context. A label counts if its row's `split`, in lower case, is wanted."""
    rows = [row for path in paths for row in _rows(read_labelled(path), is_wanted)]
    return Examples.of(pools_of([remark for remark, _ in rows]), (label for _, label in rows))


def _rows(table: TextTable, is_wanted: Callable[[str], bool]) -> Iterator[tuple[Remark, str]]:
    videos, parts = _column(table, "video_id", "video"), _column(table, "part")
    pools = [(video or table.path, part) for video, part in zip(videos, parts, strict=True)]
    offsets, modes = _numbers(table, "offset_ms", "ms"), _numbers(table, "mode")
    remarks = map(Remark, table.texts, pools, offsets, modes)
    # Beside `quality`, a `label` is something else, such as a sentiment.
    labels, splits = _column(table, "quality", "label"), _column(table, "split")
    for remark, label, split, place in zip(remarks, labels, splits, table.places, strict=True):
        if label.casefold() not in _SPELLINGS:
            raise ReelpulseError(
                f"{table.path}, {place}: the label {label[:30]!r} is unknown: "
                "write keep, advert, meaningless, irrelevant or noise."
            )
        if not remark.is_script:
            yield remark, _SPELLINGS[label.casefold()] if is_wanted(split.casefold()) else ""


def _column(table: TextTable, *names: str) -> list[str]:
    """The first of these columns that the table has, or else blanks."""
    name = next(filter(table.has, names), None)
    return [cell.strip() for cell in table.column(name)] if name else [""] * len(table.rows)


def _numbers(table: TextTable, *names: str) -> Iterator[int | None]:
    for cell, place in zip(_column(table, *names), table.places, strict=True):
        try:
            yield round(float(cell)) if cell else None
        except (OverflowError, ValueError):
            raise ReelpulseError(
                f"{table.path}, {place}: {names[0]} is {cell[:30]!r}: write a number, or nothing."
            ) from None
