"""The `metrics` option, and the values that come back."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from incblocks.errors import OptionError
from incblocks.learners.options import check_arguments, one_of, whole_number

Loss = str | Callable[..., Any]

ROW_NAMES = {
    "classiferror": "ClassificationError",
    "mincost": "MinimalCost",
    "binodeviance": "BinomialDeviance",
    "exponential": "ExponentialLoss",
    "hinge": "HingeLoss",
    "logit": "LogitLoss",
    "quadratic": "QuadraticLoss",
    "crossentropy": "CrossEntropyLoss",
    "mse": "MeanSquaredError",
    "squarederror": "MeanSquaredError",
    "epsiloninsensitive": "EpsilonInsensitiveLoss",
}


class MetricValue(NamedTuple):
    """One metric. Each value is NaN until it exists."""

    cumulative: float
    window: float


class Family(NamedTuple):
    """The losses that one kind of learner offers, and how it speaks of them."""

    default_metric: str
    default_loss: str
    default_row_loss: str
    losses: tuple[str, ...]
    # What a user's metric is called with.
    arguments: tuple[str, ...]
    targets: str


@dataclass(frozen=True)
class MetricOptions:
    family: Family
    # Row name to loss: the default first, then those requested, without repeats.
    metrics: dict[str, Loss]
    metrics_warmup_period: int
    metrics_window_size: int

    @staticmethod
    def fields_from(family: Family, given: Mapping[str, Any]) -> dict[str, Any]:
        rows: dict[str, Loss] = {ROW_NAMES[family.default_metric]: family.default_metric}
        for name, loss in _named(given["metrics"], family):
            if callable(loss):
                check_arguments(f"the metric {name}", loss, family.arguments)
            earlier = rows.setdefault(name, loss)
            if earlier != loss and (callable(earlier) or callable(loss)):
                raise OptionError(f"two different metrics are both named {name!r}")
        return {
            "family": family,
            "metrics": rows,
            "metrics_warmup_period": whole_number("metrics_warmup_period", given["metrics_warmup_period"], 0),
            "metrics_window_size": whole_number("metrics_window_size", given["metrics_window_size"], 1),
        }

    @property
    def has_callables(self) -> bool:
        return any(map(callable, self.metrics.values()))

    @property
    def metrics_sizes(self) -> dict[str, int]:
        return {"num_metrics": len(self.metrics), "window_size": self.metrics_window_size}

    def read_loss(self, loss: Any, default: str) -> Loss:
        if callable(loss):
            return loss  # type: ignore[no-any-return]
        return one_of("loss_fun", default if loss is None else loss, self.family.losses, " or a function")

    def arguments(self) -> dict[str, Any]:
        """As a constructor takes them."""
        listed = [loss if isinstance(loss, str) else {name: loss} for name, loss in self.metrics.items()]
        return {**vars(self), "metrics": listed}


def _named(requested: Any, family: Family) -> Iterator[tuple[str, Loss]]:
    entries = requested if isinstance(requested, list | tuple) else [] if requested is None else [requested]
    for position, entry in enumerate(entries, start=1):
        if isinstance(entry, Mapping):
            for name, function in entry.items():
                if not (isinstance(name, str) and name and callable(function)):
                    raise OptionError(
                        f"a mapping in metrics takes names to functions, not {name!r} to {function!r}"
                    )
                yield name, function
            continue
        loss = entry if callable(entry) else one_of("each of metrics", entry, family.losses, " or a function")
        name = ROW_NAMES[loss] if isinstance(loss, str) else getattr(loss, "__name__", "")
        yield (name if name.isidentifier() else f"CustomMetric_{position}"), loss
