import io
import json
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from incblocks.blocks.core.registry import block_types
from incblocks.cli import adapter
from incblocks.cli.main import main
from incblocks.files import schema_fault
from tests.incblocks.blocks.signals import job, matrix, model_bus
from tests.incblocks.blocks.test_refusals import VALID, changed
from tests.incblocks.diagram.sketch import DELAY, FIT, LOSS, SELECTOR, TYPES

DESCRIBE = {"protocol": 1, "id": 7, "command": "describe"}


def ask(request):
    """The reply, checked against the schemas as it would be read from the wire."""
    line = request if isinstance(request, bytes) else json.dumps(request).encode()
    reply = json.loads(json.dumps(adapter.reply_to(line), allow_nan=False))
    assert schema_fault(reply, "protocol.schema.json#/$defs/reply") is None
    return reply


def running(*jobs):
    return {"protocol": 1, "id": 7, "command": "run", "jobs": list(jobs)}


def result_of(one_job):
    (result,) = ask(running(one_job))["results"]
    return result


def test_the_manifest_is_valid_and_its_files_exist():
    manifest = ask(DESCRIBE)["manifest"]
    assert schema_fault(manifest, "manifest.schema.json") is None
    assert [block["type"] for block in manifest["blocks"]] == list(block_types())
    assert all((Path(manifest["root"]) / block["sources"][0]).is_file() for block in manifest["blocks"])


def test_a_batch_gets_a_result_for_each_job_in_order():
    good = job("Constant")
    results = ask(running(good | {"block": "Math/Gain"}, job(DELAY), good))["results"]
    assert [result["status"] for result in results] == ["unsupported", "refused", "ok"]
    assert results[1]["reason"] == "Unit Delay.u is not wired"
    assert results[2]["outputs"] == {"y": {"type": "double", "shape": [1, 1], "values": [[1]]}}


def test_nan_and_the_infinities_keep_their_spelling():
    u = {"type": "double", "shape": [1, 4], "values": [["NaN", "Infinity", "-Infinity", 0.1 + 0.2]]}
    assert result_of(job("Outport", u=u))["outputs"]["record"] == u


def test_a_bus_field_keeps_its_last_value_starting_from_initial_or_zeros():
    bus = model_bus(3) | {
        "initial": {"Prior": [1, 0, 0]},
        "values": [{}, {"Prior": [0, 1, 0], "IsWarm": [1]}, {}],
    }
    outputs = result_of(job(SELECTOR, {"Output Signals": ["Prior", "IsWarm"]}, bus=bus))["outputs"]
    assert outputs["Prior"]["values"] == [[1, 0, 0], [0, 1, 0], [0, 1, 0]]
    assert outputs["IsWarm"] == {"type": "bool", "shape": [1, 1], "values": [[0], [1], [1]]}


def test_a_fit_blocks_bus_states_its_initial_model_and_a_delay_starts_from_it():
    result = result_of(job(FIT, {"Prior": "uniform"}, x=matrix(5, 6), y=matrix(1, 9)))
    bus = result["outputs"]["mdl"]
    assert (bus["initial"]["DistrMean"], bus["initial"]["Prior"]) == (["NaN"] * 3, [1 / 3] * 3)
    assert bus["values"][1] == {}
    assert result["notices"][0].startswith("1 observation was left out")
    delayed = result_of(job(DELAY, u=bus))["outputs"]["y"]
    assert delayed["values"] == [
        bus["initial"],
        {"DistrMean": [5, "NaN", "NaN"], "DistrStd": [0, "NaN", "NaN"], "CanPredict": [1]},
    ]


@pytest.mark.parametrize("step", [0, 2])
def test_a_refusal_in_mid_run_comes_with_the_outputs_so_far(step):
    y = matrix(*np.where(np.arange(3) == step, 9, 2))
    result = result_of(job(LOSS, mdl=model_bus(3), x=matrix(0, 10, 0), y=y))
    assert (result["status"], result["code"], result["step"]) == ("refused", "unknown-label", step)
    assert result["outputs"]["loss"]["values"] == [[1], [0]][:step]


def carrying(signal, **changes):
    return running(job("Constant"), job("Outport", u=signal | changes) | {"steps": 1})


