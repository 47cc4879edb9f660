"""What every Fit block does: check a step's data, reset if told to, learn, and write the bus."""

from collections.abc import Mapping
from typing import Any, ClassVar

from incblocks.blocks.core.block import ABSENT, Block, Call, Plan, sized_bus
from incblocks.blocks.core.declarations import Config, Port, Refusal, RefusedError
from incblocks.blocks.core.signals import SignalType, is_on, matrices_of
from incblocks.blocks.learning import learners, orientation, shared
from incblocks.blocks.learning.buses.model_bus import Adapter, Link, write_bus, write_status
from incblocks.blocks.learning.learner_configs import BAD_INITIAL_MODEL, INITIAL_MODEL
from incblocks.blocks.learning.learners import Sizes
from incblocks.kernels.classes import NO_CLASS, find_class
from incblocks.kernels.classifier import Classifier, check_predictors
from incblocks.kernels.drift_aware import DriftAware
from incblocks.kernels.model import check_chunk, reset, train
from incblocks.kernels.prequential import look_before_training
from incblocks.kernels.rows import check_weights, is_complete, weight_of
from incblocks.kernels.runtime.compiler import call
from incblocks.kernels.runtime.marks import generic, implements, kernel
from incblocks.kernels.runtime.records import Floats, Record, learned, option, part
from incblocks.kernels.status import BAD_WEIGHT, DIVERGED, INFINITE_LABEL, INFINITE_PREDICTOR, OK
from incblocks.learners.internals import learner_of, new_chunk, state_of, take_sizes
from incblocks.learners.learner import Learner
from incblocks.learners.model import Model

DIVERGES = Refusal("diverged", "in mid-run, the sgd or asgd solver diverges")
BAD_DATA = {INFINITE_PREDICTOR: shared.INFINITE_X, BAD_WEIGHT: shared.BAD_W}
BAD_RESPONSE = {INFINITE_LABEL: shared.INFINITE_Y}
DIVERGENCE = {DIVERGED: DIVERGES}
LAST_CONFIGS = (INITIAL_MODEL, shared.SHOW_WEIGHTS, shared.SHOW_RESET)


class Fitting(Record):
    model: Any = part()
    chunk: Any = part()
    link: Link = part()
    are_fields_read: bool = option()
    num_left_out: int = learned()


@generic
def count_left_out(model: Any, x: Floats, y: Floats, w: Floats) -> int:
    count = 0
    for i in range(x.shape[0]):
        count += 0 if weight_of(x, y, w, i) > 0.0 and is_complete(y, i) else 1
    return count


@generic
def check_step(model: Any, x: Floats, y: Floats, w: Floats) -> int:
    return check_chunk(model, x, y, w)


@generic
def publish(model: Any, link: Link, are_fields_read: bool) -> int:
    # Until there are scores, every reader answers from the fields.
    return write_bus(model, link) if are_fields_read or not write_status(model, link) else OK


@implements(count_left_out, Classifier, inline=True)
def count_unlabelled(model: Classifier, x: Floats, y: Floats, w: Floats) -> int:
    count = 0
    for i in range(x.shape[0]):
        count += 0 if weight_of(x, y, w, i) > 0.0 and find_class(model.classes, y[i, 0]) != NO_CLASS else 1
    return count


@implements(check_step, Classifier)
def check_all_but_labels(model: Classifier, x: Floats, y: Floats, w: Floats) -> int:
    status = check_predictors(model, x)
    return check_weights(w, model.fault) if status == OK else status


@implements(count_left_out, DriftAware, inline=True)
def count_for_base(model: DriftAware, x: Floats, y: Floats, w: Floats) -> int:
    return count_left_out(model.base, x, y, w)


@implements(check_step, DriftAware, inline=True)
def check_for_base(model: DriftAware, x: Floats, y: Floats, w: Floats) -> int:
    return check_step(model.base, x, y, w)


@implements(publish, DriftAware, inline=True)
def publish_base(model: DriftAware, link: Link, are_fields_read: bool) -> int:
    return publish(model.base, link, are_fields_read)


@kernel
def fit_step(fitting: Fitting, x: Floats, y: Floats, w: Floats, reset_input: Floats) -> int:
    model = fitting.model
    left_out = count_left_out(model, x, y, w)
    # A bad predictor or response leaves its row out too, so most steps need no second look.
    if left_out > 0 or w.shape[0] > 0:
        status = check_step(model, x, y, w)
        if status != OK:
            return status
    if is_on(reset_input):
        reset(model)
    fitting.num_left_out += left_out
    look_before_training(model, fitting.chunk, x, y, w, 0, x.shape[0])
    status = train(model, fitting.chunk, x, y, w, 0, x.shape[0])
    return publish(model, fitting.link, fitting.are_fields_read) if status == OK else status


