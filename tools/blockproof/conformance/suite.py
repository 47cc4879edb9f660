"""A folder of cases and their rules, and choosing among them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path

from blockproof.conformance.case import Case, content_hash, parse_case
from blockproof.errors import BlockproofError
from blockproof.files import display_path, read_json
from blockproof.names import alternatives, named_types, repeated
from blockproof.schemas import data_folder, validate

SUITE_FILE = "suite.json"
_ID = re.compile(r"[A-Za-z0-9._/-]+")


@dataclass(frozen=True)
class Rule:
    id: str
    statement: str
    section: str | None = None
    source: str | None = None
    url: str | None = None
    reason: str | None = None


@dataclass(frozen=True)
class Suite:
    """``hash`` covers each case's id and content, which are all that a verdict depends on."""

    name: str
    version: str
    rules: tuple[Rule, ...]
    cases: tuple[Case, ...]

    @property
    def hash(self) -> str:
        return content_hash({case.id: case.hash for case in self.cases})


def shipped_suite_folder() -> Path:
    return data_folder() / "conformance" / "cases"


def json_files(folder: Path) -> dict[str, Path]:
    """By id, in order. Hidden files and folders are an editor's or the system's."""
    found = {path.relative_to(folder).as_posix()[: -len(".json")]: path for path in folder.rglob("*.json")}
    return {name: found[name] for name in sorted(found) if name and "/." not in f"/{name}"}


def load_suite(folder: Path) -> Suite:
    file = folder / SUITE_FILE
    if not file.is_file():
        raise BlockproofError(f"{display_path(folder)}: this is not a suite's folder: it has no {SUITE_FILE}")
    document = read_json(file)
    validate(document, "suite", display_path(file))
    rules = tuple(Rule(**entry) for entry in document["rules"])
    for name in repeated(rule.id.lower() for rule in rules):
        raise BlockproofError(f"{display_path(file)}: two rules have the id `{name}`")
    known = {rule.id for rule in rules}
    cases = tuple(_case(name, path, known) for name, path in json_files(folder).items() if path != file)
    if not cases:
        raise BlockproofError(f"{display_path(folder)}: the suite has no cases")
    return Suite(document["name"], document["suite_version"], rules, cases)


def _case(case_id: str, path: Path, rules: set[str]) -> Case:
    place = display_path(path)
    if not _ID.fullmatch(case_id):
        raise BlockproofError(f"{place}: a case's path is its id, so use only letters, digits, ., _ and -")
    case = parse_case(read_json(path), case_id, place)
    for rule in case.rules:
        if rule not in rules:
            raise BlockproofError(
                f"{place}: {SUITE_FILE} has no rule `{rule}`{alternatives(rule, sorted(rules))}"
            )
    return case


@dataclass(frozen=True)
class Selection:
    """A case is chosen when it meets every criterion that is given."""

    blocks: Sequence[str] = ()
    level: str | None = None
    ids: Sequence[str] = ()

    def of(self, suite: Suite) -> list[Case]:
        types = named_types(self.blocks, sorted({case.job.block for case in suite.cases}), "the suite")
        every_id, ids = [case.id for case in suite.cases], set()
        for pattern in self.ids:
            matches = {name for name in every_id if fnmatchcase(name, pattern)}
            if not matches:
                raise BlockproofError(f"the suite has no case `{pattern}`{alternatives(pattern, every_id)}")
            ids |= matches
        chosen = [
            case
            for case in suite.cases
            if (not types or case.job.block in types)
            and self.level in (None, case.level)
            and (not ids or case.id in ids)
        ]
        if not chosen:
            raise BlockproofError("no case meets all of --blocks, --level and --ids")
        return chosen
