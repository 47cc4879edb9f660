"""A classifier whose scores are posteriors, so that it can choose the label of least expected cost."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from incblocks.kernels.runtime.records import Floats, Record
from incblocks.learners import options
from incblocks.learners.classifier import IncrementalClassifier
from incblocks.learners.classifier_options import MARGIN_LOSSES, default_cost
from incblocks.learners.metric_options import Family

POSTERIOR_LOSSES = Family(
    "mincost",
    "mincost",
    "classiferror",
    ("classiferror", "mincost", *MARGIN_LOSSES),
    ("C", "S", "cost"),
    "labels",
)


class PosteriorClassifier(IncrementalClassifier):
    def predict(self, X: Any, cost: Any = None, observations_in: str = "rows") -> NDArray[Any]:  # type: ignore[override]
        """The label of least expected cost for each row."""
        if cost is None:
            return super().predict(X, observations_in)
        return self._answer(
            lambda x: self._targets.at(self._predict(x, self._decision(cost))), X, observations_in
        )

    def predict_costs(self, X: Any, cost: Any = None, observations_in: str = "rows") -> Floats:
        """The expected cost of giving each row each class."""

        def expected_costs(x: Floats) -> Floats:
            costs = np.empty((len(x), len(self._targets.names)))
            self._predict(x, self._decision(cost), costs=costs)
            return costs

        return self._answer(expected_costs, X, observations_in)

    @property
    def cost(self) -> Floats:
        cost = self._settings.cost
        return default_cost(len(self._targets.names)) if cost is None else cost.copy()

    def _decision(self, cost: Any) -> Record | None:
        if cost is None:
            return None
        count = len(self._targets.names)
        padded = np.zeros((self.max_num_classes, self.max_num_classes))
        padded[:count, :count] = options.non_negative_array("cost", cost, (count, count))
        return self._settings.new_decision(padded)

    def _extra_arguments(self) -> tuple[Floats, ...]:
        return (self.cost,)
