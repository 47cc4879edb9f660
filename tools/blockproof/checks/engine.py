"""Applying every rule, then the waivers and the baseline."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

# Importing these registers their rules.
from blockproof.checks import configs, ports, recordings, structure  # noqa: F401
from blockproof.checks.baseline import NEEDLESS_ENTRY, apply_baseline
from blockproof.checks.catalogue import Fault
from blockproof.checks.conventions import CONVENTION_RULES
from blockproof.checks.diagrams import DIAGRAM_RULES, Diagram
from blockproof.checks.facts import BLOCK_RULES, BlockFacts
from blockproof.checks.reviews import FOUND_FALSE, OUTDATED_PAGE, STALE_REVIEW, review_findings
from blockproof.checks.suppressions import BAD_SUPPRESSION, NEEDLESS_WAIVER, Waivers
from blockproof.claims import rules  # noqa: F401
from blockproof.errors import BlockproofError
from blockproof.files import Location, display_path
from blockproof.findings import Finding, Report, Rule
from blockproof.inputs import note_listing
from blockproof.ledger.standing import Ledger
from blockproof.manifest import Manifest
from blockproof.settings import Settings

NO_BLOCKS = Rule(
    "L1",
    "nothing to check",
    "The library has at least one block. A check of nothing is not a pass.",
    "See that the adapter or manifest is the right one, and that it lists its blocks.",
)
_OWN_FILES = (NEEDLESS_WAIVER, NEEDLESS_ENTRY, BAD_SUPPRESSION, FOUND_FALSE, STALE_REVIEW, OUTDATED_PAGE)
_FAMILIES = "DPCXSRGVLB"

RULES: tuple[Rule, ...] = tuple(
    sorted(
        [*BLOCK_RULES.checks, *DIAGRAM_RULES.checks, *CONVENTION_RULES.checks, *_OWN_FILES, NO_BLOCKS],
        key=lambda rule: (_FAMILIES.index(rule.code[0]), int(rule.code[1:])),
    )
)


def check_library(
    settings: Settings, manifest: Manifest, blocks: Sequence[BlockFacts], ledger: Ledger | None = None
) -> Report:
    waivers = Waivers(settings, sorted({file for facts in blocks for file in facts.files}), RULES)
    ledger = ledger or Ledger(settings, manifest, {facts.block.type: facts for facts in blocks})
    if not blocks:
        file = settings.manifest or settings.file
        nothing = Finding(NO_BLOCKS, None, "the library has no blocks", Location(file) if file else None)
        return Report(0, (nothing,), sentences=ledger.counts())

    def waived(finding: Finding) -> Finding:
        return replace(finding, waiver=waiver) if (waiver := waivers.covering(finding)) else finding

    found = []
    for rule, block, fault in _faults(settings, manifest, blocks):
        other = fault.other if fault.other != fault.location else None
        found.append((waived(Finding(rule, block, fault.message, fault.location, other)), fault))
    # An ignored rename must not hide what it broke.
    renamed = {name for finding, fault in found if not finding.waiver for name in fault.renames}
    results = [finding for finding, fault in found if renamed.isdisjoint(fault.about)]
    results += map(waived, review_findings(ledger))
    results, known = apply_baseline(settings.baseline_file, [*results, *waivers.complaints()])

    def group(kind: str, *, waived: bool) -> tuple[Finding, ...]:
        return tuple(each for each in results if each.rule.kind == kind and bool(each.waiver) == waived)

    return Report(
        blocks=len(blocks),
        findings=group("finding", waived=False),
        blind_spots=group("blind spot", waived=False),
        acknowledged=group("blind spot", waived=True),
        ignored=group("finding", waived=True),
        baselined=tuple(known),
        stale_reviews=group("stale review", waived=False),
        sentences=ledger.counts(),
    )


def _faults(
    settings: Settings, manifest: Manifest, blocks: Sequence[BlockFacts]
) -> Iterator[tuple[Rule, str | None, Fault]]:
    order = {rule.code: index for index, rule in enumerate(RULES)}
    for facts in blocks:
        for rule, fault in sorted(facts.faults, key=lambda pair: order[pair[0].code]):
            yield rule, facts.block.type, fault
    for rule, check_manifest in CONVENTION_RULES.checks.items():
        yield from ((rule, None, fault) for fault in check_manifest(manifest))
    if settings.diagrams is None:
        return
    note_listing(settings.diagrams)
    files = sorted(settings.diagrams.rglob("*.json"))
    if not files:
        raise BlockproofError(
            f"{display_path(settings.diagrams)}: the diagrams setting finds no .json files here"
        )
    for file in files:
        diagram = Diagram(manifest, file)
        for rule, check_diagram in DIAGRAM_RULES.checks.items():
            yield from ((rule, None, fault) for fault in check_diagram(diagram))
