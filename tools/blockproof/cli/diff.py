"""blockproof diff"""

import json
from argparse import ArgumentParser, Namespace
from pathlib import Path


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("old", metavar="OLD", type=Path, help="a report.json, or its folder")
    parser.add_argument(
        "new", metavar="NEW", type=Path, help="another; exit 1 if a case no longer passes in it"
    )
    parser.add_argument("--format", choices=["text", "json"], default="text", help="default: %(default)s")


def run(args: Namespace) -> int:
    from blockproof.conformance.diff import KINDS, cautions, changes
    from blockproof.conformance.report import JSON, read_report
    from blockproof.escaping import printable

    old, new = (read_report(path / JSON if path.is_dir() else path) for path in (args.old, args.new))
    found = changes(old, new)
    groups = {kind: [change for change in found if change.kind == kind] for kind in KINDS}
    if args.format == "json":
        listed = {kind: [vars(change) for change in group] for kind, group in groups.items()}
        print(json.dumps(listed | {"notes": cautions(old, new)}, indent=2))
    else:
        lines = [f"{change.kind.upper()} {change}" for change in found]
        lines += [f"Note: {caution}" for caution in cautions(old, new)]
        lines.append(", ".join(f"{len(group)} {kind}" for kind, group in groups.items()))
        print(printable("\n".join(lines)))
    return 1 if groups["broken"] else 0
