"""Which pages a library gets: one for each block and family, an index, and the rule reference."""

from dataclasses import dataclass

from blockproof.checks import RULES
from blockproof.findings import Report
from blockproof.library import Library
from blockproof.manifest import Block
from blockproof.pages import conformance_pages, model
from blockproof.pages.block_page import block_page
from blockproof.pages.model import Page, Section, Site
from blockproof.pages.remarks import remarks
from blockproof.pages.summary import summary
from blockproof.values import counted

# A theme repeats its sidebar on every page, so listing every block would make the build quadratic.
MAX_BLOCKS_IN_SIDEBAR = 50


@dataclass(frozen=True)
class Entry:
    """A block's line in the index. A status is its tone and its text."""

    type: str
    title: str
    summary: str
    statuses: list[tuple[str, str]]


def library_site(library: Library) -> Site:
    blocks = sorted(library.manifest.blocks, key=lambda block: (block.family.lower(), block.title.lower()))
    families: dict[str, list[Block]] = {}
    for block in blocks:
        families.setdefault(block.family, []).append(block)
    in_sidebar = len(blocks) <= MAX_BLOCKS_IN_SIDEBAR
    pages = {model.block_page_name(block.type): block_page(library, block) for block in blocks}
    index = pages[model.INDEX] = Page("Blocks", [_overview(library)])
    for family, members in families.items():
        entries = {"entries": [_entry(library, block) for block in members]}
        title = members[0].family_title
        index.sections.append(Section(title or None, "entries.html", entries, searchable=False))
        children = [model.block_page_name(block.type) for block in members] if in_sidebar else []
        if family:
            name = model.family_page_name(family)
            pages[name] = Page(
                title, [Section(None, "entries.html", entries, searchable=False)], children=children
            )
            children = [name] if in_sidebar else []
        index.children.extend(children)
    pages[model.RULES] = _rule_reference()
    rule_pages = {rule.code: model.RULES for rule in RULES}
    if standings := library.standings:
        pages[model.CONFORMANCE] = conformance_pages.results_page(library, standings)
        pages[model.BEHAVIOUR] = conformance_pages.rules_page(standings.suite)
        rule_pages = {rule.id: model.BEHAVIOUR for rule in standings.suite.rules} | rule_pages
    return Site(pages, {block.type: block.title for block in blocks}, rule_pages)


def front_page(library: Library) -> Page:
    """The root of a site that has no manual."""
    graded = [model.CONFORMANCE, model.BEHAVIOUR] if library.standings else []
    introduction = Section(
        None, "front.html", {"totals": totals(library), "graded": graded}, searchable=False
    )
    return Page(library.manifest.name, [introduction], children=[model.INDEX, model.RULES, *graded])


def totals(library: Library) -> str:
    """For example "11 blocks, 0 findings, 0 blind spots, 0 unsampled blocks"."""
    report, blocks = library.report, library.manifest.blocks
    categories = [_category(library, block) for block in blocks]
    always = {
        "block": len(blocks),
        "finding": len(report.findings),
        "blind spot": len(report.blind_spots),
        "unsampled block": categories.count("unsampled"),
    }
    if_any = {"still block": categories.count("still")} | _waived(report)
    counts = always | {noun: number for noun, number in if_any.items() if number}
    return ", ".join(counted(number, noun) for noun, number in counts.items())


def _waived(report: Report) -> dict[str, int]:
    return {
        "acknowledged blind spot": len(report.acknowledged),
        "ignored finding": len(report.ignored),
        "known fault": len(report.baselined),
        "stale review": len(report.stale_reviews),
    }


def _category(library: Library, block: Block) -> str:
    sample = library.sample(block)
    return sample.category if sample else "unsampled"


def _entry(library: Library, block: Block) -> Entry:
    report, category = library.report.for_block(block.type), _category(library, block)
    doubts = {"blind spot": len(report.blind_spots)} | _waived(report)
    statuses = [("bad", counted(len(report.findings), "finding"))] if report.findings else []
    statuses += [("doubt", counted(number, noun)) for noun, number in doubts.items() if number]
    statuses = statuses or [("good", "no findings")]
    statuses.append(("good" if category == "sampled" else "doubt", category))
    description = library.description(block)
    return Entry(block.type, block.title, summary(description) if description else "", statuses)


def _overview(library: Library) -> Section:
    """The totals, and what was found about the library as a whole, which no block's page shows."""
    name = f"{library.manifest.name} {library.manifest.version}"
    general = remarks(library, None)
    data = {"library": name, "totals": totals(library), "sentences": library.report.sentences}
    return Section(None, "overview.html", data | general)


def _rule_reference() -> Page:
    sections = [Section(None, "rules_introduction.html", {})]
    for kind, title in (
        ("finding", "Findings"),
        ("blind spot", "Blind spots"),
        ("stale review", "Stale reviews"),
    ):
        rules = [rule for rule in RULES if rule.kind == kind]
        sections.append(Section(title, "rules.html", {"rules": rules}))
    return Page("Rules", sections)
