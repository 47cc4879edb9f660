"""Drift-Aware Fit: any learner, watched by a drift detector and replaced when its losses drift.

A step is DriftAwareLearner's own kernels. Until the base learner is warm and past its training period, it only learns.
One that always trains stops waiting for a missing class 200 rows after its warm-up. Once watched, it scores each chunk
first, and the detector is given the errors, or for a regressor their squares. The verdict decides:

- stable: any temporary learner is dropped;
- warning: a temporary learner, begun from nothing, learns the chunk;
- drift: the temporary learner's arrays are copied over the base's, or the base is reset, and it learns the chunk.

The base's record never moves, so the bus is written as its own Fit block writes it.

An export prints these kernels, with both learners, the detector and the buffer of losses as its state.
"""

import math
from collections.abc import Mapping
from typing import Any

from incblocks.blocks.core.block import Call, Plan
from incblocks.blocks.core.declarations import Config, Link, Port, Refusal, Rig
from incblocks.blocks.learning import learner_configs as options
from incblocks.blocks.learning import learners, rigs, shared
from incblocks.blocks.learning.buses.every import EVERY_ADAPTER
from incblocks.blocks.learning.detector import (
    BAD_DETECTOR,
    DETECTOR_BULLETS,
    DETECTOR_CONFIGS,
    DETECTOR_REFUSALS,
    new_detector,
)
from incblocks.blocks.learning.fit import (
    BAD_DATA,
    BAD_RESPONSE,
    DIVERGENCE,
    LAST_CONFIGS,
    FitBlock,
    fit_ports,
)
from incblocks.blocks.learning.network_configs import NETWORK_CONFIGS, RESPONSE_CONFIGS
from incblocks.blocks.learning.passages.common import (
    CLASS_NAMES_BULLET,
    CLASS_NAMES_REFUSAL,
    HUGE_RESPONSE_REFUSAL,
    MULTIPLE_RESPONSES_BULLET,
    NO_COUNTERPART_BRIDGE,
    OBSERVATIONS_IN_BULLET,
    TURNABLE_X_BULLET,
)
from incblocks.blocks.learning.passages.fit import (
    CLASSIFIER_NOTES,
    LAST_BULLETS,
    LAST_REFUSALS_AND_EXPORT,
    SHAPE_REFUSALS,
    WEIGHT_AND_RESET,
)
from incblocks.blocks.learning.passages.network import NETWORK_BULLETS, RESPONSE_BULLETS
from incblocks.blocks.learning.passages.options import (
    CLASS_BULLETS,
    DIVERGED_REFUSAL,
    ECOC_BULLETS,
    EPSILON_BULLET,
    KERNEL_BULLETS,
    LINEAR_BULLETS,
    OPTION_REFUSALS,
    PRIOR_REFUSAL,
    SCALING_BULLETS,
    SOLVER_BULLETS,
)
from incblocks.drift.aware import DriftAwareLearner
from incblocks.kernels.drift_aware import DriftAware, is_training
from incblocks.kernels.runtime.marks import kernel
from incblocks.kernels.runtime.records import Floats
from incblocks.kernels.status import OK
from incblocks.learners.bank.kernel import KernelClassifier, KernelRegressor
from incblocks.learners.bank.linear import LinearClassifier, LinearRegressor
from incblocks.learners.bayes.classifier import NaiveBayesClassifier
from incblocks.learners.ecoc.classifier import ECOCClassifier
from incblocks.learners.internals import learner_of
from incblocks.learners.learner import Learner
from incblocks.learners.model import Model
from incblocks.learners.network.classifier import NeuralNetworkClassifier
from incblocks.learners.network.regressor import NeuralNetworkRegressor

