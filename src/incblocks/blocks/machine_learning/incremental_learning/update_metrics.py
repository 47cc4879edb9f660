"""Update Metrics: the cumulative and window values of one loss, scored from a model bus.

At each sample hit:

1. If reset is above 0, or the bus is not warm, the block clears itself: each value reads -1 until it is set again.
2. On a warm bus, each observation is scored as its learner's Predict block scores it, and its loss is worked out.
   Observations that are left out go no further.
3. Cumulative takes the step's mean loss L with the ratio r = W/W0, the weight of this step's observations over that
   of all earlier ones: Cumulative <- (Cumulative + L r)/(1 + r). When every step has one observation of
   weight 1, r = 1/n.
4. Each loss goes into a buffer with its weight: the prior of its class, shared among the step's observations of that
   class, times W. A regressor's observation has its own weight.
   Once the buffer holds Metrics Window Size losses, Window becomes the weighted mean of the newest
   that many, and the buffer is emptied.

The window is summed afresh each time, never kept as a running total, so a large loss leaves no trace once it has
gone. Nothing in the state grows with the stream.

The kernels are those behind a learner object's update_metrics. Unless the object is naive Bayes with a score transform,
their figures differ in mincost alone: the block reports the cost that the model expects, and the object the cost that
its prediction incurs. The block also leaves out an observation with an infinite predictor, or with a label that is not
a class, where the object is stricter.

An export prints these kernels, with the metric and the window size baked in, and the figures and the buffer as state.
"""

from collections.abc import Mapping
from typing import Any

from incblocks.blocks.core.block import ABSENT, Call, Plan
from incblocks.blocks.core.configs import OFF_ON
from incblocks.blocks.core.declarations import Config, Link, Port, Refusal, Rig, Term
from incblocks.blocks.core.passages import CODE_EXPORT, COMMON_REFUSALS, NO_HARDWARE_BUS, SAMPLING_TIME_BULLET
from incblocks.blocks.core.signals import is_on
from incblocks.blocks.learning import orientation, rigs, shared
from incblocks.blocks.learning.passages.common import (
    ANY_MODEL_BULLET,
    BROKEN_NETWORK_REFUSAL,
    CLASS_NAMES_BULLET,
    CLASS_NAMES_REFUSAL,
    COST_BULLET,
    COST_REFUSAL,
    CROSS_ENTROPY_CHOICE,
    EPSILON_CHOICE,
    ERROR_CHOICE,
    LOSSES_NOTE,
    MARGIN_CHOICES,
    MULTIPLE_RESPONSES_BULLET,
    OBSERVATIONS_IN_BULLET,
    OPTIONAL_INPUT_BULLETS,
    OPTIONAL_INPUT_REFUSALS,
    SCORING_REFUSALS,
    WORKSPACE_BRIDGE,
)
from incblocks.blocks.learning.reader import model_input, reading_plan
from incblocks.blocks.learning.scoring import BAD_BUS, ScoringBlock
from incblocks.blocks.learning.shared import NO_VALUE
from incblocks.blocks.learning.sharing import Reader, get_ready, score_once
from incblocks.kernels.elementary import is_nan
from incblocks.kernels.metrics import Metrics, track
from incblocks.kernels.rows import check_weights
from incblocks.kernels.runtime.clearing import clear
from incblocks.kernels.runtime.marks import kernel
from incblocks.kernels.runtime.records import Floats, refuse_if_too_large
from incblocks.kernels.status import BAD_WEIGHT, OK
from incblocks.learners.classifier_options import MARGIN_LOSSES
from incblocks.learners.options import MAX_EXACT_INTEGER