ONE, BUS = matrix(1), model_bus()
BAD_REQUESTS = {
    "not valid JSON": b'{"protocol": 1,',
    "not valid JSON: 'utf-8' codec": b'{"id": "\xff"}',
    'NaN is written as the string "NaN"': b'{"id": NaN}',
    "not a JSON object": b"[1]",
    "speaks protocol 1, not 2": DESCRIBE | {"protocol": 2},
    r"at \$.command": DESCRIBE | {"command": "stop"},
    "'jobs' is a required property": DESCRIBE | {"command": "run"},
    "nested more than 100 deep": running(
        job("Constant", {"Constant Value": json.loads("[" * 400 + "]" * 400)})
    ),
    r"jobs\[0\]: step_size must be": running(job("Constant") | {"step_size": 10**400}),
    r"jobs\[1\]: the input u has 2 values for 1 steps": carrying(ONE, values=[[1], [2]]),
    "must be a list of 1 double": carrying(ONE, values=[1]),
    "must be a list of 2 double": carrying(ONE, shape=[1, 2]),
    "must be a list of 1 bool": carrying(ONE, type="bool", values=[[2]]),
    "must be a list of 1 uint16": carrying(ONE, type="uint16", values=[["NaN"]]),
    "'nan' is not a number": carrying(ONE, values=[["nan"]]),
    "None is not a number": carrying(ONE, values=[[None]]),
    "each size of the input u": carrying(ONE, shape=[1, 10**400]),
    "whose keys are its fields": carrying(BUS, values=[{"Beta": [1]}]),
    "u.Prior": carrying(BUS, initial={"Prior": [1]}),
    "need distinct names": carrying(BUS, fields=BUS["fields"] * 2),
}


@pytest.mark.parametrize("cause", BAD_REQUESTS)
def test_a_bad_request_gets_an_error_that_names_the_cause(cause):
    request = BAD_REQUESTS[cause]
    reply = ask(request)
    assert re.search(cause, reply["error"]), reply
    assert reply["id"] == (None if isinstance(request, bytes) else 7)


def test_the_process_answers_each_line_at_once_and_outlives_bad_ones():
    command = [Path(sys.executable).with_name("incblocks"), "adapter"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
        for line, key in (("\noops", "error"), (json.dumps(running(job("Constant"))), "results")):
            print(line, file=process.stdin, flush=True)
            assert key in json.loads(process.stdout.readline())
    assert process.returncode == 0


def test_a_line_past_the_limit_is_an_error_in_either_direction(monkeypatch, capsys):
    monkeypatch.setattr(adapter, "MAX_LINE_BYTES", 500)
    lines = ["x" * 1700, json.dumps(DESCRIBE), json.dumps(running())]
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO("\n".join(lines).encode())))
    assert main(["adapter"]) == 0
    first, second, third = map(json.loads, capsys.readouterr().out.splitlines())
    assert "the request is longer" in first["error"]
    assert "the reply would be longer" in second["error"]
    assert third["results"] == []


ODD_NUMBERS = [
    0,
    1,
    2,
    3,
    -1,
    0.5,
    2.0,
    1e-320,
    1e100,
    -1e308,
    2**53,
    10**400,
    "NaN",
    "Infinity",
    "-Infinity",
]
WORDS = [
    "",
    "on",
    "columns",
    "custom",
    "bus",
    "bool",
    "uint16",
    "a",
    "a.",
    "a.b",
    "Prior",
    "\ud800",
    None,
    True,
]
JUNK = st.recursive(
    st.sampled_from(ODD_NUMBERS + WORDS),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(["a", "Prior"]), inner),
    max_leaves=6,
)


def places_in(value):
    for key in value if isinstance(value, dict) else range(len(value)):
        yield value, key
        if isinstance(value[key], dict | list):
            yield from places_in(value[key])


@st.composite
def damaged_jobs(draw):
    kind = draw(st.sampled_from(list(VALID)))
    valid = changed(kind)
    defaults = {config.name: config.default for config in block_types()[TYPES[kind]].all_configs()}
    damaged = json.loads(json.dumps(valid | {"configs": defaults | valid["configs"]}))
    for _ in range(draw(st.integers(1, 3))):
        places = list(places_in(damaged))
        holder, key = places[draw(st.integers(0, len(places) - 1))]
        holder[key] = draw(st.sampled_from(ODD_NUMBERS) | JUNK)
    return damaged


@settings(max_examples=400, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
@given(damaged_jobs())
def test_any_job_gets_a_valid_reply_and_only_declared_refusals(damaged):
    for result in ask(running(damaged)).get("results", []):
        if result["status"] == "refused":
            assert result["code"] in {
                refusal.code for refusal in block_types()[damaged["block"]].all_refusals()
            }
