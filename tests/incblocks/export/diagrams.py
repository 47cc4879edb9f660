"""Diagrams to export, each with its input."""

import json

import numpy as np

import incblocks as ib
from incblocks.diagram.document import Diagram
from incblocks.export.exporting import diagram_files
from tests.incblocks.diagram import sketch as blocks
from tests.incblocks.diagram.sketch import SHIPPED, XY, Sketch, stream
from tests.incblocks.export.running import as_csv

STEPS = 40
HOSTILE = [
    'say "hi"',
    "it's",
    "back\\slash\\",
    "*/ x /*",
    "\\u000a",
    "??/",
    "#{{ 1 }} $(x) `y` %s %n",
    "class",
    "end",
    "state",
    "état 温度 🙂",
    "温度",
    "a b",
    "a-b",
    "A_B",
    "aB",
    "a b 2",
    "1",
    "z" * 300,
    "z" * 301,
    "word " * 9 + "x",
    "word-" * 9 + "x",
]


def shipped(name):
    sketch = Sketch()
    sketch.document = json.loads((SHIPPED / f"{name}.json").read_text(encoding="utf-8"))
    x, y = stream(2 * STEPS)
    sketch.inputs = {"x": x, "y": y[:, None]}
    return sketch


def multi_rate():
    """A loop through a bus and a slow delay, beside learners at three rates that read a matrix at each step."""
    x, y = stream(2 * STEPS)
    x[7, 0] = y[11] = np.nan
    sketch = (
        Sketch(step_size=0.1).feed(2, x=x, y=y).feed(flag=np.arange(STEPS) % 5, again=np.arange(STEPS) == 24)
    )
    fit = {"Metrics Warmup Period": 4, "Show Reset Input": "on", "Sampling Time (s)": 0.2}
    sketch.add("Fit", blocks.FIT, fit, **XY, reset="again.y")
    sketch.add("Late", blocks.DELAY, {"Sampling Time (s)": 0.3}, u="Fit.mdl")
    sketch.add(
        "Predict",
        blocks.PREDICT,
        {"Show Score Output": "on", "Show Cost Output": "on"},
        mdl="Late.y",
        x="x.y",
    )
    metrics = {"Chunks": "on", "Metric": "hinge", "Metrics Window Size": 5}
    sketch.add("Metrics", blocks.METRICS, metrics, mdl="Late.y", **XY)
    sketch.add("Loss", blocks.LOSS, mdl="Fit.mdl", **XY)
    sketch.add("Low", blocks.COMPARE, {"Operator": "<", "Constant Value": 0.5}, u="Echo.y")
    sketch.add("Pack", blocks.CREATOR, a="Low.y", b="flag.y")
    sketch.add("Pick", blocks.SELECTOR, {"Output Signals": ["a"]}, bus="Pack.bus")
    sketch.add("Echo", blocks.DELAY, {"Sampling Time (s)": 0.2}, u="Pick.a")
    sketch.record(score="Predict.score", cost="Predict.cost", metrics="Metrics.metrics", loss="Loss.loss")
    return sketch.record(pack="Pack.bus", same="Pack.bus", model="Late.y", x_again="x.y")


def initial_model(folder):
    x, y = stream(2 * STEPS)
    model = ib.NaiveBayesClassifier(class_names=[1, 2, 3], metrics_warmup_period=45, prior=[3, 2, 1])
    model.fit(x[STEPS:], y[STEPS:]).save(folder / "initial.json")
    sketch = Sketch().feed(x=x[:STEPS], y=y[:STEPS])
    return sketch.add("Fit", blocks.FIT, {"Initial Model": str(folder / "initial.json")}, **XY).record(
        bus="Fit.mdl"
    )


def kernel_learner():
    """Behind two delays, which share the random draws with the Fit block, and an Outport, which does not."""
    x, y = stream(STEPS)
    configs = {"Num Expansion Dimensions": 6, "Estimation Period": 5, "Metrics Warmup Period": 3}
    sketch = Sketch().feed(x=x, y=y).add("Fit", "Kernel_Regression_Fit", configs, **XY)
    sketch.add("Late", blocks.DELAY, u="Fit.mdl").add("Later", blocks.DELAY, u="Late.y")
    sketch.add("Predict", "Kernel_Regression_Predict", mdl="Later.y", x="x.y")
    return sketch.record(yfit="Predict.yfit", now="Fit.mdl", then="Later.y")


