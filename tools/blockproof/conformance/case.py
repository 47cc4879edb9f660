"""One case: a job, and what must come of it."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from blockproof.adapter.messages import Completed, Job, Refused
from blockproof.errors import BlockproofError
from blockproof.names import alternatives
from blockproof.schemas import validate
from blockproof.signals import Matrix, Signal, decode_signals, matrices

LEVELS = ("required", "reference")


@dataclass(frozen=True)
class Tolerance:
    relative: float = 1e-9
    absolute: float = 0.0


EXACT = Tolerance(0.0, 0.0)


@dataclass(frozen=True)
class FrozenJob(Job):
    """Sent as its file has it, since a case may test how a bus's omitted fields are read."""

    document: dict[str, Any]

    def to_json(self) -> dict[str, Any]:
        return self.document


@dataclass(frozen=True)
class Expectation:
    """``partial`` says that the outcome lists only some ports or fields."""

    outcome: Completed | Refused
    partial: bool = False
    tolerances: Mapping[str, Tolerance] = field(default_factory=dict)

    def tolerance(self, port: str, name: str, matrix: Matrix) -> Tolerance:
        """``name`` is the port's, or ``port.field``."""
        if matrix.type != "double":
            return EXACT
        return self.tolerances.get(name) or self.tolerances.get(port) or Tolerance()


@dataclass(frozen=True)
class Case:
    """``hash`` covers the file's content, whatever its layout."""

    id: str
    title: str
    rules: tuple[str, ...]
    level: str
    origin: str
    source: str
    job: Job
    expected: Expectation
    hash: str


def content_hash(document: Any) -> str:
    return hashlib.sha256(json.dumps(document, sort_keys=True, separators=(",", ":")).encode()).hexdigest()


def parse_case(document: Any, case_id: str, place: str) -> Case:
    """``place`` starts each error's message."""
    validate(document, "case", place)
    job, expected = document["job"], document["expected"]
    steps, refused_at = int(job["steps"]), int(expected["step"]) if "step" in expected else None
    if refused_at is not None and refused_at >= steps:
        raise BlockproofError(f"{place}: it expects a refusal at step {refused_at}, after the job's last")
    inputs = _signals(job["inputs"], steps, f"{place}: the input")
    completes = expected["status"] == "ok"
    outputs = _signals(
        expected.get("outputs", {}), steps if completes else refused_at or 0, f"{place}: the expected output"
    )
    return Case(
        id=case_id,
        title=document["title"],
        rules=tuple(document["rules"]),
        level=document["level"],
        origin=document["origin"],
        source=document["source"],
        job=FrozenJob(job["block"], job.get("configs", {}), job["step_size"], steps, inputs, job),
        expected=Expectation(
            Completed(outputs, ()) if completes else Refused(expected["code"], "", refused_at, outputs, ()),
            expected.get("partial", False),
            _tolerances(document.get("tolerances", {}), outputs, place),
        ),
        hash=content_hash(document),
    )


def _signals(documents: Mapping[str, Any], steps: int, place: str) -> dict[str, Signal]:
    signals = decode_signals(documents, place)
    for port, signal in signals.items():
        if signal.steps != steps:
            raise BlockproofError(f"{place} {port!r}: it has {signal.steps} steps, not {steps}")
    return signals


def _tolerances(
    entries: Mapping[str, Any], outputs: Mapping[str, Signal], place: str
) -> dict[str, Tolerance]:
    known = outputs.keys() | matrices(outputs).keys()
    for name in sorted(entries.keys() - known):
        hint = alternatives(name, sorted(known))
        raise BlockproofError(f"{place}: it has a tolerance for `{name}`, which it does not expect{hint}")
    return {
        name: EXACT
        if "exact" in entry
        else Tolerance(entry.get("relative", Tolerance.relative), entry.get("absolute", Tolerance.absolute))
        for name, entry in entries.items()
    }
