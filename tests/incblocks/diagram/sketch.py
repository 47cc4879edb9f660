"""Builds diagram documents in a few lines."""

import numpy as np

import incblocks as ib
from incblocks.blocks.core.registry import block_types
from incblocks.files import DATA_FOLDER

SHIPPED = DATA_FOLDER / "samples" / "diagrams"
TYPES = {name.rpartition("/")[2]: name for name in block_types()}
FIT, PREDICT = "Naive_Bayes_Fit", "Naive_Bayes_Predict"
METRICS, LOSS = "Update_Metrics", "Per_Observation_Loss"
DELAY, COMPARE = "Unit_Delay", "Compare_To_Constant"
CREATOR, SELECTOR = "Bus_Creator", "Bus_Selector"
XY = {"x": "x.y", "y": "y.y"}


class Sketch:
    def __init__(self, **top_level):
        self.document = {"format": "incblocks-diagram", "version": 1, "blocks": [], "wires": [], **top_level}
        self.inputs = {}

    def add(self, name, kind, configs=None, /, **sources):
        self.document["blocks"].append(
            {"name": name, "type": TYPES.get(kind, kind), "configs": configs or {}}
        )
        self.document["wires"] += [
            {"from": source, "to": f"{name}.{port}"} for port, source in sources.items()
        ]
        return self

    def feed(self, rows=1, **arrays):
        """An Inport for each array, which takes `rows` of its rows at each step."""
        for name, values in arrays.items():
            table = np.asarray(values, dtype=float).reshape(len(values), -1)
            self.inputs[name] = table
            self.add(name, "Inport", {"Shape": [rows, table.shape[1]]})
        return self

    def copy_of(self, bus):
        """The same fields, whose readers cannot go to the learner behind them."""
        self.add("Packed", CREATOR, {"Signal Names": ["a"]}, a=bus)
        self.add("Unpacked", SELECTOR, {"Output Signals": ["a"]}, bus="Packed.bus")
        return "Unpacked.a"

    def record(self, **sources):
        for name, source in sources.items():
            self.add(name, "Outport", u=source)
        return self

    def run(self, steps=None):
        return ib.simulate(self.document, self.inputs or None, steps)

    def output(self, source, steps=None):
        return self.record(result=source).run(steps).outputs["result"]


def stream(length=120, seed=0, labels=(1, 2, 3), width=2):
    """Overlapping classes of unequal frequency."""
    random = np.random.default_rng(seed)
    classes = random.choice(3, length, p=[0.5, 0.3, 0.2])
    x = random.normal(size=(length, width)) * (1 + classes[:, None] / 2) + 1.5 * classes[:, None]
    return x, np.array(labels, dtype=float)[classes]
