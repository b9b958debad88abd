"""A model of a user's own, in a folder that `--model` takes."""

from pathlib import Path
from typing import NamedTuple, Self

import numpy as np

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
        folder.mkdir(parents=True, exist_ok=True)
        notes = {"version": FORMAT_VERSION, "language": self.language.name, "length": self.length}
        self.model.save(folder / FOLDER_FILE, notes)

    @classmethod
    def load(cls, folder: Path) -> Self:
        path = folder / FOLDER_FILE
        with np.load(path, allow_pickle=False) as saved:
            refuse_newer(str(path), int(saved.get("version", FORMAT_VERSION)), FORMAT_VERSION)
            language = Language[str(saved.get("language", Language.CHINESE.name))]
            return cls(LinearModel.load(path), language, int(saved.get("length", MAX_CHARACTERS)))
