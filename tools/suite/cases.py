"""Defines cases: a job, and what an oracle or a refusal rule says must come of it."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

from blockproof.signals import Bus, Signal, encode_signals
from suite.signals import Configs, Signals, at_steps, encode_input, signal

Oracle = Callable[[Configs, Signals], Signals]

STEP_SIZE = 0.1
SAMPLING_TIME = "Sampling Time (s)"
EXACT = {"exact": True}
# For values that may be 0, or that come of subtracting from 1.
NEAR_ZERO = {"relative": 1e-9, "absolute": 1e-12}
RELATIVE = {"relative": 1e-9}
TIGHT = {"relative": 1e-11, "reason": "It is tight, to show small errors in exp and log."}


@dataclass(frozen=True)
class Case:
    """Its level is not here: it is required when every rule that it names is documented."""

    id: str
    title: str
    rules: list[str]
    origin: str
    source: str
    job: dict[str, Any]
    expected: dict[str, Any]
    tolerances: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Block:
    """`oracle` sees the inputs at the sample hits alone. A signal with no entry in `tolerances` is exact."""

    type: str
    oracle: Oracle
    source: str = "The rule's definition"
    tolerances: Mapping[str, Any] = field(default_factory=dict)

    def runs(
        self,
        name: str,
        title: str,
        rules: str,
        inputs: Signals,
        configs: Configs | None = None,
        *,
        tolerances: Mapping[str, Any] | None = None,
        judged: Callable[[Signals], Signals] | None = None,
        published: str = "",
        step_size: float = STEP_SIZE,
    ) -> Case:
        """`judged` gives the part of the outputs that is compared. `published` cites where it has them from."""
        job = self._job(inputs, configs, step_size)
        outputs: Signals = self._outputs(job, inputs, job["steps"], rules)
        expected: dict[str, Any] = {"status": "ok"}
        if judged:
            outputs = judged(outputs)
            expected["partial"] = True
        return Case(
            self._id(name),
            title,
            rules.split(),
            "published" if published else "independent",
            published or self.source,
            job,
            expected | {"outputs": encode_signals(outputs)},
            self._tolerances(outputs, tolerances or {}),
        )

    def refuses(
        self,
        name: str,
        title: str,
        rules: str,
        code: str,
        inputs: Signals,
        configs: Configs | None = None,
        *,
        step: int | None = None,
    ) -> Case:
        job = self._job(inputs, configs, STEP_SIZE)
        expected: dict[str, Any] = {"status": "refused", "code": code}
        source, tolerances = "The rule's own words", {}
        if step is not None:
            expected["step"] = step
        if step:
            outputs = self._outputs(job, inputs, step, rules)
            expected["outputs"] = encode_signals(outputs)
            source, tolerances = self.source, self._tolerances(outputs, {})
        return Case(
            self._id(f"refuses-{name}"),
            title,
            rules.split(),
            "independent",
            source,
            job,
            expected,
            tolerances,
        )

    def common_refusals(self, inputs: Signals, configs: Configs | None = None) -> Iterator[Case]:
        """The refusals of every block, each made by one change to a job that would run."""
        given = dict(configs or {})
        yield self.refuses(
            "fractional-period",
            "A sampling time of two and a half steps",
            "common.whole-steps common.refusal",
            "sampling-time",
            inputs,
            given | {SAMPLING_TIME: 0.25},
        )
        yield self.refuses(
            "unknown-config",
            "A config that the block does not have",
            "common.configs",
            "bad-config",
            inputs,
            given | {"Colour": "red"},
        )
        extra = {**inputs, "spare": signal([0] * _steps_of(inputs))}
        yield self.refuses(
            "extra-input", "An input that the block does not have", "common.inputs", "bad-input", extra, given
        )
        if inputs:
            fewer = dict(list(inputs.items())[:-1])
            yield self.refuses(
                "missing-input", "An input is left out", "common.inputs", "bad-input", fewer, given
            )

    def _id(self, name: str) -> str:
        return f"{self.type.rpartition('/')[2].lower().replace('_', '-')}/{name}"

    def _job(self, inputs: Signals, configs: Configs | None, step_size: float) -> dict[str, Any]:
        return {
            "block": self.type,
            "configs": dict(configs or {}),
            "step_size": step_size,
            "steps": _steps_of(inputs),
            "inputs": {port: encode_input(given) for port, given in inputs.items()},
        }

    def _outputs(self, job: Mapping[str, Any], inputs: Signals, steps: int, rules: str) -> dict[str, Signal]:
        seconds = Fraction(str(job["configs"].get(SAMPLING_TIME, -1)))
        period = max(round(seconds / Fraction(str(job["step_size"]))), 1)
        at_hits = {port: at_steps(given, range(0, steps, period)) for port, given in inputs.items()}
        # A block with no inputs has one hit that matters.
        latest_hit = [step // period if inputs else 0 for step in range(steps)]
        outputs = {
            port: at_steps(out, latest_hit) for port, out in self.oracle(job["configs"], at_hits).items()
        }
        if "common.bus-initial" in rules:
            return outputs
        # Otherwise one difference in a bus's initial values would hide what every other case is about.
        return {port: Bus(out.fields) if isinstance(out, Bus) else out for port, out in outputs.items()}

    def _tolerances(self, outputs: Signals, special: Mapping[str, Any]) -> dict[str, Any]:
        chosen = {**self.tolerances, **special}
        stated = {}
        for port, output in outputs.items():
            fields = {f"{port}.{name}": each for name, each in getattr(output, "fields", {}).items()}
            for name, matrix in (fields or {port: output}).items():
                if matrix.type == "double":
                    stated[name] = chosen.get(name, EXACT)
        return stated


def only_fields(*names: str) -> Callable[[Signals], Signals]:
    """For a case that judges only these fields of its model bus."""
    return lambda outputs: {"mdl": Bus({name: outputs["mdl"].fields[name] for name in names})}


def _steps_of(inputs: Signals) -> int:
    return int(next((given.steps for given in inputs.values()), 3))
