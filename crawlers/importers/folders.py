"""Finds the files to import in a folder."""

from pathlib import Path

from storage.errors import ReelpulseError

# Not .txt, which in a folder is more often a note or a log than a list of comments.
_SUFFIXES = (".csv", ".tsv", ".json", ".jsonl", ".ndjson", ".xlsx", ".xls", ".xml", ".pb", "seg.so")
# Hidden files, Excel's lock files, and what macOS adds to an archive.
_IGNORED_PREFIXES = (".", "~$", "__MACOSX")


def visible_files(folder: Path) -> list[Path]:
    return [
        path
        for path in sorted(folder.rglob("*"))
        if not any(part.startswith(_IGNORED_PREFIXES) for part in path.relative_to(folder).parts)
        and path.is_file()
    ]


def files_in(folder: Path) -> list[Path]:
    files = [
        path
        for path in visible_files(folder)
        if path.name.lower().removesuffix(".gz").endswith(_SUFFIXES)
    ]
    if not files:
        raise ReelpulseError(f"{folder} has no CSV, JSON, Excel or danmaku file: check the path.")
    return files
