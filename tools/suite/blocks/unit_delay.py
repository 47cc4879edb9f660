"""Unit Delay."""

from collections.abc import Iterator

import numpy as np

from blockproof.signals import Bus, Matrix
from suite.cases import SAMPLING_TIME, Block, Case
from suite.rules import Rule, mathworks
from suite.signals import (
    INFINITY,
    NAN,
    Configs,
    Numbers,
    Signals,
    columns,
    example_bus,
    initial_values,
    signal,
)

START = "Initial Condition"


def _delayed(u: Matrix, start: Numbers) -> Matrix:
    return Matrix(u.type, np.concatenate([np.broadcast_to(start, (1, *u.shape)), u.values[:-1]]))


def _oracle(configs: Configs, inputs: Signals) -> Signals:
    u = inputs["u"]
    if isinstance(u, Matrix):
        return {"y": _delayed(u, configs.get(START, 0))}
    start = initial_values(u)
    return {"y": Bus({name: _delayed(field, start[name]) for name, field in u.fields.items()}, start)}


BLOCK = Block("Discrete/Unit_Delay", _oracle)
SECTION = "Unit Delay"
RULES = [
    Rule(
        "delay.one-hit",
        "The output `y` is the input `u` of the previous sample hit, with the same type and shape. At the "
        "first hit it is `Initial Condition`, which is 0 by default, and is one number for every element or "
        "a value for each.",
        mathworks("Simulink's Unit Delay", "unitdelay", "simulink/slref"),
    ),
    Rule(
        "delay.initial-condition",
        "`Initial Condition` is one number, or a matrix of the input's shape. Each number is a value of the "
        "input's type: 0 or 1 for a `bool`, and a whole number up to 65535 for a `uint16`. For a bus it is "
        "0. Anything else is refused as `initial-condition`.",
        "Rounding or reshaping it would hide a slip.",
    ),
    Rule(
        "delay.bus",
        "On a bus, every field is delayed, and the first hit gives the input's `initial`.",
        "A model bus behind a delay then starts as the untrained model, which makes a diagram "
        "test-then-train.",
    ),
]


def cases() -> Iterator[Case]:
    case, rule, ramp = BLOCK.runs, "delay.one-hit", {"u": signal([1, 2.5, -3, 4, 5, 6, 7])}
    row = {"u": signal([[1, 2, 3], [4, 5, 6], [7, 8, 9]])}
    yield case(
        "scalar", "A scalar, from the default of 0", f"{rule} common.fresh-state common.every-step", ramp
    )
    yield case("one-number-for-all", "One initial number fills a row", rule, row, {START: -1.5})
    yield case("row", "An initial value for each element", rule, row, {START: [0.1, 0.2, 0.3]})
    yield case("bool", "A bool stays a bool", rule, {"u": signal([0, 0, 1, 0], "bool")}, {START: 1})
    yield case("uint16", "A uint16 stays a uint16", rule, {"u": signal([3, 0, 9], "uint16")}, {START: 65535})
    special = {"u": signal([NAN, INFINITY, -INFINITY, 1.7e9 + 0.25, 1e-300, 0])}
    yield case("special-values", "NaN, infinities and every digit pass through", rule, special)
    square = {"u": signal([[[1, 2], [3, 4]], [[5, 6], [7, 8]]])}
    yield case(
        "matrix",
        "A matrix starts from a matrix, row by row",
        "delay.initial-condition",
        square,
        {START: [[9, 8], [7, 6]]},
    )
    yield case(
        "slow",
        "The delay is one period of three steps",
        f"{rule} common.hold common.whole-steps",
        ramp,
        {START: 9, SAMPLING_TIME: 0.3},
    )
    yield case(
        "other-step-size",
        "A period of 4 s at steps of 2 s",
        "common.hold",
        ramp,
        {SAMPLING_TIME: 4},
        step_size=2,
    )
    yield case(
        "bus", "A bus starts from its initial values", "delay.bus common.bus-initial", {"u": example_bus()}
    )
    yield case(
        "slow-bus",
        "A slow bus holds its initial values",
        "delay.bus common.hold",
        {"u": example_bus()},
        {SAMPLING_TIME: 0.2},
    )

    yield from BLOCK.common_refusals(ramp)
    for name, title, seconds in [
        ("period-under-a-step", "A sampling time of a fifth of a step", 0.02),
        ("period-nearly-whole", "A sampling time that misses three steps by 1e-7", 0.3000001),
        ("period-as-text", "A sampling time that is not a number", "fast"),
    ]:
        yield BLOCK.refuses(
            name, title, "common.whole-steps", "sampling-time", ramp, {SAMPLING_TIME: seconds}
        )
    for name, title, u, start in [
        ("start-shape", "A row of two for a row of three", row["u"], [1, 2]),
        ("start-orientation", "A row for a column", columns([[1, 2]]), [1, 2]),
        ("start-not-bool", "2 for a bool", signal([1], "bool"), 2),
        ("start-not-whole", "1.5 for a uint16", signal([1], "uint16"), 1.5),
        ("start-not-a-number", "Text for a double", signal([1]), "zero"),
        ("start-for-bus", "1 for a bus", example_bus(), 1),
    ]:
        yield BLOCK.refuses(
            name, title, "delay.initial-condition", "initial-condition", {"u": u}, {START: start}
        )