DESCRIPTION_HTML = [
    """
<h3>Drift-Aware Fit</h3>
<p><i>Machine Learning / Incremental Learning</i></p>
<p>Learns any kind of model from a stream, watches its losses with a drift detector, and replaces it when they drift.
During a warning a temporary learner trains beside it, to take its place if the warning becomes a drift.</p>
<h4>Ports</h4>
<ul>
""",
    TURNABLE_X_BULLET,
    """
<li><b>y</b> (input, <code>double</code>) – each observation's label or response, [n,1]. With
<b>Multiple Responses</b> on it is [n,Q].</li>
""",
    WEIGHT_AND_RESET,
    """
<li><b>mdl</b> (output, <code>bus</code>) – the base learner, on the bus of its own Fit block, which as inserted has:
<ul>
<li><b>DistrMean</b> (<code>double</code>) – the means, [K,P].</li>
<li><b>DistrStd</b> (<code>double</code>) – the deviations, [K,P].</li>
<li><b>Prior</b> (<code>double</code>) – the priors, [K,1].</li>
<li><b>CanPredict</b> (<code>bool</code>) – whether it can predict, [1,1].</li>
<li><b>IsWarm</b> (<code>bool</code>) – whether it is warm, [1,1].</li>
<li><b>MajorityClass</b> (<code>uint16</code>) – the position in Class Names, from 1, of the class with the most weight,
[1,1].</li>
</ul></li>
<li><b>status</b> (output, <code>uint16</code>) – the latest verdict: 0 for stable, 1 for a warning and 2 for a drift,
[1,1].</li>
<li><b>IsTraining</b> (output, <code>bool</code>) – whether the base learner will learn from the next chunk, [1,1].</li>
<li><b>NumTrainingObservations</b> (output, <code>double</code>) – the rows that the model on the bus has
trained on, [1,1].</li>
</ul>
<h4>Parameters</h4>
<ul>
<li><b>Base Learner</b> – <code>naive-bayes</code> (the default), <code>linear-classification</code>,
<code>kernel-classification</code>, <code>ecoc-classification</code>, <code>linear-regression</code>,
<code>kernel-regression</code>, <code>neural-network-classification</code> or <code>neural-network-regression</code>,
each of which takes those of the configs below that its own Fit block has.</li>
<li><b>Training Period</b> – how many observations a base learner trains on before it is frozen and watched, which also
waits until it is warm: a whole number, 0 or more. The default is <code>10000</code>, and with <code>inf</code> it never
stops training, and is watched once it is warm, or soon after its warm-up period if a class has still not come.</li>
<li><b>Warning Count Limit</b> – how many observations a warning lasts before it counts as a drift: a whole number, 0 or
more. The default is <code>1400</code>.</li>
<li><b>Stable Count Limit</b> – how many stable observations pass before the detector is started again on the recent
losses alone: a whole number, 0 or more. The default is <code>40000</code>.</li>
<li><b>Buffer Size</b> – how many recent losses are kept for that: a whole number, 1 or more. The default is
<code>7000</code>.</li>
""",
    DETECTOR_BULLETS,
    CLASS_NAMES_BULLET,
    """
<li><b>Learner</b> – <code>svm</code> (the default), or else <code>logistic</code> for a classifier and
<code>leastsquares</code> for a regressor.</li>
""",
    EPSILON_BULLET,
    LINEAR_BULLETS,
    KERNEL_BULLETS,
    ECOC_BULLETS,
    SOLVER_BULLETS,
    NETWORK_BULLETS,
    RESPONSE_BULLETS,
    *SCALING_BULLETS,
    *CLASS_BULLETS,
    MULTIPLE_RESPONSES_BULLET,
    OBSERVATIONS_IN_BULLET,
    *LAST_BULLETS,
    *SHAPE_REFUSALS,
    """
<li>With Multiple Responses on, the responses are more than the base learner predicts.</li>
""",
    CLASS_NAMES_REFUSAL,
    PRIOR_REFUSAL,
    OPTION_REFUSALS,
    DETECTOR_REFUSALS,
    """
<li>Training Period, as a number, is not a whole number, 0 or more.</li>
<li>Buffer Size is not a whole number, 1 or more.</li>
""",
    HUGE_RESPONSE_REFUSAL,
    DIVERGED_REFUSAL,
    *LAST_REFUSALS_AND_EXPORT,
    NO_COUNTERPART_BRIDGE,
    *CLASSIFIER_NOTES,
    """
<li>The Initial Model is a saved DriftAwareLearner, which also brings its detector, its limits and all that they have
seen, or a saved learner to be wrapped. Base Learner must name its kind.</li>
<li>After a drift the bus is cold, and an Update Metrics block behind it starts again, unless the learner that takes
over is warm already. To restart that block at every drift, compare status with 2 and feed that to it.</li>
<li>While a regressor estimates, as it may again after a drift, the object answers with the mean response so far. The
bus does not carry that mean, so a Predict block keeps to its own stand-in.</li>
</ul>
""",
]

