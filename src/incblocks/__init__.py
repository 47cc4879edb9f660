"""Incremental learning in MATLAB's manner, as Python objects and as simulation blocks."""

from incblocks import streams
from incblocks.diagram.simulation import Simulation, simulate
from incblocks.drift.aware import DriftAwareLearner
from incblocks.drift.base import DriftDetector, DriftStatus, monitor
from incblocks.drift.batch import DriftDiagnostics, detect_drift
from incblocks.drift.detectors import DDM, HDDMA, HDDMW, drift_detector
from incblocks.errors import (
    DiagramError,
    ExportError,
    IncblocksError,
    InputError,
    LimitError,
    NotFittedError,
    OptionError,
    SavedModelError,
)
from incblocks.learners.conversion.convert import from_sklearn
from incblocks.learners.ecoc import ECOCClassifier
from incblocks.learners.evaluation import Trace, evaluate
from incblocks.learners.kernel import KernelClassifier, KernelRegressor
from incblocks.learners.linear import LinearClassifier, LinearRegressor
from incblocks.learners.naive_bayes import NaiveBayesClassifier
from incblocks.learners.network.classifier import NeuralNetworkClassifier
from incblocks.learners.network.regressor import NeuralNetworkRegressor
from incblocks.learners.network.solvers import FreeRexOptions, MiniBatchLBFGSOptions, training_options
from incblocks.learners.saving import load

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
