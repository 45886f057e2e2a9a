"""A job's time budget inside a worker."""

import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from dataclasses import dataclass
from typing import Any, TypeVar

from es_topiclabel.deadline import Deadline, OutOfTime
from es_topiclabel.pipeline.plan import Plan
from es_topiclabel.plugin.request import Request

T = TypeVar("T")

# The library starts a thread for each request, so that none can keep a program from ending. A worker is simply killed,
# and can afford to keep them: a new thread costs most of a millisecond.
_threads = ThreadPoolExecutor(64)
_running: set[Future[Any]] = set()


@dataclass(frozen=True)
class QueuedPlan(Plan):
    """A plan whose `timeout_ms` began to run when it joined the queue."""

    deadline: float
    """By `time.monotonic`."""

    def start(self) -> Request:
        request = super().start()
        request._deadline = _WorkerDeadline(max(1, round(1000 * (self.deadline - time.monotonic()))))
        return request


def overdue() -> list[Future[Any]]:
    """Between jobs: the work that ran out of time and has not ended yet."""
    return [work for work in _running.copy() if not work.done()]


class _WorkerDeadline(Deadline):
    def run(self, work: Callable[[], T], share: float = 1.0) -> T:
        assert self._end is not None
        self.check()
        _running.add(outcome := _threads.submit(work))
        outcome.add_done_callback(_running.discard)
        if not wait([outcome], share * (self._end - time.perf_counter())).done:
            raise OutOfTime
        return outcome.result()
