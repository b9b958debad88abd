"""Finds a model by its name or folder, and gives it a version."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from ml.arrays import DAMAGE
from ml.sentiment.folder import FOLDER_FILE, FolderModel
from ml.sentiment.lexicon import LexiconModel
from ml.sentiment.linear import AmendedModel, LinearModel
from ml.sentiment.model import SHIPPED, Logits, Model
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

_SCORING_MODULES = ("distilled", "features", "lexicon", "linear", "model", "scorer")


@dataclass(frozen=True)
class _Shipped:
    """Read when it first scores, and once a process: a night often needs only its version."""

    path: Path

    def predict(self, folded: Sequence[str]) -> Logits:
        return _read(self.path).predict(folded)

    @property
    def files(self) -> list[Path]:
        return sorted(SHIPPED.glob(f"{self.path.stem}.*"))


_DEFAULT = _Shipped(SHIPPED / SHIPPED_FILES[DEFAULT_NAME])
_ENGLISH = _Shipped(SHIPPED / ENGLISH_FILE)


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
        shipped = _Shipped(SHIPPED / SHIPPED_FILES[name])
        return Scorer(_version(name, *shipped.files), shipped, _ENGLISH)
    if registry and name in trained:
        return _load_trained(name, registry.file_of(name))
    if (Path(name) / FOLDER_FILE).is_file():
        return _load_folder(Path(name))
    choices = ", ".join([*SHIPPED_FILES, *trained])
    raise ReelpulseError(
        f"There is no model {name}: choose from {choices}, or give a folder with {FOLDER_FILE}."
    )


def _load_trained(name: str, path: Path) -> Scorer:
    with _explained(path, "run `reelpulse sentiment rollback`"):
        model = AmendedModel(_DEFAULT, LinearModel.load(path))
    return Scorer(_version(name, *_DEFAULT.files, path), model, _ENGLISH)


def _load_folder(folder: Path) -> Scorer:
    with _explained(path := folder / FOLDER_FILE, "train it again"):
        own = FolderModel.load(folder)
    lengths = {own.language: own.length}
    if own.language is Language.CHINESE:
        return Scorer(_version("folder", path), own.model, _ENGLISH, lengths)
    return Scorer(_version("folder", *_DEFAULT.files, path), _DEFAULT, own.model, lengths)


@cache
def _read(path: Path) -> Model:
    if path == _DEFAULT.path:
        from ml.sentiment.distilled import DistilledModel  # onnxruntime is slow to import.

        return DistilledModel(path)
    return (LexiconModel if path.suffix == ".json" else LinearModel).load(path)


@contextmanager
def _explained(path: Path, cure: str) -> Iterator[None]:
    try:
        yield
    except (*DAMAGE, OSError):
        raise ReelpulseError(f"The model file {path} is missing or damaged: {cure}.") from None


def _version(name: str, *model_files: Path) -> str:
    """Covers all that a score depends on: weights, word lists, code and the two dictionaries."""
    code = [Path(__file__).with_name(f"{module}.py") for module in _SCORING_MODULES]
    return f"{name}-{model_digest([*model_files, _ENGLISH.path, *code])}"
