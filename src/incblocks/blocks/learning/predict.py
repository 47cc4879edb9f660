"""What every Predict block does: read the bus, and answer for each row."""

from collections.abc import Mapping
from typing import Any

from incblocks.blocks.core.block import ABSENT, Call, Plan
from incblocks.blocks.core.configs import OFF_ON
from incblocks.blocks.core.declarations import Config, Port
from incblocks.blocks.core.signals import is_on
from incblocks.blocks.learning import orientation, shared
from incblocks.blocks.learning.buses.model_bus import position_in
from incblocks.blocks.learning.reader import ReaderBlock, reading_plan
from incblocks.blocks.learning.sharing import Reader, get_ready, keep_answer, respond_once
from incblocks.kernels.classifier import Classifier, decide
from incblocks.kernels.regressor import Regressor, count_responses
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
def answer(model: Any, reader: Reader, x: Floats, answers: Answers) -> None:
    return


@implements(answer, Classifier, inline=True)
def classify(model: Classifier, reader: Reader, x: Floats, answers: Answers) -> None:
    count = model.classes.capacity
    link = reader.link
    is_ready = is_on(link.can_predict)
    for i in range(x.shape[0]):
        if is_ready and not reader.has_answer:
            decide(model, model.decision, x, i)
            keep_answer(reader)
        choice = model.decision.choice if is_ready else position_in(link.majority_class[0, 0], 1, count)
        answers.predicted[i, 0] = model.classes.labels[choice]
        if answers.score.shape[0] > 0:
            for k in range(count):
                answers.score[i, k] = model.decision.scores[k] if is_ready else 0.0
        if answers.cost.shape[0] > 0:
            for k in range(count):
                answers.cost[i, k] = model.decision.expected_costs[k] if is_ready else 0.0


@implements(answer, Regressor, inline=True)
def regress(model: Regressor, reader: Reader, x: Floats, answers: Answers) -> None:
    is_ready = is_on(reader.link.can_predict)
    if is_ready:
        respond_once(reader, x)
    for i in range(x.shape[0]):
        for q in range(count_responses(model.learner)):
            answers.predicted[i, q] = reader.responses[i, q] if is_ready else 0.0


@kernel
def predict_step(reader: Reader, x: Floats, answers: Answers) -> int:
    link = reader.link
    status = check_finite(x, INFINITE_PREDICTOR, reader.model.fault)
    if status == OK and is_on(link.can_predict):
        status = get_ready(reader)
    if status != OK:
        return status
    answer(reader.model, reader, x, answers)
    if answers.can_predict.shape[0] > 0:
        answers.can_predict[0, 0] = 1.0 if is_on(link.can_predict) else 0.0
    return OK


class PredictBlock(ReaderBlock):
    STATUS_REFUSALS = {INFINITE_PREDICTOR: shared.INFINITE_X}
    WARM_SIGNAL = "mdl.IsWarm"

    def plan(self, inputs: Mapping[str, Any], outputs: Mapping[str, Any]) -> Plan:
        x, turn = orientation.in_rows(self.config, inputs["x"])
        reader = self._reader(inputs["mdl"], x, **self._choices())
        return reading_plan(reader, [*turn, *self._calls(reader, x, outputs)])

    def _choices(self) -> dict[str, Any]:
        """What the block's configs put in place of the bus's own."""
        return {}

    def _calls(self, reader: Reader, x: Floats, outputs: Mapping[str, Any]) -> list[Call]:
        answers = Answers(
            predicted=outputs["label" if "label" in outputs else "yfit"],
            score=outputs.get("score", ABSENT),
            cost=outputs.get("cost", ABSENT),
            can_predict=outputs.get("CanPredict", ABSENT),
        )
        return [Call(predict_step, (reader, x, answers))]
