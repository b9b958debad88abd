"""Reads people's labelled files."""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from storage.errors import ReelpulseError
from storage.folders import visible_files
from storage.tables import TextTable, read_labelled

_SPELLINGS = {
    spelling: label
    for label, spellings in {
        "negative": "negative neg 负面 负向 消极 差评 負面 消極 -1",
        "neutral": "neutral neu 中性 中立 中评 0",
        "positive": "positive pos 正面 正向 积极 好评 積極 1 +1",
    }.items()
    for spelling in spellings.split()
}


class Labelled(NamedTuple):
    texts: list[str]
    labels: list[str]


def read_labels(path: Path, split: str | None = None) -> Labelled:
    """The rows of a file that have a text and a label, or those of them in one split."""
    table = read_labelled(path)
    is_wanted = [True] * len(table.rows)
    if split is not None:
        is_wanted = [name == split.casefold() for name in _splits(table)]
    return _labelled(table, is_wanted)


def read_training_labels(paths: Iterable[Path]) -> Labelled:
    """The labelled rows of several files in order, less any whose `split` is test."""
    found = Labelled([], [])
    for table in map(read_labelled, paths):
        splits = _splits(table) if table.has("split") else [""] * len(table.rows)
        texts, labels = _labelled(table, [name != "test" for name in splits])
        found.texts.extend(texts)
        found.labels.extend(labels)
    return found


def read_label_folder(folder: Path) -> Labelled:
    """Every file in a folder such as `<home>/labels`, by name. A missing folder is empty."""
    return read_training_labels(visible_files(folder, "*"))


def _splits(table: TextTable) -> list[str]:
    return [name.strip().casefold() for name in table.column("split")]


def _labelled(table: TextTable, is_wanted: list[bool]) -> Labelled:
    found = Labelled([], [])
    if not table.rows:
        return found
    written = [label.strip().casefold().removesuffix(".0") for label in table.column("label")]
    # A file of only 0 and 1 has two classes, so its 0 is not neutral.
    is_two_class = set(written) <= {"0", "1", ""}
    spellings = _SPELLINGS | {"0": "negative"} if is_two_class else _SPELLINGS
    for text, label, place, wanted in zip(
        table.texts, written, table.places, is_wanted, strict=True
    ):
        if label and label not in spellings:
            raise ReelpulseError(
                f"{table.path}, {place}: the label {label[:30]!r} is unknown: "
                "write positive, neutral or negative."
            )
        if wanted and label and text.strip():
            found.texts.append(text)
            found.labels.append(spellings[label])
    return found
