"""Whether the `vision` extra is installed. Asking imports none of it."""

from importlib.util import find_spec

from storage.errors import ReelpulseError

NOT_INSTALLED = "Pictures are scored only with the vision extra: pip install 'reelpulse[vision]'."


def is_installed() -> bool:
    return all(map(find_spec, ("huggingface_hub", "onnx", "safetensors", "vaderSentiment")))


def require() -> None:
    if not is_installed():
        raise ReelpulseError(NOT_INSTALLED)
