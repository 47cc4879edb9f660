"""A slip on either side of a real block makes `blockproof check` fail, and point at the line."""

import json
import os
import shutil
import subprocess

import pytest

from suite import REPOSITORY

BLOCK = "src/incblocks/blocks/machine_learning/incremental_learning/update_metrics.py"
MINCOST = (
    "<li><b>mincost</b> – for naive Bayes or a network, the least expected cost of any class. "
    "Without a Cost, that is 1 − the\nlargest score, before any transform.</li>"
)


@pytest.fixture(scope="module")
def checkout(tmp_path_factory):
    folder = tmp_path_factory.mktemp("checkout")
    for part in ("src", "schemas", "samples"):
        shutil.copytree(REPOSITORY / part, folder / part, ignore=shutil.ignore_patterns("__pycache__"))
    # Each test checks the whole library, so it keeps only the learners that this block's rigs use.
    for family in ("kernel", "ecoc", "neural", "drift_aware", "detect", "linear_classification", "per_obs"):
        for path in [*(folder / BLOCK).parent.glob(f"{family}*"), *folder.glob("samples/blocks/*")]:
            if family in path.name.lower():
                path.unlink()
    (folder / "blockproof.toml").write_text('adapter = "incblocks adapter"\nsamples = "samples/blocks"\n')
    return folder


def check(folder, source):
    (folder / BLOCK).write_text(source, encoding="utf-8")
    # Without bytecode, an edit of the same size in the same second cannot be overlooked.
    path = os.pathsep.join([str(folder / "src"), str(REPOSITORY / "tools")])
    environment = os.environ | {"PYTHONPATH": path, "PYTHONDONTWRITEBYTECODE": "1"}
    command = ["blockproof", "check", "--format", "json"]
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True, check=False)
    assert done.stdout, done.stderr
    return done.returncode, json.loads(done.stdout)["findings"]


@pytest.mark.parametrize(
    ("old", "new", "code", "pointed_at"),
    [
        ("<b>metrics</b> (output", "<b>figures</b> (output", "P1", "<b>figures</b>"),
        ('Port("metrics"', 'Port("figures"', "P1", 'Port("figures"'),
        (MINCOST, "", "C4", "<li><b>Metric</b>"),
        ('"mincost", *MARGIN_LOSSES', "*MARGIN_LOSSES", "C4", 'Config(\n    "Metric",'),
        ("<code>200</code>", "<code>100</code>", "C6", "<code>100</code>"),
        ("    200,", "    100,", "C6", 'Config(\n            "Metrics Window Size",'),
    ],
    ids=[f"{slip} in the {side}" for slip in ("port", "choice", "default") for side in ("text", "code")],
)
def test_a_slip_is_found_at_its_line(checkout, old, new, code, pointed_at):
    source = (REPOSITORY / BLOCK).read_text(encoding="utf-8")
    assert source.count(old) == 1
    source = source.replace(old, new)
    status, findings = check(checkout, source)
    places = [
        (place["file"], place["line"])
        for finding in findings
        if finding["code"] == code
        for place in (finding, finding["other"])
    ]
    assert status == 1
    assert (BLOCK, source[: source.index(pointed_at)].count("\n") + 1) in places
