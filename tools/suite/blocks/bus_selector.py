"""Bus Selector."""

from collections.abc import Iterator, Mapping
from typing import Any

from blockproof.signals import Bus
from suite.cases import SAMPLING_TIME, Block, Case
from suite.rules import Rule
from suite.signals import NAN, Configs, Signals, example_bus, signal

NAMES = "Output Signals"


def _inside(name: str, entries: Mapping[str, Any]) -> dict[str, Any]:
    return {key[len(name) + 1 :]: value for key, value in entries.items() if key.startswith(f"{name}.")}


def _oracle(configs: Configs, inputs: Signals) -> Signals:
    bus = inputs["bus"]
    return {
        name: bus.fields.get(name) or Bus(_inside(name, bus.fields), _inside(name, bus.initial))
        for name in configs.get(NAMES, ["a", "b"])
    }


BLOCK = Block("Signal_Routing/Bus_Selector", _oracle)
SECTION = "Bus Selector"
RULES = [
    Rule(
        "selector.fields",
        'There is an output for each of `Output Signals`, `["a", "b"]` by default. It is the field of that name on the '
        "input `bus`, with its type and shape, or else the bus of all the fields `name.inner`, each called "
        "`inner`. If there is neither, or the input is not a bus, the run is refused as "
        "`missing-field`.\n\nThe names are one or more distinct texts, none empty; anything else is refused "
        "as `output-signals`.",
        "It undoes Bus Creator, and a wrong name is found before the first step.",
    )
]


def cases() -> Iterator[Case]:
    rule, inner = "selector.fields", example_bus()
    plain = {"bus": Bus({"b": signal([1, NAN, 3, 4]), "c": signal([0] * 4), "a": signal([[5, 6]] * 4)})}
    yield BLOCK.runs("default", "Fields are found by name, not by position", rule, plain)
    typed = {NAMES: ["count", "ready"]}
    yield BLOCK.runs(
        "initial-values",
        "A field that the first step leaves out",
        f"{rule} common.bus-initial",
        {"bus": inner},
        typed,
    )
    fields = {f"model.{name}": field for name, field in inner.fields.items()} | {
        "models": signal([1, 2, 3, 4])
    }
    nested = {"bus": Bus(fields, {f"model.{name}": value for name, value in inner.initial.items()})}
    yield BLOCK.runs(
        "nested",
        "An inner bus, and one of its fields",
        f"{rule} common.bus-initial",
        nested,
        {NAMES: ["model", "model.level"]},
    )
    yield BLOCK.runs("slow", "Outputs hold between hits", f"{rule} common.hold", plain, {SAMPLING_TIME: 0.2})
    refuses = BLOCK.refuses
    yield from BLOCK.common_refusals(plain)
    yield refuses(
        "absent-field", "Part of a name selects nothing", rule, "missing-field", nested, {NAMES: ["mode"]}
    )
    yield refuses("matrix", "The input is not a bus", rule, "missing-field", {"bus": signal([1, 2])})
    yield refuses(
        "repeated-name", "A name is listed twice", rule, "output-signals", plain, {NAMES: ["a", "a"]}
    )
    yield refuses("no-names", "There are no names", rule, "output-signals", plain, {NAMES: []})
