"""The learners' short cut for one row, with River's answers: a plain label or number, or a score for each label."""

from collections.abc import Callable
from typing import Any

from incblocks.kernels.runtime.records import Floats, Ints
from incblocks.learners.data.labels import Labels
from incblocks.learners.data.targets import Targets
from incblocks.learners.one_row import OneRow, Use


class Shortcut(OneRow):
    def _reader(self, use: Use, targets: Targets, choices: Ints, outputs: Floats) -> Callable[[], Any]:
        if not isinstance(targets, Labels):
            return outputs.item
        names, choice, scores = targets.names, choices.data, outputs[0].tolist
        if use == "predict":
            return lambda: names[choice[0]]
        # After a new class there is no room for its score.
        return lambda: dict(zip(names, scores())) if len(names) == outputs.size else None  # noqa: B905 (slow)
