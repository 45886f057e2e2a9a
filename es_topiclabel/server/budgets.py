"""A job's time budget inside a worker."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any

from es_topiclabel.deadline import Deadline
from es_topiclabel.pipeline.plan import Plan

# The library starts a thread for each request, so that none can keep a program from ending. A worker is simply killed,
# and can afford to keep them: a new thread costs most of a millisecond.
_threads = ThreadPoolExecutor(64)
_running: set[Future[Any]] = set()


@dataclass(frozen=True)
class QueuedPlan(Plan):
    """A plan whose `timeout_ms` began to run when it joined the queue."""

    deadline: float
    """By `time.monotonic`."""

    def new_deadline(self) -> Deadline:
        return Deadline(self.deadline, _submit)


def overdue() -> list[Future[Any]]:
    """Between jobs: the work that ran out of time and has not ended yet."""
    return [work for work in _running.copy() if not work.done()]


def _submit(work: Callable[[], Any]) -> Future[Any]:
    _running.add(outcome := _threads.submit(work))
    outcome.add_done_callback(_running.discard)
    return outcome
