"""Lists the files that people keep in a folder of labels."""

from pathlib import Path

# Left by editors and file managers: .DS_Store, Excel's ~$labels.xlsx.
_STRAY_PREFIXES = (".", "~$")


def label_files(folder: Path, pattern: str = "*") -> list[Path]:
    files = (path for path in sorted(folder.glob(pattern)) if path.is_file())
    return [path for path in files if not path.name.startswith(_STRAY_PREFIXES)]
