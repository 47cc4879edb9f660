"""Rules, what they find, and the report of a check."""

from collections import defaultdict
from collections.abc import Container, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal

from blockproof.files import Location
from blockproof.settings import Waiver


@dataclass(frozen=True)
class Rule:
    """An entry of `blockproof.checks.RULES`. Its texts are plain, with `backticks` around code."""

    code: str
    name: str
    checks: str
    hint: str
    kind: Literal["finding", "blind spot", "stale review"] = "finding"


@dataclass(frozen=True)
class Finding:
    """A finding or a blind spot, as its rule's kind says. The message never holds an absolute path.

    ``other`` is the other side of a disagreement: the code's line, when ``location`` is the description's.
    """

    rule: Rule
    block: str | None
    message: str
    location: Location | None
    other: Location | None = None
    waiver: Waiver | None = None

    @property
    def code(self) -> str:
        return self.rule.code

    @property
    def hint(self) -> str:
        return self.rule.hint


GROUPS = ("findings", "blind_spots", "acknowledged", "ignored", "baselined", "stale_reviews")


@dataclass(frozen=True)
class Report:
    """``acknowledged`` blind spots and ``ignored`` findings carry their waiver. They fail nothing, nor does
    what is ``baselined``. ``sentences`` has the counts of the summary."""

    blocks: int
    findings: tuple[Finding, ...] = ()
    blind_spots: tuple[Finding, ...] = ()
    acknowledged: tuple[Finding, ...] = ()
    ignored: tuple[Finding, ...] = ()
    baselined: tuple[Finding, ...] = ()
    stale_reviews: tuple[Finding, ...] = ()
    sentences: Mapping[str, int] = field(default_factory=dict)

    @property
    def clean(self) -> bool:
        return not (self.findings or self.blind_spots)

    def passes(self, *, strict: bool) -> bool:
        return self.clean and not (strict and self.stale_reviews)

    @property
    def groups(self) -> dict[str, tuple[Finding, ...]]:
        return {name: getattr(self, name) for name in GROUPS}

    def about(self, blocks: Container[str]) -> "Report":
        groups: dict[str, Any] = {
            name: tuple(each for each in found if each.block in blocks) for name, found in self.groups.items()
        }
        return replace(self, **groups)

    @property
    def summary(self) -> dict[str, int]:
        return {"blocks": self.blocks, **self.sentences}

    @cached_property
    def _by_block(self) -> Mapping[tuple[str, str | None], list[Finding]]:
        found = defaultdict(list)
        for name, group in self.groups.items():
            for finding in group:
                found[name, finding.block].append(finding)
        return found

    def for_block(self, block_type: str | None) -> "Report":
        """Given None, what is about no one block."""
        groups: dict[str, Any] = {name: tuple(self._by_block.get((name, block_type), ())) for name in GROUPS}
        return Report(1, **groups)