DESCRIPTION_HTML = [
    """
<h3>Update Metrics</h3>
<p><i>Machine Learning / Incremental Learning</i></p>
<p>Measures a learner while it learns. At each step it scores the observation (x, y) with the model on the bus, and
folds the loss into two figures:</p>
<ul>
<li><b>Cumulative</b> is the mean loss since the model became warm. The first loss sets it. After n observations, the
next one gives Cumulative = (Cumulative + loss·r)/(1 + r), with r = 1/n.</li>
<li><b>Window</b> is the mean of the latest Metrics Window Size losses, each weighted by the prior that its true class
had on the bus at its own step. It is refreshed only when that many new observations have come, and holds in
between.</li>
</ul>
<h4>Ports</h4>
<ul>
""",
    ANY_MODEL_BULLET,
    """
<li><b>x</b> (input, <code>double</code>) – the P predictors of one observation, [1,P]. With <b>Chunks</b> on it holds n
observations, [n,P]. With <b>Observations In</b> set to columns, those shapes are [P,1] and [P,n].</li>
<li><b>y</b> (input, <code>double</code>) – the true label or response, [1,1], or one for each
observation of a chunk, [n,1]. With <b>Multiple Responses</b> on, those shapes are [1,Q] and [n,Q].</li>
<li><b>w</b> (optional input, <code>double</code>) – the observation's weight, [1,1], or one for each of a chunk, [n,1].
Present when <b>Show Weights Input</b> is on.</li>
<li><b>reset</b> (optional input, <code>double</code>) – [1,1]. At every step where it is above 0, the block clears both
figures and its window, and then scores that step's data. Present when <b>Show Reset Input</b> is on.</li>
<li><b>IsWarm</b> (output, <code>bool</code>) – the bus's IsWarm, [1,1]. Nothing is measured while it is 0.</li>
<li><b>metrics</b> (output, <code>double</code>) – Cumulative, then Window, [1,2]. Cumulative reads −1 until the first
observation is scored, and Window reads −1 until its first window is full.</li>
</ul>
<h4>Parameters</h4>
<ul>
""",
    CLASS_NAMES_BULLET,
    """
<li><b>Metric</b> – the loss of one observation, where s is the score of its true class, and yfit its predicted
response:
<ul>
""",
    ERROR_CHOICE,
    """
<li><b>mincost</b> – for naive Bayes or a network, the least expected cost of any class. Without a Cost, that is 1 − the
largest score, before any transform.</li>
""",
    MARGIN_CHOICES,
    CROSS_ENTROPY_CHOICE,
    """
<li><b>mse</b> – (y − yfit)<sup>2</sup>.</li>
""",
    EPSILON_CHOICE,
    """
</ul></li>
<li><b>Metrics Window Size</b> – how many observations Window covers: a whole number, 1 or more. The default is
<code>200</code>.</li>
""",
    COST_BULLET,
    """
<li><b>Chunks</b> – <code>off</code> (the default) or <code>on</code>. When it is on, a step takes several observations,
and the outputs are the values after all of them.</li>
""",
    MULTIPLE_RESPONSES_BULLET,
    OBSERVATIONS_IN_BULLET,
    OPTIONAL_INPUT_BULLETS,
    SAMPLING_TIME_BULLET,
    """
</ul>
<h4>When a run is refused</h4>
<ul>
<li>x is not one observation, a row, or with the configs above a column or a chunk.</li>
<li>y is not a scalar, or for a chunk a column with one label for each observation.</li>
<li>The responses of y are fewer or more than the model predicts.</li>
""",
    CLASS_NAMES_REFUSAL,
    """
<li>Metrics Window Size is not a whole number, 1 or more.</li>
""",
    SCORING_REFUSALS,
    BROKEN_NETWORK_REFUSAL,
    COST_REFUSAL,
    OPTIONAL_INPUT_REFUSALS,
    COMMON_REFUSALS,
    "</ul>",
    CODE_EXPORT,
    """
<p>The state is the two figures, the weight behind Cumulative, and the window's buffer of losses and weights.</p>
""",
    NO_HARDWARE_BUS,
    WORKSPACE_BRIDGE,
    """
<h4>Notes</h4>
<ul>
<li>Stateful: the running mean, its count and the window advance once per sample hit, and start afresh with each run.
The block also clears itself whenever the bus is not warm, as after its Fit block is reset.</li>
<li>An observation is left out of both figures when its label is not one of Class Names, when its class has a prior of
0, when a predictor is NaN, infinite or above 1e100 in size, when its scores are NaN, or when its weight is NaN, 0 or
below 1e-100.</li>
<li>Wired straight to a Fit block, it scores each observation after the model has learned from it, which flatters the
model. Put a Unit Delay on the bus to score it before.</li>
<li>It has no effect on the Fit block, or on any other block that reads the same bus.</li>
<li>In a chunk, the observations of each class share that class's prior in proportion to their weights, and the chunk
counts in both figures by its total weight.</li>
<li>For mincost, a learner object reports something else: the cost of the class that it predicted.</li>
<li>A regressor has no priors, so its Window goes by the observations' own weights.</li>
""",
    LOSSES_NOTE,
    "</ul>",
]

BAD_WINDOW = Refusal("window-size", "Metrics Window Size is not a whole number, 1 or more")
METRIC = Config(
    "Metric",
    "classiferror",
    choices=("classiferror", "mincost", *MARGIN_LOSSES, "crossentropy", "mse", "epsiloninsensitive"),
)


@kernel
def update_metrics_step(
    reader: Reader,
    chunk: Any,
    metrics: Metrics,
    x: Floats,
    y: Floats,
    w: Floats,
    reset: Floats,
    is_warm: Floats,
    values: Floats,
) -> int:
    link = reader.link
    status = check_weights(w, reader.model.fault)
    if status == OK and is_on(link.is_warm):
        status = get_ready(reader)
    if status != OK:
        return status
    if is_on(reset) or not is_on(link.is_warm):
        clear(metrics)
    if is_on(link.is_warm):
        score_once(reader.model, reader, chunk, x, y, w)
        track(metrics, chunk.losses)
    is_warm[0, 0] = 1.0 if is_on(link.is_warm) else 0.0
    values[0, 0] = NO_VALUE if is_nan(metrics.cumulative[0]) else metrics.cumulative[0]
    values[0, 1] = NO_VALUE if is_nan(metrics.window[0]) else metrics.window[0]
    return OK


