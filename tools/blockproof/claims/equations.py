"""The probes that work a formula out over a run."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from blockproof.adapter.messages import Job, Refused
from blockproof.claims.bench import (
    Bench,
    Judgement,
    Outputs,
    Probe,
    Running,
    Unexercised,
    completed,
    judged,
    unequal,
)
from blockproof.claims.expressions import CONSTANTS, Expression, Symbol, evaluate
from blockproof.claims.terms import Meaning, lagged, meaning, observed, own_series, places_needed, warm_steps
from blockproof.claims.variations import negated, of_steps, with_value
from blockproof.claims.vocabulary import Place
from blockproof.claims.wording import shown
from blockproof.manifest import Config, Configs
from blockproof.signals import Array, matrices

_TIME = "t"


@dataclass(frozen=True)
class Equation:
    """``proviso`` is its sentence, if that has a condition which a rig may not meet: "without standardizing"."""

    left: Symbol
    right: Expression
    definitions: Mapping[str, Expression]
    setting: Configs
    proviso: str = ""

    @property
    def parts(self) -> tuple[Expression, ...]:
        return (self.right, *self.definitions.values())


def copies(copy: Place, source: Place, bench: Bench, *, at_first: bool = False) -> Probe:
    jobs = bench.jobs(None, copy)
    if at_first:
        jobs = [of_steps(job, [step]) for job in jobs for step in (0, job.steps - 1)]
    for job, outputs in zip(jobs, (yield from completed(*jobs)), strict=True):
        wanted, got = own_series(job, outputs, source), own_series(job, outputs, copy)
        if wrong := _mismatch(copy.name, wanted, got, np.ones(job.steps, dtype=bool), "a recorded run"):
            return wrong
    return judged(True, "the recorded runs", "the two agreed at every step")


def _meanings(equation: Equation, bench: Bench) -> dict[str, Meaning]:
    found: dict[str, Meaning] = {}
    pending, seen = [equation.left, *equation.right.symbols], set()
    while pending:
        name = pending.pop().name
        if name in seen:
            continue
        seen.add(name)
        if name in equation.definitions:
            pending += equation.definitions[name].symbols
        elif what := meaning(bench.names, name):
            found[name] = what
        elif name not in (*CONSTANTS, _TIME):
            raise Unexercised(
                f"nothing says which signal `{name}` stands for: declare it in the block's `terms`"
            )
    return found


def follows_one(readings: Sequence[Equation], bench: Bench) -> Probe:
    """Words that can be read in several ways are right if one reading is."""
    judgements = []
    for equation in readings:
        for is_bare in (False, True)[: 1 + bool(equation.proviso)]:
            try:
                judgements.append((yield from _follows(equation, bench, is_bare=is_bare)))
            except Unexercised:
                if not judgements:
                    raise
            if judgements[-1].outcome == "proved":
                return judgements[-1]
    return judgements[0]


def without_ruled_out(job: Job, text: str, bench: Bench) -> Job:
    """With 0 in each code on a bus that the text rules out, as "with no transform" does ScoreTransform."""
    for place in _fields(job, bench):
        word = re.findall("[A-Z]?[^A-Z]*", place.name)[-2].lower()
        if place.type == "uint16" and re.search(
            rf"\b(?:(?:no|without|before) (?:\w+ ){{0,2}}|un){re.escape(word)}", text
        ):
            job = with_value(job, place, range(job.steps), 0)
    return job


def _fields(job: Job, bench: Bench) -> list[Place]:
    fed = matrices(job.inputs)
    return [
        each for each in bench.names.places if each.field and each.port.direction == "in" and each.path in fed
    ]


def _bare(job: Job, equation: Equation, meanings: Mapping[str, Meaning], bench: Bench) -> Job:
    """The job that is likeliest to meet a proviso. A formula on a bus's numbers gets zeros in those it leaves out."""
    if "default" in equation.proviso:
        job = bench.changed(job, {**bench.default_numbers, **equation.setting})
    fields = [each for each in _fields(job, bench) if each.type == "double"]
    left_out = [each for each in fields if each not in meanings.values()]
    for place in left_out if left_out != fields else ():
        job = with_value(job, place, range(job.steps), 0)
    return without_ruled_out(job, equation.proviso, bench)


