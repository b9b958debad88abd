"""Finds, versions, reads and writes noise models."""

from pathlib import Path

import numpy as np

from ml.arrays import DAMAGE, load_arrays, save_arrays
from ml.danmaku.denoiser import Denoiser
from ml.text.versioning import model_digest
from storage.errors import ReelpulseError

HERE = Path(__file__).parent
SHIPPED = {name: HERE / "models" / f"{name}.npz" for name in ("linear", "gcced")}
# The file that makes a folder a model.
FOLDER_FILE = "denoiser.npz"


def own_file(models_dir: Path) -> Path:
    """Where a home keeps the model that it trained."""
    return models_dir / "danmaku" / FOLDER_FILE


def find_model(name: str | None = None, models_dir: Path | None = None) -> Path:
    """A shipped model or the one in a folder; by default the home's own, or else `linear`."""
    if name is None:
        if models_dir and own_file(models_dir).is_file():
            return own_file(models_dir)
        return SHIPPED["linear"]
    path = SHIPPED.get(name, Path(name) / FOLDER_FILE)
    if not path.is_file():
        raise ReelpulseError(
            f"There is no noise model {name}: choose from {', '.join(SHIPPED)}, "
            f"or give a folder with {FOLDER_FILE}."
        )
    return path


def version_of(path: Path) -> str:
    """Covers all that a verdict or a highlight depends on, and loads none of it."""
    sources = [*HERE.glob("*.py"), *HERE.glob("*.toml"), *HERE.glob("gcced/*.py")]
    digest = model_digest([path, *sorted(sources)])
    return f"{path.stem if path in SHIPPED.values() else 'own'}-{digest}"


def load_denoiser(path: Path = SHIPPED["linear"]) -> Denoiser:
    # A night with no danmaku asks only for the version, and need not wait for scipy.
    from ml.danmaku.gcced.model import GccedModel
    from ml.danmaku.linear import LinearModel

    try:
        saved = load_arrays(path)
        kind = GccedModel if "edges" in saved else LinearModel
        return Denoiser(kind.from_arrays(saved), float(saved["threshold"]))
    except DAMAGE:
        raise ReelpulseError(
            f"The noise model {path} is damaged or outdated: delete it, or train it again."
        ) from None


def save_denoiser(denoiser: Denoiser, path: Path) -> None:
    save_arrays(path, denoiser.model.arrays() | {"threshold": np.array(denoiser.threshold)})
