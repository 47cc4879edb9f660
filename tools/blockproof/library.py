"""One view of a block library, shared by `check` and the pages so that they cannot disagree."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from blockproof.adapter.client import Adapter
from blockproof.block_names import named_types
from blockproof.cache import Slot
from blockproof.checks import BlockFacts, check_library
from blockproof.claims.verdicts import SentenceResult
from blockproof.conformance.standings import Standings, load_standings
from blockproof.description import Description, SourceText
from blockproof.errors import BlockproofError
from blockproof.examination import examine, examine_statically
from blockproof.findings import Report
from blockproof.inputs import note_unrepeatable
from blockproof.ledger.standing import Ledger
from blockproof.manifest import Block, Manifest
from blockproof.manifest_reader import read_manifest
from blockproof.rig.sample import Sample
from blockproof.settings import Settings
from blockproof.workers import seldom_collecting


@dataclass(frozen=True)
class Library:
    """Plain data: `load_library` has already ended the adapter."""

    settings: Settings
    manifest: Manifest
    facts: Mapping[str, BlockFacts]

    def description(self, block: Block) -> Description | None:
        """None when it is absent or cannot be read; the report says why. ``.html`` is not sanitised."""
        found = self.facts[block.type].description
        return found if isinstance(found, Description) else None

    def banner(self, block: Block) -> SourceText | None:
        """None when it is absent or cannot be read. ``.text`` is plain text."""
        found = self.facts[block.type].banner
        return found if isinstance(found, SourceText) else None

    def sample(self, block: Block) -> Sample | None:
        """The committed sample if a samples folder is set, else one recorded just now, else None."""
        return self.facts[block.type].sample

    def sample_file(self, block: Block) -> Path | None:
        return self.facts[block.type].sample_file

    @cached_property
    def audit(self) -> Mapping[str, tuple[SentenceResult, ...]]:
        """For each block type, its description's sentences and then its banner's."""
        return {name: facts.audit for name, facts in self.facts.items()}

    @cached_property
    def ledger(self) -> Ledger:
        return Ledger(self.settings, self.manifest, self.facts)

    @cached_property
    def report(self) -> Report:
        with seldom_collecting():
            return check_library(self.settings, self.manifest, list(self.facts.values()), self.ledger)

    @cached_property
    def standings(self) -> Standings | None:
        return load_standings(self.settings)

    def public_path(self, file: Path) -> str:
        """How a page names a file: from the project's folder or the manifest's root, never absolutely."""
        for folder in (self.settings.folder, self.manifest.root):
            if file.is_relative_to(folder):
                return file.relative_to(folder).as_posix()
        return file.name


@contextmanager
def connect(settings: Settings) -> Iterator[tuple[Manifest, Adapter | None]]:
    """The manifest, and the running adapter if the library has one."""
    if settings.adapter is not None:
        with Adapter(
            settings.adapter, settings.adapter_folder or settings.folder, settings.timeout
        ) as adapter:
            yield (manifest := adapter.describe()), adapter
            # It is closed early only if it crashed or hung, which it might not do again.
            if adapter.is_closed or manifest.unavailable:
                note_unrepeatable()
    elif settings.manifest is not None:
        yield read_manifest(settings.manifest), None
    else:
        raise BlockproofError(
            "no library is named: pass --adapter CMD or --manifest FILE, or set adapter or manifest"
            " in blockproof.toml or under [tool.blockproof] in pyproject.toml"
        )


def load_library(settings: Settings, *, cached: bool = False) -> Library:
    with seldom_collecting():
        if settings.adapter is None:
            manifest, facts = _examined(settings, cached=cached)
        else:
            slot = Slot[tuple[Manifest, list[BlockFacts]]](settings, "library", enabled=cached)
            manifest, facts = slot.read() or slot.fill(lambda: _examined(settings, cached=cached))
    return Library(settings, manifest, {each.block.type: each for each in facts})


def check_blocks(settings: Settings, names: Iterable[str]) -> Report:
    """What a whole check would say of these blocks. It runs no other's probes, and so cannot judge the library."""
    with connect(settings) as (manifest, adapter), seldom_collecting():
        only = named_types(names, manifest.by_type, "the library")
        facts = {
            each.block.type: each for each in examine(settings, manifest, manifest.blocks, adapter, only)
        }
    chosen = [each for name, each in facts.items() if name in only]
    report = check_library(settings, manifest, chosen, Ledger(settings, manifest, facts))
    groups: dict[str, Any] = {
        name: tuple(each for each in found if each.block in only) for name, found in report.groups.items()
    }
    return replace(report, **groups)


def _examined(settings: Settings, *, cached: bool) -> tuple[Manifest, list[BlockFacts]]:
    with connect(settings) as (manifest, adapter):
        if adapter is None:
            return manifest, examine_statically(settings, manifest, cached=cached)
        return manifest, examine(settings, manifest, manifest.blocks, adapter)
