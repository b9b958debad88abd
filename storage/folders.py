"""Lists the files that people keep in a folder."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from storage.errors import ReelpulseError

# Hidden files and folders, Excel's lock files, and what macOS adds to an archive.
_STRAY_PREFIXES = (".", "~$", "__MACOSX")


def visible_files(folder: Path, pattern: str = "**/*") -> list[Path]:
    """By name, and by default at any depth. A missing folder is empty."""
    return [
        path
        for path in sorted(folder.glob(pattern))
        if not any(part.startswith(_STRAY_PREFIXES) for part in path.relative_to(folder).parts)
        and path.is_file()
    ]


def files_at(paths: Iterable[Path], is_wanted: Callable[[Path], object]) -> Iterator[Path]:
    """Each file that is named, whatever it is, and the wanted files of each folder."""
    for path in paths:
        if not path.exists():
            raise ReelpulseError(f"There is no {path}: check its name.")
        yield from filter(is_wanted, visible_files(path)) if path.is_dir() else [path]
