"""The trained network. It runs on numpy alone, since training ends by convolving the graph."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from ml.arrays import Arrays, Floats, pack_lines, softmax, unpack_lines
from ml.danmaku.gcced.encoding import encode
from ml.danmaku.gcced.graph import WordGraph, ones_at
from ml.danmaku.pools import Pools

LAYERS = ("vectors", "distances", "scale", "shift", "hidden", "hidden_bias", "out", "out_bias")


@dataclass(frozen=True)
class GccedModel:
    graph: WordGraph
    layers: Arrays

    def predict(self, pools: Pools) -> Floats:
        found, layers = encode(pools, self.graph), self.layers
        context = (found.context @ layers["vectors"])[found.slot_of]
        context += found.distances @ layers["distances"]
        joined = np.hstack([found.own @ layers["vectors"], context])
        hidden = (joined * layers["scale"] + layers["shift"]) @ layers["hidden"]
        return softmax(
            (hidden + layers["hidden_bias"]).clip(0) @ layers["out"] + layers["out_bias"]
        )

    def arrays(self) -> Arrays:
        return {
            "words": pack_lines(self.graph.words),
            "edges": np.array(self.graph.edges.nonzero(), np.int32),
            **{name: self.layers[name].astype(np.float16) for name in LAYERS},
        }

    @classmethod
    def from_arrays(cls, saved: Arrays) -> Self:
        words = unpack_lines(saved["words"])
        graph = WordGraph(words, ones_at(saved["edges"][0], saved["edges"][1], (len(words),) * 2))
        return cls(graph, {name: saved[name].astype(np.float32) for name in LAYERS})
