"""blockproof sample"""

from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from blockproof.cli.options import add_blocks_option, add_cache_option, add_library_options, settings_from
from blockproof.errors import BlockproofError

if TYPE_CHECKING:
    from blockproof.cli.outcomes import Outcome
    from blockproof.manifest import Block, Manifest
    from blockproof.settings import Settings


def add_arguments(parser: ArgumentParser) -> None:
    add_library_options(parser)
    add_cache_option(parser)
    add_blocks_option(parser)
    parser.add_argument("--out", metavar="DIR", type=Path, help="the folder, in place of the samples setting")
    parser.add_argument(
        "--check", action="store_true", help="write nothing; exit 1 if a sample is stale, missing or orphaned"
    )


def run(args: Namespace) -> int:
    from dataclasses import replace

    from blockproof.cli.outcomes import unless_unchanged

    settings = replace(settings_from(args), acknowledged=(), ignored=(), implementations=())
    if not args.check:
        return _sampled(args, settings).show()
    job = f"sample {args.blocks} {args.out}"
    return unless_unchanged(settings, job, lambda: _sampled(args, settings), cached=not args.no_cache).show()


def _sampled(args: Namespace, settings: "Settings") -> "Outcome":
    from blockproof.cli.outcomes import Outcome
    from blockproof.files import display_path
    from blockproof.inputs import note_tree
    from blockproof.library import connect
    from blockproof.rig.recorder import record_samples
    from blockproof.rig.store import orphans, sample_path, why_outdated, write_sample

    folder = args.out.resolve() if args.out else settings.samples
    with connect(settings) as (manifest, adapter):
        if adapter is None:
            raise BlockproofError("a manifest alone cannot be run: sampling needs an adapter")
        if folder is None:
            raise BlockproofError("there is no folder for the samples: pass --out DIR, or set samples")
        blocks = _chosen(manifest, args.blocks)
        samples = record_samples(adapter, manifest, blocks, settings.folder)
    note_tree(folder)
    outdated, lines = 0, []
    for block in blocks:
        path, sample = sample_path(folder, block), samples[block.type]
        if reason := why_outdated(path, sample):
            outdated += 1
            if not args.check:
                write_sample(path, sample)
            lines.append(reason if args.check else f"{display_path(path)}: recorded ({sample.category})")
    orphaned = [] if args.blocks else orphans(folder, manifest)
    for path in orphaned:
        lines.append(f"{display_path(path)}: orphaned: the library has no such block, so delete this file")
    state = "out of date" if args.check else "recorded"
    unsampled = sum(sample.category == "unsampled" for sample in samples.values())
    lines.append(
        f"Samples: {len(blocks) - outdated} up to date, {outdated} {state},"
        f" {len(orphaned)} orphaned. Unsampled blocks: {unsampled}."
    )
    if args.check and outdated:
        lines.append("Run `blockproof sample` to record them again.")
    return Outcome(int(args.check and bool(outdated or orphaned)), "\n".join(lines))


def _chosen(manifest: "Manifest", names: list[str] | None) -> list["Block"]:
    from blockproof.names import named_types

    if not manifest.blocks:
        raise BlockproofError("the library has no blocks to sample")
    chosen = named_types(names or (), manifest.by_type, "the library")
    return [block for block in manifest.blocks if not names or block.type in chosen]
