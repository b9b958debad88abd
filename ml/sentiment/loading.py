"""Finds a model by its name or folder, and gives it a version."""

import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from zipfile import BadZipFile

from ml.sentiment.distilled import WIDE_SUFFIX, DistilledModel
from ml.sentiment.folder import FOLDER_FILE, FolderModel
from ml.sentiment.lexicon import LexiconModel
from ml.sentiment.linear import AmendedModel, LinearModel
from ml.sentiment.model import SHIPPED, Model
from ml.sentiment.registry import SHIPPED_NAME, Registry, State
from ml.sentiment.scorer import Scorer
from ml.text.language import Language
from ml.text.versioning import model_digest
from storage.errors import ReelpulseError

DEFAULT_NAME = "deep"
SHIPPED_FILES = {
    "deep": "deep.onnx",
    "svm": "svm.npz",
    "maxent": "maxent.npz",
    "naive-bayes": "naive-bayes.npz",
    "lexicon": "lexicon.json",
}
ENGLISH_FILE = "english.npz"

_SCORING_MODULES = ("distilled", "lexicon", "linear", "model", "scorer")


def load_model(name: str | None = None, models_dir: Path | None = None) -> Scorer:
    """A shipped model, one of the home's, or the one in a folder; by default the champion.

    `models_dir` is the home's; without it, only shipped models and folders are found.
    """
    registry = Registry(models_dir) if models_dir else None
    state = registry.read() if registry else State()
    trained = [entry.name for entry in state.entries]
    name = state.champion if name is None else name
    name = DEFAULT_NAME if name == SHIPPED_NAME else name
    if name in SHIPPED_FILES:
        model, files = _read_shipped(name)
    elif registry and name in trained:
        base, files = _read_shipped(DEFAULT_NAME)
        files.append(registry.file_of(name))
        with _explained(files[-1], "run `reelpulse sentiment rollback`"):
            model = AmendedModel(base, LinearModel.load(files[-1]))
    elif (Path(name) / FOLDER_FILE).is_file():
        return _load_folder(Path(name))
    else:
        choices = ", ".join([*SHIPPED_FILES, *trained])
        raise ReelpulseError(
            f"There is no model {name}: choose from {choices}, or give a folder with {FOLDER_FILE}."
        )
    return Scorer(f"{name}-{_fingerprint(files)}", model, _english)


def _read_shipped(name: str) -> tuple[Model, list[Path]]:
    path = SHIPPED / SHIPPED_FILES[name]
    if name == "deep":
        return DistilledModel(path), [path, path.with_suffix(WIDE_SUFFIX)]
    return (LexiconModel if name == "lexicon" else LinearModel).load(path), [path]


def _load_folder(folder: Path) -> Scorer:
    with _explained(folder / FOLDER_FILE, "train it again"):
        own = FolderModel.load(folder)
    if own.language is Language.CHINESE:
        version = _fingerprint([folder / FOLDER_FILE])
        return Scorer(f"folder-{version}", own.model, _english, own.length)
    chinese, files = _read_shipped(DEFAULT_NAME)
    version = _fingerprint([*files, folder / FOLDER_FILE])
    return Scorer(f"folder-{version}", chinese, lambda: own.model, own.length)


@contextmanager
def _explained(path: Path, cure: str) -> Iterator[None]:
    try:
        yield
    except (BadZipFile, EOFError, KeyError, OSError, ValueError, zlib.error):
        raise ReelpulseError(f"The model file {path} is missing or damaged: {cure}.") from None


@cache
def _english() -> Model:
    return LinearModel.load(SHIPPED / ENGLISH_FILE)


def _fingerprint(model_files: list[Path]) -> str:
    """Covers all that a score depends on: weights, word lists, code and the two dictionaries."""
    code = [Path(__file__).with_name(f"{module}.py") for module in _SCORING_MODULES]
    return model_digest([*model_files, SHIPPED / ENGLISH_FILE, *code])
