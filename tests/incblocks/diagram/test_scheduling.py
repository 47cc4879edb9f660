"""A delayed bus is not copied where it need not be, and nobody can tell."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import incblocks as ib
from incblocks.diagram.document import Diagram
from incblocks.diagram.simulation import program_of
from tests.incblocks.diagram.sketch import DELAY, FIT, LOSS, METRICS, PREDICT, SELECTOR, XY, Sketch, stream

QUICK = {"Metrics Warmup Period": 10}
SCORES = {"Show Score Output": "on"}
X, Y = stream(60)


def fitted(**fit):
    return Sketch().feed(x=X, y=Y).add("Fit", FIT, QUICK | fit, **XY)


def stepping(sketch):
    return [node.name for node in program_of(Diagram(sketch.document)).lowered.order]


def scores_after(rows, step):
    return ib.NaiveBayesClassifier(class_names=[1, 2, 3]).fit(X[rows], Y[rows]).predict_scores(X[step])


def test_the_readers_of_a_delayed_bus_go_before_its_source_and_nothing_is_copied():
    sketch = fitted().add("Delay", DELAY, u="Fit.mdl").add("M", METRICS, mdl="Delay.y", **XY)
    sketch.add("Before", PREDICT, SCORES, mdl="Delay.y", x="x.y")
    sketch.add("After", PREDICT, SCORES, mdl="Fit.mdl", x="x.y")
    lowered = program_of(Diagram(sketch.document)).lowered
    assert [node.name for node in lowered.order] == ["x", "y", "M", "Before", "Fit", "After"]
    assert not lowered.plans["Fit"].step[-1].arguments[0].are_fields_read
    outputs = sketch.record(before="Before.score", after="After.score").run().outputs
    assert_array_equal(outputs["before"][-1], scores_after(slice(59), 59))
    assert_array_equal(outputs["after"][-1], scores_after(slice(60), 59))


@pytest.mark.parametrize(
    ("fit", "delay", "rows", "is_bypassed"),
    [(0.3, 0.1, slice(0, 59, 3), True), (0.1, 0.4, slice(53), False)],
)
def test_a_slow_source_is_read_in_place_and_a_slow_delay_holds_a_copy(fit, delay, rows, is_bypassed):
    sketch = fitted(**{"Sampling Time (s)": fit}).add(
        "Delay", DELAY, {"Sampling Time (s)": delay}, u="Fit.mdl"
    )
    sketch.add("P", PREDICT, SCORES, mdl="Delay.y", x="x.y")
    assert ("Delay" not in stepping(sketch)) == is_bypassed
    assert_array_equal(sketch.output("P.score")[-1], scores_after(rows, 59))


def test_a_reader_that_waits_for_the_source_is_given_a_copy():
    sketch = fitted().add("Delay", DELAY, u="Fit.mdl").add("Now", PREDICT, mdl="Fit.mdl", x="x.y")
    sketch.add("Loss", LOSS, {"Loss Function": "hinge"}, mdl="Delay.y", x="x.y", y="Now.label")
    outputs = sketch.record(loss="Loss.loss", label="Now.label").run().outputs
    assert "Delay" in stepping(sketch)
    assert outputs["loss"][-1] == 1 - scores_after(slice(59), 59)[0, int(outputs["label"][-1, 0, 0]) - 1]


def test_each_delay_of_a_chain_adds_a_step_to_the_fields():
    sketch = fitted().add("One", DELAY, u="Fit.mdl").add("Two", DELAY, u="One.y")
    sketch.add("Side", DELAY, u="Fit.mdl").add("Pick", SELECTOR, {"Output Signals": ["Prior"]}, bus="Side.y")
    outputs = sketch.record(two="Two.y", side="Pick.Prior").run().outputs
    assert {"One", "Two", "Side"} - set(stepping(sketch)) == {"Side"}
    priors = (Y[:, None] == [1, 2, 3]).cumsum(axis=0) / np.arange(1, 61)[:, None]
    assert_array_equal(outputs["side"][1:, :, 0], priors[:-1])
    assert_array_equal(outputs["two"]["Prior"][2:, :, 0], priors[:-2])


@pytest.mark.parametrize("rows", [1, 2])
@pytest.mark.parametrize("is_copied", [False, True])
def test_readers_that_share_an_answer_give_what_each_gives_alone(rows, is_copied):
    readers = {
        "Slow.score": (PREDICT, SCORES | {"Sampling Time (s)": 0.3}, {"x": "x.y"}),
        "Loss.loss": (LOSS, {"Loss Function": "hinge"}, XY),
        "Metrics.metrics": (METRICS, {"Chunks": "on", "Sampling Time (s)": 0.2}, XY),
        "Plain.score": (PREDICT, SCORES, {"x": "x.y"}),
        "Other.score": (PREDICT, SCORES, {"x": "other.y"}),
        "Costly.label": (PREDICT, {"Cost": [[0, 1, 1], [9, 0, 9], [1, 1, 0]]}, {"x": "x.y"}),
    }

    def run(ends):
        sketch = Sketch().feed(rows, x=X, y=Y, other=-X).add("Fit", FIT, QUICK, **XY)
        sketch.add("Delay", DELAY, u=sketch.copy_of("Fit.mdl") if is_copied else "Fit.mdl")
        for end in ends:
            kind, configs, sources = readers[end]
            name = end.partition(".")[0]
            sketch.add(name, kind, configs, mdl="Delay.y", **sources).record(**{f"{name}!": end})
        return sketch.run().outputs

    alone = {name: values for end in readers for name, values in run([end]).items()}
    np.testing.assert_equal(run(readers), alone)
    np.testing.assert_equal(run(reversed(readers)), alone)


def test_a_reader_keeps_its_own_class_names():
    sketch = fitted().add("Same", PREDICT, mdl="Fit.mdl", x="x.y").record(same="Same.label")
    sketch.add("Own", PREDICT, {"Class Names": [10, 20, 30]}, mdl="Fit.mdl", x="x.y").record(own="Own.label")
    outputs = sketch.run().outputs
    assert_array_equal(outputs["own"], 10 * outputs["same"])


@pytest.mark.parametrize(
    "fit", [{}, {"Learner": "logistic"}, {"Decoding": "votes"}, {"Coding": "ordinal", "Binary Loss": "logit"}]
)
def test_a_readers_own_decoding_is_the_same_from_the_learner_as_from_the_fields(fit):
    def outcome(own, is_copied):
        sketch = Sketch().feed(x=X[:20], y=Y[:20]).add("Fit", "ECOC_Classification_Fit", fit, **XY)
        bus = sketch.copy_of("Fit.mdl") if is_copied else "Fit.mdl"
        try:
            return sketch.add("P", "ECOC_Classification_Predict", SCORES | own, mdl=bus, x="x.y").output(
                "P.score"
            )
        except ib.DiagramError as error:
            return str(error)

    choices = [{"Binary Loss": loss} for loss in ("hamming", "quadratic", "exponential")]
    choices += [{"Decoding": decoding} for decoding in ("lossweighted", "lossbased", "votes")]
    outcomes = [outcome(own, is_copied=False) for own in choices]
    np.testing.assert_equal(outcomes, [outcome(own, is_copied=True) for own in choices])
    assert {type(each) for each in outcomes} == {str, np.ndarray}
