"""Builds and runs exports, and says what the library would have printed."""

import contextlib
import copy
import csv
import io
import os
import subprocess

import numpy as np
import pytest

import incblocks as ib
from incblocks.export.targets import TARGETS
from incblocks.export.toolchain import run_batch
from incblocks.kernels.status import EXPLANATIONS, UNKNOWN_LABEL
from tests.toolchains import require

COMPILED = ("c", "cpp", "rust", "java")
each_language = pytest.mark.parametrize("to", list(TARGETS))
STRICT = {
    "CFLAGS": "-O2 -Werror",
    "CXXFLAGS": "-O2 -Werror",
    "RUSTFLAGS": "-O -D warnings",
    "JAVACFLAGS": "-Werror",
}


def require_toolchain(to):
    for program in ("make", *TARGETS[to].programs.values()):
        require(program)


def run(command, folder, text=b"", **settings):
    # The make that runs the tests has job slots that are not for this one.
    environment = {key: value for key, value in os.environ.items() if not key.startswith(("MAKE", "MFLAGS"))}
    text = text.encode() if isinstance(text, str) else text
    done = subprocess.run(command, cwd=folder, input=text, capture_output=True, env=environment | settings)
    done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode(errors="replace")
    return done


def succeed(command, folder, **settings):
    done = run(command, folder, **settings)
    assert (done.returncode, done.stderr) == (0, ""), done.stdout + done.stderr
    return done.stdout


def make_run(folder, to, text, **flags):
    require_toolchain(to)
    return run(["make", "-s", "run"], folder, text, **STRICT | flags)


def batch(exports, to):
    require_toolchain(to)
    return dict(zip(exports, run_batch(exports, to), strict=True))


def as_csv(rows):
    def cell(value):
        if isinstance(value, str):
            return '"' + value.replace('"', '""') + '"'
        return "" if value is None else repr(float(value))

    return "".join(",".join(map(cell, row)) + "\n" for row in rows)


def cells_of(printed):
    return list(csv.reader(io.StringIO(printed, newline="")))


def numbers_of(printed):
    return np.array(cells_of(printed), dtype=float)


def library_lines(model, rows, weighted=False):
    """For each row a status, or the label and the numbers."""
    model, lines = copy.copy(model), []
    base = model._learner
    for row in rows:
        x, weight = np.array(row[: model.num_predictors], dtype=float), row[-2] if weighted else None
        label, scores = None, np.full(getattr(base, "max_num_classes", 0), np.nan)
        try:
            with contextlib.suppress(ib.NotFittedError):
                label = model.predict(x).tolist()[0]
                if scores.size:
                    scores[: len(base.class_names)] = model.predict_scores(x)[0]
            model.update_metrics_and_fit(x, row[-1], weight)
        except ib.InputError as error:
            reasons = {**EXPLANATIONS, None: "more labels than max_num_classes"}
            (status,) = (status for status, reason in reasons.items() if reason in str(error))
            lines.append(status or UNKNOWN_LABEL)
        else:
            cumulative, window = zip(*model.metrics.values(), strict=True)
            watched = [] if base is model else [model.drift_status]
            lines.append((label, [*scores, *cumulative, *window, *watched]))
    return lines


def assert_agrees(done, expected, tolerance=1e-9):
    """`done` is a finished driver, or what it printed."""
    printed, complaints = (done, "") if isinstance(done, str) else (done.stdout, done.stderr[-3000:])
    lines = cells_of(printed)
    assert len(lines) == len(expected), complaints
    statuses = [int(line[1]) if line[0] == "refused" else 0 for line in lines]
    assert statuses == [line if isinstance(line, int) else 0 for line in expected]
    found = [line for line, status in zip(lines, statuses, strict=True) if not status]
    labels, numbers = zip(*(line for line in expected if not isinstance(line, int)), strict=True)
    if any(isinstance(label, str) for label in labels):
        assert [line[0] or None for line in found] == list(labels)
    else:
        np.testing.assert_array_equal([float(line[0]) for line in found], np.array(labels, dtype=float))
    np.testing.assert_allclose(np.array([line[1:] for line in found], dtype=float), numbers, 0, tolerance)
