"""The audit of a library: every sentence of every block, with its verdict."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from blockproof.adapter.client import Adapter
from blockproof.checks.facts import BLOCK_RULES, BlockFacts
from blockproof.claims.bench import Bench, Judgement, Probe, untested
from blockproof.claims.contradictions import contradictions
from blockproof.claims.lists import ListFacts
from blockproof.claims.reading import Claim
from blockproof.claims.recognition import MAX_SENTENCE, recognised
from blockproof.claims.runner import run_probes
from blockproof.claims.sentences import Sentence, split
from blockproof.claims.verdicts import ClaimResult, Evidence, Kind, SentenceResult
from blockproof.claims.vocabulary import Vocabulary
from blockproof.conformance.standings import load_standings
from blockproof.description import SourceText
from blockproof.description.model import BRIDGE, EXPORT
from blockproof.manifest import Block
from blockproof.rig.wiring import wiring_problems
from blockproof.settings import Settings

_NO_ADAPTER = untested("the library has no adapter to run")
_NO_RIG = untested("no rig of the block has run as it now stands")
_DISORDER = untested("its probe failed, and another finding on the block may be why")
_DISORDER_CODES = ("D1", "D2", "D3", "B1", "B2", "P1", "P2", "P3", "C1", "C2", "C3", "R2", "R3")


@dataclass
class _Entry:
    """A claim on its way to a result."""

    sentence: Sentence
    claim: Claim
    judgement: Judgement


def audit_library(
    settings: Settings, facts: Mapping[str, BlockFacts], adapter: Adapter | None
) -> dict[str, tuple[SentenceResult, ...]]:
    """For each block type, its description's sentences and then its banner's. Probes need the adapter."""
    verification = _verification(settings)
    read: dict[str, list[tuple[Sentence, list[ClaimResult], list[_Entry]]]] = {}
    waiting: list[tuple[str, _Entry, Probe]] = []
    for name, each in facts.items():
        sentences = split(each.parsed, each.banner if isinstance(each.banner, SourceText) else None)
        bench = Bench(
            each.manifest, Vocabulary(each.block, sentences), each.recordings, verification.get(name, {})
        )
        obstacle = _NO_ADAPTER if adapter is None else None if _can_probe(each, bench) else _NO_RIG
        lists, read[name] = ListFacts(each), []
        for sentence, found in zip(sentences, recognised(bench.names, can_run=not obstacle), strict=True):
            listed, entries = lists.of(sentence), []
            for claim in _new(found, sentence, listed) if found else ():
                test = claim.test(bench)
                entries.append(
                    _Entry(sentence, claim, test if isinstance(test, Judgement) else obstacle or _NO_RIG)
                )
                if not isinstance(test, Judgement) and not obstacle:
                    waiting.append((name, entries[-1], test))
            read[name].append((sentence, listed, entries))
    if adapter:
        for (name, entry, _), judgement in zip(
            waiting, run_probes([probe for *_, probe in waiting], adapter, settings), strict=True
        ):
            is_echo = judgement.outcome == "unexercised" and _is_in_disorder(facts[name])
            entry.judgement = _DISORDER if is_echo else judgement
    results = {name: _results(sentences) for name, sentences in read.items()}
    return {name: _with_contradictions(each, facts[name].block) for name, each in results.items()}


def _with_contradictions(results: tuple[SentenceResult, ...], block: Block) -> tuple[SentenceResult, ...]:
    """Where no test has spoken, the banner is taken to be the one at fault."""
    verdicts = [(each.sentence, each.verdict) for each in results]
    open_to_doubt = [
        each
        for each, verdict in verdicts
        if len(each.text) <= MAX_SENTENCE
        and (verdict == "unchecked" or (verdict == "proved" and each.part == "description"))
    ]
    if (caveat := block.bridge.caveat) and (at := block.bridge.location or block.location):
        open_to_doubt.append(Sentence(caveat[:MAX_SENTENCE], "description", BRIDGE, (), False, at, 0, caveat))
    if not (opposed := dict(contradictions(open_to_doubt))):
        return results

    def marked(result: SentenceResult, other: Sentence) -> SentenceResult:
        text, is_across = result.sentence.text, result.sentence.part != other.part
        seen = "it says otherwise in like words" if is_across else f"it says “{other.text}”"
        kind: Kind = "bridge" if other.section in (BRIDGE, EXPORT) else "effect"
        evidence, quoted = Evidence("the description", seen), other.text if is_across else None
        claim = ClaimResult(kind, (0, len(text)), text, "refuted", evidence, other.location, quoted)
        return SentenceResult(result.sentence, (*result.claims, claim))

    return tuple(
        marked(each, opposed[each.sentence])
        if each.verdict == "unchecked" and each.sentence in opposed
        else each
        for each in results
    )


def _can_probe(facts: BlockFacts, bench: Bench) -> bool:
    """Where it cannot, another rule has said why, and a blind spot for each claim would only bury that."""
    rigs = [each.rig for each in facts.recordings]
    return bool(bench.recorded) and not any(
        any(wiring_problems(facts.manifest, facts.block, rig)) for rig in rigs
    )


def _is_in_disorder(facts: BlockFacts) -> bool:
    return any(facts.faults_under(rule) for rule in BLOCK_RULES.checks if rule.code in _DISORDER_CODES)


def _verification(settings: Settings) -> dict[str, dict[str, dict[str, str]]]:
    """By block type, then by implementation in lower case, then by case. Only current reports count."""
    found: dict[str, dict[str, dict[str, str]]] = {}
    standings = load_standings(settings) if any(settings.reports_folder.glob("*/*.json")) else None
    for entrant in standings.entrants if standings else ():
        for case in entrant.report["cases"] if entrant.report else ():
            if "known_failure" not in case:
                found.setdefault(case["block"], {}).setdefault(entrant.name.lower(), {})[case["id"]] = case[
                    "verdict"
                ]
    return found


def _new(claims: Sequence[Claim], sentence: Sentence, listed: Sequence[ClaimResult]) -> Iterator[Claim]:
    """Each reading once, and none that only repeats what a list rule has judged."""
    seen = set()
    judged = [
        each for each in listed if "default" in each.reading or each.reading in ("the targets", "the support")
    ]
    for claim in claims:
        overlapped = [
            each for each in judged if each.span[0] < claim.span[1] and claim.span[0] < each.span[1]
        ]
        is_repeat = claim.kind in ("number", "export", "bridge") and any(
            each.outcome == "refuted" or claim.kind == "number" for each in overlapped
        )
        # As plain text, MathML has lost its fractions and its sub- and superscripts.
        is_garbled = claim.kind in ("formula", "number") and "<math" in sentence.source
        if claim.reading not in seen and not (is_repeat or is_garbled):
            seen.add(claim.reading)
            yield claim


def _results(read: Sequence[tuple[Sentence, list[ClaimResult], list[_Entry]]]) -> tuple[SentenceResult, ...]:
    # One entry for each position on a topic, so that a repeated sentence adds no work.
    topics: dict[object, dict[object, _Entry]] = {}
    for *_, entries in read:
        for entry in entries:
            if entry.claim.topic:
                position = (entry.sentence.part, entry.claim.stance, entry.judgement.outcome)
                topics.setdefault(entry.claim.topic, {}).setdefault(position, entry)
    return tuple(
        SentenceResult(
            sentence,
            (*listed, *(_result(entry, topics.get(entry.claim.topic, {}).values()) for entry in entries)),
        )
        for sentence, listed, entries in read
    )


def _result(entry: _Entry, on_its_topic: Iterable[_Entry]) -> ClaimResult:
    """Of two that contradict each other, the one that a test refutes is at fault, or else the banner or the later."""
    claim, judgement, sentence = entry.claim, entry.judgement, entry.sentence
    outcome, evidence = judgement.outcome, judgement.evidence
    # Within one text, claims that could be tested may each have their own conditions.
    is_caveat = claim.kind == "export" and outcome == "untested"
    standing = [
        each
        for each in on_its_topic
        if (each.sentence.part != sentence.part or (is_caveat and each.sentence.start < sentence.start))
        and each.claim.stance != claim.stance
        and each.judgement.outcome != "refuted"
    ]
    other = standing[0].sentence if standing else None
    is_at_fault = other and (
        other.part == "description" or sentence.part == "banner" or standing[0].judgement.outcome == "proved"
    )
    if other and is_at_fault and outcome in ("untested", "unexercised"):
        outcome, evidence = "refuted", Evidence(f"the {other.part}", standing[0].claim.reading)
    other = other if outcome == "refuted" else None
    return ClaimResult(
        claim.kind,
        claim.span,
        claim.reading,
        outcome,
        evidence,
        other.location if other else None,
        other.text if other and other.part != sentence.part else None,
        judgement.refusals,
    )
