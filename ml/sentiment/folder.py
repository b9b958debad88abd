"""A model of a user's own, in a folder that `--model` takes."""

from pathlib import Path
from typing import NamedTuple, Self

import numpy as np

from ml.arrays import load_arrays, save_arrays
from ml.sentiment.linear import LinearModel
from ml.sentiment.scorer import MAX_CHARACTERS
from ml.text.language import Language
from storage.formats import refuse_newer

FOLDER_FILE = "model.npz"
FORMAT_VERSION = 1


class FolderModel(NamedTuple):
    model: LinearModel
    language: Language = Language.CHINESE
    length: int = MAX_CHARACTERS
    """How many characters of a text it reads."""

    def save(self, folder: Path) -> None:
        notes = {"version": FORMAT_VERSION, "language": self.language.name, "length": self.length}
        arrays = {name: np.array(note) for name, note in notes.items()}
        save_arrays(folder / FOLDER_FILE, self.model.arrays() | arrays)

    @classmethod
    def load(cls, folder: Path) -> Self:
        saved = load_arrays(path := folder / FOLDER_FILE)
        refuse_newer(str(path), int(saved.get("version", FORMAT_VERSION)), FORMAT_VERSION)
        language = Language[str(saved.get("language", Language.CHINESE.name))]
        length = int(saved.get("length", MAX_CHARACTERS))
        return cls(LinearModel.from_arrays(saved), language, length)
