"""Print a saved model's prediction for each row of a table, as CSV."""

import argparse
import contextlib
import sys

import numpy as np

from incblocks.cli.learning.prediction_lines import PredictionLines
from incblocks.cli.learning.reading import encoded, numbers_of, oddity_notes, placing, with_progress
from incblocks.cli.learning.resuming import class_names_of, columns_in, known_columns, open_model
from incblocks.errors import NotFittedError, OptionError
from incblocks.learners.internals import learner_of, predict_codes
from incblocks.tables.opening import open_table
from incblocks.tables.rows import Encoder, Oddities


def run(args: argparse.Namespace) -> None:
    model = open_model(args.model)
    learner, classes = learner_of(model), class_names_of(model)
    try:
        # While it estimates, a model has a stand-in answer.
        predict_codes(learner, np.empty((0, learner.num_predictors)))
    except NotFittedError:
        raise NotFittedError(f"{args.model} cannot predict yet: let it learn from more rows") from None
    if args.scores and not classes:
        raise OptionError(f"--scores is for a classifier, and {args.model} is a regressor")
    table = open_table(args.data, [column.name for column in known_columns(model)])
    encoder = Encoder(table, numbers_of(table, args), columns_in(table, model, args, None), None, [])
    lines, oddities = PredictionLines(sys.stdout, classes, args.scores), Oddities()
    with contextlib.closing(encoded(encoder, table.batches(encoder.positions))) as batches:
        # A bar would be drawn over the predictions, if they go to the terminal too.
        for rows in with_progress(batches, table, "Predicting", is_wanted=not sys.stdout.isatty()):
            with placing(table, rows):
                codes = np.where(rows.is_usable, predict_codes(learner, rows.x), np.nan)
                scores = learner.predict_scores(rows.x) if args.scores else None
            lines.write(codes, None if scores is None else np.where(rows.is_usable[:, None], scores, np.nan))
            oddities.add(rows.oddities)
    for note in oddity_notes(oddities, encoder, "left with no prediction"):
        print(f"incblocks: {note}", file=sys.stderr)