_CHUNKS = {"Chunks": "on"}
_WEIGHTS = {shared.SHOW_WEIGHTS.name: "on"}
_X_SHAPES = ((_CHUNKS, ("n", "P")), (shared.IN_COLUMNS, ("P", 1)), (_CHUNKS | shared.IN_COLUMNS, ("P", "n")))
_Y_SHAPES = ((_CHUNKS, ("n", 1)), (shared.SEVERAL, (1, "Q")), (_CHUNKS | shared.SEVERAL, ("n", "Q")))
_W_SHAPES = ((_CHUNKS, ("n", 1)),)
_QUADRATIC = {"Metric": "quadratic", "Metrics Window Size": 10}
# A window of one shows each loss as it comes.
_LOSS = Term("Window", configs={"Metrics Window Size": 1})


class UpdateMetrics(ScoringBlock):
    TYPE = f"{shared.FAMILY}/Update_Metrics"
    PORTS = (
        model_input(*ScoringBlock.ADAPTERS),
        Port("x", "in", "double", (1, "P"), other_shapes=_X_SHAPES, refusal=shared.X_SHAPE),
        Port("y", "in", "double", (1, 1), other_shapes=_Y_SHAPES, refusal=shared.Y_SHAPE),
        Port(
            "w", "in", "double", (1, 1), other_shapes=_W_SHAPES, enabled_when=_WEIGHTS, refusal=shared.W_SHAPE
        ),
        shared.RESET_INPUT,
        shared.IS_WARM_OUTPUT,
        Port("metrics", "out", "double", (1, 2), elements=("Cumulative", "Window")),
    )
    CONFIGS = (
        shared.CLASS_NAMES,
        METRIC,
        Config(
            "Metrics Window Size",
            200,
            schema={"type": "integer", "minimum": 1, "maximum": MAX_EXACT_INTEGER},
            accepts="a whole number, 1 or more",
            refusal=BAD_WINDOW,
        ),
        shared.COST,
        Config("Chunks", "off", choices=OFF_ON),
        shared.MULTIPLE_RESPONSES,
        shared.OBSERVATIONS_IN,
        shared.SHOW_WEIGHTS,
        shared.SHOW_RESET,
    )
    SYMBOLS = shared.SYMBOLS
    TERMS = shared.SCORE_TERMS | {
        "loss": _LOSS,
        "L": _LOSS,
        "n": Term("IsWarm", sum_before=True),
        "prior": Term("Prior", label="y", classes=shared.CLASS_NAMES.name, by="row"),
        "W": Term("w"),
        "W0": Term("w", sum_before=True, counted_while="IsWarm"),
    }
    STATUS_REFUSALS = {BAD_WEIGHT: shared.BAD_W, **BAD_BUS}
    BRIDGE = shared.workspace_bridge("statsIncremental/Update Metrics")
    RIGS = (
        Rig(
            "fit-then-score",
            "The error rate over windows of five, scored after each fit; the classes change places at 3.5 s",
            {"data": {"kind": "labelled", "separation": 3, "drift_at": 35}},
            (
                rigs.QUICK_FIT,
                Link("Metrics", TYPE, {"mdl": "Fit.mdl", **rigs.DATA}, {"Metrics Window Size": 5}),
            ),
        ),
        Rig(
            "iris",
            "The quadratic loss on Fisher's iris, each flower scored before it is learned",
            rigs.IRIS,
            (rigs.QUICK_FIT, rigs.DELAY, Link("Metrics", TYPE, {"mdl": "Delay.y", **rigs.DATA}, _QUADRATIC)),
        ),
        rigs.LINEAR_RESPONSES.scored("Metrics", TYPE, {METRIC.name: "mse", "Metrics Window Size": 5}),
    )

    def plan(self, inputs: Mapping[str, Any], outputs: Mapping[str, Any]) -> Plan:
        x, turn = orientation.in_rows(self.config, inputs["x"])
        checks, reader, chunk = self._scorer(inputs, x, METRIC)
        sizes = {"num_metrics": 1, "window_size": int(self.config["Metrics Window Size"])}
        refuse_if_too_large(Metrics.bytes_needed(sizes))
        signals = (x, inputs["y"], inputs.get("w", ABSENT), inputs.get("reset", ABSENT))
        results = (outputs["IsWarm"], outputs["metrics"])
        step = Call(update_metrics_step, (reader, chunk, Metrics(**sizes), *signals, *results))
        return reading_plan(reader, [*turn, *checks, step])
