import io
import json
import sys

import pytest

from incblocks.cli.main import main


@pytest.fixture
def command(tmp_path, monkeypatch, capsys):
    """Runs a command line in an empty folder, and gives its status, its output and its errors."""
    monkeypatch.chdir(tmp_path)

    def run(line, *more, stdin=None):
        if stdin is not None:
            monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BufferedReader(io.BytesIO(stdin.encode()))))
        return main([*line.split(), *more]), *capsys.readouterr()

    return run


@pytest.fixture
def learn(command):
    """What a run that must succeed prints as JSON."""

    def run(line, *more, stdin=None):
        status, out, err = command(f"learn {line} --json", *more, stdin=stdin)
        assert (status, err) == (0, "")
        return json.loads(out)

    return run
