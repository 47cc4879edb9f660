"""Detect Drift: a drift detector, fed a column of values at each step.

At each sample hit:

1. If reset is above 0, the detector is cleared.
2. Unless enable turns it off, each value in turn goes to the bounds while they are being estimated. Otherwise it joins
   the statistics, and is tested if the detector is warm.
3. The outputs are read from the detector. So they hold while it is fed nothing, and a reset shows at once.

ddm keeps the mean m of the values and that mean's deviation s, and the pair at which their sum was least. It alarms
when the sum has passed that best mean by a threshold's worth of that best deviation.

hddma and hddmw cut the values where the mean and its Hoeffding bound together were least. They alarm when the means
after and before the cut differ by more than the bound at a threshold's significance. To watch for a fall, each method
turns the mean's sign.

The kernels are those of the detector objects, so the statuses equal theirs. Nothing in the state grows with the stream.

An export prints these kernels, with the method and its thresholds baked in, and the statistics as state.
"""

from collections.abc import Mapping
from typing import Any

from incblocks.blocks.core.block import ABSENT, Block, Call, Plan
from incblocks.blocks.core.bridge import Bridge
from incblocks.blocks.core.configs import OFF_ON
from incblocks.blocks.core.declarations import Config, Link, Port, Refusal, RefusedError, Rig
from incblocks.blocks.core.passages import (
    CODE_EXPORT,
    COMMON_REFUSALS,
    NO_HARDWARE_GENERATOR,
    SAMPLING_TIME_BULLET,
)
from incblocks.blocks.core.signals import is_on
from incblocks.blocks.learning import rigs, shared
from incblocks.blocks.learning.detector import (
    BAD_DETECTOR,
    DETECTOR,
    DETECTOR_BULLETS,
    DETECTOR_CONFIGS,
    DETECTOR_REFUSALS,
    new_detector,
)
from incblocks.drift.base import detector_state
from incblocks.kernels.detectors.detector import NO_VERDICT, Detector, conclude, is_refused, judge
from incblocks.kernels.detectors.hddm import Hddm, is_estimating_bounds
from incblocks.kernels.rows import check_weights
from incblocks.kernels.runtime.clearing import clear
from incblocks.kernels.runtime.marks import generic, implements, kernel
from incblocks.kernels.runtime.records import Floats
from incblocks.kernels.status import BAD_VALUE, BAD_WEIGHT, OK, Fault

DESCRIPTION_HTML = [
    """
<h3>Detect Drift</h3>
<p><i>Machine Learning / Incremental Learning</i></p>
<p>Watches a stream of values, such as a model's losses, and says when their mean has changed.</p>
<h4>Ports</h4>
<ul>
<li><b>x</b> (input, <code>double</code>) – the step's n values, oldest first, [n,1].</li>
<li><b>reset</b> (input, <code>double</code>) – [1,1]. At every step where it is above 0, the block forgets all that it
has seen, and then takes that step's data.</li>
<li><b>w</b> (optional input, <code>double</code>) – each value's weight, [n,1]. Present when <b>Show Weights Input</b>
is on.</li>
<li><b>enable</b> (optional input, <code>double</code>) – [1,1], and x and w are read only at a step where it is
positive. Present when <b>Show Enable Input</b> is on.</li>
<li><b>IsWarm</b> (output, <code>bool</code>) – whether the bounds are known and the warm-up is over, [1,1].</li>
<li><b>status</b> (output, <code>uint16</code>) – 0 for stable, 1 for a warning and 2 for a drift, [1,1]. It reads 0
until IsWarm is 1, though ddm under moa can give a warning one value sooner.</li>
</ul>
<h4>Parameters</h4>
<ul>
<li><b>Input Type</b> – <code>binary</code> (the default), for errors that are 0 or 1, or <code>continuous</code>.</li>
""",
    DETECTOR_BULLETS,
    """
<li><b>Show Weights Input</b> – <code>off</code> (the default) or <code>on</code>. Without the port w, every value
weighs 1.</li>
<li><b>Show Enable Input</b> – <code>off</code> (the default) or <code>on</code>. It adds the port enable.</li>
""",
    SAMPLING_TIME_BULLET,
    """
</ul>
<h4>When a run is refused</h4>
<ul>
<li>x is not a column.</li>
<li>w does not have one weight for each value, in a column.</li>
<li>reset is not a scalar.</li>
<li>enable is not a scalar.</li>
""",
    DETECTOR_REFUSALS,
    """
<li>The port w is asked of hddmw, which sets its own weights.</li>
<li>In mid-run, x is infinite, larger in size than 1e100, or for binary input neither 0 nor 1.</li>
<li>In mid-run, a weight is negative, infinite or above 1e100.</li>
""",
    COMMON_REFUSALS,
    "</ul>",
    CODE_EXPORT,
    NO_HARDWARE_GENERATOR,
    """
<h4>Simulink bridge</h4>
<p>None. Simulink's counterpart takes <code>DriftDetector</code>, the name of an object in the MATLAB workspace, so the
script builds a placeholder that gives zeros, and reports it.</p>
<h4>Notes</h4>
<ul>
<li>Stateful: the statistics advance once per sample hit, and start afresh with each run.</li>
<li>A value is left out when x is NaN, or when its weight is NaN or 0.</li>
<li>A drift anywhere in a step's values is the step's status, and otherwise the last value decides.</li>
<li>After a drift the statistics go on as they were. To start them again, compare status with 2, and close the loop
through a Unit Delay.</li>
<li>Per Observation Loss gives a negative placeholder where it has no loss, which stops a binary detector and misleads a
continuous one. Its warm flag, wired to enable, keeps out those of the warm-up, but not those of observations with a
NaN.</li>
</ul>
""",
]

