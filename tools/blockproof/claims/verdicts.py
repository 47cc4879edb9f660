"""What became of each sentence, and of each claim that was found in it."""

from dataclasses import dataclass
from typing import Literal

from blockproof.claims.sentences import Sentence, Span
from blockproof.files import Location

Kind = Literal[
    "list", "state", "initial value", "number", "refusal", "left out", "effect", "formula", "export", "bridge"
]
# "unexercised" is a blind spot: a probe was due, and could not settle the claim. "untested" is not one: there was
# nothing to test it with, as when the library has no adapter or no conformance reports.
Outcome = Literal["proved", "refuted", "unexercised", "untested"]
Verdict = Literal["proved", "refuted", "unchecked"]


@dataclass(frozen=True)
class Evidence:
    """``probe`` says what was run or compared, and ``seen`` what came of it. Steps count from 0."""

    probe: str
    seen: str = ""
    step: int | None = None

    def __str__(self) -> str:
        step = "" if self.step is None else f"at step {self.step}, "
        return f"{self.probe}: {step}{self.seen}" if self.seen else self.probe


@dataclass(frozen=True)
class ClaimResult:
    """``span`` is the part of the sentence's text that makes the claim, and ``reading`` is how it was understood.

    ``other`` is the line that it disagrees with. When that is a sentence on the other side, description or banner,
    ``contradicts`` is its text. ``refusals`` are the codes that the probe provoked.
    """

    kind: Kind
    span: Span
    reading: str
    outcome: Outcome
    evidence: Evidence
    other: Location | None = None
    contradicts: str | None = None
    refusals: frozenset[str] = frozenset()


@dataclass(frozen=True)
class SentenceResult:
    sentence: Sentence
    claims: tuple[ClaimResult, ...] = ()

    @property
    def verdict(self) -> Verdict:
        """Proved when it has a claim and every one was tested and held. Words outside the claims were not checked."""
        if not self.claims:
            return "unchecked"
        outcomes = {claim.outcome for claim in self.claims}
        return "refuted" if "refuted" in outcomes else "proved" if outcomes == {"proved"} else "unchecked"

    @property
    def checked_spans(self) -> list[Span]:
        """The parts of the text that were tested, in order and not overlapping."""
        spans: list[Span] = []
        for start, end in sorted(each.span for each in self.claims if each.outcome in ("proved", "refuted")):
            if spans and start <= spans[-1][1] + 1:
                spans[-1] = (spans[-1][0], max(end, spans[-1][1]))
            else:
                spans.append((start, end))
        return spans
