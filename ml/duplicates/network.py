"""A trained hasher: affine layers, rectified between, whose last signs are the bits."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np

from ml.arrays import Floats, load_arrays
from ml.duplicates.imaging import Bytes


@dataclass
class Network:
    # Each has its biases in its last row.
    layers: list[Floats]

    def activations(self, features: Floats) -> list[Floats]:
        """What enters each layer, and last the logits of the bits."""
        found = [features]
        for depth, layer in enumerate(self.layers, start=1):
            output = found[-1] @ layer[:-1] + layer[-1]
            found.append(np.maximum(output, 0) if depth < len(self.layers) else output)
        return found

    def gradients(self, inputs: list[Floats], by_logits: Floats) -> list[Floats]:
        """Backpropagation, from what entered each layer."""
        found, by_output = [], by_logits
        for layer, entered in zip(self.layers[::-1], inputs[::-1], strict=True):
            found.append(np.vstack([entered.T @ by_output, by_output.sum(axis=0)]))
            if layer is not self.layers[0]:
                by_output = by_output @ layer[:-1].T * (entered > 0)
        return found[::-1]

    def codes(self, features: Floats) -> Bytes:
        return np.packbits(self.activations(features)[-1] > 0, axis=1)

    def save(self, path: Path) -> None:
        np.savez_compressed(path, *(layer.astype(np.float16) for layer in self.layers))

    @classmethod
    def load(cls, path: Path) -> Self:
        return cls([layer.astype(np.float32) for layer in load_arrays(path).values()])
