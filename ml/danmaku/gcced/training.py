"""Trains the network. This alone needs torch, from the `deep` extra."""

import numpy as np
import torch
from scipy import sparse
from torch import Tensor, nn

from ml.arrays import Arrays, Floats
from ml.danmaku.examples import CLASSES, Examples
from ml.danmaku.gcced.encoding import DISTANCE_COUNT, encode
from ml.danmaku.gcced.graph import WordGraph
from ml.danmaku.gcced.model import GccedModel

_EPOCHS = 10
# Every step convolves the whole graph, so a few large batches cost far less than many small ones.
_BATCH_SIZE = 1024
# A few hundred labels make too few batches to learn from in so few epochs.
_LEAST_STEPS = 100
_GRAPH_UNITS = 128
_HIDDEN_UNITS = 512
_DROPOUT = 0.5


class Network(nn.Module):
    def __init__(
        self, graph: WordGraph, vectors: Floats, has_graph: bool, has_context: bool
    ) -> None:
        super().__init__()
        width = vectors.shape[1]
        self.has_graph, self.has_context = has_graph, has_context
        self.averaging = _tensor(graph.edges / graph.edges.sum(axis=1).clip(1)[:, None])
        self.inputs = nn.Parameter(torch.tensor(vectors))
        self.first = nn.Linear(2 * width, _GRAPH_UNITS)
        self.second = nn.Linear(2 * _GRAPH_UNITS, width)
        self.distances = nn.Parameter(torch.zeros(DISTANCE_COUNT, width))
        self.norm = nn.BatchNorm1d(2 * width)
        self.dropout = nn.Dropout(_DROPOUT)
        self.hidden = nn.Linear(2 * width, _HIDDEN_UNITS)
        self.out = nn.Linear(_HIDDEN_UNITS, len(CLASSES))

    def word_vectors(self) -> Tensor:
        """Two GraphSAGE layers, with the input vectors added back."""
        if not self.has_graph:
            return self.inputs
        inner = self.dropout(self.first(self._with_neighbours(self.inputs)).relu())
        vectors: Tensor = self.inputs + self.second(self._with_neighbours(inner))
        return vectors

    def forward(self, own: Tensor, context: Tensor, distances: Tensor) -> Tensor:
        vectors = self.word_vectors()
        around = (
            context @ vectors + distances @ self.distances * self.has_graph
        ) * self.has_context
        joined = self.norm(torch.cat([own @ vectors, around], dim=1))
        logits: Tensor = self.out(self.hidden(self.dropout(joined)).relu())
        return logits

    def layers(self) -> Arrays:
        """What `GccedModel` needs, with batch normalisation as one scale and one shift."""
        self.eval()
        mean, variance = map(self.norm.get_buffer, ("running_mean", "running_var"))
        scale = self.norm.weight / (variance + self.norm.eps).sqrt()
        is_used = torch.tensor([True, self.has_context]).repeat_interleave(len(scale) // 2)
        layers = {
            "vectors": self.word_vectors(),
            "distances": self.distances,
            "scale": scale * is_used,
            "shift": self.norm.bias - mean * scale,
            "hidden": self.hidden.weight.T,
            "hidden_bias": self.hidden.bias,
            "out": self.out.weight.T,
            "out_bias": self.out.bias,
        }
        return {name: layer.detach().numpy() for name, layer in layers.items()}

    def _with_neighbours(self, vectors: Tensor) -> Tensor:
        return torch.cat([vectors, self.averaging @ vectors], dim=1)


def train_gcced(
    examples: Examples,
    graph: WordGraph,
    vectors: Floats,
    *,
    has_graph: bool = True,
    has_context: bool = True,
) -> GccedModel:
    """Fit to the labelled danmaku. The unlabelled ones gave the graph, and give the context."""
    torch.manual_seed(0)
    chance = np.random.default_rng(0)
    found, labelled = encode(examples.pools, graph), np.flatnonzero(examples.is_labelled)
    network = Network(graph, vectors, has_graph, has_context)
    optimiser = torch.optim.Adam(network.parameters(), lr=3e-3, fused=True)
    for _ in range(max(_EPOCHS * len(labelled) // _BATCH_SIZE, _LEAST_STEPS)):
        rows = chance.choice(labelled, min(_BATCH_SIZE, len(labelled)), replace=False)
        logits = network(
            _tensor(found.own[rows]),
            _tensor(found.context[found.slot_of[rows]]),
            torch.tensor(found.distances[rows]),
        )
        allowed = logits.masked_fill(torch.tensor(~examples.allowed[rows]), -torch.inf)
        optimiser.zero_grad()
        (logits.logsumexp(dim=1) - allowed.logsumexp(dim=1)).mean().backward()
        optimiser.step()
    return GccedModel(graph, network.layers())


def _tensor(matrix: sparse.csr_array) -> Tensor:
    cells = matrix.tocoo()
    places = torch.tensor(np.array(cells.coords))
    return torch.sparse_coo_tensor(
        places, cells.data, cells.shape, dtype=torch.float32, check_invariants=False
    ).coalesce()
