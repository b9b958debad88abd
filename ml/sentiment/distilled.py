"""Runs the distilled model: a network in one ONNX file, plus a wide linear model."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import onnxruntime

from ml.arrays import Floats
from ml.cores import core_count
from ml.sentiment.linear import LinearModel
from ml.sentiment.model import EMOTIONS, FLAGS, POLARITIES, Logits
from ml.text.glosses import spelled_out
from ml.text.words import segmenter

VOCABULARY_KEY = "vocabulary"
WIDE_SUFFIX = ".npz"
ID_TYPE = np.dtype("<u2")
UNKNOWN_ID = 0
OUTPUT_COUNT = len(POLARITIES) + len(EMOTIONS) + len(FLAGS)
# Where the outputs part into polarity, emotion and flags.
OUTPUT_CUTS = [len(POLARITIES), len(POLARITIES) + len(EMOTIONS)]
# A thread seldom waits for Python's lock, and the work still fits the processor's cache.
WORDS_PER_BATCH = 4_000
MAX_THREADS = 8


class WordIds(dict[str, bytes]):
    """Each word's id, as bytes, so that a text is encoded by one join. Ids start at 1."""

    def __init__(self, vocabulary: Sequence[str]) -> None:
        ids = np.arange(1, len(vocabulary) + 1, dtype=ID_TYPE).view(f"V{ID_TYPE.itemsize}")
        super().__init__(zip(vocabulary, ids.tolist(), strict=True))

    def __missing__(self, word: str) -> bytes:
        """An unknown word is spelled out, and an unknown character is UNKNOWN_ID."""
        return b"".join([self.get(character, bytes(ID_TYPE.itemsize)) for character in word])

    def encode(self, words: Sequence[str]) -> bytes:
        return b"".join(map(self.__getitem__, words))


class Network:
    """Word vectors under a two-way LSTM. The file holds its vocabulary too."""

    def __init__(self, path: Path) -> None:
        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        self._session = onnxruntime.InferenceSession(path, options, ["CPUExecutionProvider"])
        metadata = self._session.get_modelmeta().custom_metadata_map
        self._word_ids = WordIds(metadata[VOCABULARY_KEY].split("\n"))

    def outputs(self, cut_texts: Sequence[Sequence[str]]) -> Floats:
        encoded = list(map(self._word_ids.encode, cut_texts))
        outputs = np.empty((len(encoded), OUTPUT_COUNT), np.float32)

        def run(rows: list[int]) -> None:
            ids = np.frombuffer(b"".join([encoded[row] for row in rows]), ID_TYPE)
            feed = {"ids": ids.reshape(len(rows), -1).T.astype(np.int32)}
            outputs[rows] = self._session.run(None, feed)[0]

        # A batch a core: onnxruntime's own threads would spin, and lose on a busy machine.
        with ThreadPoolExecutor(core_count(MAX_THREADS)) as threads:
            list(threads.map(run, _batches(encoded)))
        return outputs


class DistilledModel:
    """The network reads word order. The wide model knows rare phrases that it would forget."""

    def __init__(self, path: Path) -> None:
        self._network = Network(path)
        self._wide = LinearModel.load(path.with_suffix(WIDE_SUFFIX))

    def predict(self, folded: Sequence[str]) -> Logits:
        folded = list(map(spelled_out, folded))
        cut_texts = list(map(segmenter().cut, folded))
        with ThreadPoolExecutor(1) as thread:
            deep = thread.submit(self._network.outputs, cut_texts)
            wide = self._wide.sums(folded, cut_texts)
        return Logits(*np.split(deep.result() + wide, OUTPUT_CUTS, axis=1))


def _batches(encoded: Sequence[bytes]) -> Iterator[list[int]]:
    """Row numbers of texts of equal length: no padding to compute, or to sway a score."""
    rows_by_length = defaultdict(list)
    for row, ids in enumerate(encoded):
        rows_by_length[len(ids) // ID_TYPE.itemsize].append(row)
    for length, rows in rows_by_length.items():
        size = max(1, WORDS_PER_BATCH // length)
        for start in range(0, len(rows), size):
            yield rows[start : start + size]
