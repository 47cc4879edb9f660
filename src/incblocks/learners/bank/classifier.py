"""What the linear and kernel classifiers share."""

from collections.abc import Mapping
from typing import Any

from incblocks.errors import OptionError
from incblocks.kernels.linear.bank import Bank
from incblocks.kernels.linear.classifiers import Binary
from incblocks.kernels.runtime.records import Record
from incblocks.learners.bank.members import read_member
from incblocks.learners.bank.one_member import OneMember
from incblocks.learners.bank.state import new_bank
from incblocks.learners.classifier import IncrementalClassifier
from incblocks.learners.classifier_options import MARGIN_LOSSES, ClassifierOptions
from incblocks.learners.data.labels import read_class_names
from incblocks.learners.learner import Learned
from incblocks.learners.metric_options import Family

_FAMILY = Family(
    "classiferror", "classiferror", "classiferror", ("classiferror", *MARGIN_LOSSES), ("C", "S"), "labels"
)


class BinaryClassifier(OneMember, IncrementalClassifier):
    def __init__(self, given: Mapping[str, Any]) -> None:
        self._member = member = read_member(given, ("svm", "logistic"))
        if given["class_names"] is not None and len(read_class_names(given["class_names"])) != 2:
            raise OptionError("class_names must hold two labels: for more, use ECOCClassifier")
        transform = given["score_transform"]
        if transform is None:
            transform = "logit" if member.learner == "logistic" else "none"
        settings = ClassifierOptions.read(
            _FAMILY, {**given, "max_num_classes": 2, "score_transform": transform}
        )
        super().__init__(settings, member.width(given["num_predictors"]))

    @property
    def _bank(self) -> Bank:
        bank: Bank = self._engine.state.learner.bank
        return bank

    def _new_learner(self, width: int, learned: Learned, bytes_taken: int) -> Record:
        bank = new_bank([self._member], width, self._member.random_state, bytes_taken)
        return Binary(coding=[[-1.0], [1.0]], bank=bank)
