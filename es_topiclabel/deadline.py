"""A request's time budget."""

import time
from collections.abc import Callable
from concurrent.futures import Future, wait
from threading import Thread
from typing import TypeVar

T = TypeVar("T")


class OutOfTime(BaseException):
    """Like a cancellation it is no `Exception`, so a plugin's `except` clause cannot swallow it."""


class Deadline:
    def __init__(self, budget_ms: int | None) -> None:
        self._started = time.perf_counter()
        self._end = None if budget_ms is None else self._started + budget_ms / 1000

    @property
    def elapsed_ms(self) -> int:
        return round(1000 * (time.perf_counter() - self._started))

    def check(self) -> None:
        if self._end is not None and time.perf_counter() > self._end:
            raise OutOfTime

    def run(self, work: Callable[[], T], share: float = 1.0) -> T:
        """Give `work` a share of the time that is left. Work that overruns is abandoned, and ends at its next check."""
        if self._end is None:
            return work()
        self.check()
        outcome: Future[T] = Future()

        def settle() -> None:
            try:
                outcome.set_result(work())
            except BaseException as error:
                outcome.set_exception(error)

        Thread(target=settle, name="topiclabel-deadline", daemon=True).start()
        if not wait([outcome], share * (self._end - time.perf_counter())).done:
            raise OutOfTime
        return outcome.result()
