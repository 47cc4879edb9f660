"""The rules that report the audit's results."""

import re
from collections.abc import Iterator

from blockproof.checks.catalogue import Fault
from blockproof.checks.facts import BlockFacts, rule
from blockproof.claims.sentences import Sentence
from blockproof.claims.verdicts import ClaimResult, Kind
from blockproof.description.model import SECTIONS
from blockproof.manifest import Block, Refusal

_REFUSALS = SECTIONS[2]
_EITHER = "Correct whichever is wrong, the sentence or the code."
_FILLERS = frozenset(
    ["the", "and", "not", "for", "that", "does", "has", "have", "with", "its", "are", "when", "one", "would"]
)


def _claims(facts: BlockFacts, outcome: str) -> Iterator[tuple[Sentence, ClaimResult]]:
    return ((sentence, claim) for sentence, claim in facts.unproved_claims if claim.outcome == outcome)


def _false(facts: BlockFacts, *kinds: Kind) -> Iterator[Fault]:
    for sentence, claim in _claims(facts, "refuted"):
        if claim.kind in kinds and not claim.contradicts:
            message = (
                f"the {sentence.part} is read as saying that {claim.reading}, which is false. Checked with "
                f"{claim.evidence}"
            )
            yield Fault(message, sentence.location, claim.other or facts.block.location)


@rule("S1", "false claim about state", _EITHER)
def false_state(facts: BlockFacts) -> Iterator[Fault]:
    """What a sentence says of state, fresh starts, resets, sample hits and holding is what the running block does."""
    return _false(facts, "state")


@rule("S2", "false initial value", _EITHER)
def false_initial_value(facts: BlockFacts) -> Iterator[Fault]:
    """An output has the value that a sentence gives it at the start, or until something happens."""
    return _false(facts, "initial value")


@rule("S3", "false number or shape", _EITHER)
def false_number(facts: BlockFacts) -> Iterator[Fault]:
    """A default, range, count or shape that is given in prose is the code's."""
    return _false(facts, "number")


@rule("S4", "false refusal", _EITHER)
def false_refusal(facts: BlockFacts) -> Iterator[Fault]:
    """What a sentence says is refused is refused, with a declared code, and the valid value next to it is accepted."""
    return _false(facts, "refusal")


@rule("S5", "false effect", _EITHER)
def false_effect(facts: BlockFacts) -> Iterator[Fault]:
    """Observations are left out, and configs act, as a sentence says."""
    return _false(facts, "left out", "effect")


@rule(
    "S6",
    "false formula",
    "Correct the formula or the code, and see that the block's `terms` bind its symbols rightly.",
)
def false_formula(facts: BlockFacts) -> Iterator[Fault]:
    """A formula gives what the block gives, at every step of its rigs at which it is warm."""
    return _false(facts, "formula")


@rule("S7", "false export or bridge statement", _EITHER)
def false_export(facts: BlockFacts) -> Iterator[Fault]:
    """What a sentence says of exports and the bridge agrees with the manifest and the conformance reports."""
    return _false(facts, "export", "bridge")


@rule("S8", "banner and description disagree", "Correct whichever of the two is wrong.")
def contradiction(facts: BlockFacts) -> Iterator[Fault]:
    """No claim in the banner contradicts one in the description."""
    for sentence, claim in _claims(facts, "refuted"):
        if claim.contradicts:
            other = "banner" if sentence.part == "description" else "description"
            message = (
                f"the {sentence.part} says “{sentence.text}”, but the {other} says “{claim.contradicts}” "
                f"Checked with {claim.evidence}"
            )
            yield Fault(message, sentence.location, claim.other)


def _stems(text: str) -> set[str]:
    return {word[:5] for word in re.findall(r"\w+", text.lower()) if len(word) > 2 and word not in _FILLERS}


def _is_worded(refusal: Refusal, block: Block, sentences: list[str]) -> bool:
    """Whether a sentence names what the refusal's own words name first, and has half of those words."""
    names = [*(each.name for each in block.ports), *block.with_defaults()]
    subject = max(
        (name for name in names if refusal.when.removeprefix("the ").startswith(f"{name} ")),
        key=len,
        default="",
    )
    wanted = _stems(refusal.when)
    named = (
        each for each in sentences if not subject or f" {subject} " in f" {re.sub('[,.:;]', ' ', each)} "
    )
    return any(2 * len(wanted & _stems(each)) >= len(wanted) for each in named)


def _is_touched_on(refusal: Refusal, block: Block, sentences: list[str]) -> bool:
    """Whether a sentence has one of the names in the refusal's own words."""
    names = [*(each.name for each in block.ports), *block.with_defaults()]
    patterns = [re.compile(rf"(?<!\w){re.escape(name)}(?!\w)") for name in names]
    return any(each.search(text) for each in patterns if each.search(refusal.when) for text in sentences)


@rule("S9", "refusal not listed", "Add the condition under When a run is refused.")
def refusal_not_listed(facts: BlockFacts) -> Iterator[Fault]:
    """Each declared refusal is listed: a listed condition provokes its code, or a sentence that provokes no other has
    the words of its `when`. Where nothing can run, it is enough that a sentence has a name from its `when`."""
    if not (facts.block.refusals and facts.audit and (section := facts.section(_REFUSALS))):
        return
    listed = [each for each in facts.audit if each.sentence.section == _REFUSALS]
    provoked = {code for each in listed for claim in each.claims for code in claim.refusals}
    unproved = [each.sentence.text for each in listed if not any(claim.refusals for claim in each.claims)]
    was_probed = any(claim.outcome != "untested" for each in listed for claim in each.claims)
    for refusal in facts.block.refusals:
        # With no probe to tie a sentence to a code, different words are no evidence of a gap.
        if not was_probed and _is_touched_on(refusal, facts.block, unproved):
            continue
        if refusal.code not in provoked and not _is_worded(refusal, facts.block, unproved):
            message = (
                f"the code declares the refusal `{refusal.code}` ({refusal.when}), but the description does "
                "not list it"
            )
            yield Fault(message, section, refusal.location)


@rule(
    "B3",
    "claim not exercised",
    "Give the block a rig that reaches it, declare the formula's `terms`, or reword the sentence.",
)
def not_exercised(facts: BlockFacts) -> Iterator[Fault]:
    """Every claim that was recognised, and that needs the running block, was settled by its probe."""
    for sentence, claim in _claims(facts, "unexercised"):
        yield Fault(
            f"the {sentence.part} is read as saying that {claim.reading}, which could not be tested: {claim.evidence}",
            sentence.location,
        )
