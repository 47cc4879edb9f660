"""Holds Ctrl-C back until the model is between two batches, where it can be saved."""

import contextlib
import signal
import threading
from collections.abc import Iterator
from typing import Any, TypeVar

T = TypeVar("T")


class Interrupts:
    def __init__(self) -> None:
        self.has_come = self._is_waiting = self._can_insist = False

    @contextlib.contextmanager
    def held_back(self) -> Iterator[None]:
        """A request to terminate, as a service manager sends, counts as Ctrl-C."""
        signals = (
            (signal.SIGINT, signal.SIGTERM) if threading.current_thread() is threading.main_thread() else ()
        )
        earlier = {s: signal.signal(s, self._note) for s in signals if signal.getsignal(s) != signal.SIG_IGN}
        try:
            yield
        finally:
            for number, handler in earlier.items():
                signal.signal(number, handler)

    def until_one(self, items: Iterator[T]) -> Iterator[T]:
        """The items, until an interrupt. One that comes during the wait for an item ends the wait."""
        while True:
            try:
                try:
                    self._is_waiting = True
                    item = None if self.has_come else next(items, None)
                finally:
                    self._is_waiting = False
            except KeyboardInterrupt:
                return
            if item is None:
                return
            yield item

    @contextlib.contextmanager
    def unless_repeated(self) -> Iterator[None]:
        """For long work that must come before a save: a second interrupt gives up both."""
        self._can_insist = True
        try:
            yield
        finally:
            self._can_insist = False

    def _note(self, number: int, frame: Any) -> None:
        is_repeated, self.has_come = self.has_come, True
        if self._is_waiting or (is_repeated and self._can_insist):
            self._is_waiting = False
            raise KeyboardInterrupt
