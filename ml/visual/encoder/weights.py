"""SigLIP's published weights, and the graphs that are built from them once and kept."""

import hashlib
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from filelock import FileLock

from ml.arrays import Floats, load_arrays
from ml.visual import extra
from ml.visual.arrays import DATA
from ml.visual.encoder.shape import MODEL, VERSION
from storage.drafts import write_private
from storage.errors import ReelpulseError
from storage.settings import Settings

WEIGHTS_FILE = "model.safetensors"
RANGES = DATA / "ranges.npz"
# The heads and prompts fit one checkpoint only. This starts the SHA-256 of its `head.probe`.
_PROBE_DIGEST = "01794b5de0e2067b"


def graph_path(settings: Settings, *, is_quantised: bool) -> Path:
    return settings.cache_dir / "vision" / f"{VERSION}-{'int8' if is_quantised else 'float32'}.onnx"


def is_built(settings: Settings) -> bool:
    """Whether the first picture can be embedded without a download."""
    return any(graph_path(settings, is_quantised=choice).exists() for choice in (True, False))


def built_graph(settings: Settings, *, is_quantised: bool) -> Path:
    """The graph's file, which the first caller builds while any others wait."""
    extra.require()
    path = graph_path(settings, is_quantised=is_quantised)
    if not path.exists():
        from ml.visual.encoder.tower import Tower

        path.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(path.with_suffix(".lock")):
            if not path.exists():
                tower = Tower(published_weights(settings), _ranges() if is_quantised else None)
                write_private(path, tower.embedding_model())
    return path


def published_weights(settings: Settings) -> Callable[[str], Floats]:
    """Looks up a tensor of the picture tower, in the user's folder or else on the model hub."""
    from safetensors import SafetensorError, safe_open

    folder = settings.vision_model_dir
    path = folder / WEIGHTS_FILE if folder else _download()
    try:
        tensors: Any = safe_open(path, "np")
        probe = tensors.get_tensor("vision_model.head.probe")
    except (OSError, SafetensorError, TypeError):
        probe = np.zeros(0)
    if not hashlib.sha256(probe.tobytes()).hexdigest().startswith(_PROBE_DIGEST):
        raise ReelpulseError(f"{path} is missing, damaged or not {MODEL}: download it again.")
    return lambda name: tensors.get_tensor(f"vision_model.{name}")


def _download() -> Path:
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    import huggingface_hub as hub

    if isinstance(cached := hub.try_to_load_from_cache(MODEL, WEIGHTS_FILE), str):
        return Path(cached)
    try:
        # Ask once first: the download would retry an unreachable hub, aloud, for up to minutes.
        hub.get_hf_file_metadata(hub.hf_hub_url(MODEL, WEIGHTS_FILE))
        return Path(hub.hf_hub_download(MODEL, WEIGHTS_FILE))
    except Exception as error:  # The hub's and its HTTP client's errors share no base class.
        raise ReelpulseError(
            f"Could not download {MODEL} ({type(error).__name__}): check the network, set "
            f"HF_ENDPOINT to a mirror, or set vision_model_dir to a folder with its {WEIGHTS_FILE}."
        ) from error


def _ranges() -> dict[str, Floats]:
    return {name: values.astype(np.float32) for name, values in load_arrays(RANGES).items()}
