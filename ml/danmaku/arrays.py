"""Model files hold plain arrays: loading one can run no code."""

from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Arrays = dict[str, NDArray[Any]]


def save_arrays(path: Path, arrays: Arrays) -> None:
    """A night that starts meanwhile reads the old file or the new one, never half of each."""
    path.parent.mkdir(parents=True, exist_ok=True)
    unfinished = path.with_suffix(".part")
    with unfinished.open("wb") as file:
        np.savez_compressed(file, allow_pickle=False, **arrays)
    unfinished.replace(path)


def load_arrays(path: Path) -> Arrays:
    with np.load(path, allow_pickle=False) as saved:
        return dict(saved)
