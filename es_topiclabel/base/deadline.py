"""A request's time budget."""

import math
import time
from collections.abc import Callable
from concurrent.futures import Future, wait
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field, replace
from threading import Thread
from typing import Any, Self, TypeVar

T = TypeVar("T")


class OutOfTime(BaseException):
    """Like a cancellation it is no `Exception`, so a plugin's `except` clause cannot swallow it."""


def in_new_thread(work: Callable[[], T]) -> Future[T]:
    """A daemon thread, so that abandoned work cannot keep a program from ending."""
    outcome: Future[T] = Future()

    def settle() -> None:
        try:
            outcome.set_result(work())
        except BaseException as error:
            outcome.set_exception(error)

    Thread(target=settle, name="topiclabel-deadline", daemon=True).start()
    return outcome


@dataclass(frozen=True)
class Deadline:
    end: float = math.inf
    """By `time.monotonic`."""
    submit: Callable[[Callable[[], Any]], Future[Any]] = in_new_thread
    waiting: Callable[[], AbstractContextManager[object]] = nullcontext
    """Entered while the work only waits for another service."""
    started: float = field(default_factory=time.monotonic)

    @classmethod
    def after(cls, milliseconds: int | None) -> Self:
        return cls() if milliseconds is None else cls(time.monotonic() + milliseconds / 1000)

    @property
    def elapsed_ms(self) -> int:
        return round(1000 * (time.monotonic() - self.started))

    @property
    def seconds_left(self) -> float | None:
        return None if self.end == math.inf else max(self.end - time.monotonic(), 0)

    def share(self, share: float) -> Self:
        """The deadline of a step that may take this share of the time that is left."""
        left = self.seconds_left
        return self if left is None else replace(self, end=self.end - (1 - share) * left)

    def check(self) -> None:
        if time.monotonic() > self.end:
            raise OutOfTime

    def run(self, work: Callable[[], T]) -> T:
        """Work that overruns is abandoned, and ends at its next check."""
        if self.end == math.inf:
            return work()
        self.check()
        outcome: Future[T] = self.submit(work)
        if not wait([outcome], self.seconds_left).done:
            raise OutOfTime
        return outcome.result()
