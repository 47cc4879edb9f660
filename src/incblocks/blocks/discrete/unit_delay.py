"""Unit Delay: y(k) = u(k - 1), where k counts the block's own sample hits.

The block keeps one copy of its input. At a hit it first gives out that copy, and takes the new one only after
every block in the diagram has stepped. So its output does not wait for its input, and it can close a loop.

A model bus shows its source's own arrays, which the next fit overwrites. That is why the delay copies the
fields, and why a delayed bus is the model as it was before this step's data. A field that its source has made
read-only, such as a kernel learner's random draws, is the same at every step, and is shared.

A diagram does without the copy of a bus where it can: if the delay runs at every step, and all that read it can run
before the bus's source, they read that source while it still stands as the last step left it.

An export keeps any copy in its state, and gives and takes it in the same two phases.
"""

import copy
from collections.abc import Mapping
from typing import Any

from incblocks.blocks.core.block import Block, Plan, copies
from incblocks.blocks.core.bridge import Bridge, Gap, Parameter, spell_matrix, takes_a_bus
from incblocks.blocks.core.configs import MATRIX, MATRIX_IN_WORDS, as_matrix
from incblocks.blocks.core.declarations import Config, Link, Port, Refusal, RefusedError, Rig
from incblocks.blocks.core.passages import (
    CODE_EXPORT,
    COMMON_REFUSALS,
    NO_HARDWARE_GENERATOR,
    SAMPLE_TIME_BRIDGE,
    SAMPLING_TIME_BULLET,
)
from incblocks.blocks.core.signals import Matrix, SignalType, can_hold, describe_shape

DESCRIPTION_HTML = [
    """
<h3>Unit Delay</h3>
<p><i>Discrete</i></p>
<p>Gives the input that it had at its previous sample hit: y<sub>k</sub> = u<sub>k−1</sub>.
Every feedback loop needs one. On a model bus it makes
a diagram test-then-train: the blocks behind it score each observation before the model has learned from it.</p>
<h4>Ports</h4>
<ul>
<li><b>u</b> (input, <code>any</code>) – a matrix, or a bus.</li>
<li><b>y</b> (output, <code>any</code>) – u, one sample hit late, with the same type and shape.</li>
</ul>
<h4>Parameters</h4>
<ul>
<li><b>Initial Condition</b> – the output at the first hit: one number for every element, or a matrix of the
input's shape. The default is <code>0</code>.</li>
""",
    SAMPLING_TIME_BULLET,
    """
</ul>
<h4>When a run is refused</h4>
<ul>
<li>The Initial Condition does not suit the input: it has another shape, it is not a value of the input's type,
or it is not 0 for a bus.</li>
""",
    COMMON_REFUSALS,
    "</ul>",
    CODE_EXPORT,
    """
<p>The state is the one input that the block holds: for a bus, a copy of every field that can change.
A diagram may do without that copy.</p>
""",
    NO_HARDWARE_GENERATOR,
    """
<h4>Simulink bridge</h4>
<p>Partial. It becomes Simulink's Unit Delay, with Initial Condition as <code>InitialCondition</code>. There a delayed
bus starts from zeros and not as its source does, so the report lists each delay that carries one.</p>
""",
    SAMPLE_TIME_BRIDGE,
    """
<h4>Notes</h4>
<ul>
<li>Stateful: it holds one input, and starts afresh with each run.</li>
<li>A bus starts from what its source holds before the first step. For a Fit block, that is the initial model.</li>
<li>In or behind a loop where nothing else fixes the signal's shape, the output is a double with the shape of the
Initial Condition.</li>
</ul>
""",
]

UNSUITABLE_START = Refusal("initial-condition", "the Initial Condition does not suit the input")
INITIAL_CONDITION = Config(
    "Initial Condition", 0, schema=MATRIX, accepts=MATRIX_IN_WORDS, refusal=UNSUITABLE_START
)


class UnitDelay(Block):
    TYPE = "Discrete/Unit_Delay"
    CANVAS = (50, 40)
    PORTS = (Port("u", "in", "any"), Port("y", "out", "any"))
    CONFIGS = (INITIAL_CONDITION,)
    BRIDGE = Bridge(
        "partial",
        "simulink/Discrete/Unit Delay",
        {INITIAL_CONDITION.name: Parameter("InitialCondition", spell_matrix)},
        sample_time_parameter="SampleTime",
        gaps=(
            Gap(
                "It delays a bus, which in Simulink starts from zeros and not as its source does.",
                takes_a_bus,
            ),
        ),
        caveat="In Simulink a delayed bus starts from zeros, and not from what its source holds before the first step.",
    )
    FEEDS_THROUGH = False
    IS_DELAY = True
    RIGS = (
        Rig(
            "step",
            "A step, delayed by one step, from an initial condition of −1",
            {"step": {"kind": "step"}},
            (Link("Delay", TYPE, {"u": "step"}, {"Initial Condition": -1}),),
        ),
        Rig(
            "slow",
            "A sine wave, delayed by a sampling time of four steps",
            {"wave": {"kind": "sine", "period": 4}},
            (Link("Delay", TYPE, {"u": "wave"}, {"Sampling Time (s)": 0.4}),),
        ),
    )

    def output_types(self, known: Mapping[str, SignalType]) -> dict[str, SignalType]:
        if not known:
            return {}
        start, carried = self._start(), known["u"]
        if not isinstance(carried, Matrix):
            fault = (
                ""
                if start.size == 1 and not start.any()
                else "must be 0, since a bus starts as its source does"
            )
        elif start.size > 1 and start.shape != carried.shape:
            fault = f"is {describe_shape(start.shape)}, but the input is {describe_shape(carried.shape)}"
        else:
            fault = (
                ""
                if can_hold(carried.element, start)
                else f"is not a {carried.element} value, as the input is"
            )
        if fault:
            raise RefusedError(UNSUITABLE_START, f"Initial Condition {fault}")
        return {"y": carried}

    def type_in_loop(self) -> dict[str, SignalType]:
        rows, columns = self._start().shape
        return {"y": Matrix("double", (rows, columns))}

    def plan(self, inputs: Mapping[str, Any], outputs: Mapping[str, Any]) -> Plan:
        u, y = inputs["u"], outputs["y"]
        if isinstance(u, dict):
            y.update({name: array for name, array in u.items() if not array.flags.writeable})
            u = {name: array for name, array in u.items() if array.flags.writeable}
            y = {name: y[name] for name in u}
        held = copy.deepcopy(u)
        take = copies(u, held)
        if not isinstance(held, dict):
            held[...] = self._start()
        return Plan(copies(held, y), after=take)

    def _start(self) -> Any:
        return as_matrix(INITIAL_CONDITION, self.config[INITIAL_CONDITION.name])
