"""The elementary functions, each shown by a model that does nothing else."""

from collections.abc import Iterator

import numpy as np

from suite.blocks._banks import block_of, moving_bus
from suite.blocks._networks import network_bus
from suite.buses import ACTIVATIONS, RESPONSE_TRANSFORMS
from suite.cases import Case
from suite.kinds import KERNEL_REGRESSOR, NETWORK_REGRESSOR
from suite.oracles.scoring import predict
from suite.rules import Rule
from suite.signals import INFINITY, columns

_REASON = "It is tight, to show a wrong term in a series."

SECTION = "Elementary functions"
RULES = [
    Rule(
        "functions.precision",
        "exp, log, tanh and the logistic function are right to 1e-13 relative wherever a double holds their "
        "result in full, and sine and cosine to 1e-13 absolute. They overflow, underflow and give NaN as C's do.",
        "Training magnifies a small error, and every C library meets this bound.",
    )
]


def cases() -> Iterator[Case]:
    # A series is at its worst half way between two multiples of log 2, or two powers of 2.
    near_one = [0.3465, 0.3466, -0.3465, -0.3466, 0.69, -0.69, 1.0397]
    sizes = [1e-9, 0.1732, 0.1733, 0.34, 0.5, 1, 5, 12, 19, 25, 400]
    yield _by_network(
        "exp", [0, 1e-9, *near_one, 20, -20, 709.7, 710, 1e100, -708, -750, -1e100], "none", "exp"
    )
    yield _by_network("tanh", [0, *sizes, *np.negative(sizes)], "tanh", "none")
    yield _by_network("sigmoid", [0, *near_one, 30, -30, 700, -700, 800, -800], "sigmoid", "none")
    yield _by_network("log", [0.7071, 0.7072, 1.4142, 1.4143, 0.51, 0.99, 1, 1.99, 3, 0, -1], "none", "log")
    yield _by_network("log-of-extremes", [1, 1.5e5], "none", "log", (1e-307, 1e-200, 1e200, 1e303, INFINITY))
    angles = [0, 0.5, 1.57, 1.58, 3.14, 3.15, 4.71, 6, 25]
    one_angle = dict.fromkeys(("KernelScale", "Signs", "Gaussians", "Lengths"), 1)
    bus = moving_bus(
        KERNEL_REGRESSOR, 1, 2, 1, 2, Beta=([[1], [0]], [[0], [1]]), Bias=0, Mu=0, Sigma=0, **one_angle
    )
    yield block_of(KERNEL_REGRESSOR, "Predict", predict).runs(
        "cosine-and-sine",
        "The two features of one angle",
        "bank.features functions.precision",
        {"mdl": bus, "x": columns([[*angles, *np.negative(angles[1:])]] * 2)},
        tolerances={"yfit": {"relative": 0, "absolute": 1e-13, "reason": _REASON}},
    )


def _by_network(
    name: str, x: list[float], activation: str, transform: str, factors: tuple[float, ...] = (1,)
) -> Case:
    """There is a step for each factor, which multiplies x before the transform."""
    bus = network_bus(
        NETWORK_REGRESSOR,
        1,
        len(factors),
        (1, 1, 1),
        Parameters=[[1], [0], [1], [0]],
        Activations=ACTIVATIONS.index(activation),
        ResponseTransform=RESPONSE_TRANSFORMS.index(transform),
        ResponseStd=factors,
        **dict.fromkeys(("Sigma", "Trust"), 1),
        **dict.fromkeys(("Mu", "Offset", "ResponseMean"), 0),
    )
    return block_of(NETWORK_REGRESSOR, "Predict", predict).runs(
        name,
        f"A network that gives the {name.replace('-', ' ')} of its predictor",
        "network.outputs functions.precision",
        {"mdl": bus, "x": columns([x] * len(factors))},
        tolerances={"yfit": {"relative": 1e-13, "reason": _REASON}},
    )
