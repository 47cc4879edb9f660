"""blockproof review: list the sentences that need a reader, and record verdicts."""

import json
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from blockproof.cli.options import add_blocks_option, add_library_options, settings_from
from blockproof.errors import BlockproofError

if TYPE_CHECKING:
    from blockproof.ledger.recording import Item
    from blockproof.library import Library

_LABELS = {"person": "person", "model": "model-labelled", "tool": "tool"}


def add_arguments(parser: ArgumentParser) -> None:
    add_library_options(parser)
    listing = parser.add_argument_group("listing, which is the default")
    add = listing.add_argument
    add_blocks_option(listing)
    add("--all", action="store_true", help="every sentence, not only those that need review")
    add("--format", choices=["text", "json"], help="default: text")

    group = parser.add_argument_group("changing the ledger")
    add = group.add_mutually_exclusive_group().add_argument
    add("--true", nargs="+", metavar="ID", action="extend", help="record that these sentences are true")
    add("--false", nargs="+", metavar="ID", action="extend", help="record that they are false; needs --note")
    add(
        "--from",
        dest="file",
        metavar="FILE",
        type=Path,
        help="record the verdicts filled into a JSON listing",
    )
    add("--prune", action="store_true", help="drop stale reviews whose sentence is gone or is now checked")
    add("--render", action="store_true", help="only write BLOCK_DESCRIPTION_AUDIT.md afresh")
    group.add_argument("--note", metavar="TEXT", help="with --true or --false: the grounds")

    add = parser.add_argument_group("who gave the verdicts").add_mutually_exclusive_group().add_argument
    add("--person", metavar="NAME")
    add("--model", metavar="NAME", help="a language model; its entries are marked model-labelled")
    add("--tool", metavar="NAME", help="another program, such as a test suite")


def run(args: Namespace) -> int:
    from blockproof.files import display_path
    from blockproof.ledger.recording import prunable, record, save
    from blockproof.library import load_blocks, load_library

    reviewer = _reviewer(args)
    settings = settings_from(args)
    if args.render:
        save(settings)
        print(f"Rendered {display_path(settings.ledger_file)}")
        return 0
    verdicts = _verdicts(args)
    library = load_blocks(settings, args.blocks) if args.blocks else load_library(settings, cached=True)
    ledger = library.ledger
    if reviewer:
        record(ledger, verdicts, *reviewer)
        print(f"Reviews recorded in {display_path(settings.ledger_file)}: {len(verdicts)}")
    elif args.prune:
        if removed := prunable(ledger):
            save(settings, removed=removed)
        print(f"Reviews removed: {len(removed)}")
    else:
        _list(args, library)
    return 0


def _reviewer(args: Namespace) -> tuple[str, str] | None:
    """The name and label to record, once the options are known to fit together."""
    named = [
        (name.strip(), label) for key, label in _LABELS.items() if (name := getattr(args, key)) is not None
    ]
    records = bool(args.true or args.false or args.file)
    if records and not (named and named[0][0]):
        raise BlockproofError("say who gave the verdict: pass --person NAME, --model NAME or --tool NAME")
    if named and not records:
        raise BlockproofError("there is no verdict to record: pass --true ID, --false ID or --from FILE")
    if args.note is not None and not (args.true or args.false):
        raise BlockproofError("--note has a meaning only with --true or --false")
    if (records or args.prune or args.render) and (args.blocks or args.all or args.format):
        raise BlockproofError("--blocks, --all and --format have a meaning only when listing")
    return named[0] if named else None


def _verdicts(args: Namespace) -> dict[str, tuple[bool, str]]:
    from blockproof.files import display_path, read_json
    from blockproof.names import repeated
    from blockproof.schemas import validate

    if args.file is None:
        return dict.fromkeys(args.true or args.false or (), (bool(args.true), args.note or ""))
    place, document = display_path(args.file), read_json(args.file)
    validate(document, "ledger#/$defs/verdicts", place)
    given = [entry for entry in document if entry["verdict"] is not None]
    for name in repeated(entry["id"] for entry in given):
        raise BlockproofError(f"{place}: it gives two verdicts on {name!r}")
    if not given:
        raise BlockproofError(f"{place}: no entry has a verdict: set some to true or false")
    return {entry["id"]: (entry["verdict"], entry.get("note", "")) for entry in given}


def _list(args: Namespace, library: "Library") -> None:
    from blockproof.escaping import inert
    from blockproof.ledger.recording import items
    from blockproof.ledger.standing import STATUSES

    ledger = library.ledger
    blocks = [block for block in ledger.standings if library.only is None or block in library.only]
    every = items(ledger, blocks).values()
    entries = [_entry(item) for item in every if args.all or item.standing.status == "unchecked"]
    if args.format == "json":
        print(json.dumps(entries, indent=1))
        return
    for entry in entries:
        place = " › ".join([entry["block"], *entry["place"]])
        lines = [
            f"{entry['file']}:{entry['line']}: {entry['id']} {entry['status']} {place}",
            f"  {entry['text']}",
        ]
        print(*map(inert, lines + [f"  stale: {entry['stale']}"] * bool(entry["stale"])), sep="\n")
    statuses = [each.status for block in blocks for each in ledger.standings[block]]
    counts = ", ".join(f"{statuses.count(status)} {status}" for status in STATUSES)
    print(f"Sentences in descriptions and banners: {counts}")


def _entry(item: "Item") -> dict[str, Any]:
    from blockproof.files import display_path
    from blockproof.ledger.standing import place_of

    standing, sentence = item.standing, item.standing.result.sentence
    return {
        "id": item.id,
        "block": item.block,
        "place": place_of(sentence),
        "file": display_path(sentence.location.file),
        "line": sentence.location.line,
        "text": sentence.text,
        "status": standing.status,
        "stale": standing.stale and f"{standing.stale.summary}, but {standing.why}",
        "verdict": None,
        "note": "",
    }
