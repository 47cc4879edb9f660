"""The streams and chains that the learner blocks' rigs are made of. The models are tiny, to keep samples small."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from incblocks.blocks.core.declarations import Link, Rig
from incblocks.blocks.learning.shared import FAMILY

Configs = Mapping[str, Any]

FIT_TYPE = f"{FAMILY}/Naive_Bayes_Fit"
DATA = {"x": "data.x", "y": "data.y"}
QUICK_FIT = Link("Fit", FIT_TYPE, DATA, {"Metrics Warmup Period": 10})
DELAY = Link("Delay", "Discrete/Unit_Delay", {"u": "Fit.mdl"})
IRIS = {"data": {"kind": "iris"}}


class Lesson(NamedTuple):
    """A stream, and a Fit block that learns from it."""

    name: str
    title: str
    stimuli: Mapping[str, Configs]
    inputs: Mapping[str, str]
    fit: str
    configs: Configs

    def fitted(self) -> Rig:
        return Rig(self.name, self.title, self.stimuli, (self._fit(),))

    def predicted(self, block: str, configs: Configs) -> Rig:
        return self._read(
            "predicted", Link("Predict", block, {"mdl": "Delay.y", "x": self.inputs["x"]}, configs)
        )

    def scored(self, name: str, block: str, configs: Configs) -> Rig:
        return self._read("scored", Link(name, block, {"mdl": "Delay.y", **self.inputs}, configs))

    def _fit(self) -> Link:
        return Link("Fit", f"{FAMILY}/{self.fit}", self.inputs, {"Metrics Warmup Period": 10, **self.configs})

    def _read(self, verb: str, reader: Link) -> Rig:
        title = f"{self.title}, each observation {verb} before it is learned"
        return Rig(self.name, title, self.stimuli, (self._fit(), DELAY, reader))


LAST_TWO_SPECIES = {"Class Names": [2, 3]}
FEW_FEATURES = {"Num Expansion Dimensions": 8, "Kernel Scale": 2}
THREE_CLASSES = {"data": {"kind": "labelled", "separation": 3}}
_TWO_CLASSES = {"data": {"kind": "labelled", "classes": [1, 2], "separation": 3}}
_CIRCLE = {"kind": "sine", "shape": [1, 2], "period": 1.7}
_LINE = {"x": _CIRCLE, "y": {"kind": "sine", "period": 1.7, "amplitude": 2, "offset": 1}}
_CURVE = {"x": _CIRCLE, "y": {"kind": "sine", "period": 0.85}}
_XY = {"x": "x", "y": "y"}
_IRIS_PAIR = "Two species of Fisher's iris, with the third left out"
_STANDARDIZED = {"Standardize": "on", "Estimation Period": 10}

LINEAR_CLASSES = Lesson(
    "two-classes", "An SVM on two classes", _TWO_CLASSES, DATA, "Linear_Classification_Fit", {}
)
LINEAR_IRIS = Lesson(
    "iris",
    _IRIS_PAIR,
    IRIS,
    DATA,
    "Linear_Classification_Fit",
    {**LAST_TWO_SPECIES, **_STANDARDIZED, "Learner": "logistic"},
)
KERNEL_CLASSES = Lesson(
    "two-classes",
    "An SVM on eight random features of two classes",
    _TWO_CLASSES,
    DATA,
    "Kernel_Classification_Fit",
    FEW_FEATURES,
)
KERNEL_IRIS = LINEAR_IRIS._replace(
    fit="Kernel_Classification_Fit", configs={**LINEAR_IRIS.configs, **FEW_FEATURES}
)
ECOC_CLASSES = Lesson(
    "three-classes",
    "A linear SVM for each pair of three classes",
    THREE_CLASSES,
    DATA,
    "ECOC_Classification_Fit",
    {},
)
ECOC_IRIS = Lesson(
    "iris",
    "A kernel SVM for each cut between the species of Fisher's iris",
    IRIS,
    DATA,
    "ECOC_Classification_Fit",
    {"Binary Learners": "kernel", "Coding": "ordinal", **FEW_FEATURES},
)
LINEAR_RESPONSES = Lesson(
    "line",
    "A response that is twice the first predictor, plus 1",
    _LINE,
    _XY,
    "Linear_Regression_Fit",
    {**_STANDARDIZED, "Epsilon": 0.01},
)
KERNEL_RESPONSES = Lesson(
    "curve",
    "A response that turns twice as fast as the predictors",
    _CURVE,
    _XY,
    "Kernel_Regression_Fit",
    {"Num Expansion Dimensions": 16, "Estimation Period": 8},
)
_SMALL_NETWORK = {"Layer Sizes": [3], "Activations": "tanh"}
_SHORT_BATCHES = {"Tuning Period": 6, "Network Batch Size": 6}
NETWORK_CLASSES = Lesson(
    "three-classes",
    "Three tanh units learn three classes, six observations at a time",
    THREE_CLASSES,
    DATA,
    "Neural_Network_Classification_Fit",
    _SMALL_NETWORK | _SHORT_BATCHES,
)
NETWORK_IRIS = Lesson(
    "iris",
    "FreeRex trains three tanh units on Fisher's iris",
    IRIS,
    DATA,
    "Neural_Network_Classification_Fit",
    {**_SMALL_NETWORK, **_STANDARDIZED, "Network Solver": "freerex", "Layer Weights Initializer": "he"},
)
NETWORK_RESPONSES = Lesson(
    "two-responses",
    "Three tanh units learn two responses, six observations at a time",
    {"x": _CIRCLE, "y": {**_CIRCLE, "amplitude": 2, "offset": 1}},
    _XY,
    "Neural_Network_Regression_Fit",
    _SMALL_NETWORK | _SHORT_BATCHES,
)
