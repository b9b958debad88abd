"""Finds the files to import in a folder."""

from pathlib import Path

from storage.errors import ReelpulseError
from storage.folders import visible_files

# Not .txt, which in a folder is more often a note or a log than a list of comments.
_SUFFIXES = (".csv", ".tsv", ".json", ".jsonl", ".ndjson", ".xlsx", ".xls", ".xml", ".pb", "seg.so")


def files_in(folder: Path) -> list[Path]:
    files = [
        path
        for path in visible_files(folder)
        if path.name.lower().removesuffix(".gz").endswith(_SUFFIXES)
    ]
    if not files:
        raise ReelpulseError(f"{folder} has no CSV, JSON, Excel or danmaku file: check the path.")
    return files
