"""Writes the student as an ONNX file."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import onnx
import torch

from ml.arrays import Floats
from ml.sentiment.distilled import OUTPUT_COUNT, VOCABULARY_KEY
from ml.sentiment.recipe.deep.student import STATE_SIZE, Student

# Word vectors, nearly all of the file, are kept as int8. The arithmetic stays in floats, because
# int8 arithmetic takes its scale from the batch, and a text's score would depend on its neighbours.
_GRAPH = f"""
<ir_version: 9, opset_import: ["" : 17]>
student (int32[words, texts] ids) => (float[texts, {OUTPUT_COUNT}] logits) {{
    whole_vectors = Gather(word_table, ids)
    float_vectors = Cast<to = 1>(whole_vectors)
    scales = Gather(word_scales, ids)
    vectors = Mul(float_vectors, scales)
    states = LSTM<direction = "bidirectional", hidden_size = {STATE_SIZE}>(
        vectors, input_weights, state_weights, gate_biases
    )
    highest = ReduceMax<axes = [0], keepdims = 0>(states)
    mean = ReduceMean<axes = [0], keepdims = 0>(states)
    by_direction = Concat<axis = 0>(highest, mean)
    by_text = Transpose<perm = [1, 0, 2]>(by_direction)
    pooled = Flatten(by_text)
    raw_summary = Gemm<transB = 1>(pooled, summary_weights, summary_bias)
    summary = Relu(raw_summary)
    logits = Gemm<transB = 1>(summary, head_weights, head_bias)
}}
"""


@torch.no_grad()
def export(student: Student, vocabulary: Sequence[str], scales: Floats, path: Path) -> None:
    """Write the network, with each output's scale folded into its last layer."""
    vectors = student.word_vectors(torch.arange(len(vocabulary) + 1))
    word_scales = vectors.abs().amax(dim=1, keepdim=True) / 127
    tensors = {
        "word_table": (vectors / word_scales).round().to(torch.int8),
        "word_scales": word_scales,
        "input_weights": _gates(student, "weight_ih"),
        "state_weights": _gates(student, "weight_hh"),
        "gate_biases": torch.cat([_gates(student, "bias_ih"), _gates(student, "bias_hh")], dim=1),
        "summary_weights": student.summary.weight,
        "summary_bias": student.summary.bias,
        "head_weights": (student.head.weight * torch.tensor(scales)[:, None]).float(),
        "head_bias": (student.head.bias * torch.tensor(scales)).float(),
    }
    model = onnx.parser.parse_model(_GRAPH)
    model.graph.initializer.extend(
        onnx.numpy_helper.from_array(np.asarray(tensor.detach()), name)
        for name, tensor in tensors.items()
    )
    onnx.helper.set_model_props(model, {VOCABULARY_KEY: "\n".join(vocabulary)})
    onnx.checker.check_model(model, full_check=True)
    onnx.save(model, path)


def _gates(student: Student, name: str) -> torch.Tensor:
    """Both directions. torch orders gates input, forget, cell, output; ONNX has output second."""
    directions = [
        getattr(student.lstm, f"{name}_l0{suffix}").chunk(4) for suffix in ("", "_reverse")
    ]
    return torch.stack([torch.cat([gates[at] for at in (0, 3, 1, 2)]) for gates in directions])
