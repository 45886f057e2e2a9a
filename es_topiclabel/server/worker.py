"""A worker process. It runs each job in a thread, and talks to the proxy in pickles on standard input and output."""

import json
import logging
import os
import pickle
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from enum import Enum
from queue import SimpleQueue
from typing import Any, NamedTuple, TypeVar
from weakref import WeakValueDictionary

from es_topiclabel import TopicLabeler, TopicLabelError
from es_topiclabel.base.deadline import Deadline, OutOfTime
from es_topiclabel.server.logs import log_as_json
from es_topiclabel.server.policy import Policy
from es_topiclabel.server.refusals import out_of_time
from es_topiclabel.sources import sample

T = TypeVar("T")
log = logging.getLogger("es_topiclabel.server")

State = Enum("State", "WAITING WORKING ENDED")
# A worker is simply killed, so it can keep its threads: a new one costs most of a millisecond.
_threads = ThreadPoolExecutor(512)
_NOT_FOR_THE_SAMPLE = dict.fromkeys(["fields", "group_by", "timeout_ms", "topics", "selected"])


class Question(NamedTuple):
    method: str
    args: tuple[Any, ...]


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


class Job:
    """The first argument of whatever runs in a worker."""

    TURN = "turn"
    """What to `ask` for before long work: a core."""

    def __init__(self, number: int, policy: Policy, send: Callable[[object], None]) -> None:
        self.policy = policy
        self.inbox: SimpleQueue[tuple[float, Any] | None] = SimpleQueue()
        self.abandoned: Future[None] = Future()
        self.has_waited = False
        self._report: Callable[[object], None] = lambda report: send((number, report))
        self._threads: list[Future[Any]] = []

    def deadline(self) -> Deadline:
        return _JobDeadline(self._end, self._submit, self._waiting, abandoned=self.abandoned)

    def ask(self, method: str, *args: Any) -> Any:
        """Have the proxy do something. Meanwhile the job leaves the worker to others."""
        self._report(Question(method, args))
        return self._receive()

    def run(self) -> None:
        try:
            function, args = self._receive()
            self._report(function(self, *args))
        except (TopicLabelError, OutOfTime) as error:
            self._report(out_of_time() if isinstance(error, OutOfTime) else error)
        except BaseException as error:
            log.exception("Clustering failed")
            self._report(TopicLabelError(f"Clustering failed with {type(error).__name__}; see the server's log."))
        for thread in self._threads:  # Work that ran out of time may still go on, and start more.
            wait([thread])
        self._report(State.ENDED)

    def _receive(self) -> Any:
        if not (message := self.inbox.get()):
            raise OutOfTime
        self._end, value = message
        if isinstance(value, Exception):
            raise value
        return value

    def _submit(self, work: Callable[[], Any]) -> Future[Any]:
        self._threads.append(thread := _threads.submit(work))
        return thread

    @contextmanager
    def _waiting(self) -> Iterator[None]:
        self.has_waited = True
        self._report(State.WAITING)
        try:
            yield
        finally:
            self._report(State.WORKING)


def main() -> None:
    pipe, writing = os.fdopen(os.dup(1), "wb"), threading.Lock()
    os.dup2(2, 1)  # A plugin's print() must not reach the proxy.

    def send(message: object) -> None:
        data = pickle.dumps(message)
        with writing, suppress(BrokenPipeError):
            pipe.writelines([len(data).to_bytes(8), data])
            pipe.flush()

    try:
        _work(send)
    except TopicLabelError as mistake:
        send(mistake)
    except (EOFError, pickle.UnpicklingError):
        pass  # The proxy has gone.
    os._exit(0)  # An ordinary exit would wait for stalled threads.


def _work(send: Callable[[object], None]) -> None:
    settings, topic_sets = pickle.load(sys.stdin.buffer)
    log_as_json(settings.log_level)
    policy = Policy(settings, TopicLabeler(), topic_sets)
    # Load what the operator's options need before a request has to wait for it, and find their mistakes.
    documents = [json.loads(line) for line in sample.PATH.read_bytes().splitlines()]
    for options in policy.configured():
        policy.topics.cluster(documents, **options | _NOT_FOR_THE_SAMPLE)
    send(None)
    jobs: WeakValueDictionary[int, Job] = WeakValueDictionary()
    while True:
        number, message = pickle.load(sys.stdin.buffer)
        if not (job := jobs.get(number)):
            if not message:
                continue
            job = jobs[number] = Job(number, policy, send)
            _threads.submit(job.run)
        job.inbox.put(message)
        if not message:
            job.abandoned.set_result(None)
        del message  # It may hold a large body, and the next may be long in coming.
