"""Whatever a block declares, a case exercises."""

import pytest

from blockproof.adapter.messages import Completed, Refused
from blockproof.signals import matrices
from incblocks.blocks.core.manifest import manifest

BLOCKS = {block["type"]: block for block in manifest()["blocks"]}
# A job that reached this limit in any other block would be large itself, or make others allocate much.
SHOWN_ONCE = {"too-large"}
# A case cannot bring a file.
NEVER_RUN = {"Initial Model"}


@pytest.fixture(params=BLOCKS)
def block(request):
    return BLOCKS[request.param]


@pytest.fixture
def cases(frozen, block):
    return [case for case in frozen.cases if case.job.block == block["type"]]


@pytest.fixture
def runs(cases):
    return [case for case in cases if isinstance(case.expected.outcome, Completed)]


def codes(cases):
    return {case.expected.outcome.code for case in cases if isinstance(case.expected.outcome, Refused)}


def configs_of(block, case):
    return {config["name"]: config["default"] for config in block["configs"]} | dict(case.job.configs)


def test_every_block_has_cases_and_every_case_a_block(frozen):
    assert {case.job.block for case in frozen.cases} == set(BLOCKS)


def test_every_port_is_fed_or_judged_in_each_of_its_shapes(block, runs):
    def has_port(case, port):
        signals = case.job.inputs if port["direction"] == "in" else case.expected.outcome.outputs
        names = configs_of(block, case)[port["for_each"]] if "for_each" in port else [port["name"]]
        return set(names) <= signals.keys()

    missing = [
        (port["name"], condition)
        for port in block["ports"]
        for condition in [{}, *(other["when"] for other in port.get("other_shapes", ()))]
        if not any(
            has_port(case, port) and condition.items() <= configs_of(block, case).items() for case in runs
        )
    ]
    assert missing == []


def test_every_field_of_an_output_bus_is_judged(block, runs):
    declared = {
        f"{port['name']}.{field['name']}"
        for port in block["ports"]
        if port["direction"] == "out"
        for bus in port.get("buses", ())
        for field in bus["fields"]
    }
    assert declared <= {name for case in runs for name in matrices(case.expected.outcome.outputs)}


def test_every_default_every_choice_and_one_other_value_is_run(block, runs):
    for config in block["configs"]:
        name = config["name"]
        values = [configs_of(block, case)[name] for case in runs]
        assert any(name not in case.job.configs for case in runs), f"no case leaves out {name}"
        assert [choice for choice in config.get("choices", ()) if choice not in values] == []
        assert name in NEVER_RUN or any(value != config["default"] for value in values), (
            f"no case sets {name}"
        )


def test_every_refusal_has_a_case(frozen, block, cases):
    declared = {refusal["code"] for refusal in block["refusals"]}
    assert codes(cases) | (codes(frozen.cases) & SHOWN_ONCE & declared) == declared


def test_outputs_hold_between_hits(runs):
    assert any(case.job.configs.get("Sampling Time (s)", -1) > case.job.step_size for case in runs), (
        "no case has a Sampling Time (s) longer than a step"
    )


def test_every_number_input_meets_a_missing_value(block, runs):
    def is_missing(signal):
        return any((matrix.values != matrix.values).any() for matrix in matrices({"": signal}).values())

    met = {port for case in runs for port, signal in case.job.inputs.items() if is_missing(signal)}
    named = {port["name"] for port in block["ports"] if port["direction"] == "in" and "for_each" not in port}
    assert named - met == set(), "no case gives these inputs a NaN"
