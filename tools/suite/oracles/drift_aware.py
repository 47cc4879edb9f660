"""Drift-Aware Fit, step by step as its rules are written."""

import math
from functools import partial
from typing import Any

from suite.buses import as_bus, fields_at
from suite.kinds import BANKS, NETWORKS
from suite.oracles.banks import Bank
from suite.oracles.bayes import NaiveBayes
from suite.oracles.detectors import DRIFT, STABLE, WARNING, new_detector
from suite.oracles.learner import Learner, NewLearner
from suite.oracles.losses import loss_of
from suite.oracles.network_learner import Network
from suite.oracles.rows import LARGEST, Observation, Widths, chunks, is_reset, widths_of
from suite.signals import Configs, Signals, signal

_LEARNERS: dict[str, NewLearner] = {
    "naive-bayes": NaiveBayes,
    **{kind.name: partial(Bank, kind) for kind in BANKS},
    **{kind.name: partial(Network, kind) for kind in NETWORKS},
}


class Watcher:
    def __init__(self, configs: Configs, widths: Widths, is_reset: bool, branches: set[str]) -> None:
        """`branches` gathers the names of those that are taken."""
        self.widths, self.branches = widths, branches
        self.new = _LEARNERS[configs.get("Base Learner", "naive-bayes")]
        self.base = self.new(configs, widths, is_reset)
        self.configs = {**configs, "Input Type": "continuous" if self.base.is_regression else "binary"}
        self.period = float(configs.get("Training Period", 10000))
        self.temporary: Learner | None = None
        self.detector, self.buffer = new_detector(self.configs), list[float]()
        self.warnings = self.calm = 0
        self.status = STABLE

    @property
    def is_watching(self) -> bool:
        fields = self.base.fields()
        is_warm, can_predict = bool(fields["IsWarm"]), bool(fields["CanPredict"])
        has_waited = self.base.count >= self.configs.get("Metrics Warmup Period", 1000) + 200
        if math.isinf(self.period) and has_waited and can_predict and not is_warm:
            self.branches.add("watched though cold")
            return True
        if not is_warm and self.base.count >= self.period:
            self.branches.add("trains on until warm")
        return is_warm and (math.isinf(self.period) or self.base.count >= self.period)

    def fit(self, chunk: list[Observation]) -> None:
        if not self.is_watching:
            self.base.fit(chunk)
            self.status = STABLE
            return
        name = "mse" if self.base.is_regression else "classiferror"
        fields = fields_at(as_bus([self.base.fields()]), 0)
        losses = [
            min(float(loss), LARGEST)
            for row in chunk
            if (loss := loss_of(name, self.configs, fields, row)) is not None
        ]
        if not losses:
            self.branches.add("no losses")
            return
        self._remember(self.buffer + losses)
        self.status = self._counted(self.detector.take(losses), len(losses))
        self._act(chunk, losses)
        if math.isinf(self.period) or self.status == DRIFT:
            self.base.fit(chunk)

    def _remember(self, losses: list[float]) -> None:
        self.buffer = losses[-self.configs.get("Buffer Size", 7000) :]

    def _counted(self, status: int, count: int) -> int:
        if status == STABLE:
            self.calm += count
            if self.calm > self.configs.get("Stable Count Limit", 40000):
                self.calm, self.detector = 0, new_detector(self.configs)
                status = self.detector.take(self.buffer)
                self.branches.add(f"soft reset gives {status}")
        if status == WARNING:
            self.calm, self.warnings = 0, self.warnings + count
            if self.warnings > self.configs.get("Warning Count Limit", 1400):
                self.branches.add("warning limit")
                return DRIFT
        return status

    def _act(self, chunk: list[Observation], losses: list[float]) -> None:
        if self.status == WARNING:
            self.temporary = self.temporary or self.new(self.configs, self.widths, True)
            self.temporary.fit(chunk)
            return
        if self.status == DRIFT:
            self.branches.add("swap" if self.temporary else "restart")
            self.base = self.temporary or self.new(self.configs, self.widths, True)
            self.calm, self.detector = 0, new_detector(self.configs)
            self._remember(losses)
        elif self.temporary:
            self.branches.add("false alarm")
        self.warnings, self.temporary = 0, None


def watched(configs: Configs, inputs: Signals) -> tuple[Signals, set[str]]:
    """The outputs, and the branches that were taken."""
    widths, branches = widths_of(configs, inputs), set[str]()
    watcher, steps = Watcher(configs, widths, False, branches), list[Any]()
    initial = watcher.base.fields()
    for step, chunk in enumerate(chunks(configs, inputs)):
        if is_reset(inputs, step):
            watcher = Watcher(configs, widths, True, branches)
        watcher.fit(chunk)
        is_training = not watcher.is_watching or math.isinf(watcher.period)
        steps.append((watcher.base.fields(), watcher.status, is_training, watcher.base.count))
    models, statuses, training, counts = zip(*steps, strict=True)
    return {
        "mdl": as_bus(models, initial),
        "status": signal(statuses, "uint16"),
        "IsTraining": signal(training, "bool"),
        "NumTrainingObservations": signal(counts),
    }, branches


def drift_aware_fit(configs: Configs, inputs: Signals) -> Signals:
    return watched(configs, inputs)[0]
