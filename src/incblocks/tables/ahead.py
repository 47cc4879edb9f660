"""Reading in one thread while another learns."""

from collections import deque
from collections.abc import Generator, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

T = TypeVar("T")
_ITEMS_AHEAD = 2


def ahead(items: Iterator[T]) -> Generator[T, None, None]:
    """The same items, and any error in its turn, made a little in advance by a thread."""
    pool = ThreadPoolExecutor(1)
    try:
        futures = deque(pool.submit(next, items, None) for _ in range(_ITEMS_AHEAD))
        while (item := futures.popleft().result()) is not None:
            futures.append(pool.submit(next, items, None))
            yield item
    finally:
        pool.shutdown(cancel_futures=True)
