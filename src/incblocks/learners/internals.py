"""What the layers above may use of a model, beyond what its users see.

A model's public attributes are all for its users, so the rest begin with an underscore. Only `learners` and
`drift` touch those. The blocks, wrappers, exporter and commands come through here.
"""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from incblocks.kernels.runtime.records import Floats
from incblocks.learners.learner import Learner
from incblocks.learners.metric_options import Loss
from incblocks.learners.model import Model
from incblocks.learners.saving import Saveable, Snapshot

if TYPE_CHECKING:
    from incblocks.learners.bank.members import Member
    from incblocks.learners.evaluation.trace import Trace


def learner_of(model: Model) -> Any:
    """The learner that predicts and is measured: the model itself, or the one that it wraps."""
    return model._learner


def state_of(model: Model) -> Any:
    """The record that kernels work on. A drift-aware learner's holds its learner's, as `base`."""
    return model._live_engine().state


def targets_of(model: Model) -> Any:
    """The labels or responses, between the user's terms and the kernels'."""
    return model._learner._targets


def losses_of(model: Model) -> dict[str, Loss]:
    """The loss behind each metric."""
    return dict(model._learner._settings.metrics)


def new_chunk(model: Model, num_rows: int, losses: Mapping[str, Loss]) -> Any:
    return model._learner._chunk_maker(losses)(num_rows)


def take_sizes(model: Model, num_predictors: int, num_responses: int) -> None:
    model._learner._take_sizes(num_predictors, num_responses)


def name_predictors(model: Model, names: Sequence[Any]) -> None:
    model._learner._name_predictors(names)


def predict_codes(model: Model, x: Floats) -> Floats:
    return model._learner._predict_codes(x)


def predicted_codes(trace: "Trace") -> Floats:
    return trace._answers.predicted


def name_of(model: Saveable) -> str:
    """The name of its class, or of ours if it is of a user's subclass."""
    return model._learner_name


def snapshot_of(model: Saveable) -> Snapshot:
    return model._snapshot()


def given_options(model: Saveable) -> dict[str, Any]:
    """Those that the constructor was given, with `...` for any but a scalar."""
    return model._given


def held_options(learner: Learner) -> dict[str, Any]:
    """The options as the learner holds them: its functions, and an ECOC model's templates as a list."""
    return {**vars(learner._settings), **learner._own_options()}


def table_of(model: Saveable) -> dict[str, Any]:
    """How `incblocks learn` made its predictors from a table. It is empty for any other model."""
    return model._table or {}


def set_table(model: Saveable, table: dict[str, Any]) -> None:
    model._table = table


def members_of(model: Model) -> list["Member"]:
    """The settings of an ECOC model's binary learners. Any other model has none."""
    return list(getattr(model._learner, "_members", []))
