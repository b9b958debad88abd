"""The vision transformer as a graph, with 8-bit products and merged tokens.

The graph takes one picture, so that no scale is shared with another and a picture's embedding
is the same whatever it is scored with.
"""

from collections.abc import Callable, Mapping, Sequence

import numpy as np
from onnx import TensorProto

from ml.arrays import Floats
from ml.visual.encoder.graph import RUNTIME_DOMAIN, Graph
from ml.visual.encoder.shape import MERGES, PIXELS, SIDE, TAPPED_LAYER, WIDTH

PATCH = 16
GRID = SIDE // PATCH
HEADS = 12
HEAD_WIDTH = WIDTH // HEADS
EPSILON = 1e-6
# Without VNNI, x86 adds two byte products in 16 bits. Weights of 7 bits cannot overflow that.
LARGEST_WEIGHT = 63

Affine = tuple[Floats, Floats]


class Tower:
    """Writes the graph from `weights`, which looks a tensor up by its name in the checkpoint.

    `ranges` holds the largest input seen on each channel of each product. Without it the
    products stay in float32.
    """

    def __init__(
        self,
        weights: Callable[[str], Floats],
        ranges: Mapping[str, Floats] | None = None,
        merges: Sequence[int] = MERGES,
    ) -> None:
        self._weights, self._ranges = weights, ranges
        self._op = Graph()
        self._count = GRID * GRID
        # How many patches each token stands for.
        self._sizes = self._op("Identity", np.ones((self._count, 1)))
        self._product_inputs: dict[str, str] = {}
        tokens = self._patches()
        for layer, merged in enumerate(merges):
            tokens = self._block(f"encoder.layers.{layer}", tokens, merged)
            if layer + 1 == TAPPED_LAYER:
                tapped = self._average(tokens)
        self._embedding = self._op("Concat", self._pooled(tokens), tapped, axis=0)

    def embedding_model(self) -> bytes:
        """Gives two rows: SigLIP's own vector, and the tapped layer's average token."""
        return self._op.serialised(PIXELS, SIDE, {"embedding": self._embedding})

    def measuring_model(self) -> bytes:
        """Gives the input of every product, from which `ranges` are taken."""
        return self._op.serialised(PIXELS, SIDE, self._product_inputs)

    def _affine(self, name: str) -> Affine:
        return self._weights(f"{name}.weight"), self._weights(f"{name}.bias")

    def _normalised(self, tokens: str, norm: Affine) -> str:
        return self._op("LayerNormalization", tokens, *norm, epsilon=EPSILON)

    def _patches(self) -> str:
        op = self._op
        pixels = op("Cast", PIXELS, to=TensorProto.FLOAT)
        tiles = op("Reshape", pixels, [GRID, PATCH, GRID, PATCH, 3])
        rows = op("Reshape", op("Transpose", tiles, perm=[0, 2, 4, 1, 3]), [self._count, -1])
        kernel, bias = self._affine("embeddings.patch_embedding")
        kernel = kernel.reshape(WIDTH, -1)
        # The model expects pixels from -1 to 1: that scaling is folded into the kernel.
        offset = bias - kernel.sum(axis=1) + self._weights("embeddings.position_embedding.weight")
        return op("Add", op("MatMul", rows, kernel.T / 127.5), offset)

    def _block(self, name: str, tokens: str, merged: int) -> str:
        op = self._op
        attended, keys = self._attention(name, tokens)
        tokens = op("Add", tokens, attended)
        if merged:
            tokens = self._merge(tokens, keys, merged)
        norm = self._affine(f"{name}.layer_norm2")
        hidden = self._product(f"{name}.fc1", tokens, self._affine(f"{name}.mlp.fc1"), norm)
        hidden = op("Gelu", hidden, approximate="tanh")
        change = self._product(f"{name}.fc2", hidden, self._affine(f"{name}.mlp.fc2"))
        return op("Add", tokens, change)

    def _attention(self, name: str, tokens: str) -> tuple[str, str]:
        op = self._op
        query, key, value = (self._affine(f"{name}.self_attn.{part}_proj") for part in "qkv")
        weight, bias = (
            np.concatenate([q * HEAD_WIDTH**-0.5, k, v])
            for q, k, v in zip(query, key, value, strict=True)
        )
        norm = self._affine(f"{name}.layer_norm1")
        joint = self._product(f"{name}.qkv", tokens, (weight, bias), norm)
        heads = op("Reshape", joint, [self._count, 3 * HEADS, HEAD_WIDTH])
        queries, keys, values = op.several(
            3, "Split", op("Transpose", heads, perm=[1, 0, 2]), axis=0, num_outputs=3
        )
        shares = self._shares(op("MatMul", queries, op("Transpose", keys, perm=[0, 2, 1])))
        mixed = op("Transpose", op("MatMul", shares, values), perm=[1, 0, 2])
        mixed = op("Reshape", mixed, [self._count, WIDTH])
        attended = self._product(f"{name}.out", mixed, self._affine(f"{name}.self_attn.out_proj"))
        return attended, op("Slice", joint, [WIDTH], [2 * WIDTH], [1])

    def _shares(self, scores: str) -> str:
        """Softmax in which a merged token counts as often as the patches it stands for."""
        op = self._op
        if self._count < GRID * GRID:
            scores = op("Add", scores, op("Log", op("Reshape", self._sizes, [self._count])))
        return op("Softmax", scores)

    def _merge(self, tokens: str, keys: str, merged: int) -> str:
        """Token merging (Bolya et al. 2023): even tokens join the odd ones most like them."""
        op = self._op
        even, odd = np.arange(0, self._count, 2), np.arange(1, self._count, 2)
        keys = op("LpNormalization", keys, axis=1)
        likeness = op("Gemm", op("Gather", keys, even), op("Gather", keys, odd), transB=1)
        _, order = op.several(2, "TopK", op("ReduceMax", likeness, [1], keepdims=0), [len(even)])
        leaving, staying = op.several(2, "Split", order, [merged, len(even) - merged])
        partners = op("Gather", op("ArgMax", likeness, axis=1, keepdims=0), leaving)
        joins = op("Equal", np.arange(len(odd))[:, None], partners)
        joins = op("Cast", joins, to=TensorProto.FLOAT)

        def summed(values: str) -> str:
            evens = op("Gather", values, even)
            arriving = op("MatMul", joins, op("Gather", evens, leaving))
            odds = op("Add", op("Gather", values, odd), arriving)
            return op("Concat", op("Gather", evens, staying), odds, axis=0)

        totals = summed(op("Mul", tokens, self._sizes))
        self._sizes = summed(self._sizes)
        self._count -= merged
        return op("Div", totals, self._sizes)

    def _product(self, name: str, tokens: str, linear: Affine, norm: Affine | None = None) -> str:
        op, (weight, bias) = self._op, linear
        if self._ranges is None:
            tokens = self._normalised(tokens, norm) if norm else tokens
            self._product_inputs[name] = tokens
            return op("Add", op("MatMul", tokens, weight.T), bias)
        # SmoothQuant (Xiao et al. 2023): a few channels run ten times higher than the rest and
        # would take all of a byte's steps, so half of their excess moves into the weights.
        excess = np.sqrt(self._ranges[name].clip(1e-2) / np.abs(weight).max(axis=0).clip(1e-4))
        if norm:
            tokens = self._normalised(tokens, (norm[0] / excess, norm[1] / excess))
        else:
            tokens = op("Mul", tokens, 1 / excess)
        weight = weight * excess
        steps = np.abs(weight).max(axis=1) / LARGEST_WEIGHT
        rounded = np.round(weight.T / steps).astype(np.int8)
        return op("DynamicQuantizeMatMul", tokens, rounded, steps, "", bias, domain=RUNTIME_DOMAIN)

    def _average(self, tokens: str) -> str:
        op = self._op
        standard = self._normalised(tokens, (np.ones(WIDTH, "f"), np.zeros(WIDTH, "f")))
        return op("Gemm", self._sizes, standard, transA=1, alpha=1 / GRID**2)

    def _pooled(self, tokens: str) -> str:
        """Attention pooling. Its one query is fixed, so the tokens need no projection."""
        op = self._op
        tokens = self._normalised(tokens, self._affine("post_layernorm"))
        to_query, to_key, to_value = np.split(self._weights("head.attention.in_proj_weight"), 3)
        query_bias, _, value_bias = np.split(self._weights("head.attention.in_proj_bias"), 3)
        query = (to_query @ self._weights("head.probe").ravel() + query_bias) * HEAD_WIDTH**-0.5
        by_head = (HEADS, HEAD_WIDTH, -1)
        probes = (query.reshape(by_head) * to_key.reshape(by_head)).sum(axis=1)
        mixed = op("MatMul", self._shares(op("Gemm", probes, tokens, transB=1)), tokens)
        values = op("MatMul", op("Unsqueeze", mixed, [1]), to_value.reshape(by_head).mT)
        values = op("Add", op("Reshape", values, [1, WIDTH]), value_bias)
        pooled = op("Gemm", values, *self._affine("head.attention.out_proj"), transB=1)
        hidden = self._normalised(pooled, self._affine("head.layernorm"))
        hidden = op("Gemm", hidden, *self._affine("head.mlp.fc1"), transB=1)
        hidden = op("Gelu", hidden, approximate="tanh")
        return op("Add", pooled, op("Gemm", hidden, *self._affine("head.mlp.fc2"), transB=1))
