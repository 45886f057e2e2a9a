"""Processes that do the clustering, so that no plugin can hold up or bring down the proxy.

The pools of pebble, anyio and the standard library give a job a whole process, and stop it only by killing that. Here
jobs that wait for a service share a process, and one whose caller has left ends without costing the warm models.
"""

import asyncio
import logging
import math
import os
import pickle
import sys
import time
from asyncio.subprocess import PIPE, Process
from collections.abc import Awaitable, Callable, Hashable
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import count
from typing import Any, TypeVar

from starlette.requests import Request

from es_topiclabel.base.errors import TopicLabelError
from es_topiclabel.server.budget import Budget
from es_topiclabel.server.refusals import RefusalError, out_of_time
from es_topiclabel.server.worker import Job, Question, State

T = TypeVar("T")
log = logging.getLogger("es_topiclabel.server")

# Past its deadline a job has this long to hand in a partial result.
_SECONDS_TO_WRAP_UP = 0.25
# Work that goes on this long after its deadline, or after its caller has left, ends only with its process.
_SECONDS_TO_STALL = 2
# A job that has worked this long shares its process with one more, so that short jobs get past long ones.
_SECONDS_ALONE = 1
_SECONDS_BETWEEN_CHECKS = 0.1
_MAX_OPEN_JOBS = 32
_DIED = "The clustering process died."
# Each worker is meant to take one core.
_ONE_THREAD = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "TOKENIZERS_PARALLELISM": "false"}
# A terminal or a service manager signals every process, but a worker must finish the requests under way. A session of
# its own would shield it too, but Linux shares the cores out by session: each worker would get as much as the proxy.
_PROGRAM = """import signal
for number in (signal.SIGINT, signal.SIGTERM): signal.signal(number, signal.SIG_IGN)
import es_topiclabel.server.worker as worker; worker.main()"""


@dataclass(eq=False)
class _Job:
    caller: Hashable
    is_vital: bool
    number: int = field(default_factory=count().__next__)
    worker: "_Worker | None" = None
    turn: asyncio.Event = field(default_factory=asyncio.Event)
    reports: asyncio.Queue[Any] = field(default_factory=asyncio.Queue)
    waits: int = 0
    """While it waits for anything, it needs no core."""
    working_since: float = math.inf
    due: float = math.inf
    is_wanted: bool = True


@dataclass(eq=False)
class _Worker:
    process: Process
    jobs: dict[int, _Job] = field(default_factory=dict)

    @property
    def working(self) -> list[_Job]:
        return [job for job in self.jobs.values() if not job.waits]

    def has_room(self, job: _Job) -> bool:
        if not job.worker and (len(self.jobs) >= _MAX_OPEN_JOBS or len(self.working) > 1):
            return False
        return all(one.is_wanted and one.working_since < time.monotonic() - _SECONDS_ALONE for one in self.working)

    def send(self, message: object) -> None:
        assert self.process.stdin
        with suppress(OSError, RuntimeError):  # It has died, which `listen` is about to learn.
            self.process.stdin.write(pickle.dumps(message))

    async def receive(self) -> Any:
        assert self.process.stdout
        size = int.from_bytes(await self.process.stdout.readexactly(8))
        return pickle.loads(await self.process.stdout.readexactly(size))

    async def listen(self, on_change: Callable[[], None]) -> None:
        """Take reports until the process ends."""
        with suppress(EOFError, OSError):
            while True:
                number, report = await self.receive()
                if report is State.ENDED:
                    del self.jobs[number]
                elif job := self.jobs.get(number):  # A thread that a plugin started may outlive its job.
                    job.waits += -1 if report is State.WORKING else 1
                    job.working_since = time.monotonic()
                    if not isinstance(report, State):
                        job.reports.put_nowait(report)
                        job.due = math.inf if isinstance(report, Question) and job.is_wanted else job.due
                on_change()


