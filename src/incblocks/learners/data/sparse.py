"""SciPy's sparse matrices, which are made dense a piece at a time."""

import contextlib
from collections.abc import Iterator
from typing import Any

from incblocks.errors import InputError, LimitError
from incblocks.kernels.runtime.records import CELL_BYTES, MAX_STATE_BYTES
from incblocks.learners.data.frames import kind_of

_CELLS_IN_A_PIECE = 2**20


def is_sparse(X: Any) -> bool:
    return kind_of(X) == "scipy.sparse"


def densified(X: Any) -> Any:
    num_bytes = CELL_BYTES * X.shape[0] * X.shape[-1] if X.ndim == 2 else 0
    if num_bytes > MAX_STATE_BYTES:
        raise LimitError(
            f"this sparse chunk would take {num_bytes / 2**30:.1f} GiB when dense, and the limit is 2 GiB: "
            "give fewer rows a call, or the whole stream to evaluate"
        )
    return X.toarray(order="C")


def pieces_of(X: Any, chunk_size: int = 1) -> list[slice]:
    """Runs of whole chunks that are small when dense. Anything but a large sparse matrix is one piece."""
    if not (is_sparse(X) and X.ndim == 2 and X.shape[0] * X.shape[1] > _CELLS_IN_A_PIECE):
        return [slice(None)]
    size = max(_CELLS_IN_A_PIECE // (X.shape[1] * chunk_size), 1) * chunk_size
    return [slice(start, start + size) for start in range(0, X.shape[0], size)]


@contextlib.contextmanager
def counting_from(rows: slice) -> Iterator[None]:
    """An error in a piece numbers its rows from the piece's first."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{error}, counting from row {rows.start}") if rows.start else error from None
