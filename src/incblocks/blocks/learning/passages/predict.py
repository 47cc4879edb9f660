"""Passages of description that the Predict blocks share."""

from incblocks.blocks.core.passages import CODE_EXPORT, COMMON_REFUSALS, NO_HARDWARE_BUS, SAMPLING_TIME_BULLET
from incblocks.blocks.learning.passages.common import INFINITE_X_REFUSAL

MODEL_BULLET = """
<h4>Ports</h4>
<ul>
<li><b>mdl</b> (input, <code>bus</code>) – the model, from this learner's Fit block or a Drift-Aware Fit around it,
directly or through delays and bus blocks.</li>
"""

LABEL_BULLETS = """
<li><b>label</b> (output, <code>double</code>) – one of Class Names for each observation, with a tie going to the
earliest, [n,1].</li>
<li><b>score</b> (optional output, <code>double</code>) – the scores, a column for each class, [n,K]. Present when
<b>Show Score Output</b> is on.</li>
"""

COST_OUTPUT_BULLET = """
<li><b>cost</b> (optional output, <code>double</code>) – the expected cost of giving each observation each class,
[n,K]. Present when <b>Show Cost Output</b> is on.</li>
"""

RESPONSE_BULLET = """
<li><b>yfit</b> (output, <code>double</code>) – the predicted response of each observation, [n,1].</li>
"""

LAST_PORT = """
<li><b>CanPredict</b> (optional output, <code>bool</code>) – the bus's CanPredict, [1,1]. Present when
<b>Show CanPredict Output</b> is on.</li>
</ul>
<h4>Parameters</h4>
<ul>
"""

SHOW_SCORE_BULLET = """
<li><b>Show Score Output</b> – <code>off</code> (the default) or <code>on</code>. It adds the port score.</li>
"""

SHOW_COST_BULLET = """
<li><b>Show Cost Output</b> – <code>off</code> (the default) or <code>on</code>. It adds the port cost.</li>
"""

LAST_BULLETS_AND_FIRST_REFUSALS = [
    """
<li><b>Show CanPredict Output</b> – <code>off</code> (the default) or <code>on</code>. It adds the port CanPredict.</li>
""",
    SAMPLING_TIME_BULLET,
    """
</ul>
<h4>When a run is refused</h4>
<ul>
<li>x is not a matrix.</li>
<li>mdl is not a bus of this learner, of the sizes that x and the configs call for, and the message then lists the
fields required and the fields carried.</li>
""",
]

LAST_REFUSALS_AND_EXPORT = [INFINITE_X_REFUSAL, COMMON_REFUSALS, "</ul>", CODE_EXPORT, NO_HARDWARE_BUS]

_NOTES = """
<h4>Notes</h4>
<ul>
<li>Stateless: the outputs depend only on the bus and x at the same sample hit.</li>
"""
CLASSIFIER_NOTES = [
    _NOTES,
    """
<li>Until the model can predict, the label is the bus's majority class, and every score is 0. The model need not be
warm.</li>
<li>An observation with a NaN predictor gets NaN scores, and the class with the largest prior.</li>
""",
]
REGRESSOR_NOTES = [
    _NOTES,
    """
<li>Until the model can predict, yfit is 0. The model need not be warm.</li>
<li>An observation with a NaN predictor gives a yfit of NaN.</li>
""",
]
