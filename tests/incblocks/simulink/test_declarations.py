import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from incblocks.blocks.core.bridge import spell_signal_name
from incblocks.blocks.core.manifest import manifest
from incblocks.blocks.core.registry import block_types

ENTRIES = {block["type"]: block for block in manifest()["blocks"]}


@pytest.mark.parametrize("name", block_types())
def test_a_bridge_claims_no_more_than_it_maps(name):
    block = block_types()[name]
    bridge = block.BRIDGE
    unmapped = {config.name for config in block.CONFIGS} - set(bridge.parameters)
    assert bridge.path or bridge.caveat == "We know of no such block in Simulink."
    assert bridge.caveat if bridge.support != "full" else not (unmapped or bridge.gaps)
    if bridge.support != "none":
        counts = [bridge.parameters[port.for_each].name for port in block.PORTS if port.for_each]
        assert bridge.port_count_parameter == "".join(counts)


def test_the_manifest_carries_the_bridge_and_the_exports():
    metrics = ENTRIES["Machine_Learning/Incremental_Learning/Update_Metrics"]
    assert [metrics["bridge"][key] for key in ("support", "path", "sample_time_parameter")] == [
        "none",
        "statsIncremental/Update Metrics",
        "SystemSampleTime",
    ]
    assert metrics["exports"] == ["Python", "MATLAB", "Java", "Rust", "C", "C++"]
    assert metrics["ports"][-1]["elements"] == ("Cumulative", "Window")
    assert ENTRIES["Discrete/Unit_Delay"]["bridge"]["parameters"] == {
        "Initial Condition": "InitialCondition",
        "Sampling Time (s)": "SampleTime",
    }
    assert ENTRIES["Signal_Routing/Bus_Creator"]["bridge"]["port_count_parameter"] == "Inputs"


@settings(derandomize=True)
@given(st.lists(st.sampled_from(["_", "x", "2C", "_x2C_", ",", " ", "\n", "é", "<"])).map("".join))
def test_a_respelt_signal_name_reads_back_so_no_two_collide(name):
    spelt = spell_signal_name(name)
    assert re.fullmatch(r"[\w ]*", spelt)
    assert re.sub(r"_x([0-9A-F]+)_", lambda found: chr(int(found[1], 16)), spelt) == name
