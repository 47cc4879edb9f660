"""Loops, rates, and the two ways that a program is run."""

from collections import Counter

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import incblocks as ib
from incblocks.diagram import program
from incblocks.diagram.document import Diagram
from incblocks.diagram.simulation import program_of
from incblocks.kernels.runtime import compiler
from tests.incblocks.diagram.sketch import COMPARE, DELAY, FIT, LOSS, METRICS, PREDICT, XY, Sketch, stream

QUICK = {"Metrics Warmup Period": 10}


def new_model():
    return ib.NaiveBayesClassifier(class_names=[1, 2, 3], metrics_warmup_period=10)


def self_resetting(x, y, fit=None, loss=None, compare=None, metrics=None):
    sketch = Sketch().feed(x=x, y=y)
    sketch.add("Fit", FIT, {**QUICK, "Show Reset Input": "on", **(fit or {})}, reset="Late.y", **XY)
    sketch.add("Before", DELAY, u="Fit.mdl")
    sketch.add("Loss", LOSS, {"Loss Function": "hinge", **(loss or {})}, mdl="Before.y", **XY)
    sketch.add("High", COMPARE, {"Operator": ">", "Constant Value": 0.9, **(compare or {})}, u="Loss.loss")
    sketch.add("Late", DELAY, u="High.y").add("M", METRICS, metrics, mdl="Before.y", **XY)
    return sketch.record(loss="Loss.loss", metrics="M.metrics", bus="Fit.mdl")


def set_thresholds(monkeypatch, to_compile, to_load=0):
    monkeypatch.setattr(program, "_FEWEST_CALLS_TO_COMPILE", to_compile)
    monkeypatch.setattr(program, "_FEWEST_CALLS_TO_LOAD", to_load)
    monkeypatch.setattr(program, "_calls_so_far", Counter())


@pytest.fixture(params=["compiled", "stepped"])
def either_way(request, monkeypatch):
    set_thresholds(monkeypatch, 0, 0 if request.param == "compiled" else np.inf)


@pytest.mark.usefixtures("either_way")
def test_a_high_loss_resets_the_model_one_step_later():
    x, y = stream(300)
    model, losses = new_model(), [-1]
    for row in zip(x, y, strict=True):
        losses.append(np.nan_to_num(model.per_observation_loss(*row, loss_fun="hinge")[0], nan=-1))
        if losses[-2] > 0.9:
            model.reset()
        model.fit(*row)
    assert sum(loss > 0.9 for loss in losses) > 3
    assert_array_equal(self_resetting(x, y).run().outputs["loss"].ravel(), losses[1:])


@pytest.mark.usefixtures("either_way")
def test_a_refusal_in_mid_run_names_the_block_and_the_step():
    x, y = stream()
    y[17] = 4
    with pytest.raises(ib.DiagramError, match=r"Loss: at step 17 \(time 1.7 s\), a label is not one"):
        self_resetting(x, y).run()


def test_compiled_and_stepped_runs_are_equal_at_mixed_rates(monkeypatch):
    sketch = self_resetting(*stream(300), fit={"Sampling Time (s)": 0.2}, metrics={"Sampling Time (s)": 0.3})
    set_thresholds(monkeypatch, np.inf, np.inf)
    stepped = sketch.run().outputs
    set_thresholds(monkeypatch, 0)
    monkeypatch.setattr(program, "define", None)
    np.testing.assert_equal(sketch.run().outputs, stepped)


def test_short_runs_add_up_to_a_compilation_which_later_ones_then_use(monkeypatch):
    sketch, stepped, define = self_resetting(*stream(100)), [], program.define
    monkeypatch.setattr(program, "define", lambda *source: stepped.append(True) or define(*source))

    def is_stepped(sketch):
        stepped.clear()
        sketch.run()
        return bool(stepped)

    calls = 100 * len(program_of(Diagram(sketch.document)).lowered.callees)
    set_thresholds(monkeypatch, 3 * calls)
    monkeypatch.setattr(program, "is_cached", lambda *_: False)
    assert [is_stepped(sketch) for _ in range(4)] == [True, True, False, False]
    set_thresholds(monkeypatch, np.inf)
    monkeypatch.setattr(program, "is_cached", compiler.is_cached)
    assert not is_stepped(sketch)
    assert is_stepped(sketch.record(**{f"more{i}": "High.y" for i in range(3)}))


