"""Counting what the checker catches."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from audit.banks import Statement, read_bank
from audit.faults import Fault, sampled_faults
from audit.mutations import drawn
from audit.planting import check, original, plant, texts_of
from blockproof.findings import Finding


@dataclass(frozen=True)
class Trial:
    """Something planted, and what was reported of it. A blind spot is not a catch."""

    kind: str
    name: str
    found: Sequence[Finding]

    @property
    def is_caught(self) -> bool:
        return any(each.rule.kind == "finding" for each in self.found)

    @property
    def is_caught_by_lists(self) -> bool:
        return any(each.rule.kind == "finding" and each.code[0] != "S" for each in self.found)


def _trials(statements: Sequence[Statement]) -> list[Trial]:
    return [
        Trial(each.kind, f"{each.block.rpartition('/')[2]}, {each.where}: {each.text}", found)
        for each, found in plant(statements)
    ]


def statement_trials(bank: Path) -> tuple[list[Trial], list[Trial]]:
    """The false statements, planted together in one copy, and the true ones, in another."""
    statements = read_bank(bank)
    false, true = ([each for each in statements if each.is_true == truth] for truth in (False, True))
    return _trials(false), _trials(true)


def mutant_trials() -> list[Trial]:
    trials = []
    for mutants in drawn():
        found = check({each.block: each.texts for each in mutants})
        trials += [
            Trial(
                "proved sentence" if each.is_proved else "unchecked sentence",
                each.name,
                [finding for finding in found if finding.block == each.block],
            )
            for each in mutants
        ]
    return trials


def _rounds(faults: Sequence[Fault]) -> list[list[Fault]]:
    """One fault a block in each. A block through which another's formulas are read is never at fault beside it."""
    blocks = original().manifest.blocks
    readers = {block.type for block in blocks if any(term.block for term in block.terms.values())}
    observers = {term.block for block in blocks for term in block.terms.values()} - readers
    queues = {block.type: [each for each in faults if each.type == block.type] for block in blocks}
    rounds = []
    while any(queues.values()):
        apart = observers if any(queues[name] for name in readers) else set()
        rounds.append([queue.pop() for name, queue in queues.items() if queue and name not in apart])
    return rounds


def fault_trials() -> list[Trial]:
    trials = []
    for faults in _rounds(sampled_faults()):
        found = check({each.type: texts_of(each.type) for each in faults}, (each.name for each in faults))
        for fault in faults:
            own = [each for each in found if each.block == fault.type]
            counted = [each for each in own if each.code[0] != "S" or each.code in fault.codes.split()]
            trials.append(Trial("code", fault.name, counted))
    return trials
