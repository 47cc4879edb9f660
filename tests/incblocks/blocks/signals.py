"""Jobs for one block, with its inputs written out."""

import numpy as np

from incblocks import json_numbers
from incblocks.diagram.jobs import run_job
from tests.incblocks.diagram.sketch import TYPES


def matrix(*steps, element="double"):
    arrays = [np.array(step, dtype=float, ndmin=2) for step in steps]
    values = [json_numbers.to_json(array.ravel()) for array in arrays]
    return {"type": element, "shape": list(arrays[0].shape), "values": values}


def model_bus(steps=1, means=(0, 10, 20), prior=(0.5, 0.3, 0.2), width=1):
    """A warm model whose deviations are all 1."""
    count = len(means)
    fields = [
        ("DistrMean", "double", [count, width], [mean for mean in means for _ in range(width)]),
        ("DistrStd", "double", [count, width], [1] * (count * width)),
        ("Prior", "double", [count, 1], list(prior)),
        ("CanPredict", "bool", [1, 1], [1]),
        ("IsWarm", "bool", [1, 1], [1]),
        ("MajorityClass", "uint16", [1, 1], [1]),
    ]
    return {
        "type": "bus",
        "fields": [{"name": name, "type": element, "shape": shape} for name, element, shape, _ in fields],
        "initial": {name: values for name, _, _, values in fields},
        "values": [{} for _ in range(steps)],
    }


def bus_of(kind, configs=None, /, width=1, **changes):
    """One step of the bus that a Fit block starts with, with some of its fields changed."""
    result = run_job(job(kind, configs, x=matrix([0] * width), y=matrix(np.nan)))
    return result["outputs"]["mdl"] | {"values": [result["outputs"]["mdl"]["initial"] | changes]}


def job(kind, configs=None, /, **inputs):
    steps = max((len(signal["values"]) for signal in inputs.values()), default=1)
    return {
        "block": TYPES[kind],
        "configs": configs or {},
        "step_size": 0.1,
        "steps": steps,
        "inputs": inputs,
    }


def values(kind, configs=None, /, **inputs):
    result = run_job(job(kind, configs, **inputs))
    assert result["status"] == "ok", result
    return {port: signal["values"] for port, signal in result["outputs"].items()}
