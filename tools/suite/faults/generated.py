"""Jobs that are not in the suite, on which a fault that survives it is compared with the reference."""

import re
import shlex
import sys
from collections.abc import Sequence
from itertools import cycle, islice
from pathlib import Path

import numpy as np

from blockproof.adapter.messages import Job
from blockproof.conformance.case import Case
from blockproof.conformance.differential.scenarios import draw_scenarios
from blockproof.conformance.differential.streams import jobs_for
from blockproof.conformance.runner import Launch, Runner
from blockproof.signals import Array, Bus, Matrix, Signal
from suite import REPOSITORY
from suite.signals import INFINITY, NAN, at_steps

# The long runs are few, since they cost the most.
_JOBS_PER_SCENARIO = 1000
# As plain Python, one long run of these takes seconds.
_TOO_SLOW = re.compile("Neural_Network.*Fit")
_MOST_STEPS = 4
# A learner or a detector needs a history to show a fault.
_MOST_STEPS_OF_STATE = 40
# These are in the predictors' units, so they are rescaled together.
_IN_UNITS = ("x", "DistrMean", "DistrStd")
_EXPONENTS = (-150, 99)
_EDGES = (0, 1, -1, 2, 0.5, NAN, INFINITY, -INFINITY, 1e-100, 1e100, -1e100, 1.5e100)


def generated_jobs(cases: Sequence[Case], count: int, seed: int) -> list[Job]:
    """Long runs, drawn as `--against` draws them, and then variations on the cases, up to `count` in all."""
    jobs = _long_runs(max(1, count // _JOBS_PER_SCENARIO), seed)
    random = np.random.default_rng(seed)
    models = [case.job for case in cases if case.job.inputs and case.expected.outcome.outputs]
    return jobs + [_varied(job, random) for job in islice(cycle(models), max(count - len(jobs), 0))]


def _long_runs(per_block: int, seed: int) -> list[Job]:
    command = shlex.join([str(Path(sys.executable).with_name("incblocks")), "adapter"])
    with Runner(Launch(command, REPOSITORY, timeout=300)) as runner:
        manifest = runner.describe()
        return [
            job
            for block in manifest.blocks
            if not _TOO_SLOW.search(block.type)
            for pair in jobs_for(manifest, draw_scenarios(manifest, block, per_block, seed), runner)
            for job in pair
        ]


def _varied(job: Job, random: np.random.Generator) -> Job:
    """Some of its steps, some of them twice, in other units, with noise, and with a few values at the limits."""
    most = _MOST_STEPS if "mdl" in job.inputs else _MOST_STEPS_OF_STATE
    steps = sorted(random.integers(job.steps, size=min(job.steps, most)).tolist())
    scale = 10.0 ** random.integers(*_EXPONENTS) if random.random() < 0.4 else 1.0
    noise, edge_rate = random.choice([0, 1e-4, 0.3, 3]), random.choice([0, 0, 0.1])

    def changed(name: str, matrix: Matrix, is_field: bool) -> Matrix:
        values: Array = matrix.values
        if matrix.type != "double":
            return matrix
        if name in (*_IN_UNITS, "Prior", "w"):
            values = values * np.exp(random.normal(0, noise, values.shape))
        if name in _IN_UNITS:
            values = values * scale
        # A bus keeps to what the rules define: no negative deviations, say.
        if not is_field:
            values = np.where(
                random.random(values.shape) < edge_rate, random.choice(_EDGES, values.shape), values
            )
        return Matrix(matrix.type, values)

    def varied(port: str, given: Signal) -> Signal:
        if isinstance(given, Bus):
            return Bus(
                {name: changed(name, field, True) for name, field in given.fields.items()}, given.initial
            )
        return changed(port, given, False)

    inputs = {port: varied(port, at_steps(given, steps)) for port, given in job.inputs.items()}
    return Job(job.block, job.configs, job.step_size, len(steps), inputs)