ENABLE_SHAPE = Refusal("enable-shape", "enable is not a scalar")
BAD_X = Refusal(
    "bad-value", "in mid-run, a value is infinite, above 1e100 in size, or not 0 or 1 for binary input"
)
INPUT_TYPE = Config("Input Type", "binary", choices=("binary", "continuous"))
SHOW_ENABLE = Config("Show Enable Input", "off", choices=OFF_ON)


@generic
def is_estimating(method: Any) -> bool:
    return False


@implements(is_estimating, Hddm, inline=True)
def is_hddm_estimating(method: Hddm) -> bool:
    return is_estimating_bounds(method)


@kernel
def check_values(detector: Detector, fault: Fault, x: Floats, w: Floats) -> int:
    for i in range(x.shape[0]):
        if is_refused(detector, x[i, 0]):
            return BAD_VALUE
    return check_weights(w, fault)


@kernel
def detect_step(
    detector: Any,
    fault: Fault,
    x: Floats,
    reset: Floats,
    w: Floats,
    enable: Floats,
    is_warm: Floats,
    out: Floats,
) -> int:
    is_enabled = enable.shape[0] == 0 or is_on(enable)
    if is_enabled:
        status = check_values(detector, fault, x, w)
        if status != OK:
            return status
    if is_on(reset):
        clear(detector)
    verdict = NO_VERDICT
    if is_enabled:
        for i in range(x.shape[0]):
            verdict = judge(detector, verdict, x[i, 0], w[i, 0] if w.shape[0] > 0 else 1.0)
    out[0, 0] = float(conclude(detector, verdict))
    has_enough = detector.method.num_values >= detector.method.warmup_period
    is_warm[0, 0] = 1.0 if has_enough and not is_estimating(detector.method) else 0.0
    return OK


_ERRORS = [0, 0, 0, 0, 1, 0, 0, 0] * 5 + [1, 1, 0, 1, 1, 1, 1, 1, 1, 1] * 2
_WARMUP = {"Detector Warmup Period": 10}


class DetectDrift(Block):
    TYPE = "Machine_Learning/Incremental_Learning/Detect_Drift"
    CANVAS = (150, 90)
    PORTS = (
        Port("x", "in", "double", ("n", 1), refusal=shared.X_SHAPE),
        Port("reset", "in", "double", (1, 1), refusal=shared.RESET_SHAPE),
        shared.W_INPUT,
        Port("enable", "in", "double", (1, 1), enabled_when={SHOW_ENABLE.name: "on"}, refusal=ENABLE_SHAPE),
        shared.IS_WARM_OUTPUT,
        Port("status", "out", "uint16", (1, 1)),
    )
    CONFIGS = (INPUT_TYPE, *DETECTOR_CONFIGS, shared.SHOW_WEIGHTS, SHOW_ENABLE)
    OTHER_REFUSALS = (BAD_DETECTOR,)
    STATUS_REFUSALS = {BAD_VALUE: BAD_X, BAD_WEIGHT: shared.BAD_W}
    BRIDGE = Bridge(
        "none",
        "statsDrift/Detect Drift",
        sample_time_parameter="SystemSampleTime",
        caveat="Simulink's block takes DriftDetector, the name of an object in the MATLAB workspace, "
        "and the script does not make that object from this block's configs.",
    )
    WARM_SIGNAL = "IsWarm"
    RIGS = (
        Rig(
            "errors-rise",
            "One value in eight is an error until 4 s, and nine in ten after; a reset comes at 5.7 s",
            {
                "errors": {"kind": "values", "values": [[error] for error in _ERRORS]},
                "pulse": {"kind": "pulse", "at": [57]},
            },
            (Link("Detect", TYPE, {"x": "errors", "reset": "pulse"}, _WARMUP),),
        ),
        Rig(
            "iris",
            "A model's errors on Fisher's iris, watched from when the model is warm",
            rigs.IRIS | {"never": {"kind": "constant", "value": 0}},
            (
                rigs.QUICK_FIT,
                rigs.DELAY,
                Link(
                    "Loss",
                    "Machine_Learning/Incremental_Learning/Per_Observation_Loss",
                    {"mdl": "Delay.y", **rigs.DATA},
                ),
                Link(
                    "Detect",
                    TYPE,
                    {"x": "Loss.loss", "reset": "never", "enable": "Loss.IsWarm"},
                    _WARMUP | {SHOW_ENABLE.name: "on"},
                ),
            ),
        ),
    )

    def plan(self, inputs: Mapping[str, Any], outputs: Mapping[str, Any]) -> Plan:
        if "w" in inputs and self.config[DETECTOR.name] == "hddmw":
            raise RefusedError(BAD_DETECTOR, "hddmw takes no weights: its Forgetting Factor sets them")
        detector = detector_state(new_detector(self.config, self.config[INPUT_TYPE.name]))
        signals = (inputs["x"], inputs["reset"], inputs.get("w", ABSENT), inputs.get("enable", ABSENT))
        return Plan([Call(detect_step, (detector, Fault(), *signals, outputs["IsWarm"], outputs["status"]))])
