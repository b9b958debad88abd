"""The arrays that models work on, and the files that hold them. Loading one can run no code."""

import zlib
from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from itertools import count
from pathlib import Path
from typing import Any, TypeVar
from zipfile import BadZipFile

import numpy as np
from numpy.typing import NDArray

from storage.drafts import private_draft

Floats = NDArray[np.floating]
Integers = NDArray[np.integer]
Mask = NDArray[np.bool_]
Arrays = dict[str, NDArray[Any]]
Key = TypeVar("Key", bound=Hashable)

# What reading a model raises, when its file is cut short or holds something else.
DAMAGE = (BadZipFile, EOFError, KeyError, ValueError, zlib.error)


def softmax(logits: Floats) -> Floats:
    """Each row as probabilities."""
    odds: Floats = np.exp(logits - logits.max(axis=1, keepdims=True))
    odds /= odds.sum(axis=1, keepdims=True)
    return odds


def numbered(values: Iterable[Key]) -> tuple[list[Key], Integers]:
    """The distinct values, and each value's place among them."""
    places: defaultdict[Key, int] = defaultdict(count().__next__)
    numbers = np.fromiter(map(places.__getitem__, values), np.int64)
    return list(places), numbers


def pack_lines(lines: Sequence[str]) -> NDArray[np.uint8]:
    """Texts as UTF-8. An array of strings would give each the width of the longest."""
    return np.frombuffer("\n".join(lines).encode(), np.uint8)


def unpack_lines(packed: NDArray[np.uint8]) -> list[str]:
    return packed.tobytes().decode().split("\n")


def save_arrays(path: Path, arrays: Arrays) -> None:
    """A night that starts meanwhile reads the old file or the new one, never half of each."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with private_draft(path) as file:
        np.savez_compressed(file, allow_pickle=False, **arrays)


def load_arrays(path: Path) -> Arrays:
    with np.load(path, allow_pickle=False) as saved:
        return dict(saved)