@pytest.mark.usefixtures("either_way")
def test_no_config_value_and_no_shape_causes_a_recompile(tmp_path):
    self_resetting(*stream()).run()
    compilations = compiler._compile.cache_info().misses
    names = {"Class Names": [4, 5, 6, 7]}
    x, y = stream(labels=(4, 5, 6), width=1)
    ib.NaiveBayesClassifier(class_names=names["Class Names"]).save(tmp_path / "model.json")
    for fit in (
        {"Prior": "uniform"},
        {"Initial Model": tmp_path / "model.json", "Metrics Warmup Period": 1000},
    ):
        self_resetting(
            x,
            y,
            fit={**names, **fit, "Sampling Time (s)": 0.5},
            loss={**names, "Loss Function": "logit", "Observations In": "columns"},
            compare={"Operator": "==", "Constant Value": 2},
            metrics={
                **names,
                "Metric": "mincost",
                "Metrics Window Size": 3,
                "Cost": np.ones((4, 4)),
                "Chunks": "on",
            },
        ).run()
    assert compiler._compile.cache_info().misses == compilations


def test_a_model_can_train_on_its_own_predictions(tmp_path):
    x, y = stream()
    model = new_model().fit(x[:30], y[:30])
    model.save(tmp_path / "model.json")
    sketch = (
        Sketch().feed(x=x[30:]).add("P", PREDICT, mdl="Delay.y", x="x.y").add("Delay", DELAY, u="Fit.mdl")
    )
    sketch.add("Fit", FIT, {"Initial Model": tmp_path / "model.json"}, x="x.y", y="P.label")
    labels = []
    for row in x[30:]:
        labels.append(model.predict(row)[0])
        model.fit(row, labels[-1])
    assert_array_equal(sketch.output("P.label").ravel(), labels)


@pytest.mark.parametrize("names", ["ABC", "BCA", "CBA"])
def test_a_ring_of_delays_takes_its_shape_from_whichever_has_a_matrix(names):
    starts, sources = {"A": 1, "B": [2, 3], "C": 4}, {"A": "C.y", "B": "A.y", "C": "B.y"}
    sketch = Sketch(steps=4)
    for name in names:
        sketch.add(name, DELAY, {"Initial Condition": starts[name]}, u=sources[name])
    assert sketch.output("A.y")[:, 0].tolist() == [[1, 1], [4, 4], [2, 3], [1, 1]]


def test_a_delay_can_feed_itself():
    sketch = Sketch(steps=2).add("D", DELAY, {"Initial Condition": 7}, u="D.y")
    assert sketch.output("D.y").ravel().tolist() == [7, 7]


def test_a_loop_through_a_comparison_toggles():
    sketch = Sketch(steps=4).add("Not", COMPARE, {"Operator": "==", "Constant Value": 0}, u="D.y")
    assert sketch.add("D", DELAY, u="Not.y").output("D.y").ravel().tolist() == [0, 1, 0, 1]


def test_a_slow_fit_learns_only_at_its_hits_and_a_fast_reader_sees_the_held_model():
    x, y = stream()
    sketch = Sketch(step_size=0.25).feed(x=x, y=y).add("Fit", FIT, {"Sampling Time (s)": 0.75}, **XY)
    sketch.add("P", PREDICT, {"Show Score Output": "on"}, mdl="Fit.mdl", x="x.y")
    result = sketch.record(score="P.score").run()
    assert_array_equal(result.time, np.arange(120) / 4)
    assert_array_equal(
        result.outputs["score"][-3:, 0], new_model().fit(x[::3], y[::3]).predict_scores(x[-3:])
    )


def test_the_order_of_blocks_in_the_file_does_not_matter():
    sketch = self_resetting(*stream())
    forwards = sketch.run().outputs
    sketch.document["blocks"].reverse()
    np.testing.assert_equal(sketch.run().outputs, forwards)


def test_a_chain_too_long_to_compile_runs():
    sketch = Sketch(steps=1100).add("d0", "Constant")
    for i in range(1000, 0, -1):
        sketch.add(f"d{i}", DELAY, u=f"d{i - 1}.y")
    assert sketch.output("d1000.y").ravel().tolist() == [0] * 1000 + [1] * 100


@pytest.mark.parametrize("name", ["a\nb", "\n"])
def test_any_signal_name_can_be_wired(name):
    sketch = Sketch().feed(u=np.array([1.0, 2.0]))
    sketch.add("Pack", "Bus_Creator", {"Signal Names": [name]}, **{name: "u.y"})
    sketch.add("Pick", "Bus_Selector", {"Output Signals": [name]}, bus="Pack.bus")
    assert_array_equal(sketch.output(f"Pick.{name}").ravel(), [1, 2])
