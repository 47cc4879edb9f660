"""One view of a block library, shared by `check` and the pages so that they cannot disagree."""

from collections.abc import Container, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from blockproof.adapter.client import Adapter
from blockproof.cache import Slot
from blockproof.checks import BlockFacts, check_library
from blockproof.claims.verdicts import SentenceResult
from blockproof.conformance.standings import Standings, load_standings
from blockproof.description import Description, SourceText
from blockproof.errors import BlockproofError
from blockproof.examination import examine, examine_statically
from blockproof.findings import Report
from blockproof.inputs import is_file, note_unrepeatable
from blockproof.ledger.standing import Ledger
from blockproof.manifest import Block, Manifest
from blockproof.manifest_reader import read_manifest
from blockproof.names import named_types
from blockproof.rig.sample import Sample
from blockproof.settings import Settings
from blockproof.workers import seldom_collecting


@dataclass(frozen=True)
class Library:
    """Plain data: `load_library` has already ended the adapter."""

    settings: Settings
    manifest: Manifest
    facts: Mapping[str, BlockFacts]
    # The block types that were examined, if not all were.
    only: Container[str] | None = None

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
        chosen = [each for name, each in self.facts.items() if self.only is None or name in self.only]
        with seldom_collecting():
            report = check_library(self.settings, self.manifest, chosen, self.ledger)
        # A part of the library cannot show that a waiver is needless, or a reviewed block gone.
        return report if self.only is None else report.about(self.only)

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


def load_library(settings: Settings, *, cached: bool = False, for_report: bool = False) -> Library:
    """``for_report`` says that little but the report will be asked for."""
    with seldom_collecting():
        if settings.adapter is None:
            # A review is tied to the sentences and the code, so a ledger needs every block in full.
            in_brief = for_report and not is_file(settings.ledger_file)
            manifest, facts = _examined(settings, cached=cached, in_brief=in_brief)
        else:
            slot = Slot[tuple[Manifest, list[BlockFacts]]](settings, "library", enabled=cached)
            manifest, facts = slot.read() or slot.fill(lambda: _examined(settings, cached=cached))
    return Library(settings, manifest, {each.block.type: each for each in facts})


def load_blocks(settings: Settings, names: Iterable[str]) -> Library:
    """As `load_library`, but only the named blocks are sampled, probed and reported on."""
    with connect(settings) as (manifest, adapter), seldom_collecting():
        only = named_types(names, manifest.by_type, "the library")
        facts = examine(settings, manifest, manifest.blocks, adapter, only)
    return Library(settings, manifest, {each.block.type: each for each in facts}, only)


def _examined(
    settings: Settings, *, cached: bool, in_brief: bool = False
) -> tuple[Manifest, list[BlockFacts]]:
    with connect(settings) as (manifest, adapter):
        if adapter is None:
            return manifest, examine_statically(settings, manifest, cached=cached, in_brief=in_brief)
        return manifest, examine(settings, manifest, manifest.blocks, adapter)
