"""The options of one network, checked against each other."""

import numbers
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from incblocks.errors import OptionError
from incblocks.kernels.network.forward import ACTIVATION_CODES
from incblocks.kernels.runtime.records import Floats
from incblocks.learners import options
from incblocks.learners.network.solvers import TrainingOptions, as_mapping, read_training_options
from incblocks.learners.seeds import read_random_state

MAX_LAYERS = 1000
_USUAL_LAYER_SIZE = 10
Layers = list[tuple[Floats, Floats]]


@dataclass(frozen=True)
class Standardisation:
    """Of the predictors, or of the responses. A mean and a deviation that are given need no estimate."""

    # The options for the flag, the mean and the deviation.
    names: tuple[str, str, str]
    is_on: bool = False
    mean: Floats | None = None
    deviation: Floats | None = None

    @classmethod
    def read(cls, given: Mapping[str, Any], *names: str) -> "Standardisation":
        flag_name, mean_name, deviation_name = names
        flag, mean, deviation = (given.get(name) for name in names)
        if isinstance(flag, numbers.Real) and flag in (0, 1):
            flag = bool(flag)
        is_on = mean is not None if flag is None else options.boolean(flag_name, flag, ", or 1 or 0")
        if (mean is None) != (deviation is None):
            raise OptionError(f"give both {mean_name} and {deviation_name}, or neither")
        if mean is not None:
            if not is_on:
                raise OptionError(
                    f"{mean_name} and {deviation_name} are given, so {flag_name} cannot be False"
                )
            mean = _finite_array(mean_name, mean, 1)
            deviation = options.non_negative_array(
                deviation_name, _finite_array(deviation_name, deviation, 1), mean.shape
            )
        return cls((flag_name, mean_name, deviation_name), is_on, mean, deviation)

    @property
    def is_estimated(self) -> bool:
        return self.is_on and self.mean is None

    def widths(self) -> dict[str, int]:
        return {} if self.mean is None else {self.names[1]: len(self.mean)}

    def arguments(self) -> dict[str, Any]:
        return dict(zip(self.names, (self.is_on, self.mean, self.deviation), strict=True))


@dataclass(frozen=True)
class Design:
    layer_sizes: tuple[int, ...]
    activations: tuple[str, ...]
    # Each layer's weights and biases, if they were given.
    layers: Layers | None
    layer_weights_initializer: str
    layer_biases_initializer: str
    training_options: TrainingOptions
    predictors: Standardisation
    responses: Standardisation
    estimation_period: int
    random_state: int

    @classmethod
    def read(cls, given: Mapping[str, Any]) -> "Design":
        """`given` holds a constructor's arguments."""
        layers = _read_layers(given)
        sizes = tuple(len(biases) for _, biases in layers[:-1]) if layers else _read_sizes(given)
        predictors = Standardisation.read(given, "standardize", "mu", "sigma")
        responses = Standardisation.read(
            given, "standardize_responses", "response_mean", "response_standard_deviation"
        )
        initializers = {
            name: options.one_of(name, given[name], choices)
            for name, choices in {
                "layer_weights_initializer": ("glorot", "he"),
                "layer_biases_initializer": ("zeros", "ones"),
            }.items()
        }
        return cls(
            layer_sizes=sizes,
            activations=_read_activations(given["activations"], len(sizes)),
            layers=layers,
            training_options=read_training_options(given["training_options"]),
            predictors=predictors,
            responses=responses,
            estimation_period=_read_period(given["estimation_period"], predictors, responses),
            random_state=read_random_state(given["random_state"]),
            **initializers,
        )

    def num_predictors(self, given: Any) -> int:
        widths = {
            "num_predictors": options.whole_number("num_predictors", given, 0),
            **self.predictors.widths(),
        }
        return options.agreed_count(
            "predictors", widths | ({"layer_weights": self.layers[0][0].shape[1]} if self.layers else {})
        )

    def num_outputs(self, things: str, given: dict[str, int]) -> int:
        widths = given | self.responses.widths()
        return options.agreed_count(
            things, widths | ({"layer_weights": len(self.layers[-1][0])} if self.layers else {})
        )

    def arguments(self) -> dict[str, Any]:
        """As a constructor takes them, and a file can hold them."""
        return {
            **vars(self),
            **self.predictors.arguments(),
            **self.responses.arguments(),
            "layer_sizes": None if self.layers else list(self.layer_sizes),
            "activations": list(self.activations),
            "layer_weights": self.layers and [weights.tolist() for weights, _ in self.layers],
            "layer_biases": self.layers and [biases.tolist() for _, biases in self.layers],
            "training_options": as_mapping(self.training_options),
        }


