"""Outport: where results leave a diagram.

At a sample hit the block copies its input, a matrix or every field of a bus, to its external output. The run
records that output at every step, so a slow Outport shows held values and never gaps.

In an export, the external output is an output of the step, and the same copy is printed.
"""

from collections.abc import Mapping
from typing import Any

from incblocks.blocks.core.block import Block, Plan, copies
from incblocks.blocks.core.bridge import Bridge, Gap, takes_a_bus
from incblocks.blocks.core.declarations import Link, Port, Rig
from incblocks.blocks.core.passages import (
    CODE_EXPORT,
    COMMON_REFUSALS,
    NO_HARDWARE_GENERATOR,
    SAMPLE_TIME_BRIDGE,
    SAMPLING_TIME_BULLET,
)
from incblocks.blocks.core.signals import SignalType

DESCRIPTION_HTML = [
    """
<h3>Outport</h3>
<p><i>Sinks</i></p>
<p>Records a signal as one of the diagram's results, under the block's name. At each sample hit, record = u, with no
rounding or conversion. It has one input and no outputs, so nothing can be wired from it.</p>
<h4>Ports</h4>
<ul>
<li><b>u</b> (input, <code>any</code>) – the signal to record. It takes a matrix or a bus.</li>
</ul>
<h4>Parameters</h4>
<ul>
""",
    SAMPLING_TIME_BULLET,
    """
</ul>
<h4>When a run is refused</h4>
<ul>
""",
    COMMON_REFUSALS,
    "</ul>",
    CODE_EXPORT,
    NO_HARDWARE_GENERATOR,
    """
<h4>Simulink bridge</h4>
<p>Partial. It becomes Simulink's Outport, which logs at its sample hits and not at every step. For a bus, Simulink may
ask for a <code>Simulink.Bus</code> object. None is made. The report lists each block that either affects.</p>
""",
    SAMPLE_TIME_BRIDGE,
    """
<h4>Notes</h4>
<ul>
<li>Stateless. The record holds its value between sample hits, so it has an entry for every step.</li>
<li>NaN and infinite values in u are accepted.</li>
<li>In CSV, a block named <i>m</i> writes the column <i>m</i> for one element, and otherwise <i>m1</i>, <i>m2</i>
and so on, row by row. Each field of a bus is written likewise, as <i>m.Prior1</i> is. Names that would give two
columns the same title are refused.</li>
</ul>
""",
]


class Outport(Block):
    TYPE = "Sinks/Outport"
    CANVAS = (50, 24)
    PORTS = (Port("u", "in", "any"), Port("record", "out", "any", external=True))
    BRIDGE = Bridge(
        "partial",
        "simulink/Sinks/Out1",
        sample_time_parameter="SampleTime",
        gaps=(
            Gap(
                "It is slow, so Simulink logs it at its sample hits and not at every step.",
                lambda use: use.period > 1,
            ),
            Gap(
                "It takes a bus, for which Simulink may ask for a Simulink.Bus object. None is made.",
                takes_a_bus,
            ),
        ),
        caveat="No Simulink.Bus object is made for a bus, and Simulink logs a slow Outport only at its sample hits.",
    )
    RIGS = (
        Rig(
            "sampled-ramp",
            "A ramp, recorded every half second",
            {"ramp": {"kind": "ramp"}},
            (Link("Out", TYPE, {"u": "ramp"}, {"Sampling Time (s)": 0.5}),),
        ),
    )

    def output_types(self, known: Mapping[str, SignalType]) -> dict[str, SignalType]:
        return {"record": known["u"]} if known else {}

    def plan(self, inputs: Mapping[str, Any], outputs: Mapping[str, Any]) -> Plan:
        return Plan(copies(inputs["u"], outputs["record"]))
