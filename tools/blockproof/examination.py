"""Reading blocks and applying the rules to them. With no adapter, a large library goes in cached, parallel batches."""

import pickle
import zlib
from collections import defaultdict
from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

from blockproof.adapter.client import Adapter
from blockproof.cache import Slot, digest
from blockproof.checks import BlockFacts
from blockproof.claims.audit import audit_library
from blockproof.description import TextReader, read_banner, read_description
from blockproof.inputs import note_listing
from blockproof.manifest import Block, Manifest
from blockproof.rig.recorder import record_samples
from blockproof.rig.sample import Sample
from blockproof.rig.store import read_samples, sample_path
from blockproof.settings import Settings
from blockproof.workers import in_parallel

# A batch holds from this many blocks to twice as many.
BATCH = 25
_SUMMARY = ("faults", "files", "verdicts", "sample_file")
_DETAILS = ("description", "banner", "sample", "audit")


def examine(
    settings: Settings,
    manifest: Manifest,
    blocks: Sequence[Block],
    adapter: Adapter | None,
    only: Container[str] | None = None,
) -> list[BlockFacts]:
    """With ``only``, the other blocks' texts are still read, since a review's hash leaves them all out."""
    chosen = [block for block in blocks if only is None or block.type in only]
    # What the reports say is evidence for some claims.
    note_listing(settings.reports_folder)
    samples: Mapping[str, Sample] = {}
    if settings.samples:
        samples = read_samples(settings.samples, chosen)
    elif adapter:
        samples = record_samples(adapter, manifest, chosen, settings.folder)
    reader = TextReader(manifest.root)
    facts = {
        block.type: BlockFacts(
            manifest=manifest,
            block=block,
            description=read_description(reader, block),
            banner=read_banner(reader, block),
            sample=samples.get(block.type),
            audit=(),
            sample_file=sample_path(settings.samples, block) if settings.samples else None,
        )
        for block in blocks
    }
    audit = audit_library(settings, {block.type: facts[block.type] for block in chosen}, adapter)
    return [each.audited(audit.get(name, ())) for name, each in facts.items()]


@dataclass(frozen=True)
class _Batch:
    """``entries`` has a digest of each manifest entry that counted: the blocks' own, and those in their rigs.

    ``facts`` is pickled once, for the cache and the parent process alike, and leaves out the manifest.
    """

    entries: dict[str, str]
    facts: bytes


def examine_statically(
    settings: Settings, manifest: Manifest, *, cached: bool, in_brief: bool = False
) -> list[BlockFacts]:
    """``in_brief`` suits a report: a block's details are then worked out again, if they are asked for."""
    if (count := len(manifest.blocks) // BATCH) < 2:
        return examine(settings, manifest, manifest.blocks, None)
    # By name, so that adding a block disturbs one batch.
    groups: dict[int, list[Block]] = defaultdict(list)
    for block in manifest.blocks:
        groups[zlib.crc32(block.type.encode()) % 2 ** (count.bit_length() - 1)].append(block)
    library = replace(manifest, blocks=())
    slots = {
        number: Slot[_Batch](
            settings, f"batch {number} {in_brief}", library, [block.type for block in blocks], enabled=cached
        )
        for number, blocks in groups.items()
    }

    @cache
    def entry(name: str) -> str:
        # A message about a missing block suggests one of those that exist.
        return digest(manifest.by_type.get(name) or list(manifest.by_type))

    def work(number: int) -> _Batch:
        found = examine(settings, manifest, groups[number], None)
        rigs = [rig for each in found for rig in (*each.block.rigs, *(run.rig for run in each.recordings))]
        names = {each.block.type for each in found} | {link.block for rig in rigs for link in rig.chain}
        return _Batch(
            {name: entry(name) for name in names},
            pickle.dumps([_portable(each, in_brief=in_brief) for each in found]),
        )

    kept = {number: batch for number, slot in slots.items() if (batch := slot.read())}
    kept = {
        n: batch
        for n, batch in kept.items()
        if all(entry(name) == was for name, was in batch.entries.items())
    }
    fresh = in_parallel(
        lambda number: slots[number].fill(lambda: work(number)),
        [number for number in groups if number not in kept],
    )
    facts = {}
    for number, blocks in groups.items():
        batch = kept.get(number) or next(fresh)
        for block, portable in zip(blocks, pickle.loads(batch.facts), strict=True):
            facts[block.type] = _Restored(settings, manifest, block, portable)
    fresh.close()
    return [facts[block.type] for block in manifest.blocks]


def _portable(facts: BlockFacts, *, in_brief: bool) -> dict[str, Any]:
    details = None if in_brief else pickle.dumps(_details(facts))
    return {name: getattr(facts, name) for name in _SUMMARY} | {"_pickled": details}


def _details(facts: BlockFacts) -> dict[str, Any]:
    return {name: getattr(facts, name) for name in _DETAILS}


class _Restored(BlockFacts):
    """A check needs only the summary of most blocks, so the details are got when first asked for."""

    def __init__(
        self, settings: Settings, manifest: Manifest, block: Block, portable: dict[str, Any]
    ) -> None:
        vars(self).update(portable, _settings=settings, manifest=manifest, block=block)

    def __getattr__(self, name: str) -> Any:
        if name not in _DETAILS:
            raise AttributeError(name)
        if self._pickled:
            vars(self).update(pickle.loads(self._pickled), _pickled=None)
        else:
            vars(self).update(_details(*examine(self._settings, self.manifest, [self.block], None)))
        return vars(self)[name]
