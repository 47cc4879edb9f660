"""Per Observation Loss: each observation's own loss, scored from a model bus.

The scores are those of the learner's Predict block, and the losses those of Update Metrics, with no weights or mean.
No loss here is negative, bar the crossentropy of a score that invlogit has raised above 1, so -1 can stand for one that
does not exist.

The labels are checked at every step, warm or not: a wrong label stops the run where it first appears, and not a
warm-up period later. The block keeps nothing between steps.

An export prints these kernels, with the classes and the chosen loss baked in.
"""

from collections.abc import Mapping
from typing import Any

from incblocks.blocks.core.block import ABSENT, Call, Plan
from incblocks.blocks.core.declarations import Config, Link, Port, Refusal, Rig
from incblocks.blocks.core.passages import CODE_EXPORT, COMMON_REFUSALS, NO_HARDWARE_BUS, SAMPLING_TIME_BULLET
from incblocks.blocks.core.signals import is_on
from incblocks.blocks.learning import orientation, rigs, shared
from incblocks.blocks.learning.passages.common import (
    ANY_MODEL_BULLET,
    BROKEN_NETWORK_REFUSAL,
    CLASS_NAMES_BULLET,
    CLASS_NAMES_REFUSAL,
    CROSS_ENTROPY_CHOICE,
    EPSILON_CHOICE,
    ERROR_CHOICE,
    HUGE_RESPONSE_REFUSAL,
    INFINITE_X_REFUSAL,
    LOSSES_NOTE,
    MARGIN_CHOICES,
    MULTIPLE_RESPONSES_BULLET,
    OBSERVATIONS_IN_BULLET,
    SCORING_REFUSALS,
    TURNABLE_X_BULLET,
    WORKSPACE_BRIDGE,
)
from incblocks.blocks.learning.reader import model_input, reading_plan
from incblocks.blocks.learning.scoring import BAD_BUS, ScoringBlock
from incblocks.blocks.learning.shared import NO_VALUE
from incblocks.blocks.learning.sharing import Reader, get_ready, score_once
from incblocks.kernels.elementary import is_nan
from incblocks.kernels.model import check_for_loss
from incblocks.kernels.runtime.marks import kernel
from incblocks.kernels.runtime.records import Floats
from incblocks.kernels.status import INFINITE_LABEL, INFINITE_PREDICTOR, OK, UNKNOWN_LABEL
from incblocks.learners.classifier_options import MARGIN_LOSSES

DESCRIPTION_HTML = [
    """
<h3>Per Observation Loss</h3>
<p><i>Machine Learning / Incremental Learning</i></p>
<p>Gives the loss of each observation under the model on a bus, with no averaging. It is the signal to watch for a
change in the stream.</p>
<h4>Ports</h4>
<ul>
""",
    ANY_MODEL_BULLET,
    TURNABLE_X_BULLET,
    """
<li><b>y</b> (input, <code>double</code>) – each observation's true label or response, [n,1]. With
<b>Multiple Responses</b> on it is [n,Q].</li>
<li><b>IsWarm</b> (output, <code>bool</code>) – the bus's IsWarm, [1,1].</li>
<li><b>loss</b> (output, <code>double</code>) – each observation's loss, [n,1]. It reads −1 until the bus is warm.</li>
</ul>
<h4>Parameters</h4>
<ul>
""",
    CLASS_NAMES_BULLET,
    """
<li><b>Loss Function</b> – the loss, where s is the score of the true class, and yfit the predicted response:
<ul>
""",
    ERROR_CHOICE,
    MARGIN_CHOICES,
    CROSS_ENTROPY_CHOICE,
    """
<li><b>squarederror</b> – (y − yfit)<sup>2</sup>.</li>
""",
    EPSILON_CHOICE,
    "</ul></li>",
    MULTIPLE_RESPONSES_BULLET,
    OBSERVATIONS_IN_BULLET,
    SAMPLING_TIME_BULLET,
    """
</ul>
<h4>When a run is refused</h4>
<ul>
<li>x is not a matrix.</li>
<li>y does not have one label for each observation, in a column, or else as many responses as the model predicts.</li>
""",
    CLASS_NAMES_REFUSAL,
    SCORING_REFUSALS,
    BROKEN_NETWORK_REFUSAL,
    INFINITE_X_REFUSAL,
    """
<li>In mid-run, a label is infinite, or an observation with no NaN has a label that is not one of Class Names.</li>
""",
    HUGE_RESPONSE_REFUSAL,
    COMMON_REFUSALS,
    "</ul>",
    CODE_EXPORT,
    NO_HARDWARE_BUS,
    WORKSPACE_BRIDGE,
    """
<h4>Notes</h4>
<ul>
<li>Stateless: the outputs depend only on the inputs at the same sample hit.</li>
<li>An observation with a NaN predictor or a NaN label cannot be scored, and its loss reads −1. So does that of
any other to which a Predict block would give NaN scores, before any transform.</li>
<li>Put a Unit Delay on the bus, so that the loss is that of an observation the model has not yet learned from.</li>
""",
    LOSSES_NOTE,
    "</ul>",
]

