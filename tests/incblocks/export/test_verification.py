"""`incblocks adapter --via`: the suite's cases in each language, and the cache."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import incblocks as ib
from incblocks.blocks.core.registry import block_types
from incblocks.cli.adapter import reply_to
from incblocks.export import verification
from incblocks.files import DATA_FOLDER
from tests.incblocks.blocks.signals import job, matrix
from tests.incblocks.diagram.sketch import COMPARE, FIT
from tests.incblocks.export.running import each_language, require_toolchain, run

CASES = [
    "bus-creator/nested",
    "bus-selector/nested",
    "compare-to-constant/not-equal",
    "constant/slow-matrix",
    "inport/matrix",
    "naive-bayes-fit/weights",
    "naive-bayes-predict/cost-matrix",
    "outport/bus",
    "per-observation-loss/logit",
    "unit-delay/special-values",
    "update-metrics/chunks-overfill-window",
]
FOLDER = DATA_FOLDER / "conformance/cases"
# The other blocks take far longer to build.
OTHER_CASES = sorted(
    f"{folder.name}/defaults"
    for folder in FOLDER.iterdir()
    if folder.is_dir() and not any(case.startswith(f"{folder.name}/") for case in CASES)
)
LESS_THAN_3 = job(COMPARE, u=matrix(2, 4))


@pytest.fixture(autouse=True)
def fresh_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("INCBLOCKS_CACHE", str(tmp_path / "cache"))
    verification._environment_digest.cache_clear()


@pytest.fixture
def built(monkeypatch):
    """How many exports each batch built."""
    counts, run_batch = [], verification.run_batch
    monkeypatch.setattr(
        verification, "run_batch", lambda files, to: counts.append(len(files)) or run_batch(files, to)
    )
    return counts


def request(*jobs):
    return json.dumps({"protocol": 1, "id": 1, "command": "run", "jobs": jobs}).encode()


def results(*jobs, to="python"):
    require_toolchain(to)
    return reply_to(request(*jobs), to)["results"]


def test_the_cases_cover_every_block():
    cases = [json.loads((FOLDER / f"{case}.json").read_bytes()) for case in CASES + OTHER_CASES]
    assert sorted(case["job"]["block"] for case in cases) == sorted(block_types())


@each_language
@pytest.mark.parametrize(
    "cases", [CASES, pytest.param(OTHER_CASES, marks=pytest.mark.slow)], ids=["small", "others"]
)
def test_one_case_for_each_block_passes(to, cases, tmp_path):
    require_toolchain(to)
    blockproof, incblocks = (Path(sys.executable).with_name(name) for name in ("blockproof", "incblocks"))
    adapter = f"'{incblocks}' adapter --via {to}"
    done = run(
        [blockproof, "conform", "--adapter", adapter, "--timeout", "120", "--out", "out", "--ids", *cases],
        tmp_path,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    report = json.loads((tmp_path / "out" / "report.json").read_bytes())
    assert report["summary"]["passed"] == len(cases)
    assert len(list((tmp_path / "cache" / "exports").iterdir())) == 2 * len(cases)


def test_a_missing_toolchain_is_unavailable_and_never_a_pass(monkeypatch):
    monkeypatch.setenv("RUSTC", "no-such-rustc")
    described = reply_to(b'{"protocol": 1, "id": 1, "command": "describe"}', "rust")
    assert "no-such-rustc cannot be found" in described["manifest"]["library"]["unavailable"]
    assert "no-such-rustc cannot be found" in reply_to(request(LESS_THAN_3), "rust")["error"]


def test_each_result_says_whether_the_target_gave_it():
    wide = {
        "type": "bus",
        "fields": [{"name": f"f{i}", "type": "double", "shape": [1, 1]} for i in range(121)],
    }
    wide |= {"initial": {f"f{i}": [0] for i in range(121)}, "values": [{}]}
    found = results(
        job(COMPARE, {"Operator": "?"}, u=matrix(1)),
        job("Outport", u=wide),
        job(FIT, x=matrix(1, float("inf")), y=matrix(1, 1)),
        LESS_THAN_3,
    )
    assert [(result["status"], result["stage"]) for result in found] == [
        ("refused", "export"),
        ("refused", "export"),
        ("refused", "target"),
        ("ok", "target"),
    ]
    assert "121 inputs" in found[1]["reason"]
    assert found[2]["step"] == 1


def test_only_what_is_new_is_built(built):
    others = [job(COMPARE, u=matrix(4, 2)), job(COMPARE, {"Constant Value": 5}, u=matrix(2, 4))]
    assert results(LESS_THAN_3) == results(LESS_THAN_3)
    found = results(LESS_THAN_3, *others, *others)
    assert built == [1, 0, 2]
    assert [result["outputs"]["y"]["values"] for result in found[:3]] == [[[1], [0]], [[0], [1]], [[1], [1]]]


def test_a_changed_initial_model_is_not_hidden(tmp_path):
    fit = job(FIT, {"Initial Model": str(tmp_path / "start.json")}, x=matrix(0), y=matrix(1))
    for x in (2, 4):
        ib.NaiveBayesClassifier(class_names=[1, 2, 3]).fit([[x]], [1]).save(tmp_path / "start.json")
        assert results(fit)[0]["outputs"]["mdl"]["values"][0]["DistrMean"][0] == x / 2


def test_changed_flags_are_not_hidden_and_a_failure_is_not_kept(monkeypatch):
    first = results(LESS_THAN_3, to="c")
    for flags, key in (("--no-such-flag", "error"), ("--no-such-flag", "error"), ("-O0", "results")):
        monkeypatch.setenv("CFLAGS", flags)
        verification._environment_digest.cache_clear()
        reply = reply_to(request(LESS_THAN_3), "c")
        assert key in reply
    assert reply["results"] == first


def test_a_changed_exporter_is_not_hidden(tmp_path, monkeypatch):
    require_toolchain("python")
    shutil.copytree(Path(ib.__file__).parent, tmp_path / "src" / "incblocks")
    shutil.copytree(DATA_FOLDER / "schemas", tmp_path / "schemas")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "src"))
    command = [Path(sys.executable).with_name("incblocks"), "adapter", "--via", "python"]

    def answer():
        reply = subprocess.run(command, input=request(LESS_THAN_3), capture_output=True, check=True).stdout
        return json.loads(reply)["results"][0]["outputs"]["y"]["values"]

    assert answer() == [[1], [0]]
    template = tmp_path / "src/incblocks/export/templates/python/driver.py.j2"
    template.write_text(template.read_text().replace("{value:.17g}", "{1 - value:.17g}"))
    assert answer() == [[0], [1]]
