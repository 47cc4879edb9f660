"""Write a diagram or a saved model, still learning, in another language."""

import argparse

from incblocks.export.exporting import files_of_saved
from incblocks.export.folder import write_folder


def run(args: argparse.Namespace) -> None:
    name = args.name or args.source.stem
    for path in write_folder(
        args.out, files_of_saved(args.source, args.to, name, args.weights, args.max_levels)
    ):
        print(path)
