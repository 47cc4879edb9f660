"""A diagram's interface: one step, with an argument for each Inport and an output for each Outport."""

import sys
from collections.abc import Iterator
from typing import Any

from bs4 import BeautifulSoup

from incblocks.blocks.core.block import Block
from incblocks.blocks.core.signals import Matrix, describe
from incblocks.diagram.network import End
from incblocks.diagram.program import Program
from incblocks.export.front.names import Names, identifier
from incblocks.export.interface import Entry, Interface, Scalar, Slot
from incblocks.kernels.runtime.records import Floats, Record
from incblocks.learners.options import within_limit

# Java allows a method 255 words of arguments, and 64 KB of code.
MAX_INPUTS = 120
MAX_CALLS = 1_000


def diagram_interface(program: Program, name: str) -> Interface:
    network, lowered = program.network, program.lowered
    within_limit(len(lowered.callees), MAX_CALLS, "block steps and copied signals in an export")
    names = Names("port")

    def slots(end: End, stem: str, side: str) -> list[Slot]:
        return [
            # The suffix keeps a user's name clear of every keyword, macro and function.
            Slot(names.claim(f"{stem}_{field}_{side}"), array, f"A signal: {describe(matrix)}.")
            for field, matrix, array in _parts(program, end)
        ]

    inputs = [slot for end in network.feeds for slot in slots(end, end.port, "in")]
    within_limit(len(inputs), MAX_INPUTS, "inputs to an export")
    outputs = [slot for end in network.taps for slot in slots(end, _recorded_as(program, end), "out")]
    for node in lowered.order:
        for counter, (record, field, meaning) in node.block.counters().items():
            outputs.append(
                Slot(names.claim(f"{node.name}_{counter}"), Scalar(record, field), meaning, is_printed=False)
            )
    if not outputs:
        # C has no empty struct.
        outputs.append(Slot("num_steps", Scalar(lowered.state, "tick"), "The steps taken.", is_printed=False))
    comment = f"Advance by one step of {network.step_size:.12g} s."
    return Interface(
        name=name,
        summary=[
            "A diagram exported by incblocks, with its configs baked in. Its blocks:",
            *_block_summaries(program),
        ],
        entries=[Entry("step", comment, inputs, program.step_kernel(), (lowered.state,))],
        outputs=outputs,
        names=list(_names(program)),
        stops_at_refusal=True,
    )


def _recorded_as(program: Program, end: End) -> str:
    """An Outport's own name; or the port's, where a block is run alone."""
    block = str(end.block)
    return block if program.network.nodes[block].block.outputs[end.port].external else end.port


def _parts(program: Program, end: End) -> list[tuple[str, Matrix, Floats]]:
    carried = program.types[end]
    signal: Any = program.lowered.signals[end]
    return (
        [("", carried, signal)]
        if isinstance(carried, Matrix)
        else [(f, m, signal[f]) for f, m in carried.items()]
    )


def _names(program: Program) -> Iterator[tuple[str, Record | Floats]]:
    fields = {}
    for end in program.types:
        for field, _, array in _parts(program, end):
            fields[id(array)] = field
            yield f"{end.block}_{end.port}_{field or 'wire'}", array
    for block, plan in program.lowered.plans.items():
        for call in (*plan.step, *plan.after):
            field = next((fields[id(value)] for value in call.arguments if id(value) in fields), "")
            for value in call.arguments:
                yield identifier(block) if isinstance(value, Record) else f"{block}_held_{field}", value
    yield "", program.lowered.state


def _block_summaries(program: Program) -> Iterator[str]:
    by_type: dict[type[Block], list[str]] = {}
    for name, node in program.network.nodes.items():
        by_type.setdefault(type(node.block), []).append(identifier(name))
    for block, names in by_type.items():
        yield f"{', '.join(names)}: {_summary(block)}"


def _summary(block: type[Block]) -> str:
    """The title and the whole sentences of the description's first paragraph."""
    description = BeautifulSoup("".join(sys.modules[block.__module__].DESCRIPTION_HTML), "html.parser")
    title, _family, opening = (
        " ".join(part.get_text().split()) for part in description.find_all(["h3", "p"], limit=3)
    )
    return f"{title}. {opening.rpartition('.')[0]}."