class Workers:
    """A bounded queue in front of supervised processes. They start with `start`, or else with the first job."""

    def __init__(self, size: int, queue_size: int, setup: object) -> None:
        self._size, self._queue_size, self._setup = size, queue_size, setup
        self.queue: list[_Job] = []
        self.ready: list[_Worker] = []
        self.on_restart: Callable[[], None] = lambda: None
        self._lives: set[asyncio.Task[None]] = set()
        self._starting: asyncio.Future[Any] | None = None

    async def start(self) -> None:
        """Return when every worker is warm. Raise if the settings keep them from working."""
        self._starting = self._starting or asyncio.gather(*(self._spawn() for _ in range(self._size)))
        await asyncio.shield(self._starting)

    async def close(self) -> None:
        for life in self._lives:
            life.cancel()
        await asyncio.gather(*self._lives, return_exceptions=True)
        self._starting = None

    async def run(
        self,
        request: Request,
        budget: Budget,
        function: Callable[..., T],
        *args: Any,
        server: object = None,
        is_vital: bool = False,
    ) -> T:
        """Call the module-level `function(job, *args)` in a worker. Cancelling this call stops the job.

        The job may `ask` for the methods of `server`. A full queue does not refuse a job that `is_vital`.
        """
        job = _Job(request.client or id(request.scope), is_vital)
        try:
            result: T = await budget.within(self._run(job, budget, (function, args), server), grace=_SECONDS_TO_WRAP_UP)
        except TimeoutError:
            raise out_of_time() from None
        return result

    async def _run(self, job: _Job, budget: Budget, message: object, server: object) -> Any:
        await self.start()
        if not job.is_vital and len(self.queue) + len(self._working()) >= self._size + self._queue_size:
            raise RefusalError("Too many requests are waiting to be clustered.", 429, "rejected_execution_exception")
        if budget.end() < time.monotonic():
            raise TimeoutError
        is_called = False
        try:
            await self._take_turn(job)
            is_called = True
            while job.worker:
                job.waits, job.working_since, job.due = 0, time.monotonic(), max(budget.end(), time.monotonic())
                job.worker.send((job.number, (budget.end(), message)))
                if not isinstance(report := await job.reports.get(), Question):
                    break
                if report.method == Job.TURN:
                    await self._take_turn(job)
                else:
                    message = await _outcome(getattr(server, report.method)(*report.args))
        finally:
            job.is_wanted = False
            if job.worker and not is_called:  # It was cancelled as its first turn came.
                del job.worker.jobs[job.number]
            elif job.worker:
                # A job that waits for a service cannot look at the time.
                job.due = job.due if job.waits and job.due < math.inf else min(job.due, time.monotonic())
                job.worker.send((job.number, None))
        if isinstance(report, Exception):
            raise report
        return report

    async def _take_turn(self, job: _Job) -> None:
        """Jobs that have begun go first."""
        job.turn.clear()
        self.queue.insert(sum(bool(one.worker) for one in self.queue) if job.worker else len(self.queue), job)
        try:
            self._dispatch()
            await job.turn.wait()
        finally:
            self.queue = [one for one in self.queue if one is not job]

    def _dispatch(self) -> None:
        """Give the queued jobs their turns. Those of one caller leave a worker to the others."""
        for job in self.queue.copy():
            free = [worker for worker in ([job.worker] if job.worker else self.ready) if worker.has_room(job)]
            if free and sum(other.caller == job.caller for other in self._working()) < max(self._size - 1, 1):
                job.worker = min(free, key=lambda worker: (len(worker.working), len(worker.jobs)))
                job.worker.jobs[job.number], job.waits, job.working_since = job, 0, time.monotonic()
                self.queue.remove(job)
                job.turn.set()

    def _working(self) -> list[_Job]:
        return [job for worker in self.ready for job in worker.working]

    def _spawn(self, *, is_replacement: bool = False) -> asyncio.Future[None]:
        warm: asyncio.Future[None] = asyncio.Future()
        self._lives.add(life := asyncio.create_task(self._live(warm, is_replacement)))
        life.add_done_callback(self._lives.discard)
        if is_replacement:
            self.on_restart()
        return warm

    async def _live(self, warm: asyncio.Future[None], is_replacement: bool) -> None:
        environment = {**_ONE_THREAD, **os.environ, "PYTHONPATH": os.pathsep.join(sys.path)}
        command, process = (sys.executable, "-P", "-c", _PROGRAM), None
        try:
            process = await asyncio.create_subprocess_exec(
                *command, stdin=PIPE, stdout=PIPE, env=environment, limit=2**22
            )
            (worker := _Worker(process)).send(self._setup)
            if mistake := await worker.receive():
                raise mistake
            log.info("A worker is ready", extra={"pid": process.pid})
            warm.set_result(None)
            await self._supervise(worker)
            log.warning("A worker ended", extra={"pid": process.pid, "status": process.returncode})
        except (TopicLabelError, OSError, EOFError) as error:
            if not is_replacement:
                return warm.set_exception(TopicLabelError(_DIED) if isinstance(error, EOFError) else error)
            log.error("A worker failed to start", extra={"reason": str(error)})
            await asyncio.sleep(1)
            self._spawn(is_replacement=True)
        finally:
            if process:
                with suppress(ProcessLookupError):
                    process.kill()
                await process.wait()

    async def _supervise(self, worker: _Worker) -> None:
        """A worker that has stalled still finishes what callers wait for, beside the one that replaces it."""
        self.ready.append(worker)
        listening, jobs = asyncio.create_task(worker.listen(self._dispatch)), worker.jobs.values()
        try:
            while not listening.done() and (worker in self.ready or any(job.is_wanted for job in jobs)):
                self._dispatch()
                await asyncio.wait([listening], timeout=_SECONDS_BETWEEN_CHECKS)
                has_stalled = any(job.due + _SECONDS_TO_STALL < time.monotonic() for job in jobs)
                if worker in self.ready and (has_stalled or listening.done()):
                    self.ready.remove(worker)
                    self._spawn(is_replacement=True)
        finally:
            listening.cancel()
            self.ready = [one for one in self.ready if one is not worker]
            for job in jobs:
                job.reports.put_nowait(TopicLabelError(_DIED))
                job.turn.set()


async def _outcome(work: Awaitable[Any]) -> Any:
    try:
        return await work
    except TopicLabelError as error:
        return error
