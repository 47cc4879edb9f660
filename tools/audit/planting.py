"""Writing into a copy of the blocks' texts, and running the checker on it."""

import re
import shlex
import shutil
import sys
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import incblocks
from audit.adapter import text_file
from audit.banks import Statement
from blockproof.errors import BlockproofError
from blockproof.findings import Finding
from blockproof.library import Library, load_library
from blockproof.settings import load_settings

PROJECT = Path(__file__).parents[2]
_BY_TEXT_ALONE = re.compile("Checked with the (?:description|banner):")
_HEADINGS = {"notes": "Notes", "refusals": "When a run is refused"}


@dataclass(frozen=True)
class Texts:
    description: str
    banner: str


@cache
def original() -> Library:
    """The library as it is, without its conformance reports, which a checkout may or may not have."""
    with TemporaryDirectory() as folder:
        return load_library(replace(load_settings(PROJECT), reports=Path(folder)))


def texts_of(block: str) -> Texts:
    library = original()
    entry = library.manifest.by_type[block]
    description, banner = library.description(entry), library.banner(entry)
    if not (description and banner):
        raise BlockproofError(f"{block} needs a description and a banner to plant in")
    return Texts(description.source.text, banner.text)


def reported(library: Library) -> list[Finding]:
    """Findings and blind spots, but not the ledger's: its reviews say nothing of a copy."""
    return [each for each in (*library.report.findings, *library.report.blind_spots) if each.code[0] != "V"]


def check(texts: Mapping[str, Texts], faults: Iterable[str] = ()) -> list[Finding]:
    """What is reported of these blocks alone, with these texts, and with these faults in the running blocks."""
    with TemporaryDirectory() as folder:
        root, package = Path(folder).resolve(), Path(incblocks.__file__).parent
        shutil.copytree(package, root / package.name, ignore=shutil.ignore_patterns("__pycache__"))
        for block, each in texts.items():
            (root / text_file(block, "description")).write_text(each.description, encoding="utf-8")
            (root / text_file(block, "banner")).write_text(each.banner, encoding="utf-8")
        command = shlex.join([sys.executable, "-m", "audit.adapter", str(root), *faults])
        settings = replace(load_settings(PROJECT), adapter=command, reports=root / "no-reports")
        return [each for each in reported(load_library(settings)) if each.block in texts]


def plant(statements: Sequence[Statement]) -> list[tuple[Statement, list[Finding]]]:
    """Each statement, with what was reported on its line."""
    texts, places = {}, {}
    for block in dict.fromkeys(each.block for each in statements):
        own = [each for each in statements if each.block == block]
        texts[block] = _written(texts_of(block), own)
        for each in own:
            part = "banner" if each.where == "banner" else "description"
            line = getattr(texts[block], part).split("\n").index(_line(each).strip()) + 1
            places[each] = (text_file(block, part), line)
    pointed_at: dict[tuple[str, int | None], list[Finding]] = defaultdict(list)
    named: dict[tuple[str, int | None], list[Finding]] = defaultdict(list)
    lines = set(places.values())
    for found in check(texts):
        # Two plants that contradict each other by chance have not been caught.
        if (
            _BY_TEXT_ALONE.search(found.message)
            and found.other
            and (found.other.file.name, found.other.line) in lines
        ):
            continue
        for at, findings in ((found.location, pointed_at), (found.other, named)):
            if at:
                findings[at.file.name, at.line].append(found)
    # A contradiction names both lines, and is charged to the one that it points at.
    return [
        (each, pointed_at[places[each]] + (named[places[each]] if each.premise else []))
        for each in statements
    ]


def _line(statement: Statement) -> str:
    text = statement.text
    if statement.where != "banner":
        return f"<li>{text}</li>\n"
    text = re.sub(r"<sup>(.*?)</sup>", r"^(\1)", re.sub(r"<sub>(.*?)</sub>", r"_{\1}", text))
    return re.sub(r"</?\w+>", "", text).replace("&lt;", "<").replace("&gt;", ">") + "\n\n"


def _written(texts: Texts, statements: Sequence[Statement]) -> Texts:
    def lines(where: str) -> str:
        return "".join(_line(each) for each in statements if each.where == where)

    html, premises = (
        texts.description,
        "".join(f"<li>{each.premise}</li>\n" for each in statements if each.premise),
    )
    for where, heading in _HEADINGS.items():
        anchor = f"<h4>{heading}</h4>"
        if added := premises * (where == "notes") + lines(where):
            html = html.replace(anchor, f"{anchor}\n<ul>\n{added}</ul>", 1)
    return Texts(html, f"{texts.banner}\n\n{lines('banner')}")
