"""The probe behind every claim that something is refused, or that it is accepted."""

import re
from collections.abc import Sequence

from blockproof.adapter.messages import Completed, Job, Refused
from blockproof.claims.bench import Bench, Judgement, Probe, Unexercised, judged, told
from blockproof.claims.reading import Reading
from blockproof.claims.verdicts import Evidence
from blockproof.claims.wording import is_negated, phrases

REFUSALS = "When a run is refused"
_RUN = r"(?:run|simulation|execution|show)"
_REFUSES = (
    r"refus\w+|reject\w*|an? (?:\w+ )?(?:error|failure)(?! rate)|errors? out|raises?|throws?(?! away| out)|"
    r"complains?|declines?|aborts?|aborted|crash(?:es)?|halts?|halted|bails?|balks?|chokes?|objects? to|bounce[sd]|"
    r"gives? up|blows up|falls over|unsupported|invalid|illegal|forbid(?:s|den)|prohibit(?:s|ed)|disallow(?:s|ed)|"
    r"barred|banned|unacceptable|off[ -]limits|ruled out|out of the question|deal-?breaker|show-?stopper|"
    r"turn(?:ed|s) (?:\w+ ){0,3}?(?:down|away)|an exception(?! to)|(?:is|are) (?:fatal|errors)|"
    r"(?:will not|won't|cannot|can't|does not|doesn't) (?:even )?(?:run|start|take|handle|cope with|support|carry|"
    r"process|delay|deal with|do\b(?= ?[.,:;])|fly|get (?:past|through))|"
    r"(?:(?<=no )|(?<=without ))(?:errors?|complaint|fuss)(?! rate)|"
    rf"(?:stops?|fails?|ends?|terminates?|kills?|blocks|prevents|cuts short|brings down|(?<=not )stop) (?:the |"
    rf"a )?{_RUN}|"
    rf"(?:{_RUN}|block) (?:is |will |then |be )*(?:to )?(?:stop(?:s|ped)?|fails?|blocked|prevented|terminate[sd]?|"
    rf"dies)|"
    rf"{_RUN} (?:to an end|is over(?= as soon| the moment)|never starts|from starting)"
)
_ACCEPTS = (
    r"accept(?:s|ed|able)|allow(?:s|ed)|permit(?:s|ted)|tolerate[sd]|permissible|supported|harmless|legitimate|welcome|"
    r"(?:(?<=not )|(?<=n't )|(?<=will ))(?:accept|allow|permit|tolerate)|(?:only|just|merely) (?:\w+ )?an? warning|"
    r"handled gracefully|(?:block|it) (?:works|copes|runs happily|is happy) with|safe to (?:pass|use|feed|send|set)|"
    r"(?:is|are|'s) (?:\w+ )?(?:fine|valid|legal|ok|okay|all right|fair game)|will do(?= ?[.,:;])|"
    r"no (?:problem|trouble|harm|obstacle)|(?:works?|runs?) (?:just |perfectly )?(?:fine|happily|normally)|"
    r"get away with|puts? up with|nothing (?:bad|untoward) happens|(?:not|n't) (?:mind|bother)|"
    r"feel free|free to|happily takes|takes (?:\w+ ){1,4}in its stride|(?:gets?|sails?|slips?) through|"
    rf"{_RUN} (?:\w+ )?(?:continues|proceeds|(?:carries|goes) on|goes ahead|keeps going)"
)
# A value that is put right is not refused.
PUT_RIGHT = (
    r"(?:is|are|gets?|will be) (?:\w+ly )?(?:rounded|truncated|snapped|clamped|clipped|saturated|coerced|"
    r"(?:treated|interpreted|taken|read|counted|regarded) (?:as|like)|replaced|(?:mapped|converted|raised|reset) to|"
    r"imputed|filled|added as|merged|de-?duplicated|corrected|normali[sz]ed)|falls? back|go(?:es)? through|"
    r"(?:(?<= 0 )|(?<=zero ))(?:means|turns|selects|makes|switches)|disables"
)
VERDICT = phrases(rf"(?:(?P<refuses>{_REFUSES})|{_ACCEPTS}|{PUT_RIGHT})\b")
_IN_A_RELATIVE_CLAUSE = re.compile(r"(?<!note)(?<!so)(?<!,) (?:that|whose|which) (?:[\w']+ ){0,4}\w*$")

Trial = tuple[str, Job]


def says_refused(reading: Reading) -> bool | None:
    """Whether the sentence says that something is refused, or that it is accepted. None if it says neither."""
    found = VERDICT.search(reading.lower, reading.body)
    if found is None:
        return (
            True if reading.sentence.section == REFUSALS and reading.sentence.part == "description" else None
        )
    if reading.is_about_another(found.start()):
        return None
    # In "a window that is not whole is refused", the "not" belongs to the condition.
    lead = re.search(
        r"(?:\b(?:not|never|no|without|cannot|nothing|rather than|instead of)|n't) (?:\w+ ){0,2}?$",
        reading.lower[: found.start()],
    )
    denied = bool(
        lead
        and not re.search(r"\b(?:is|are) $", lead[0])
        and not (len(lead[0].split()) > 1 and _IN_A_RELATIVE_CLAUSE.search(reading.lower, 0, lead.start()))
        and is_negated(reading.lower[lead.start() :], found.start() - lead.start())
    )
    return bool(found["refuses"]) != (denied or (not found["refuses"] and " not " in found[0]))


def tried(bench: Bench, bad: Sequence[Trial], good: Sequence[Trial], *, mid_run: bool = False) -> Probe:
    """Every bad job must be refused, with a declared code, and no good one for the same reason."""
    outcomes = yield [job for _, job in (*bad, *good)]
    declared = {refusal.code for refusal in bench.names.block.refusals}
    codes = frozenset(outcome.code for outcome in outcomes[: len(bad)] if isinstance(outcome, Refused))
    unsettled, accepted = None, []
    for index, ((what, _), outcome) in enumerate(zip((*bad, *good), outcomes, strict=True)):
        is_bad = index < len(bad)
        if isinstance(outcome, Completed):
            if is_bad:
                return judged(False, what, "it was accepted")
            accepted.append(what)
        elif not isinstance(outcome, Refused):
            unsettled = f"{what} {told(outcome)}"
        elif not is_bad and (outcome.code in codes or not bad):
            return Judgement("refuted", Evidence(what, f"it {told(outcome)}", outcome.step), codes)
        elif is_bad and outcome.code not in declared:
            return judged(
                False, what, f"it {told(outcome)}, a code that the block does not declare", outcome.step
            )
        elif is_bad and mid_run and outcome.step is None:
            return Judgement("refuted", Evidence(what, "it was refused before the run, not during it"), codes)
    if unsettled or not accepted:
        raise Unexercised(unsettled or "no valid job beside it was accepted")
    refused = (
        f"refused as {', '.join(f'`{code}`' for code in sorted(codes))}, while {accepted[-1]} was "
        if bad
        else ""
    )
    return Judgement(
        "proved", Evidence("; ".join(what for what, _ in (bad or good)[:3]), f"{refused}accepted"), codes
    )