BAD_DRIFT_OPTIONS = Refusal(
    "drift-options", "Training Period, Buffer Size or a count limit is not a whole number in its range"
)
BASE_LEARNERS: dict[str, type[Learner]] = {
    "naive-bayes": NaiveBayesClassifier,
    "linear-classification": LinearClassifier,
    "kernel-classification": KernelClassifier,
    "ecoc-classification": ECOCClassifier,
    "linear-regression": LinearRegressor,
    "kernel-regression": KernelRegressor,
    "neural-network-classification": NeuralNetworkClassifier,
    "neural-network-regression": NeuralNetworkRegressor,
}
BASE_LEARNER = Config("Base Learner", "naive-bayes", choices=tuple(BASE_LEARNERS))
TRAINING_PERIOD = options.count_config("Training Period", 10000, 0, BAD_DRIFT_OPTIONS, "inf")
DRIFT_CONFIGS = (
    TRAINING_PERIOD,
    options.count_config("Warning Count Limit", 1400, 0, BAD_DRIFT_OPTIONS),
    options.count_config("Stable Count Limit", 40000, 0, BAD_DRIFT_OPTIONS),
    options.count_config("Buffer Size", 7000, 1, BAD_DRIFT_OPTIONS),
)
_QUICK = {TRAINING_PERIOD.name: 15, options.WARMUP.name: 10, "Detector Warmup Period": 5}


@kernel
def show_watch(model: DriftAware, status: Floats, training: Floats, count: Floats) -> int:
    status[0, 0] = float(model.watch.drift_status)
    training[0, 0] = 1.0 if is_training(model) else 0.0
    count[0, 0] = float(model.base.num_trained)
    return OK


class DriftAwareFit(FitBlock):
    TYPE = f"{shared.FAMILY}/Drift_Aware_Fit"
    CANVAS = (150, 110)
    ADAPTERS = EVERY_ADAPTER
    PORTS = (
        *fit_ports(shared.TURNABLE_X_INPUT, *ADAPTERS, y=shared.WIDENABLE_Y_INPUT),
        Port("status", "out", "uint16", (1, 1)),
        Port("IsTraining", "out", "bool", (1, 1)),
        Port("NumTrainingObservations", "out", "double", (1, 1)),
    )
    OPTIONS = (
        Config("Learner", "svm", choices=("svm", "logistic", "leastsquares")),
        options.EPSILON,
        *options.LINEAR_CONFIGS,
        *options.KERNEL_CONFIGS,
        *options.ECOC_CONFIGS,
        *options.SOLVER_CONFIGS,
        *NETWORK_CONFIGS,
        *RESPONSE_CONFIGS,
        *options.SCALING_CONFIGS,
        *options.CLASS_CONFIGS,
        options.WARMUP,
    )
    CONFIGS = (
        BASE_LEARNER,
        *DRIFT_CONFIGS,
        *DETECTOR_CONFIGS,
        shared.CLASS_NAMES,
        *OPTIONS,
        shared.MULTIPLE_RESPONSES,
        shared.OBSERVATIONS_IN,
        *LAST_CONFIGS,
    )
    SYMBOLS = shared.SYMBOLS
    OTHER_REFUSALS = (BAD_DETECTOR,)
    STATUS_REFUSALS = BAD_DATA | BAD_RESPONSE | DIVERGENCE
    BRIDGE = shared.NO_COUNTERPART
    RIGS = (
        Rig(
            "drift",
            "Three classes change places at 3.5 s, and the frozen model is replaced",
            {"data": {"kind": "labelled", "separation": 6, "drift_at": 35}},
            (Link("Fit", TYPE, rigs.DATA, {BASE_LEARNER.name: "ecoc-classification", **_QUICK}),),
        ),
        Rig(
            "iris",
            "Naive Bayes on Fisher's iris, always training, with no drift to find",
            rigs.IRIS,
            (Link("Fit", TYPE, rigs.DATA, {**_QUICK, TRAINING_PERIOD.name: "inf", "Detector": "hddmw"}),),
        ),
    )

    def plan(self, inputs: Mapping[str, Any], outputs: Mapping[str, Any]) -> Plan:
        fit = super().plan(inputs, outputs).step
        shown = (outputs[name] for name in ("status", "IsTraining", "NumTrainingObservations"))
        return Plan([*fit, Call(show_watch, (self._fitting.model, *shown))])

    def _kind(self) -> type[Learner]:
        return BASE_LEARNERS[self.config[BASE_LEARNER.name]]

    def _new_model(self, saved: Any, sizes: learners.Sizes) -> Model:
        if isinstance(saved, DriftAwareLearner):
            learners.refuse_beside_initial_model(self.config, (*DRIFT_CONFIGS, *DETECTOR_CONFIGS))
            super()._new_model(learner_of(saved), sizes)
            return saved
        base: Any = super()._new_model(saved, sizes)
        limits = {learners.option_name(each.name): self.config[each.name] for each in DRIFT_CONFIGS}
        if limits["training_period"] == "inf":
            limits["training_period"] = math.inf
        detector = new_detector(self.config, "binary" if hasattr(base, "class_names") else "continuous")
        return DriftAwareLearner(base, drift_detector=detector, **limits)
