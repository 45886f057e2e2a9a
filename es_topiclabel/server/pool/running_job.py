"""A job inside a worker: its threads, its time budget, and what it reports."""

import logging
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any, TypeVar

from es_topiclabel.base.deadline import Deadline, OutOfTime
from es_topiclabel.base.errors import TopicLabelError
from es_topiclabel.server.pool.messages import Report, State
from es_topiclabel.server.refusals import out_of_time

T = TypeVar("T")
log = logging.getLogger("es_topiclabel.server")

# The library starts a thread for each request, so that none can keep a program from ending. A worker is simply killed,
# and can afford to keep them: a new thread costs most of a millisecond.
_threads = ThreadPoolExecutor(512)
current_job: ContextVar["RunningJob"] = ContextVar("current_job")


@dataclass(frozen=True)
class _JobDeadline(Deadline):
    """Time also runs out when the job's caller leaves."""

    abandoned: Future[None] = field(default_factory=Future)

    @property
    def seconds_left(self) -> float | None:
        return 0 if self.abandoned.done() else super().seconds_left

    def check(self) -> None:
        if self.seconds_left == 0:
            raise OutOfTime

    def run(self, work: Callable[[], T]) -> T:
        self.check()
        outcome: Future[Any] = self.submit(work)
        if outcome not in wait([outcome, self.abandoned], self.seconds_left, FIRST_COMPLETED).done:
            raise OutOfTime
        result: T = outcome.result()
        return result


class RunningJob:
    def __init__(self, number: int, send: Callable[[Report], None]) -> None:
        self._number = number
        self._send = send
        self._abandoned: Future[None] = Future()
        self._lock = threading.Lock()
        self._threads = 0
        self._waiters = 0
        self.has_waited = False

    def start(self, function: Callable[..., Any], *args: Any) -> None:
        self._submit(lambda: self._answer(function, args))

    def abandon(self) -> None:
        self._abandoned.set_result(None)

    def deadline(self, end: float) -> Deadline:
        return _JobDeadline(end, self._submit, self._waiting, abandoned=self._abandoned)

    def _answer(self, function: Callable[..., Any], args: tuple[Any, ...]) -> None:
        current_job.set(self)
        try:
            self._report(State.ANSWERED, function(*args))
        except TopicLabelError as error:
            self._report(State.ANSWERED, error)
        except OutOfTime:
            self._report(State.ANSWERED, out_of_time())
        except BaseException as error:
            log.exception("Clustering failed")
            reason = f"Clustering failed with {type(error).__name__}; see the server's log."
            self._report(State.ANSWERED, TopicLabelError(reason))

    def _submit(self, work: Callable[[], Any]) -> Future[Any]:
        with self._lock:
            self._threads += 1
        outcome = _threads.submit(work)
        outcome.add_done_callback(self._count_ended_thread)
        return outcome

    def _count_ended_thread(self, _: object) -> None:
        with self._lock:
            self._threads -= 1
            if not self._threads:
                self._report(State.ENDED)

    @contextmanager
    def _waiting(self) -> Iterator[None]:
        """The job counts as waiting from when its first thread enters until its last one leaves."""
        with self._lock:
            self._waiters += 1
            self.has_waited = True
            if self._waiters == 1:
                self._report(State.WAITING)
        try:
            yield
        finally:
            with self._lock:
                self._waiters -= 1
                if not self._waiters:
                    self._report(State.WORKING)

    def _report(self, state: State, answer: Any = None) -> None:
        self._send(Report(self._number, state, answer))
