"""What a command prints and how it exits, as a value, so that a pass can be shown again in place of the work."""

import sys
from collections.abc import Callable
from dataclasses import dataclass, replace

from blockproof import inputs
from blockproof.cache import Slot
from blockproof.settings import Settings

UNCHANGED = "nothing that it depends on has changed, so this is the last run's result"


@dataclass(frozen=True)
class Outcome:
    """``remarks`` go to standard error."""

    status: int
    output: str
    remarks: tuple[str, ...] = ()

    def noting(self, remark: str | None) -> "Outcome":
        return replace(self, remarks=(*self.remarks, f"blockproof: {remark}")) if remark else self

    def show(self) -> int:
        print(self.output, flush=True)
        for remark in self.remarks:
            print(remark, file=sys.stderr, flush=True)
        return self.status


def kept_if_passed(slot: Slot[Outcome], work: Callable[[], Outcome]) -> Outcome:
    """A failure may be the machine's, such as a timeout, so it is always tried again."""

    def checked() -> Outcome:
        if (outcome := work()).status:
            inputs.note_unrepeatable()
        return outcome

    return slot.fill(checked).noting(slot.obstacle)


def unless_unchanged(settings: Settings, job: str, work: Callable[[], Outcome], *, cached: bool) -> Outcome:
    slot = Slot[Outcome](settings, job, enabled=cached)
    if settings.adapter is None:
        return slot.read() or slot.fill(work)
    return kept.noting(UNCHANGED) if (kept := slot.read()) else kept_if_passed(slot, work)
