"""Turns pictures into embeddings: on a GPU in float32, or else in 8 bits, a picture to a core."""

import threading
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
from PIL import Image

from ml.arrays import Floats
from ml.cores import core_count
from ml.video.decoding import Pixels
from ml.visual.encoder.shape import PIXELS, SIDE
from ml.visual.encoder.weights import built_graph
from storage.errors import ReelpulseError
from storage.settings import Settings

CUDA, CPU = "CUDAExecutionProvider", "CPUExecutionProvider"
_MOST_THREADS = 16


def thread_count() -> int:
    return core_count(_MOST_THREADS)


def squared(pixels: Pixels) -> Pixels:
    """Squeezed, not cropped, as SigLIP's training pictures were."""
    return np.asarray(Image.fromarray(pixels).resize((SIDE, SIDE), Image.Resampling.BICUBIC))


def open_session(model: Any, provider: str = CPU) -> Any:
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.log_severity_level = 3
    return onnxruntime.InferenceSession(model, options, [provider])


class Encoder:
    """Loads the model when the first picture comes. Threads may share it."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._session: Any = None
        self._failure: ReelpulseError | None = None
        self._loading = threading.Lock()
        self._cores = ThreadPoolExecutor(thread_count())

    def load(self) -> str:
        """Get the model ready, and name the provider that runs it."""
        with self._loading:
            if self._failure:  # Or each waiting thread would try the download in its turn.
                raise self._failure
            try:
                self._session = self._session or self._on_gpu() or self._open(CPU)
            except ReelpulseError as failure:
                self._failure = failure
                raise
        return str(self._session.get_providers()[0])

    def embed(self, pictures: Sequence[Pixels]) -> Floats:
        """Picture, layer, channel. Rounded to the 16 bits in which they are stored."""
        self.load()
        return np.array(list(self._cores.map(self._embed_one, pictures)), np.float16)

    def _embed_one(self, pixels: Pixels) -> Any:
        return self._session.run(None, {PIXELS: squared(pixels)})[0]

    def _on_gpu(self) -> Any:
        import onnxruntime

        if CUDA not in onnxruntime.get_available_providers():
            return None
        # The GPU build lists CUDA on a machine without a card too, and then settles for the CPU.
        session = self._open(CUDA)
        return session if CUDA in session.get_providers() else None

    def _open(self, provider: str) -> Any:
        from onnxruntime.capi.onnxruntime_pybind11_state import Fail, InvalidProtobuf

        path = built_graph(self._settings, is_quantised=provider == CPU)
        try:
            return open_session(path, provider)
        except (Fail, InvalidProtobuf):
            raise ReelpulseError(f"{path} is damaged: delete it, and it is built again.") from None
