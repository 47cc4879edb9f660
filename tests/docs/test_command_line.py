"""Runs the tutorial's commands as they are written, and holds the reference page to the commands."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from incblocks.cli.main import main
from tests.toolchains import require

DOCS = Path(__file__).parents[2] / "docs"
REFERENCE = (DOCS / "command-line.md").read_text(encoding="utf-8")


def test_the_tutorial_prints_what_it_shows(tmp_path):
    require("cc")
    require("make")
    page = (DOCS / "tutorial.md").read_text(encoding="utf-8")
    session = "".join(re.findall(r"```console\n(.*?)```", page, re.DOTALL))
    steps = [step.split("\n", 1) for step in re.split(r"^\$ ", session, flags=re.MULTILINE)[1:]]
    assert len(steps) == 9
    shutil.copy(DOCS / "examples" / "tutorial" / "readings.py", tmp_path)
    environment = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    for line, shown in steps:
        done = subprocess.run(line, shell=True, cwd=tmp_path, env=environment, capture_output=True, text=True)
        assert (done.returncode, done.stderr, done.stdout) == (0, "", shown), line
    assert (tmp_path / "monday.png").read_bytes().startswith(b"\x89PNG")
    # The plot on the page comes from the same command.
    assert steps[2][0].replace(" --model pump.json", "") in (DOCS.parent / "Makefile").read_text()


def first_cells(heading):
    table = re.search(rf"^{heading}\n.*?^\|---.*?\n(.*?)\n\n", REFERENCE, re.MULTILINE | re.DOTALL)[1]
    return {name for row in table.splitlines() for name in re.findall(r"`(.*?)`", row.split("|")[1])}


@pytest.mark.parametrize("command", ["learn", "predict"])
def test_the_options_listed_are_those_accepted(command, capsys):
    with pytest.raises(SystemExit):
        main([command, "--help"])
    accepted = set(re.findall(r"^  (--[\w-]+)", capsys.readouterr().out, re.MULTILINE))
    assert first_cells(f"## incblocks {command}") == accepted


def test_the_keys_listed_are_those_printed(tmp_path, capsys):
    (tmp_path / "a.csv").write_text("x,y\n1,a\n2,b\n")
    assert main(["learn", str(tmp_path / "a.csv"), "--target", "y", "--json"]) == 0
    assert first_cells("### The result") == set(
        re.findall(r'^  "(\w+)":', capsys.readouterr().out, re.MULTILINE)
    )
