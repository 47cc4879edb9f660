import runpy

import numpy as np
import pytest

import incblocks as ib
from incblocks.cli.main import main
from incblocks.export.exporting import detector_files
from incblocks.export.targets import TARGETS
from incblocks.export.toolchain import run_batch
from incblocks.kernels.status import BAD_VALUE
from suite.matlab_random import error_bits
from tests.incblocks.drift.published_runs import FIRST_DRIFTS, places, published_run
from tests.toolchains import require


def printed_by_library(detector, value):
    try:
        return str(int(detector.detect_drift(value)))
    except ib.InputError:
        return f"refused,{BAD_VALUE}"


@pytest.mark.parametrize("to", TARGETS)
def test_the_published_runs_come_out_in_every_language(to):
    for program in ("make", *TARGETS[to].programs.values()):
        require(program)
    runs = [published_run(name) for name in FIRST_DRIFTS]
    # One more, exported mid-stream: two sides, an infinite bound, and values to skip and to refuse.
    midway = ib.HDDMA(alternative="unequal", drift_threshold=0)
    midway.detect_drift(error_bits()[:900])
    runs.append((midway, np.r_[np.nan, 0.5, np.inf, error_bits()[900:]]))
    runs = [(detector, values[:1100].tolist()) for detector, values in runs]
    exports = {
        f"run{i}_detector": detector_files(detector, to, f"run{i}")
        | {"rows.csv": "\n".join(map(repr, values))}
        for i, (detector, values) in enumerate(runs)
    }
    printed = [text.split() for text in run_batch(exports, to)]
    assert [lines.index("2") + 1 for lines in printed[:3]] == list(FIRST_DRIFTS.values())
    assert printed == [[printed_by_library(detector, value) for value in values] for detector, values in runs]


def test_the_command_exports_a_saved_detector_whose_reset_works(tmp_path, capsys):
    detector = ib.HDDMW()
    detector.detect_drift(error_bits()[:500])
    detector.save(tmp_path / "detector.json")
    command = ["export", str(tmp_path / "detector.json"), "--to", "python", "--out", str(tmp_path / "saved")]
    assert main([*command, "--weights"]) == 2
    assert "this is a drift detector" in capsys.readouterr().err
    assert not main(command)
    for path in detector.export("python", tmp_path / "live"):
        assert path.read_text() == (tmp_path / "saved" / path.name).read_text()

    exported, statuses = runpy.run_path(tmp_path / "saved" / "detector.py")["Detector"](), []
    for value in error_bits()[500:].tolist():
        exported.step(value)
        statuses.append(exported.drift_status)
        if exported.drift_status == 2:
            exported.reset()
            assert exported.drift_status == 0
    assert statuses == ib.monitor(detector, error_bits()[500:]).tolist()
    assert places(statuses, 2) == [1016 - 500, 2475 - 500]


@pytest.mark.parametrize("make", [ib.LinearRegressor, ib.NeuralNetworkRegressor])
def test_an_exported_drift_aware_regressor_answers_with_the_mean_while_it_estimates(make, tmp_path):
    sizes = {"num_predictors": 1} | ({} if make is ib.LinearRegressor else {"num_responses": 1})
    ib.DriftAwareLearner(make(standardize=True, **sizes)).export("python", tmp_path)
    exported = runpy.run_path(tmp_path / "model.py")["Model"]()
    exported.fit([0.0], 100.0)
    exported.step([1.0], 200.0)
    assert exported.response == 100
    exported.predict([2.0])
    assert exported.response == 150


@pytest.mark.parametrize(("to", "message"), [("simulink", "only a diagram"), ("vhdl", "DDM has no VHDL")])
def test_other_targets_are_refused(to, message, tmp_path):
    with pytest.raises(ib.ExportError, match=message):
        ib.DDM().export(to, tmp_path / "out")
    assert not (tmp_path / "out").exists()
