"""ECOC Classification Predict: labels and scores from an output code's bus.

The block decodes with ECOCClassifier's kernels, so the two agree to the last bit. Unless it shares a Fit block's
learner, it first copies the bus's learners into a model of its own. It keeps nothing between steps. A learner with no
coefficients yet gives a neutral score.

The learners are scored a second time for pbscore, so that the port costs nothing while it is off.

In a diagram it shares a Fit block's learner, if the bus comes straight from that block or through a Unit Delay whose
copy the diagram does without.

An export prints these kernels, with the classes and any chosen loss and decoding baked in.
"""

from collections.abc import Mapping
from typing import Any

from incblocks.blocks.core.block import Call
from incblocks.blocks.core.configs import OFF_ON
from incblocks.blocks.core.declarations import Config, Port, Refusal, RefusedError
from incblocks.blocks.core.signals import is_on
from incblocks.blocks.learning import rigs, shared
from incblocks.blocks.learning.buses.banks import KERNEL_ECOC, LINEAR_ECOC
from incblocks.blocks.learning.learner_configs import AUTO, BINARY_LOSS
from incblocks.blocks.learning.passages.common import (
    CLASS_NAMES_BULLET,
    CLASS_NAMES_REFUSAL,
    OBSERVATIONS_IN_BULLET,
    TURNABLE_X_BULLET,
    WORKSPACE_BRIDGE,
)
from incblocks.blocks.learning.passages.predict import (
    CLASSIFIER_NOTES,
    LABEL_BULLETS,
    LAST_BULLETS_AND_FIRST_REFUSALS,
    LAST_PORT,
    LAST_REFUSALS_AND_EXPORT,
    MODEL_BULLET,
    SHOW_SCORE_BULLET,
)
from incblocks.blocks.learning.predict import (
    CAN_PREDICT_OUTPUT,
    LABEL_OUTPUT,
    SCORE_OUTPUT,
    SHOW_CAN_PREDICT,
    SHOW_SCORE,
    PredictBlock,
)
from incblocks.blocks.learning.reader import model_input
from incblocks.blocks.learning.sharing import Reader
from incblocks.kernels.classifier import Classifier
from incblocks.kernels.linear.classifiers import learner_scores
from incblocks.kernels.runtime.marks import kernel
from incblocks.kernels.runtime.records import Floats
from incblocks.kernels.status import OK, UNDEFINED_LOSS
from incblocks.learners.ecoc.decoding import DECODINGS

DESCRIPTION_HTML = [
    """
<h3>ECOC Classification Predict</h3>
<p><i>Machine Learning / Incremental Learning</i></p>
<p>Classifies observations with the output code on a bus. Each binary learner scores the observation, the decoding turns
those scores into one for each class, and the label is the class with the largest score.</p>
""",
    MODEL_BULLET,
    TURNABLE_X_BULLET,
    LABEL_BULLETS,
    """
<li><b>pbscore</b> (optional output, <code>double</code>) – each binary learner's score for its positive side, which for
a logistic one is a posterior, [n,L]. Present when <b>Show PBScore Output</b> is on.</li>
""",
    LAST_PORT,
    CLASS_NAMES_BULLET,
    """
<li><b>Binary Loss</b> – <code>auto</code> (the default), which follows the Fit block, or in its place
<code>hinge</code>, <code>linear</code>, <code>exponential</code>, <code>hamming</code>, <code>binodeviance</code>,
<code>logit</code> or <code>quadratic</code>.</li>
<li><b>Decoding</b> – <code>auto</code> (the default), which follows the Fit block, or in its place
<code>lossweighted</code>, <code>lossbased</code> or <code>votes</code>. Where the Fit block votes, a loss that is
chosen here makes auto stand for lossweighted.</li>
<li><b>Show PBScore Output</b> – <code>off</code> (the default) or <code>on</code>. It adds the port pbscore.</li>
""",
    OBSERVATIONS_IN_BULLET,
    SHOW_SCORE_BULLET,
    *LAST_BULLETS_AND_FIRST_REFUSALS,
    CLASS_NAMES_REFUSAL,
    """
<li>The chosen binary loss or decoding is not defined for the learners on the bus, which shows once they can predict:
quadratic is for logistic learners, hamming for any, the other losses for SVMs, and votes for a coding that gives every
class as many learners, with no loss chosen.</li>
""",
    *LAST_REFUSALS_AND_EXPORT,
    WORKSPACE_BRIDGE,
    *CLASSIFIER_NOTES,
    "</ul>",
]

UNSUITABLE_LOSS = Refusal(
    "binary-loss", "the chosen binary loss or decoding is not defined for the learners on the bus"
)
DECODING = Config("Decoding", AUTO, choices=(AUTO, *DECODINGS))
SHOW_PBSCORE = Config("Show PBScore Output", "off", choices=OFF_ON)


@kernel
def show_learner_scores(model: Classifier, can_predict: Floats, x: Floats, scores: Floats) -> int:
    """The model must have just read the bus."""
    if is_on(can_predict):
        return learner_scores(model, x, scores)
    for i in range(scores.shape[0]):
        for n in range(scores.shape[1]):
            scores[i, n] = 0.0
    return OK


class ECOCClassificationPredict(PredictBlock):
    TYPE = f"{shared.FAMILY}/ECOC_Classification_Predict"
    ADAPTERS = (LINEAR_ECOC, KERNEL_ECOC)
    PORTS = (
        model_input(*ADAPTERS),
        shared.TURNABLE_X_INPUT,
        LABEL_OUTPUT,
        SCORE_OUTPUT,
        Port("pbscore", "out", "double", ("n", "L"), enabled_when={SHOW_PBSCORE.name: "on"}),
        CAN_PREDICT_OUTPUT,
    )
    CONFIGS = (
        shared.CLASS_NAMES,
        BINARY_LOSS,
        DECODING,
        shared.OBSERVATIONS_IN,
        SHOW_SCORE,
        SHOW_PBSCORE,
        SHOW_CAN_PREDICT,
    )
    SYMBOLS = shared.SYMBOLS
    STATUS_REFUSALS = {**PredictBlock.STATUS_REFUSALS, UNDEFINED_LOSS: UNSUITABLE_LOSS}
    BRIDGE = shared.workspace_bridge(
        "statsIncremental/Classification/ECOC/IncrementalClassificationECOC Predict"
    )
    RIGS = (
        rigs.ECOC_CLASSES.predicted(
            TYPE, {SHOW_SCORE.name: "on", SHOW_PBSCORE.name: "on", SHOW_CAN_PREDICT.name: "on"}
        ),
        rigs.ECOC_IRIS.predicted(TYPE, {SHOW_SCORE.name: "on"}),
    )

    def _choices(self) -> dict[str, Any]:
        loss, decoding = (
            None if self.config[each.name] == AUTO else self.config[each.name]
            for each in (BINARY_LOSS, DECODING)
        )
        if loss and decoding == "votes":
            raise RefusedError(UNSUITABLE_LOSS, f"Binary Loss is {loss}, but the votes Decoding has none")
        return {"binary_loss": loss, "decoding": decoding}

    def _calls(self, reader: Reader, x: Floats, outputs: Mapping[str, Any]) -> list[Call]:
        calls = super()._calls(reader, x, outputs)
        if "pbscore" in outputs:
            arguments = (reader.model, reader.link.can_predict, x, outputs["pbscore"])
            calls.append(Call(show_learner_scores, arguments))
        return calls
