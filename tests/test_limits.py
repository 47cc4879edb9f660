"""Each stated limit is refused by name, in a process that has too little memory to go on past it."""

import json
import os
import subprocess
import sys

import pytest

CAP = "import resource; resource.setrlimit(resource.RLIMIT_AS, (4 * 10**9, 4 * 10**9))\n"
SCRIPT = """
import json, sys, time
import numpy as np, incblocks as ib

for source in json.load(sys.stdin):
    start = time.process_time()
    try:
        eval(source)
        print("accepted")
    except ib.IncblocksError as error:
        print(f"{time.process_time() - start:.3f} s: {error}")
"""
WIDE = "num_predictors=10**6"
MODELS = {
    "ib.NaiveBayesClassifier(max_num_classes=1001)": "1,001 classes",
    "ib.ECOCClassifier(class_names=range(10**9))": "1,000,000,000 classes",
    "ib.NeuralNetworkClassifier(max_num_classes=10**9)": "1,000,000,000 classes",
    "ib.LinearRegressor(num_predictors=10**6 + 1)": "1,000,001 predictors",
    "ib.NeuralNetworkRegressor(num_predictors=10**12)": "predictors are more than",
    "ib.KernelClassifier().fit(np.zeros((1, 10**6 + 1)), 0)": "1,000,001 predictors",
    "ib.LinearClassifier().fit(np.broadcast_to(0.0, (1, 10**9)), 0)": "1,000,000,000 predictors",
    f"ib.NaiveBayesClassifier(max_num_classes=1000, {WIDE})": "2 GiB",
    f"ib.NaiveBayesClassifier(max_num_classes=1000, distribution_names='mvmn', {WIDE})": "2 GiB",
    f"ib.NaiveBayesClassifier(max_num_classes=1000, distribution_names='mn', {WIDE})": "2 GiB",
    f"ib.ECOCClassifier(max_num_classes=340, {WIDE})": "2 GiB",
    "ib.ECOCClassifier(max_num_classes=1000)": "limit of 20,000,000",
    "ib.ECOCClassifier(max_num_classes=1000, coding='ternarycomplete')": "limit of 20,000,000",
    f"ib.LinearRegressor(solver='sgd', {WIDE})": "2 GiB",
    "ib.LinearRegressor(estimation_period=10**12)": "2 GiB",
    "ib.LinearRegressor(metrics_window_size=10**12)": "2 GiB",
    "ib.KernelRegressor(num_expansion_dimensions=10**12).fit(0, 0)": "2 GiB",
    "ib.NeuralNetworkRegressor(layer_sizes=[10**5, 10**5]).fit(0, 0)": "2 GiB",
    "ib.NeuralNetworkRegressor(num_responses=10**12).fit(0, 0)": "2 GiB",
    f"ib.NeuralNetworkClassifier(max_num_classes=2, {WIDE})": "2 GiB",
    "ib.DriftAwareLearner(ib.LinearRegressor(), buffer_size=10**12)": "2 GiB",
    "ib.DriftAwareLearner(ib.LinearRegressor(metrics_window_size=10**8))": "2 GiB",
    "ib.DriftAwareLearner(ib.NaiveBayesClassifier(max_num_classes=50)).fit(np.zeros((1, 10**6)), 0)": "2 GiB",
}


def capped(code, *arguments, **options):
    # Each thread of a numerical library reserves address space.
    environment = os.environ | {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
    command = [sys.executable, "-c", CAP + code, *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, text=True, env=environment, check=False, **options)
    assert "Traceback" not in done.stderr, done.stdout + done.stderr
    return done


def command(program, *arguments, **options):
    return capped(f"from {program}.cli.main import main; raise SystemExit(main())", *arguments, **options)


def test_the_cap_holds():
    assert capped("try: bytearray(5 * 10**9)\nexcept MemoryError: print('no room')").stdout == "no room\n"


def test_models():
    lines = capped(SCRIPT, input=json.dumps(list(MODELS))).stdout.splitlines()
    print(*lines, sep="\n")
    assert {
        source: line for (source, name), line in zip(MODELS.items(), lines, strict=True) if name not in line
    } == {}


def check(folder, **settings):
    (folder / "blockproof.toml").write_text(
        "".join(f"{key} = {json.dumps(value)}\n" for key, value in settings.items())
    )
    return command("blockproof", "check", cwd=folder)


def write_manifest(folder):
    block = {"type": "A", "description": {"file": "a.html", "format": "file"}, "ports": [], "configs": []}
    manifest = {"library": {"name": "a", "version": "1"}, "blocks": [block]}
    (folder / "manifest.json").write_text(json.dumps(manifest))


@pytest.mark.parametrize(
    ("text", "size", "name"),
    [("<p>a</p>", 5 * 10**9, "over 1 MB"), ("<i>" * 300_000, 900_000, "over 100 deep")],
    ids=["size", "depth"],
)
def test_descriptions(tmp_path, text, size, name):
    write_manifest(tmp_path)
    with (tmp_path / "a.html").open("w") as file:
        file.write(text)
        file.truncate(size)
    done = check(tmp_path, manifest="manifest.json")
    assert (done.returncode, name in done.stdout) == (1, True), done


def test_diagrams(tmp_path):
    blocks = [{"name": f"b{n}", "type": "Sources/Constant"} for n in range(10_001)]
    file = tmp_path / "diagrams" / "large.json"
    file.parent.mkdir()
    file.write_text(json.dumps({"format": "incblocks-diagram", "version": 1, "blocks": blocks, "wires": []}))
    done = command("incblocks", "simulate", file)
    assert (done.returncode, "more than the limit of 10,000" in done.stderr) == (2, True), done
    write_manifest(tmp_path)
    assert "more than 10,000 blocks" in check(tmp_path, manifest="manifest.json", diagrams="diagrams").stdout


def test_a_request_line(tmp_path):
    with (tmp_path / "request").open("w+b") as file:
        file.truncate(256 * 2**20 + 1)
        assert "limit of 256 MiB" in json.loads(command("incblocks", "adapter", stdin=file).stdout)["error"]


def test_a_reply_line_without_end(tmp_path):
    (tmp_path / "flood.py").write_text("import os\nwhile True: os.write(1, b'x' * 2**20)")
    done = check(tmp_path, adapter=f"'{sys.executable}' flood.py")
    assert (done.returncode, "line of over 256 MiB" in done.stderr) == (2, True), done
