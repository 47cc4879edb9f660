"""A network as an ONNX graph of doubles."""

import json
from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import Any

from incblocks.errors import ExportError
from incblocks.files import write_atomically
from incblocks.kernels.network.training import Trainer
from incblocks.kernels.runtime.records import Floats
from incblocks.learners.network.state import trusted_layers

try:
    from onnx import TensorProto, helper, numpy_helper
except ImportError:
    raise ExportError(
        "to_onnx needs the onnx package: run pip install '.[onnx]' in a clone of incblocks"
    ) from None

# The first set in which ONNX Runtime has all these operators for doubles.
_OPERATOR_SET = 14
_OPERATORS = {"relu": "Relu", "tanh": "Tanh", "sigmoid": "Sigmoid"}


class _Chain:
    """Nodes that each take the result of the one before."""

    def __init__(self) -> None:
        self.nodes: list[Any] = []
        self.constants: list[Any] = []

    def add(self, operator: str, constants: dict[str, Floats] | None = None, **attributes: Any) -> None:
        constants = constants or {}
        self.constants += [numpy_helper.from_array(values, name) for name, values in constants.items()]
        inputs = [self.nodes[-1].output[0] if self.nodes else "X", *constants]
        self.nodes.append(helper.make_node(operator, inputs, [f"{operator}_{len(self.nodes)}"], **attributes))


def onnx_model(
    trainer: Trainer,
    activations: Sequence[str],
    class_names: list[Any],
    predictor_names: list[str] | None,
    path: str | PathLike[str] | None,
) -> Any:
    """Scaling has nodes of its own: folded into the weights, a predictor such as a timestamp would lose digits."""
    network, chain, layers = trainer.network, _Chain(), trusted_layers(trainer)
    width = network.num_predictors
    num_outputs = len(class_names) if network.is_classifier else network.num_outputs
    layers[-1] = (layers[-1][0][:num_outputs], layers[-1][1][:num_outputs])
    is_scaled = (network.centres != 0) | (network.scales != 1)
    if is_scaled[:width].any():
        chain.add("Sub", {"predictor_centres": network.centres[:width]})
        chain.add("Div", {"predictor_scales": network.scales[:width]})
    for index, ((weights, biases), activation) in enumerate(zip(layers, [*activations, "none"], strict=True)):
        chain.add("Gemm", {f"weights_{index}": weights, f"biases_{index}": biases}, transB=1)
        if activation != "none":
            chain.add(_OPERATORS[activation])
    if network.is_classifier:
        chain.add("Softmax", axis=1)
    elif is_scaled[width:].any():
        chain.add("Mul", {"response_scales": network.scales[width:]})
        chain.add("Add", {"response_centres": network.centres[width:]})
    chain.nodes[-1].output[0] = "Y"

    x, y = (
        helper.make_tensor_value_info(name, TensorProto.DOUBLE, ["n", size])
        for name, size in (("X", width), ("Y", num_outputs))
    )
    model = helper.make_model_gen_version(
        helper.make_graph(chain.nodes, "network", [x], [y], chain.constants),
        opset_imports=[helper.make_opsetid("", _OPERATOR_SET)],
        producer_name="incblocks",
    )
    names = {"class_names": class_names, "predictor_names": predictor_names}
    helper.set_model_props(model, {key: json.dumps(value) for key, value in names.items() if value})
    if path is not None:
        write_atomically(Path(path), model.SerializeToString())
    return model
