"""The examples and tables of the toolkit's manual, against the toolkit."""

import json
import re
import shlex
from pathlib import Path

from blockproof.adapter.transport import LineProcess
from blockproof.schemas import schema_folder, violation
from blockproof.settings import DEFAULT_TIMEOUT, KEYS
from blockproof.signals import decode_signal
from blockproof.values import display_value
from tests.blockproof.fakes import adapter_command

MANUAL = Path(__file__).parents[2] / "docs" / "toolkit"


def page(name):
    return (MANUAL / f"{name}.md").read_text(encoding="utf-8")


def examples(name, language):
    return re.findall(rf"```{language}\n(.*?)```", page(name), re.DOTALL)


def second_column(name):
    return dict(re.findall(r"^\| `(\w+)` \| (.*?) \|", page(name), re.MULTILINE))


def test_the_commands_print_what_is_shown(fake, blockproof):
    fake.edit("fakeblocks/gain.py", '"default": 2', '"default": 3')
    for [example] in (examples("checking", "console"), examples("samples", "console")):
        command, _, shown = example.partition("\n")
        assert blockproof(*shlex.split(command)[2:])[1] == shown


def test_the_protocol_examples(fake):
    request, reply, bus = map(json.loads, examples("protocol", "json"))
    assert violation(request, "protocol") is violation(reply, "protocol") is violation(bus, "signal") is None
    process = LineProcess(adapter_command(), fake.folder)
    assert json.loads(process.exchange(json.dumps(request).encode(), 60)) == reply
    process.close()
    assert decode_signal(bus).steps == 2


def test_the_settings_example(fake, blockproof):
    [example] = examples("settings", "toml")
    (fake.folder / "blockproof.toml").write_text(example.replace("python adapter.py", adapter_command()))
    blockproof("sample", "--blocks", "Mean_Fit", "Distance")
    status, out, _ = blockproof("check")
    assert (status, out.splitlines()[-1]) == (0, "3 blocks, 0 findings, 0 blind spots, 1 acknowledged")


def test_the_caching_example(fake, blockproof):
    [example] = examples("caching", "toml")
    (fake.folder / "blockproof.toml").write_text(example.replace("python adapter.py", adapter_command()))
    first, second = blockproof("check"), blockproof("check")
    assert (first[0], first[2], second[1]) == (0, "", first[1])
    assert "nothing that it depends on has changed" in second[2]


def test_the_settings_table():
    assert list(second_column("settings")) == list(KEYS)
    assert float(second_column("settings")["timeout"]) == DEFAULT_TIMEOUT


def test_the_stimulus_table_has_the_schema_s_options_and_defaults():
    schema = json.loads((schema_folder() / "manifest.schema.json").read_text(encoding="utf-8"))
    for case in schema["$defs"]["stimulus"]["allOf"]:
        options = {
            f"`{name}` {display_value(option['default'])}" if "default" in option else f"`{name}`"
            for name, option in case["then"]["properties"].items()
            if name not in ("kind", "shape")
        }
        assert set(second_column("samples")[case["if"]["properties"]["kind"]["const"]].split(", ")) == options
