"""The cases of Update Metrics that give it several observations a step."""

from collections.abc import Iterator

from suite.blocks._names import WEIGHTS_ON
from suite.blocks.update_metrics.block import BLOCK, CHUNKS, IN_COLUMNS, metric_over
from suite.cases import Case
from suite.signals import NAN, columns, edited, signal, transposed
from suite.streams import iris, iris_model, labelled, model, scored_stream, weights


def chunk_cases() -> Iterator[Case]:
    case, stream = BLOCK.runs, scored_stream(61, 6, rows=4, is_warm=[0, 1, 1, 1, 1, 1])
    for name, title, size in [
        ("chunks-fill-window", "Two chunks make a window exactly", 8),
        ("chunks-overfill-window", "The oldest losses are dropped, and none is carried over", 5),
        ("chunk-larger-than-window", "Only a chunk's last losses make the window", 3),
    ]:
        yield case(name, title, "metrics.chunks", stream, {**metric_over("hinge", size), **CHUNKS})
    configs = {**metric_over("quadratic", 5), **CHUNKS}
    ragged = stream | {
        "x": edited(stream["x"], {(1, 0, 0): NAN, 3: NAN}),
        "y": edited(stream["y"], {(2, 3): 7}),
        "w": edited(weights(62, 6, 4), {(4, 1): 0}),
    }
    yield case(
        "weighted-chunks",
        "Weights share out a class's prior, among the rows that count",
        "metrics.chunks",
        ragged,
        configs | WEIGHTS_ON,
    )
    ruled_out = {"mdl": model(3, [[0], [1], [2]], 1, [0.4, 0, 0.6]), **labelled(63, 3, 4, 1)}
    yield case(
        "chunks-with-zero-prior",
        "Rows that are left out add nothing to a chunk's weight",
        "metrics.chunks metrics.left-out",
        ruled_out,
        configs,
    )
    yield case(
        "chunks-in-columns",
        "x is P by n, and y is still a column",
        "metrics.chunks metrics.columns",
        stream | {"x": transposed(stream["x"])},
        configs | IN_COLUMNS,
    )

    flowers, species = iris()
    yield case(
        "iris-edge",
        "The mean hinge loss on Fisher's iris, from MathWorks' published edge",
        "metrics.chunks metrics.losses bayes.posterior",
        {"mdl": iris_model(1), "x": signal([flowers]), "y": columns([species])},
        {**metric_over("hinge", 150), **CHUNKS},
        judged=lambda _: {"metrics": signal([[0.0528, 0.0528]])},
        tolerances={
            "metrics": {
                "relative": 0,
                "absolute": 2.5e-5,
                "reason": "The edge is published to four decimals.",
            }
        },
        published="The MathWorks page for resubEdge of ClassificationNaiveBayes gives the edge 0.8944: the mean of the "
        "true class's score less the best other. No flower has three classes in play, so the mean hinge "
        "loss is (1 − edge)/2",
    )
