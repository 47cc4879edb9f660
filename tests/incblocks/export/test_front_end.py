"""The front end and the printers on kernels of their own, against the same kernels run as Python."""

import importlib
import pkgutil
import runpy

import numpy as np
import pytest

import incblocks as ib
from incblocks.blocks.core.registry import block_types
from incblocks.diagram.document import Diagram
from incblocks.export.exporting import detector_files, diagram_files, model_files
from incblocks.export.front import specialiser
from incblocks.export.rendering import render
from incblocks.kernels.runtime import marks
from incblocks.kernels.runtime.primitives import floor, sqrt
from tests.incblocks.diagram.sketch import LOSS, TYPES, XY, Sketch, stream
from tests.incblocks.export import diagrams, models, specimens
from tests.incblocks.export.running import as_csv, batch, each_language, numbers_of
from tests.incblocks.learners.configurations import MIXED_LEARNERS

ROWS = [[0.0, 0.0], [-0.0, 1.0], [0.5, -2.0], *(np.random.default_rng(0).normal(size=(20, 2)) * 3).tolist()]


@pytest.fixture(autouse=True)
def helpers_are_kernels():
    marks.KERNELS.update(specimens.HELPERS)
    yield
    marks.KERNELS.difference_update(specimens.HELPERS)


def as_python(function):
    bench, lines = specimens.new_bench(), []
    for bench.x[0] in ROWS:
        with np.errstate(all="ignore"):
            function(bench)
        lines.append(list(map(repr, bench.out.tolist())))
    return lines


def beyond_python(bench):
    bench.out[0] = sqrt(bench.x[0, 0])
    bench.out[1] = floor(bench.x[0, 1])


@each_language
def test_each_language_gives_the_same_bits_as_the_kernel_itself(to):
    exports = {
        function.__name__: render(specimens.interface_of(function, function.__name__), to)
        | {"rows.csv": as_csv(ROWS)}
        for function in [*specimens.SPECIMENS, beyond_python]
    }
    exports["beyond_python"]["rows.csv"] = "-4,-inf\n"
    printed = batch(exports, to)
    for function in specimens.SPECIMENS:
        found = [list(map(repr, line)) for line in numbers_of(printed[function.__name__]).tolist()]
        assert found == as_python(function), function.__name__
    # Python raises on these, where compiled code follows IEEE 754.
    assert printed["beyond_python"].startswith("NaN,-Inf,")


OFFENDER = """\
import math
from tests.incblocks.export.specimens import turn
TABLE = [1.0]
def plain(v): return v
def offender(bench):
    v = bench.x[0, 0]; n = bench.turns; tally = bench.pair.first
    {}
    bench.out[0] = v
"""


@pytest.mark.parametrize(
    ("statement", "complaint"),
    [
        ("raise ValueError", "is not a statement"),
        ("v, n = 1.0, 2", "is not an expression"),
        ("v = n = 1", "is not a statement"),
        ("for i in range(4, 0, -1): v = 1.0", "is not a statement"),
        ("for i in bench.out: v = 1.0", "is not a statement"),
        ("for i in range(4): break", "is not a statement"),
        ("for i in range(-1, 4): v += i", "cannot start below 0"),
        ("for i in range(1.0): v += i", "must be int"),
        ("for i in range(4): i = 2", "counter `i` is assigned"),
        ("for i in range(4): tally = bench.pair.second", "a loop cannot change it"),
        ("while True: v += 1.0", "must be able to fail"),
        ("v = v**2", "is not an expression"),
        ("v **= 2", "is not a statement"),
        ("v = 1.0 if 0.0 < v < 1.0 else 0.0", "is not an expression"),
        ("v = 'text'", "is not an expression"),
        ("v = math.exp(v)", "is not an expression"),
        ("v = bench.out[1:2]", "is not an expression"),
        ("v = bench.out[-1]", "negative subscript"),
        ("v = bench.out[v]", "must be int"),
        ("v = bench.cube[0]", "needs 3 subscripts"),
        ("v = bench.out.shape[1]", "`bench.out.shape` is not a declared field"),
        ("v = v[0]", "is not an array"),
        ("v = bench.out + 1.0", "is not a number"),
        ("v = bench.absent", "not a declared field"),
        ("v = TABLE[0]", "neither a numeric constant"),
        ("v = plain(v)", "is not a kernel"),
        ("v = turn(bench, 1)", "takes 1 arguments, not 2"),
        ("v = max(v, 1.0, 2.0)", "wrong number of arguments"),
        ("offender(bench)", "recursively"),
        ("tally.size = 1", "cannot be assigned to"),
        ("tally.sums = bench.out", "cannot be given this value"),
        ("n = v", "every value of n must be int"),
        ("bench.turns = v", "must be int"),
        ("if n: v = 1.0", "a condition must be bool"),
        ("v = v % 2.0", "each operand of % must be int"),
        ("v = n // -2", "negative operand"),
        ("v = float(v > 0.0)", "do not convert"),
        ("v = (v > 0.0) + (v > 1.0)", "does not take a boolean"),
        ("bench.flag = (v > 0.0) < (v > 1.0)", "does not take a boolean"),
        ("bench.flag = -(v > 0.0)", "does not take a boolean"),
        ("bench.flag = max(v > 0.0, v > 1.0)", "does not take a boolean"),
        ("if v > 0.0: return 1", "every path must return"),
        ("if v > 0.0: late = 1.0\n    v = late", "on every path"),
        ("for i in range(4): v += 1.0\n    v = i", "on every path"),
        ("for i in range(4):\n        v += n\n        for n in range(2): v += 1.0", "on every path"),
    ],
)
def test_leaving_the_subset_is_an_error_that_names_the_file_and_line(
    statement, complaint, tmp_path, monkeypatch
):
    path = tmp_path / "offender.py"
    path.write_text(OFFENDER.format(statement))
    offender = runpy.run_path(str(path))["offender"]
    monkeypatch.setattr(marks, "KERNELS", marks.KERNELS | {offender})
    with pytest.raises(ib.ExportError) as caught:
        render(specimens.interface_of(offender, "offender"), "c")
    line = 5 if "return" in statement else 8 if "\n" in statement else 7
    assert str(caught.value).startswith(f"{path}, line {line}: the kernel offender ")
    assert complaint in str(caught.value)


