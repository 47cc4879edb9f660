"""Makes the learner object that a Fit block's configs describe, or opens the saved one that they name."""

import contextlib
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from incblocks.blocks.core.declarations import Config, Refusal, RefusedError
from incblocks.blocks.learning import learner_configs as configs
from incblocks.blocks.learning import network_configs as network
from incblocks.blocks.learning import shared
from incblocks.blocks.learning.learner_configs import BAD_INITIAL_MODEL, BAD_OPTIONS, BAD_PRIOR
from incblocks.errors import OptionError
from incblocks.learners.ecoc import binary_learners
from incblocks.learners.ecoc.classifier import ECOCClassifier
from incblocks.learners.learner import Learner
from incblocks.learners.network.learner import NetworkLearner
from incblocks.learners.network.solvers import TrainingOptions, training_options
from incblocks.learners.saving import argument_names, load

Values = Mapping[str, Any]


class Sizes(NamedTuple):
    """The columns of x and of y."""

    num_predictors: int
    num_responses: int


_SWITCHES = {"off": False, "on": True}
# What an object's message says, and a block's says in its place.
_REWORDINGS = {
    "True": "on",
    "False": "off",
    "num_predictors": "x",
    "num_responses": "y",
    "class_names": "Class Names",
}
# Except at the start of a message, "learner" and "solver" are plain nouns.
_OPTION_WORD = re.compile(r"^\w+|\b(?!learner\b|solver\b)\w+")


def changed(values: Values, declared: Sequence[Config]) -> dict[str, Any]:
    """The configs that are not at their defaults. Only those are passed on, so the rest need not apply."""
    return {each.name: values[each.name] for each in declared if values[each.name] != each.default}


def option_name(config: str) -> str:
    return "lambda_" if config == "Lambda" else config.removeprefix("Network ").lower().replace(" ", "_")


@contextlib.contextmanager
def in_config_terms(declared: Sequence[Config], refusal: Refusal) -> Iterator[None]:
    """Turn an object's complaint about its options into a refusal that names configs."""
    try:
        yield
    except OptionError as error:
        words = _REWORDINGS | {option_name(each.name): each.name for each in declared}
        reason = _OPTION_WORD.sub(lambda found: words.get(found[0], found[0]), str(error))
        raise RefusedError(refusal, reason) from None


def new_learner(kind: type[Learner], values: Values, declared: Sequence[Config], sizes: Sizes) -> Learner:
    given = changed(values, declared)
    seed = values.get(configs.RANDOM_STATE.name)
    # The block keeps no metrics.
    fixed = {"random_state": seed, **sizes._asdict(), "metrics_window_size": 1}
    given.pop(configs.RANDOM_STATE.name, None)
    if "class_names" in argument_names(kind.__name__):
        fixed["class_names"] = names = shared.class_names(values)
        _merge_custom(given, configs.PRIOR, configs.PRIOR_VALUES, BAD_PRIOR)
        _check_prior(given.get(configs.PRIOR.name, ""), len(names))
    is_network = issubclass(kind, NetworkLearner)
    # Two options have one name in a network and a bank, and a config for each.
    own = [each for each in declared if is_network or each not in network.TRAINING_CONFIGS]
    with in_config_terms(own, BAD_OPTIONS):
        if is_network:
            fixed["training_options"] = _take_training_options(given)
            given.setdefault(network.ACTIVATIONS.name, network.ACTIVATIONS.default)
            if network.LAYER_WEIGHTS.name not in given:
                given.setdefault(network.LAYER_SIZES.name, network.LAYER_SIZES.default)
        if kind is ECOCClassifier:
            _merge_custom(given, configs.CODING, configs.CODING_MATRIX, BAD_OPTIONS)
            template = binary_learners.BY_NAME[
                given.pop(configs.BINARY_LEARNERS.name, configs.BINARY_LEARNERS.default)
            ]
            fixed["learners"] = _built(template, _take_all_but(kind, given), {"random_state": seed})
        return _built(kind, given, fixed)


def _take_training_options(given: dict[str, Any]) -> TrainingOptions:
    solver = given.pop(network.NETWORK_SOLVER.name, network.NETWORK_SOLVER.default)
    taken = {
        option_name(each.name): given.pop(each.name)
        for each in network.TRAINING_CONFIGS
        if each.name in given
    }
    for name in taken.keys() - vars(training_options(solver)).keys():
        raise OptionError(f"{name} does not apply to the {solver} solver")
    return training_options(solver, **taken)


def _take_all_but(kind: type[Learner], given: dict[str, Any]) -> dict[str, Any]:
    """Remove and return the configs that are not options of this kind of learner."""
    own = argument_names(kind.__name__)
    return {
        name: given.pop(name)
        for name in list(given)
        if option_name(name) not in own or name.startswith("Network ")
    }


def _built(kind: type[Learner], given: dict[str, Any], fixed: Values) -> Learner:
    for name in _take_all_but(kind, given):
        raise RefusedError(BAD_OPTIONS, f"{name} is set, but a {kind.__name__} has no such option")
    options: dict[str, Any] = {
        option_name(name): _SWITCHES.get(value, value) if isinstance(value, str) else value
        for name, value in given.items()
    }
    if "mu" in options:
        options.setdefault("standardize", True)
    options |= {name: value for name, value in fixed.items() if name in argument_names(kind.__name__)}
    return kind(**options)


def _merge_custom(given: dict[str, Any], choice: Config, numbers: Config, refusal: Refusal) -> None:
    """An option that is a word or numbers is two configs, where the choice `custom` points to the numbers."""
    word = given.get(choice.name, choice.default)
    if (word == "custom") != (numbers.name in given):
        state = "given" if numbers.name in given else "empty"
        raise RefusedError(
            refusal,
            f"{numbers.name} is {state}, but {choice.name} is {word}" + ", not custom" * (word != "custom"),
        )
    if word == "custom":
        given[choice.name] = given.pop(numbers.name)


def _check_prior(prior: str | list[float], count: int) -> None:
    if isinstance(prior, list) and not (len(prior) == count and any(prior)):
        raise RefusedError(
            BAD_PRIOR, f"Prior Values must be {count} numbers, not all 0, and is {prior!s:.80}"
        )


def open_initial_model(values: Values, folder: Path) -> Any:
    try:
        return load(folder / values[configs.INITIAL_MODEL.name])
    except (OSError, ValueError) as error:
        raise RefusedError(BAD_INITIAL_MODEL, f"the Initial Model cannot be used: {error}") from None


def refuse_beside_initial_model(values: Values, declared: Sequence[Config]) -> None:
    for name in changed(values, declared):
        raise RefusedError(BAD_INITIAL_MODEL, f"{name} cannot be set: the Initial Model has its own")


def check_initial_model(model: Any, kind: type[Learner], values: Values, sizes: Sizes) -> None:
    width = sizes.num_predictors
    names = shared.class_names(values).tolist() if hasattr(kind, "class_names") else []
    if not issubclass(type(model), kind):
        fault = f"is a saved {type(model).__name__}, but the block learns a {kind.__name__}"
    elif names and (model.class_names != names or model.max_num_classes != len(names)):
        fault = f"has {model.max_num_classes} classes, {model.class_names}, but Class Names is {names}"
    elif model.num_predictors not in (0, width):
        fault = f"has {model.num_predictors} predictors, but x has {width}"
    elif getattr(model, "num_responses", 0) not in (0, sizes.num_responses):
        fault = f"has {model.num_responses} responses, but y has {sizes.num_responses}"
    else:
        return
    raise RefusedError(BAD_INITIAL_MODEL, f"the Initial Model {fault}")
