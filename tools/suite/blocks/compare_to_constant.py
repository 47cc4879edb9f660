"""Compare To Constant."""

from collections.abc import Iterator

import numpy as np

from suite.cases import SAMPLING_TIME, Block, Case
from suite.rules import Rule
from suite.signals import INFINITY, NAN, Configs, Signals, example_bus, signal

OPERATORS = {
    "==": np.equal,
    "~=": np.not_equal,
    "<": np.less,
    "<=": np.less_equal,
    ">=": np.greater_equal,
    ">": np.greater,
}


def _oracle(configs: Configs, inputs: Signals) -> Signals:
    compare = OPERATORS[configs.get("Operator", "<=")]
    return {"y": signal(compare(inputs["u"].values, configs.get("Constant Value", 3)), "bool")}


BLOCK = Block("Logic/Compare_To_Constant", _oracle, "NumPy's comparisons")
SECTION = "Compare To Constant"
RULES = [
    Rule(
        "compare.operators",
        "The output `y` is a `bool` of the shape of `u`. It is 1 where `u`, `Operator`, `Constant Value` "
        "holds. `Operator` is `==`, `~=` (differs), `<`, `<=` (the default), `>=` or `>`. `Constant Value` "
        "is one number, 3 by default. There is no tolerance, and NaN passes `~=` alone.",
        "These are IEEE 754's comparisons, which every language has.",
    )
]


def cases() -> Iterator[Case]:
    case, rule = BLOCK.runs, "compare.operators"
    values = {"u": signal([-2, -0.5, -0.500000000001, -0.499999999999, 0.5, NAN, INFINITY, -INFINITY])}
    for operator, function in OPERATORS.items():
        configs = {"Operator": operator, "Constant Value": -0.5}
        yield case(
            function.__name__.replace("_", "-"),
            f"u {operator} −0.5, at, near and far from it",
            rule,
            values,
            configs,
        )
    grid = {"u": signal([[[1, 3, 5], [4, 3.01, 2]], [[9, 0, 0], [3, 3, 7]]])}
    yield case("defaults", "Each element of a matrix is at most 3", rule, grid)
    status = {"u": signal([0, 0, 2, 2, 1, 2, 2], "uint16")}
    configs = {"Operator": "==", "Constant Value": 2, SAMPLING_TIME: 0.2}
    yield case(
        "slow",
        "A uint16 status, read at every other step",
        f"{rule} common.hold common.inputs",
        status,
        configs,
    )

    refuses = BLOCK.refuses
    yield from BLOCK.common_refusals(grid)
    yield refuses("bus", "A bus cannot be compared", "common.inputs", "bad-input", {"u": example_bus()})
    for name, title, config, value in [
        ("unknown-operator", "!= is not a choice", "Operator", "!="),
        ("row-of-constants", "The constant is a row", "Constant Value", [1, 2, 3]),
        ("huge-constant", "The constant is above 1e100", "Constant Value", 1e101),
    ]:
        yield refuses(name, title, f"{rule} common.configs", "bad-config", grid, {config: value})