def shared_learners():
    """Readers that score with their Fit blocks' own learners, once between them, on both sides of a delay."""
    x, y = stream(STEPS)
    sketch = Sketch().feed(x=x, y=y)
    quick = {"Metrics Warmup Period": 3}
    network = {"Network Solver": "freerex", "Layer Sizes": [2], "Estimation Period": 4}
    for name, kind, fit, metrics in (
        ("Codes", "ECOC_Classification", {}, {}),
        ("Line", "Linear_Regression", {"Estimation Period": 4}, {"Metric": "epsiloninsensitive"}),
        ("Net", "Neural_Network_Classification", network, {"Metric": "crossentropy"}),
    ):
        sketch.add(name, f"{kind}_Fit", quick | fit, **XY).add(
            f"{name} before", blocks.DELAY, u=f"{name}.mdl"
        )
        sketch.add(f"{name} says", f"{kind}_Predict", mdl=f"{name} before.y", x="x.y")
        sketch.add(f"{name} scores", blocks.METRICS, metrics, mdl=f"{name} before.y", **XY)
        sketch.record(**{f"{name} metrics": f"{name} scores.metrics"})
    own = {"Decoding": "votes", "Show Score Output": "on"}
    sketch.add("Votes", "ECOC_Classification_Predict", own, mdl="Codes.mdl", x="x.y")
    return sketch.record(
        label="Codes says.label", yfit="Line says.yfit", net="Net says.label", votes="Votes.score"
    )


def hostile_names():
    """Each name is an Inport's, an Outport's and a bus field's, and the last few are learners' too."""
    names = [*HOSTILE, "new\nline\r", "nul\0"]
    sketch = Sketch(title='*/ """ \\u000a\n')
    for number, name in enumerate(names):
        sketch.feed(**{name: (np.arange(STEPS) + number) % 3 + 1}).record(**{f"{name}!": f"{name}.y"})
    for name in names[-5:]:
        sketch.add(f"{name}?", blocks.FIT, x="1.y", y=f"{name}.y").record(**{f"{name}?!": f"{name}?.mdl"})
    sketch.add("fields", blocks.CREATOR, {"Signal Names": names}, **{name: f"{name}.y" for name in names})
    return sketch.record(everything="fields.bus")


def all_diagrams(folder):
    x, y = stream(STEPS)
    constant = Sketch().add("K", "Constant", {"Constant Value": [[1.5, -2], [0, 4]]})
    return {
        "test_then_train": shipped("test_then_train"),
        "fit_then_score": shipped("fit_then_score"),
        "reset_on_drift": shipped("reset_on_drift"),
        "kernel_learner": kernel_learner(),
        "shared_learners": shared_learners(),
        "multi_rate": multi_rate(),
        "no_inputs": constant.add("D", blocks.DELAY, u="K.y").record(out="D.y"),
        "no_outputs": Sketch().feed(x=x, y=y).add("Fit", blocks.FIT, **XY),
        "neither": Sketch().add("K", "Constant"),
        "initial_model": initial_model(folder),
        "hostile_names": hostile_names(),
    }


def files_of(sketch, to, name):
    steps = None if sketch.inputs else STEPS
    count = steps or len(sketch.run().time)
    table = np.hstack(
        [np.empty((count, 0)), *(values.reshape(count, -1) for values in sketch.inputs.values())]
    )
    return diagram_files(Diagram(sketch.document), to, name) | {"rows.csv": as_csv(table.tolist())}


def simulated(sketch):
    run = sketch.run(None if sketch.inputs else STEPS)
    parts = [
        part for out in run.outputs.values() for part in (out.values() if isinstance(out, dict) else [out])
    ]
    return np.hstack([np.empty((len(run.time), 0)), *(part.reshape(len(run.time), -1) for part in parts)])
