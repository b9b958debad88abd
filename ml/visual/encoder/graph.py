"""Writing an ONNX graph as ordinary expressions."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import onnx
from numpy.typing import ArrayLike
from onnx import helper, numpy_helper

RUNTIME_DOMAIN = "com.microsoft"


class Graph:
    """Collects operators. An operand is an earlier result's name, or an array to embed."""

    def __init__(self) -> None:
        self._nodes: list[onnx.NodeProto] = []
        self._constants: list[onnx.TensorProto] = []

    def __call__(self, operator: str, *operands: ArrayLike, **attributes: Any) -> str:
        return self.several(1, operator, *operands, **attributes)[0]

    def several(
        self, count: int, operator: str, *operands: ArrayLike, **attributes: Any
    ) -> list[str]:
        """Add an operator that has `count` results."""
        results = [f"{operator}_{len(self._nodes)}_{index}" for index in range(count)]
        names = [self._name(operand) for operand in operands]
        self._nodes.append(helper.make_node(operator, names, results, **attributes))
        return results

    def serialised(self, pixels: str, side: int, outputs: Mapping[str, str]) -> bytes:
        """The model that takes one square RGB picture and gives the named results."""
        named = [helper.make_node("Identity", [value], [name]) for name, value in outputs.items()]
        graph = helper.make_graph(
            self._nodes + named,
            "picture_tower",
            [helper.make_tensor_value_info(pixels, onnx.TensorProto.UINT8, [side, side, 3])],
            [helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, None) for name in outputs],
            self._constants,
        )
        versions = [helper.make_opsetid("", 20), helper.make_opsetid(RUNTIME_DOMAIN, 1)]
        model = helper.make_model(graph, opset_imports=versions, ir_version=10)
        return bytes(model.SerializeToString())

    def _name(self, operand: ArrayLike) -> str:
        if isinstance(operand, str):
            return operand
        array = np.asarray(operand)
        if array.dtype.kind == "f":
            array = array.astype(np.float32)
        name = f"constant_{len(self._constants)}"
        self._constants.append(numpy_helper.from_array(array, name))
        return name
