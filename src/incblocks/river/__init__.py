"""Any learner or detector as a River estimator."""

try:
    from incblocks.river.detector import DriftDetector
    from incblocks.river.estimators import Classifier, MultiTargetRegressor, Regressor
except ModuleNotFoundError as error:
    error.add_note("incblocks.river needs River: run pip install '.[river]' in a clone of incblocks")
    raise

__all__ = ["Classifier", "DriftDetector", "MultiTargetRegressor", "Regressor"]
