"""Model files hold plain arrays: loading one can run no code."""

from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from storage.drafts import private_draft

Arrays = dict[str, NDArray[Any]]


def save_arrays(path: Path, arrays: Arrays) -> None:
    """A night that starts meanwhile reads the old file or the new one, never half of each."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with private_draft(path) as file:
        np.savez_compressed(file, allow_pickle=False, **arrays)


def load_arrays(path: Path) -> Arrays:
    with np.load(path, allow_pickle=False) as saved:
        return dict(saved)
