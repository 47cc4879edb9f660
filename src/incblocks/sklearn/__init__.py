"""Any learner as a scikit-learn estimator."""

try:
    from incblocks.sklearn.estimators import Classifier, Regressor
except ModuleNotFoundError as error:
    error.add_note(
        "incblocks.sklearn needs scikit-learn: run pip install '.[sklearn]' in a clone of incblocks"
    )
    raise
from incblocks.sklearn.exemptions import expected_failed_checks

__all__ = ["Classifier", "Regressor", "expected_failed_checks"]
