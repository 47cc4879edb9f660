"""What every Predict block does: read the bus, and answer for each row."""

from collections.abc import Mapping
from typing import Any

from incblocks.blocks.core.block import ABSENT, Call, Plan
from incblocks.blocks.core.configs import OFF_ON
from incblocks.blocks.core.declarations import Config, Port
from incblocks.blocks.core.signals import is_on
from incblocks.blocks.learning import orientation, shared
from incblocks.blocks.learning.buses.model_bus import Link, position_in, read_bus
from incblocks.blocks.learning.reader import ReaderBlock
from incblocks.kernels.classifier import Classifier, decide
from incblocks.kernels.regressor import Regressor, respond_if_complete
from incblocks.kernels.rows import check_finite
from incblocks.kernels.runtime.marks import generic, implements, kernel
from incblocks.kernels.runtime.records import Floats, Record, signal
from incblocks.kernels.status import INFINITE_PREDICTOR, OK

SHOW_SCORE = Config("Show Score Output", "off", choices=OFF_ON)
SHOW_COST = Config("Show Cost Output", "off", choices=OFF_ON)
SHOW_CAN_PREDICT = Config("Show CanPredict Output", "off", choices=OFF_ON)
LABEL_OUTPUT = Port("label", "out", "double", ("n", 1))
SCORE_OUTPUT = Port("score", "out", "double", ("n", "K"), enabled_when={SHOW_SCORE.name: "on"})
COST_OUTPUT = Port("cost", "out", "double", ("n", "K"), enabled_when={SHOW_COST.name: "on"})
RESPONSE_OUTPUT = Port("yfit", "out", "double", ("n", 1))
CAN_PREDICT_OUTPUT = Port("CanPredict", "out", "bool", (1, 1), enabled_when={SHOW_CAN_PREDICT.name: "on"})


class Answers(Record):
    """The outputs. Those that are switched off have no rows."""

    # The labels, or the responses.
    predicted: Floats = signal()
    score: Floats = signal()
    cost: Floats = signal()
    can_predict: Floats = signal()


@generic
def answer_row(model: Any, link: Link, x: Floats, i: int, answers: Answers) -> None:
    return


@implements(answer_row, Classifier, inline=True)
def classify_row(model: Classifier, link: Link, x: Floats, i: int, answers: Answers) -> None:
    count = model.classes.capacity
    is_ready = is_on(link.can_predict)
    if is_ready:
        decide(model, model.decision, x, i)
    choice = model.decision.choice if is_ready else position_in(link.majority_class[0, 0], 1, count)
    answers.predicted[i, 0] = model.classes.labels[choice]
    if answers.score.shape[0] > 0:
        for k in range(count):
            answers.score[i, k] = model.decision.scores[k] if is_ready else 0.0
    if answers.cost.shape[0] > 0:
        for k in range(count):
            answers.cost[i, k] = model.decision.expected_costs[k] if is_ready else 0.0


@implements(answer_row, Regressor, inline=True)
def regress_row(model: Regressor, link: Link, x: Floats, i: int, answers: Answers) -> None:
    if is_on(link.can_predict):
        respond_if_complete(model, x, i, answers.predicted, i)
    else:
        for q in range(answers.predicted.shape[1]):
            answers.predicted[i, q] = 0.0


@kernel
def predict_step(model: Any, link: Link, x: Floats, answers: Answers) -> int:
    status = check_finite(x, INFINITE_PREDICTOR, model.fault)
    if status == OK and is_on(link.can_predict):
        status = read_bus(model, link)
    if status != OK:
        return status
    for i in range(x.shape[0]):
        answer_row(model, link, x, i, answers)
    if answers.can_predict.shape[0] > 0:
        answers.can_predict[0, 0] = 1.0 if is_on(link.can_predict) else 0.0
    return OK


class PredictBlock(ReaderBlock):
    STATUS_REFUSALS = {INFINITE_PREDICTOR: shared.INFINITE_X}
    WARM_SIGNAL = "mdl.IsWarm"

    def plan(self, inputs: Mapping[str, Any], outputs: Mapping[str, Any]) -> Plan:
        x, turn = orientation.in_rows(self.config, inputs["x"])
        return Plan([*turn, *self._calls(inputs["mdl"], x, outputs)])

    def _calls(self, bus: Any, x: Floats, outputs: Mapping[str, Any], **choices: Any) -> list[Call]:
        answers = Answers(
            predicted=outputs["label" if "label" in outputs else "yfit"],
            score=outputs.get("score", ABSENT),
            cost=outputs.get("cost", ABSENT),
            can_predict=outputs.get("CanPredict", ABSENT),
        )
        return [Call(predict_step, (*self._reader(bus, x, **choices), x, answers))]
