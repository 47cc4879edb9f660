"""Bus Creator."""

from collections.abc import Iterator

from blockproof.signals import Array, Bus, Matrix
from suite.cases import SAMPLING_TIME, Block, Case
from suite.rules import Rule
from suite.signals import NAN, Configs, Signals, example_bus, initial_values, signal

NAMES = "Signal Names"


def _oracle(configs: Configs, inputs: Signals) -> Signals:
    fields: dict[str, Matrix] = {}
    initial: dict[str, Array] = {}
    for name in configs.get(NAMES, ["a", "b"]):
        if isinstance(inputs[name], Bus):
            fields |= {f"{name}.{inner}": field for inner, field in inputs[name].fields.items()}
            initial |= {f"{name}.{inner}": value for inner, value in inputs[name].initial.items()}
        else:
            fields[name] = inputs[name]
    return {"bus": Bus(fields, initial_values(Bus(fields, initial)))}


BLOCK = Block("Signal_Routing/Bus_Creator", _oracle)
SECTION = "Bus Creator"
RULES = [
    Rule(
        "creator.fields",
        'There is an input for each of `Signal Names`, `["a", "b"]` by default. The output `bus` has a field for each, '
        "in that order, with its type and shape, and an initial value of zeros. An input that is a bus "
        "gives a field `name.inner` for each of its own.\n\nThe names are one or more distinct texts, none "
        "empty and none with a full stop; anything else is refused as `signal-names`.",
        "A flat list of named matrices can be carried in any language.",
    )
]


def cases() -> Iterator[Case]:
    rule = "creator.fields"
    pair = {"a": signal([1, NAN, 3, 4]), "b": signal([[5, 6], [7, 8], [7, 8], [9, 0]])}
    yield BLOCK.runs("default", "A scalar and a row", f"{rule} common.bus-initial", pair)
    nested = {"flag": signal([1, 1, 0, 1], "bool"), "model": example_bus(), "z": pair["a"]}
    order = {NAMES: ["z", "model", "flag"]}
    yield BLOCK.runs(
        "nested",
        "Fields follow Signal Names, and a bus is flattened",
        f"{rule} common.bus-initial",
        nested,
        order,
    )
    yield BLOCK.runs(
        "slow", "Every field holds between hits", f"{rule} common.hold", pair, {SAMPLING_TIME: 0.3}
    )
    yield from BLOCK.common_refusals(pair)
    for name, title, names in [
        ("repeated-name", "A name is listed twice", ["a", "a"]),
        ("dotted-name", "A name has a full stop", ["a.b"]),
        ("no-names", "There are no names", []),
    ]:
        yield BLOCK.refuses(
            name, title, rule, "signal-names", dict.fromkeys(names, pair["a"]), {NAMES: names}
        )
