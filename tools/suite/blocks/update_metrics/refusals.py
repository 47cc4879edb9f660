"""The runs that Update Metrics refuses."""

from collections.abc import Iterator

from suite.blocks import _bayes as shared
from suite.blocks._refusals import class_name_refusals, cost_refusals, optional_input_refusals
from suite.blocks.update_metrics.block import BLOCK, CHUNKS, IN_COLUMNS, WINDOW
from suite.cases import Case
from suite.streams import scored_stream


def refusals() -> Iterator[Case]:
    stream, refuses = scored_stream(71, 3), BLOCK.refuses
    yield from BLOCK.common_refusals(stream)
    yield from class_name_refusals(BLOCK, stream, "bayes.class-names")
    yield from shared.bus_refusals(BLOCK, stream, "bayes.bus")
    yield from cost_refusals(BLOCK, stream)
    yield from optional_input_refusals(BLOCK, stream)
    pairs = scored_stream(71, 3, rows=2)
    yield refuses("x-matrix", "x has two rows", "metrics.ports", "x-shape", stream | {"x": pairs["x"]})
    yield refuses("y-column", "y has two labels", "metrics.ports", "y-shape", stream | {"y": pairs["y"]})
    yield refuses(
        "x-row-for-columns",
        "x is a row where a column is due",
        "metrics.columns metrics.chunks",
        "x-shape",
        stream,
        IN_COLUMNS,
    )
    yield refuses(
        "y-short",
        "One label for a chunk of two",
        "metrics.chunks",
        "y-shape",
        pairs | {"y": stream["y"]},
        CHUNKS,
    )
    for name, size in [("empty", 0), ("negative", -5), ("fractional", 2.5)]:
        yield refuses(
            f"{name}-window",
            f"A window size of {size}",
            "metrics.window",
            "window-size",
            stream,
            {WINDOW: size},
        )
    # No machine has this much, so an implementation that tries to allocate it fails at once.
    yield refuses(
        "vast-window", "A window of 2^52 losses", "common.too-large", "too-large", stream, {WINDOW: 2**52}
    )
    yield refuses(
        "unknown-metric",
        "A Metric that is not a choice",
        "common.configs",
        "bad-config",
        stream,
        {"Metric": "accuracy"},
    )