def fit_ports(x: Port, *adapters: Adapter, y: Port = shared.Y_INPUT) -> tuple[Port, ...]:
    bus = Port("mdl", "out", "bus", buses=tuple(adapter.bus for adapter in adapters))
    return (x, y, shared.W_INPUT, shared.RESET_INPUT, bus)


class FitBlock(Block):
    CANVAS = (150, 90)
    WARM_SIGNAL = "mdl.IsWarm"
    LEARNER: ClassVar[type[Learner]]
    # The configs that are the learner's options, and the buses that can show it.
    OPTIONS: ClassVar[tuple[Config, ...]]
    ADAPTERS: ClassVar[tuple[Adapter, ...]]

    _model: Model | None = None

    def output_types(self, known: Mapping[str, SignalType]) -> dict[str, SignalType]:
        types = super().output_types(known)
        # Only a network's bus depends on y, so any other can train on its own predictions.
        takes_several = hasattr(self._kind(), "num_responses")
        if "x" not in known or (takes_several and "y" not in known):
            return types
        if self._model is None:
            x, y = (matrices_of(known.get(name, known["x"]))[0] for name in "xy")
            width = x.shape[0 if orientation.is_in_columns(self.config) else 1]
            self._model = self._ready_model(Sizes(width, y.shape[1] if takes_several else 1))
        adapter, sizes = self._adapter(learner_of(self._model))
        return types | {"mdl": sized_bus(adapter.bus, sizes)}

    def plan(self, inputs: Mapping[str, Any], outputs: Mapping[str, Any]) -> Plan:
        assert self._model is not None
        learner = learner_of(self._model)
        adapter, sizes = self._adapter(learner)
        shared.check_num_responses(inputs["y"].shape[1], sizes.get("Q", 1), adapter.title)
        bus = outputs["mdl"]
        bus.origin = learner
        link = adapter.writer(learner, bus)
        call(write_bus, state_of(learner), link)
        x, turn = orientation.in_rows(self.config, inputs["x"])
        self._fitting = Fitting(
            model=state_of(self._model),
            chunk=new_chunk(learner, len(x), {}),
            link=link,
            are_fields_read=bus.are_fields_read,
        )
        signals = (x, inputs["y"], inputs.get("w", ABSENT), inputs.get("reset", ABSENT))
        return Plan([*turn, Call(fit_step, (self._fitting, *signals))])

    def counters(self) -> dict[str, tuple[Record, str, str]]:
        return {
            "num_left_out": (self._fitting, "num_left_out", "The observations that a Fit block has left out.")
        }

    def notices(self) -> list[str]:
        notices = []
        model = getattr(self._fitting.model, "base", self._fitting.model)
        is_classifier = isinstance(model, Classifier)
        if count := self._fitting.num_left_out:
            were = "observation was" if count == 1 else "observations were"
            label = "a label that is not a class, " * is_classifier
            notices.append(f"{count} {were} left out, for {label}a NaN or a weight of 0")
        if is_classifier and model.decision.cost_size:
            notices.append("the Initial Model's cost is not on the bus, and was not used")
        if is_classifier and model.decision.transform and not self._fitting.link.score_transform.size:
            notices.append("the Initial Model's score transform is not on the bus, and was not used")
        return notices

    def _kind(self) -> type[Learner]:
        return self.LEARNER

    def _new_model(self, saved: Any, sizes: Sizes) -> Model:
        """`saved` is the Initial Model, if there is one."""
        if saved is None:
            return learners.new_learner(self._kind(), self.config, self.OPTIONS, sizes)
        learners.refuse_beside_initial_model(self.config, self.OPTIONS)
        learners.check_initial_model(saved, self._kind(), self.config, sizes)
        return saved  # type: ignore[no-any-return]

    def _ready_model(self, sizes: Sizes) -> Model:
        saved = (
            learners.open_initial_model(self.config, self.folder) if self.config[INITIAL_MODEL.name] else None
        )
        model = self._new_model(saved, sizes)
        take_sizes(model, *sizes)
        return model

    def _adapter(self, learner: Learner) -> tuple[Adapter, dict[str, int]]:
        for adapter in self.ADAPTERS:
            if sizes := adapter.sizes_of(state_of(learner)):
                return adapter, sizes
        fault = (
            "predictors that are not normal"
            if hasattr(learner, "distribution_names")
            else "both linear and kernel learners"
        )
        raise RefusedError(BAD_INITIAL_MODEL, f"the Initial Model has {fault}, which the bus cannot carry")
