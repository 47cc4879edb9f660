import pytest

from incblocks.blocks.core.registry import block_types

FOR_CLASSIFIERS = [
    name for name in block_types() if name.startswith("Machine_Learning/") and "Regression" not in name
]


@pytest.mark.parametrize("name", block_types())
def test_a_blocks_module_path_follows_its_type(name):
    assert block_types()[name].__module__ == "incblocks.blocks." + name.lower().replace("/", ".")


@pytest.mark.parametrize("name", FOR_CLASSIFIERS)
def test_every_block_for_classifiers_has_a_rig_on_iris(name):
    rigs = [rig for rig in block_types()[name].RIGS if {"kind": "iris"} in rig.stimuli.values()]
    assert [rig.chain[-1].block for rig in rigs] == [name]
