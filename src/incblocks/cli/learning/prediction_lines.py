"""Predictions as CSV, a line for each row."""

from typing import Any, TextIO

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from incblocks.kernels.runtime.records import Floats
from incblocks.spreadsheet import text_cell


class PredictionLines:
    def __init__(self, file: TextIO, class_names: list[Any], has_scores: bool = False) -> None:
        self._file, self._count = file, 0
        texts = [str(label).lower() if isinstance(label, bool) else str(label) for label in class_names]
        is_text = [isinstance(label, str) for label in class_names]
        codes = [place if is_text[place] else label for place, label in enumerate(class_names)]
        self._codes = pa.array(np.array(codes, np.float64))
        self._cells = pa.array([text_cell(t) if is_text[k] else t for k, t in enumerate(texts)], pa.string())
        scores = [text_cell(f"score_{text}") for text in texts] if has_scores else []
        print(",".join(["row", "prediction", *scores]), file=file)

    def write(self, codes: Floats, scores: Floats | None = None) -> None:
        """`codes` are the predictions as the kernels give them. NaN is written as an empty cell."""
        numbers = np.arange(self._count + 1, self._count + len(codes) + 1)
        self._count += len(codes)
        is_label = len(self._codes) > 0
        predictions = self._cells.take(pc.index_in(codes, self._codes)) if is_label else _texts(codes)
        cells = [_texts(numbers), predictions, *map(_texts, () if scores is None else scores.T)]
        lines = pc.binary_join_element_wise(*cells, ",", null_handling="replace")
        print("\n".join(lines.to_pylist()), file=self._file, flush=True)


def _texts(values: Any) -> pa.Array:
    """Each in the fewest digits that read back as the same number."""
    return pa.array(values, from_pandas=True).cast(pa.string())
