"""A model as a template: the options that it was given, and a new model with some of them changed."""

from collections import defaultdict
from collections.abc import Mapping
from typing import Any

import numpy as np

from incblocks.errors import OptionError
from incblocks.learners.internals import given_options, learner_of, name_of, snapshot_of
from incblocks.learners.model import Model
from incblocks.learners.options import refuse_unknown
from incblocks.learners.saving import Saveable, Snapshot, argument_names, rebuilt

_NESTING = "__"


def read_learner(learner: Any, kind: type, noun: str) -> Any:
    if not (isinstance(learner, Model) and isinstance(learner_of(learner), kind)):
        raise OptionError(f"learner must be an incblocks {noun}, not {learner!r:.100}")
    return learner


def nested_options(model: Saveable) -> dict[str, Any]:
    """Every option, with those of a model inside it as `base_learner__solver`."""
    options = snapshot_of(model).options | _given(model)
    for name, inner in list(options.items()):
        parts = (
            nested_options(inner) if isinstance(inner, Saveable) else inner if isinstance(inner, dict) else {}
        )
        options |= {f"{name}{_NESTING}{key}": value for key, value in parts.items()}
    return options


def with_options(model: Saveable, changes: Mapping[str, Any]) -> Any:
    """A new model. An option that was never given follows the changes, as it would in the constructor."""
    if not is_new(model):
        raise OptionError(f"the options of {model!r} cannot be changed, since it has learned")
    options, inner = _given(model), defaultdict[str, dict[str, Any]](dict)
    for key, value in changes.items():
        name, _, rest = key.partition(_NESTING)
        refuse_unknown(name_of(model), [name], argument_names(name_of(model)))
        if rest:
            inner[name][rest] = value
        else:
            options[name] = value
    for name, inner_changes in inner.items():
        # An option that was changed to a name, such as "hddmw", is settled first.
        part = snapshot_of(rebuilt(type(model), options)).options[name]
        if not isinstance(part, Saveable | dict):
            raise OptionError(f"{name} is {part!r:.60}, which has no options of its own")
        options[name] = part | inner_changes if isinstance(part, dict) else with_options(part, inner_changes)
    return rebuilt(type(model), options)


def with_learner_options(model: Model, **changes: Any) -> Any:
    """The changes go to the learner itself, or to the one that it wraps."""
    prefix = "" if learner_of(model) is model else f"base_learner{_NESTING}"
    return with_options(model, {prefix + name: value for name, value in changes.items()})


def is_new(model: Saveable) -> bool:
    """Whether its options alone would make it again."""
    return _is_same(snapshot_of(model), snapshot_of(rebuilt(type(model), _given(model)))) and (
        not isinstance(model, Model) or learner_of(model) is model or is_new(learner_of(model))
    )


def _given(model: Saveable) -> dict[str, Any]:
    settled = snapshot_of(model).options
    # A seed that was drawn is kept, so that one template always gives one result.
    seed = {name: value for name, value in settled.items() if name == "random_state"}
    return {
        name: settled[name] if value is ... else value for name, value in given_options(model).items()
    } | seed


def _is_same(first: Snapshot, second: Snapshot) -> bool:
    return first.learned.keys() == second.learned.keys() and all(
        np.array_equal(values, second.learned[name], equal_nan=True) for name, values in first.learned.items()
    )
