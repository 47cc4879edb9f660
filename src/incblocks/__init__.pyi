"""The public names. `__init__.py` reads these imports, and makes each when its name is first used."""

from . import streams
from .diagram.simulation import Simulation, simulate
from .drift.aware import DriftAwareLearner
from .drift.base import DriftDetector, DriftStatus, monitor
from .drift.batch import DriftDiagnostics, detect_drift
from .drift.detectors import DDM, HDDMA, HDDMW, drift_detector
from .errors import (
    DiagramError,
    ExportError,
    IncblocksError,
    InputError,
    LimitError,
    NotFittedError,
    OptionError,
    SavedModelError,
)
from .learners.bank.kernel import KernelClassifier, KernelRegressor
from .learners.bank.linear import LinearClassifier, LinearRegressor
from .learners.bayes.classifier import NaiveBayesClassifier
from .learners.conversion.convert import from_sklearn
from .learners.ecoc.classifier import ECOCClassifier
from .learners.evaluation.running import evaluate
from .learners.evaluation.trace import Trace
from .learners.network.classifier import NeuralNetworkClassifier
from .learners.network.regressor import NeuralNetworkRegressor
from .learners.network.solvers import FreeRexOptions, MiniBatchLBFGSOptions, training_options
from .learners.saving import load

__all__ = [
    "DDM",
    "HDDMA",
    "HDDMW",
    "DiagramError",
    "DriftAwareLearner",
    "DriftDetector",
    "DriftDiagnostics",
    "DriftStatus",
    "ECOCClassifier",
    "ExportError",
    "FreeRexOptions",
    "IncblocksError",
    "InputError",
    "KernelClassifier",
    "KernelRegressor",
    "LimitError",
    "LinearClassifier",
    "LinearRegressor",
    "MiniBatchLBFGSOptions",
    "NaiveBayesClassifier",
    "NeuralNetworkClassifier",
    "NeuralNetworkRegressor",
    "NotFittedError",
    "OptionError",
    "SavedModelError",
    "Simulation",
    "Trace",
    "detect_drift",
    "drift_detector",
    "evaluate",
    "from_sklearn",
    "load",
    "monitor",
    "simulate",
    "streams",
    "training_options",
]