LIBRARY_ONLY = {
    # Whole chunks and streams, where an export takes a row.
    *("fit", "predict", "update_metrics", "update_metrics_and_fit", "evaluate", "note_predictions"),
    *("evaluate_by_row", "evaluate_stream", "evaluate_chunk", "count_regressor_outputs"),
    *(
        "watch_each",
        "watch_weighted",
        "weight_at",
        "first_refused",
        "note_watched_chunk",
        "prepare_base_again",
    ),
    # An export asks a drift-aware learner's base directly.
    *("test_base", "base_prediction", "is_base_warm", "count_base_outputs"),
    # `expand`, `distribution_parameters` and a detector's `variance`, which an export does not offer.
    *("expand_rows", "level_probability", "variance_of_values"),
    # `loss` and `logp`, which an export does not offer.
    *("mean_loss", "log_probabilities", "log_orderings", "log_factorial", "mixed_shared_log_density"),
    # For a score transform or a binary loss that is a Python function.
    *("rescore_margins", "has_given_scores", "take_scores"),
    # The tables of `simulate`.
    *("read_signal", "write_signal"),
}


def other_learners():
    sizes = {"num_predictors": 2, "standardize": True}
    for method in ("coordinate-wise", "l2-norm"):
        solver = ib.training_options("freerex", update_method=method)
        yield ib.NeuralNetworkClassifier(max_num_classes=2, training_options=solver, **sizes)
    yield ib.DriftAwareLearner(ib.NeuralNetworkRegressor(num_responses=1, **sizes))
    yield ib.DriftAwareLearner(ib.LinearRegressor(**sizes))
    mixed = {"learners": MIXED_LEARNERS, "decoding": "votes", "update_binary_learner_metrics": True}
    yield ib.ECOCClassifier(max_num_classes=3, num_predictors=2, **mixed)


def other_diagrams():
    x, y = stream(8)
    two, three = {"Class Names": [1, 2]}, {"Class Names": [1, 2, 3]}
    for kind, classes, loss in (
        ("Linear_Classification", two, {}),
        ("ECOC_Classification", three, {}),
        ("Neural_Network_Classification", three, {}),
        ("Linear_Regression", {}, {"Loss Function": "epsiloninsensitive"}),
        ("Neural_Network_Regression", {}, {"Loss Function": "squarederror"}),
    ):
        configs = block_types()[TYPES[f"{kind}_Predict"]].CONFIGS
        shown = {config.name: "on" for config in configs if config.name.startswith("Show")}
        shown |= {"Binary Loss": "hinge"} if kind.startswith("ECOC") else {}
        sketch = Sketch().feed(x=x, y=y).add("Fit", f"{kind}_Fit", classes, **XY)
        sketch.add("Predict", f"{kind}_Predict", classes | shown, mdl=sketch.copy_of("Fit.mdl"), x="x.y")
        yield sketch.add("Loss", LOSS, classes | loss, mdl="Fit.mdl", **XY)
    yield diagrams.shipped("drift_aware")


def test_every_kernel_is_reached_by_an_export_or_known_to_serve_only_the_library(tmp_path, monkeypatch):
    for module in pkgutil.walk_packages(ib.__path__, "incblocks."):
        importlib.import_module(module.name)
    reached, definition_of = set(), specialiser.definition_of
    monkeypatch.setattr(
        specialiser, "definition_of", lambda kernel: reached.add(kernel) or definition_of(kernel)
    )
    for scenario in (models.short_scenarios() | models.transform_scenarios()).values():
        scenario.files("python", "model")
    kernel = ib.KernelClassifier(kernel_scale="auto")
    codes = ib.ECOCClassifier(max_num_classes=3, learners=kernel, prior="uniform", num_predictors=1)
    one_label = ib.NaiveBayesClassifier(max_num_classes=2).fit([1], ["a"])
    sgd, regressor = ib.LinearClassifier(solver="sgd", num_predictors=1), ib.LinearRegressor(num_predictors=1)
    for model in (ib.DriftAwareLearner(codes), sgd, regressor, one_label):
        model_files(model, "python", "model", False, None)
    for detector in (ib.DDM(), ib.HDDMA(), ib.HDDMW()):
        detector_files(detector, "python", "detector")
    for model in other_learners():
        model_files(model, "python", "model", False, None)
    for sketch in (*diagrams.all_diagrams(tmp_path).values(), *other_diagrams()):
        diagram_files(Diagram(sketch.document), "python", "diagram")
    # A generic kernel's own body is only a default, which no learner need use.
    left = marks.KERNELS - reached - marks.GENERATED_SOURCES.keys() - marks.IMPLEMENTATIONS.keys()
    names = {kernel.__name__ for kernel in left if kernel.__module__.startswith("incblocks.")}
    assert names == LIBRARY_ONLY, sorted(names ^ LIBRARY_ONLY)