def _follows(equation: Equation, bench: Bench, *, is_bare: bool) -> Probe:
    meanings, names = _meanings(equation, bench), bench.names
    usual = {config.name: config.default for config in names.block.configs if config.choices}
    switched = {
        name: value
        for place in places_needed(names, meanings.values())
        for name, value in (place.port.enabled_when or {}).items()
    }
    jobs = [
        _varied(job, equation, meanings, bench)
        for job in bench.jobs(usual | switched | dict(equation.setting))
    ]
    if is_bare:
        jobs = [_bare(job, equation, meanings, bench) for job in jobs]
    if len(names.inputs) == 1 and names.inputs[0].type != "bus":
        # On a rig that stays above zero, |u| could pass for u.
        jobs += [negated(job) for job in jobs]
    count = 0
    # A choice need not suit every rig, as a classifier's loss does not suit a regressor's.
    suited = [
        job for job, outcome in zip(jobs, (yield jobs), strict=True) if not isinstance(outcome, Refused)
    ] or jobs
    for job, outputs in zip(suited, (yield from completed(*suited)), strict=True):
        sides = yield from _sides(equation, meanings, bench, job, outputs)
        if not sides:
            return judged(
                False, "a recorded run", f"its signals' shapes cannot give that of `{equation.left.name}`"
            )
        wanted, got = sides
        at_work = warm_steps(names, job, outputs)
        if any(
            each.name == equation.left.name and not each.column
            for part in equation.parts
            for each in part.symbols
        ):
            at_work &= np.roll(at_work, 1)
        at_work &= np.isfinite(wanted).all(axis=(1, 2))
        if wrong := _mismatch(equation.left.name, wanted, got, at_work, "a recorded run"):
            return wrong
        count += int(at_work.sum())
    if count < 3:
        raise Unexercised("the formula has a value at fewer than three steps of the rigs")
    return judged(True, "the formula, worked out over the recorded runs", f"it held at {count} steps")


def _varied(job: Job, equation: Equation, meanings: Mapping[str, Meaning], bench: Bench) -> Job:
    """Gives an optional input something to show, and a comparison a step on its very edge."""
    fed = {name for each in bench.recorded for name in each.inputs}
    for place in places_needed(bench.names, meanings.values()):
        if (
            place.port.direction == "in"
            and place.name not in fed
            and place.type == "double"
            and place != bench.names.reset
        ):
            job = with_value(job, place, range(0, job.steps, 3), 2.5)
    values = bench.names.block.with_defaults(job.configs)
    edges = [values[each.name] for each in meanings.values() if isinstance(each, Config)]
    edges += [number for part in equation.parts for number in part.thresholds]
    for what in (
        meanings.values() if edges and any(each.compares for each in equation.parts) and job.steps > 3 else ()
    ):
        if isinstance(what, Place) and what.port.direction == "in" and what.type == "double":
            for step, shift in enumerate((-1, 0, 1)):
                job = with_value(job, what, [step], edges[0] + shift)
    return job


def _sides(
    equation: Equation, meanings: Mapping[str, Meaning], bench: Bench, job: Job, outputs: Outputs
) -> Running[tuple[Array, Array] | None]:
    seen = {}
    for name, what in meanings.items():
        seen[name] = yield from observed(bench, job, outputs, what)

    def value_of(symbol: Symbol, within: tuple[str, ...] = ()) -> Array:
        if symbol.name in within:
            raise Unexercised(f"`{symbol.name}` is defined through itself")
        if symbol.name in equation.definitions:
            return evaluate(
                equation.definitions[symbol.name], partial(value_of, within=(*within, symbol.name))
            )
        if symbol.name == _TIME and _TIME not in seen:
            return np.multiply(np.arange(job.steps), job.step_size, dtype=np.float64).reshape(-1, 1, 1)
        if symbol.name not in seen:
            return np.full((1, 1, 1), CONSTANTS[symbol.name])
        # With no index, the left side's own name on the right is its value a step before.
        lag = (
            int(symbol == Symbol(equation.left.name, None, equation.left.column))
            if symbol.lag is None
            else symbol.lag - (equation.left.lag or 0)
        )
        now, before = seen[symbol.name]
        if lag < 0:
            raise Unexercised(f"the formula takes `{symbol.name}` from a later step")
        return _column(now if lag == 0 or len(now) == 1 else lagged(before, lag - 1), symbol)

    got = _column(seen[equation.left.name][0], equation.left)
    try:
        with np.errstate(all="ignore"):
            return np.broadcast_to(evaluate(equation.right, value_of), got.shape), got
    except ValueError:
        return None


def _column(values: Array, symbol: Symbol) -> Array:
    return values if symbol.column is None else values[:, :, [symbol.column - 1]]


def _mismatch(
    name: str, wanted: Array, got: Array, steps: np.typing.NDArray[np.bool_], probe: str
) -> Judgement | None:
    if wanted.shape != got.shape:
        return judged(False, probe, f"`{name}` has another shape")
    wrong = np.argwhere(unequal(wanted, got) & steps[:, None, None])
    if not len(wrong):
        return None
    at = tuple(wrong[0])
    return judged(
        False, probe, f"`{name}` is {shown(got[at])}, where the text gives {shown(wanted[at])}", int(at[0])
    )