NOT_A_CLASS = Refusal("unknown-label", "in mid-run, a label is not one of Class Names")
LOSS_FUNCTION = Config(
    "Loss Function",
    "classiferror",
    choices=("classiferror", *MARGIN_LOSSES, "crossentropy", "squarederror", "epsiloninsensitive"),
)


@kernel
def loss_step(
    reader: Reader, chunk: Any, x: Floats, y: Floats, w: Floats, is_warm: Floats, loss: Floats
) -> int:
    link = reader.link
    status = check_for_loss(reader.model, x, y, w)
    if status == OK and is_on(link.is_warm):
        status = get_ready(reader)
    if status != OK:
        # To a classifier, an infinite label is one more that is not a class.
        return UNKNOWN_LABEL if status == INFINITE_LABEL and link.prior.shape[0] > 0 else status
    if is_on(link.is_warm):
        score_once(reader.model, reader, chunk, x, y, w)
    is_warm[0, 0] = 1.0 if is_on(link.is_warm) else 0.0
    for i in range(x.shape[0]):
        has_value = is_on(link.is_warm) and not is_nan(chunk.losses.values[i, 0])
        loss[i, 0] = chunk.losses.values[i, 0] if has_value else NO_VALUE
    return OK


class PerObservationLoss(ScoringBlock):
    TYPE = f"{shared.FAMILY}/Per_Observation_Loss"
    PORTS = (
        model_input(*ScoringBlock.ADAPTERS),
        shared.TURNABLE_X_INPUT,
        shared.WIDENABLE_Y_INPUT,
        shared.IS_WARM_OUTPUT,
        Port("loss", "out", "double", ("n", 1)),
    )
    CONFIGS = (shared.CLASS_NAMES, LOSS_FUNCTION, shared.MULTIPLE_RESPONSES, shared.OBSERVATIONS_IN)
    SYMBOLS = shared.SYMBOLS
    TERMS = shared.SCORE_TERMS
    STATUS_REFUSALS = {
        INFINITE_PREDICTOR: shared.INFINITE_X,
        INFINITE_LABEL: shared.INFINITE_Y,
        **BAD_BUS,
        UNKNOWN_LABEL: NOT_A_CLASS,
    }
    BRIDGE = shared.workspace_bridge("statsDrift/Per Observation Loss")
    RIGS = (
        Rig(
            "drift",
            "Errors are rare until the classes change places at 3.5 s",
            {"data": {"kind": "labelled", "separation": 4, "drift_at": 35}},
            (rigs.QUICK_FIT, rigs.DELAY, Link("Loss", TYPE, {"mdl": "Delay.y", **rigs.DATA})),
        ),
        Rig(
            "iris",
            "The hinge loss on Fisher's iris, each flower scored before it is learned",
            rigs.IRIS,
            (
                rigs.QUICK_FIT,
                rigs.DELAY,
                Link("Loss", TYPE, {"mdl": "Delay.y", **rigs.DATA}, {"Loss Function": "hinge"}),
            ),
        ),
        rigs.LINEAR_RESPONSES.scored("Loss", TYPE, {LOSS_FUNCTION.name: "squarederror"}),
    )

    def plan(self, inputs: Mapping[str, Any], outputs: Mapping[str, Any]) -> Plan:
        x, turn = orientation.in_rows(self.config, inputs["x"])
        checks, reader, chunk = self._scorer(inputs, x, LOSS_FUNCTION)
        signals = (x, inputs["y"], ABSENT, outputs["IsWarm"], outputs["loss"])
        return reading_plan(reader, [*turn, *checks, Call(loss_step, (reader, chunk, *signals))])
