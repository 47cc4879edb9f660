"""Plants false statements and true ones in a copy of incblocks, changes its code, and counts what is reported."""

import argparse
import sys
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from audit.banks import HELD_OUT, TUNING
from audit.measure import Trial, fault_trials, mutant_trials, statement_trials
from audit.planting import original, reported
from blockproof.errors import BlockproofError

TARGET = 0.95
_Part = Callable[[], tuple[Sequence[Trial], Sequence[Trial]]]
_PARTS: dict[str, _Part] = {
    "tuning": partial(statement_trials, TUNING),
    "held-out": partial(statement_trials, HELD_OUT),
    "mutants": lambda: (mutant_trials(), []),
    "code": lambda: (fault_trials(), []),
}
# The others estimate how the checker fares on new prose. To gate on one would be to tune on it.
_GATED = ("tuning", "code")


def _row(label: str, trials: Sequence[Trial]) -> None:
    caught, by_lists = sum(each.is_caught for each in trials), sum(each.is_caught_by_lists for each in trials)
    print(f"{label:22}{len(trials):8}{caught:8}{caught / len(trials):8.1%}{by_lists:18}")


def _report(title: str, false: Sequence[Trial], true: Sequence[Trial], *, verbose: bool) -> bool:
    print(f"\n{title:22} planted  caught   share  list rules alone")
    for kind in dict.fromkeys(each.kind for each in false):
        _row(kind, [each for each in false if each.kind == kind])
    if false:
        _row("in all", false)
    missed, alarms = [each for each in false if not each.is_caught], [each for each in true if each.found]
    if true:
        findings = sum(each.is_caught for each in alarms)
        print(
            f"{len(true)} true statements: {findings} with a finding, {len(alarms) - findings} with a blind spot"
        )
    for label, trials in (("missed", missed), ("alarm", alarms)) if verbose else ():
        for each in trials:
            print(f"  {label}: {each.name}", *(found.message for found in each.found[:1]), sep=" | ")
    return len(missed) <= (1 - TARGET) * len(false) and not alarms


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m audit", description=__doc__)
    which = parser.add_mutually_exclusive_group()
    which.add_argument("--only", choices=_PARTS, help="one part; default: all")
    which.add_argument("--bank", type=Path, help="score this bank of statements instead")
    parser.add_argument("--verbose", action="store_true", help="list each miss and each false alarm")
    args = parser.parse_args()
    parts = {name: part for name, part in _PARTS.items() if args.only in (None, name)}
    if args.bank:
        parts = {args.bank.name: partial(statement_trials, args.bank)}
    elif not (args.only or HELD_OUT.exists()):
        del parts["held-out"]
    try:
        if found := reported(original()):
            raise BlockproofError(f"the library must be clean before anything is planted: {found[0].message}")
        met = {name: _report(name, *part(), verbose=args.verbose) for name, part in parts.items()}
    except (BlockproofError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 2
    return 0 if all(met.get(name, True) for name in _GATED) else 1


sys.exit(main())