def _listed(name: str, value: Any) -> list[Any]:
    value = value.tolist() if isinstance(value, np.ndarray) else value
    entries = list(value) if isinstance(value, list | tuple) else [value]
    options.within_limit(len(entries), MAX_LAYERS, f"entries in {name}")
    return entries


def _read_sizes(given: Mapping[str, Any]) -> tuple[int, ...]:
    if given["layer_sizes"] is None:
        if given["activations"] is not None:
            raise OptionError("activations needs layer_sizes, or layer_weights and layer_biases")
        return (_USUAL_LAYER_SIZE,)
    sizes = _listed("layer_sizes", given["layer_sizes"])
    if not sizes:
        raise OptionError(
            "layer_sizes must hold a whole number, 1 or more, for each hidden layer, and is empty"
        )
    return tuple(options.whole_number("each of layer_sizes", size, 1) for size in sizes)


def _read_activations(value: Any, count: int) -> tuple[str, ...]:
    names = _listed("activations", "relu" if value is None else value)
    if len(names) not in (1, count):
        raise OptionError(
            f"activations must be one name, or one for each of the {count} hidden layers, but has {len(names)}"
        )
    return tuple(options.one_of("activations", name, ACTIVATION_CODES) for name in names) * (
        count // len(names)
    )


def _read_layers(given: Mapping[str, Any]) -> Layers | None:
    if given["layer_weights"] is None and given["layer_biases"] is None:
        return None
    if given["layer_sizes"] is not None:
        raise OptionError("give layer_sizes, or layer_weights and layer_biases, but not both")
    if any(given[name] is None for name in ("layer_weights", "layer_biases", "activations")):
        raise OptionError("layer_weights, layer_biases and activations must be given together")
    matrices, vectors = (_listed(name, given[name]) for name in ("layer_weights", "layer_biases"))
    if len(matrices) < 2:
        raise OptionError(
            "layer_weights must list two matrices or more: the hidden layers', then the outputs'"
        )
    if len(vectors) != len(matrices):
        raise OptionError(f"layer_biases must list a vector for each of the {len(matrices)} layer_weights")
    layers: Layers = []
    for index, (matrix, vector) in enumerate(zip(matrices, vectors, strict=True)):
        weights = _finite_array(f"layer_weights[{index}]", matrix, 2)
        biases = _finite_array(f"layer_biases[{index}]", vector, 1)
        if layers and weights.shape[1] != len(layers[-1][0]):
            raise OptionError(
                f"layer_weights[{index}] must have a column for each of the {len(layers[-1][0])} rows "
                f"of the matrix before it, but its shape is {weights.shape}"
            )
        if len(biases) != len(weights):
            raise OptionError(
                f"layer_biases[{index}] must have a value for each of the {len(weights)} rows "
                f"of its weights, but has {len(biases)}"
            )
        layers.append((weights, biases))
    return layers


def _finite_array(name: str, value: Any, ndim: int) -> Floats:
    shape = "vector" if ndim == 1 else "matrix, outputs by inputs,"
    return options.finite_array(name, value, ndim, f"be a {shape} of finite numbers")


def _read_period(value: Any, *sides: Standardisation) -> int:
    period = options.estimation_period(value)
    estimated = [side.names[0] for side in sides if side.is_estimated]
    if estimated and not period:
        raise OptionError(f"{estimated[0]} must be estimated, so estimation_period must be 1 or more")
    return period if estimated else 0
