"""Readers that would give the same answer share one model, and the first to run in a step scores for all.

That holds for a single row. A model keeps only its latest decision, so each reader scores a chunk for itself.
"""

from typing import Any

from incblocks.blocks.learning.buses.model_bus import Link, read_bus
from incblocks.kernels.classification_losses import ScoredChunk, judge_rows
from incblocks.kernels.classifier import Classifier
from incblocks.kernels.regressor import PredictedChunk, Regressor, respond_if_complete, score_responses
from incblocks.kernels.runtime.marks import generic, implements, inline_kernel
from incblocks.kernels.runtime.records import Floats, Record, derived, option, part, signal
from incblocks.kernels.status import OK


class Reader(Record):
    model: Any = part()
    link: Link = part()
    # A regressor's, for each row.
    responses: Floats = signal()
    is_shared: bool = option()
    # Whether another block has read the bus and scored the row in this step.
    has_answer: bool = derived()


@inline_kernel
def get_ready(reader: Reader) -> int:
    return OK if reader.has_answer else read_bus(reader.model, reader.link)


@inline_kernel
def keep_answer(reader: Reader) -> None:
    if reader.is_shared:
        reader.has_answer = True


@inline_kernel
def forget_answer(reader: Reader) -> int:
    if reader.is_shared:
        reader.has_answer = False
    return OK


@inline_kernel
def respond_once(reader: Reader, x: Floats) -> None:
    if not reader.has_answer:
        for i in range(x.shape[0]):
            respond_if_complete(reader.model, x, i, reader.responses, i)
    keep_answer(reader)


@generic
def score_once(model: Any, reader: Reader, chunk: Any, x: Floats, y: Floats, w: Floats) -> None:
    """Work out each row's losses and its share. A regressor's chunk must hold the reader's responses."""
    return


@implements(score_once, Classifier, inline=True)
def judge_decisions(
    model: Classifier, reader: Reader, chunk: ScoredChunk, x: Floats, y: Floats, w: Floats
) -> None:
    judge_rows(model, chunk, x, y, w, 0, x.shape[0], reader.has_answer)
    keep_answer(reader)


@implements(score_once, Regressor, inline=True)
def judge_responses(
    model: Regressor, reader: Reader, chunk: PredictedChunk, x: Floats, y: Floats, w: Floats
) -> None:
    respond_once(reader, x)
    score_responses(model, chunk, y, w, 0, x.shape[0])
