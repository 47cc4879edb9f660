"""The runs that Naive Bayes Predict refuses."""

from collections.abc import Iterator

from suite.blocks import _bayes as shared
from suite.blocks._refusals import class_name_refusals, cost_refusals
from suite.blocks.naive_bayes_predict.block import BLOCK, SCORE, stream_to_predict
from suite.cases import Case
from suite.signals import INFINITY, NAN, edited, example_bus


def refusals() -> Iterator[Case]:
    stream, refuses = stream_to_predict(35, 4), BLOCK.refuses
    yield from BLOCK.common_refusals(stream)
    yield from class_name_refusals(BLOCK, stream, "bayes.own-configs")
    yield from shared.bus_refusals(BLOCK, stream, "bayes.own-configs")
    yield from cost_refusals(BLOCK, stream)
    yield refuses("x-bus", "x is a bus", "bayes.own-configs", "x-shape", {**stream, "x": example_bus()})
    spoilt = {**stream, "x": edited(stream["x"], {(2, 0, 0): INFINITY})}
    rules = "bayes.infinite-predictor common.refusal"
    yield refuses(
        "infinite-predictor", "An infinite predictor", rules, "infinite-predictor", spoilt, SCORE, step=2
    )
    beside = {**stream, "x": edited(stream["x"], {0: [NAN, -1e101]})}
    yield refuses(
        "huge-beside-missing",
        "A NaN does not excuse a huge predictor",
        rules,
        "infinite-predictor",
        beside,
        step=0,
    )
