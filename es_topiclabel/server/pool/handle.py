"""The proxy's hold on one worker process, and on the jobs that it was given."""

import asyncio
import logging
import math
import os
import sys
import time
from asyncio.subprocess import PIPE
from collections.abc import Callable, Hashable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from es_topiclabel.base.errors import TopicLabelError
from es_topiclabel.server.off_loop import THREAD_FROM_BYTES, off_loop
from es_topiclabel.server.pool.messages import Abandon, Report, State, pickled, unpickled
from es_topiclabel.server.settings import Settings

log = logging.getLogger("es_topiclabel.server")

# Work that goes on this long after its deadline, or after its caller has left, ends only with its process.
_SECONDS_TO_STALL = 2
# A job that has worked this long shares its process with one more, so that short jobs get past long ones.
_SECONDS_ALONE = 1
_SECONDS_BETWEEN_CHECKS = 0.1
_MAX_OPEN_JOBS = 32
# Each worker is meant to take one core.
_ONE_THREAD = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "TOKENIZERS_PARALLELISM": "false"}
# A terminal or a service manager signals every process, but a worker must finish the requests under way. A session of
# its own would shield it too, but Linux shares the cores out by session: each worker would get as much as the proxy.
_PROGRAM = """
import signal
signal.signal(signal.SIGINT, signal.SIG_IGN)
signal.signal(signal.SIGTERM, signal.SIG_IGN)
from es_topiclabel.server.pool.worker import main
main()
"""


@dataclass(eq=False)
class Job:
    number: int
    message: list[bytes]
    deadline: float
    caller: Hashable
    outcome: asyncio.Future[Any] = field(default_factory=asyncio.Future)
    is_answered: bool = False
    is_waiting: bool = False
    working_since: float = math.inf
    abandoned_at: float = math.inf

    @property
    def is_stalled(self) -> bool:
        due = self.deadline if self.is_waiting else min(self.deadline, max(self.abandoned_at, self.working_since))
        return time.monotonic() > due + _SECONDS_TO_STALL

    def settle(self, answer: Any) -> None:
        if not self.outcome.done():
            (self.outcome.set_exception if isinstance(answer, Exception) else self.outcome.set_result)(answer)


class Worker:
    """`on_change` is called whenever it may have room for another job."""

    def __init__(self, settings: Settings, on_change: Callable[[], None]) -> None:
        self._settings = settings
        self._on_change = on_change
        self._jobs = {0: Job(0, [], math.inf, None)}
        self.warm = self._jobs[0].outcome
        self.retired = asyncio.Event()

    @property
    def working(self) -> list[Job]:
        """The jobs that need its core."""
        return [job for job in self._jobs.values() if not (job.is_answered or job.is_waiting)]

    @property
    def has_room(self) -> bool:
        working, long_ago = self.working, time.monotonic() - _SECONDS_ALONE
        if self.retired.is_set() or len(self._jobs) >= _MAX_OPEN_JOBS or len(working) > 1:
            return False
        return all(job.working_since < long_ago and not job.outcome.done() for job in working)

    def take(self, job: Job) -> None:
        self._jobs[job.number], job.working_since = job, time.monotonic()
        self._send(job.message)
        job.message = []
        job.outcome.add_done_callback(lambda outcome: self._abandon(job) if outcome.cancelled() else None)

    async def live(self) -> None:
        """Run the process until it dies, or until it has stalled and no caller waits for it any more."""
        environment = {**_ONE_THREAD, **os.environ, "PYTHONPATH": os.pathsep.join(sys.path)}
        try:
            self.process = await asyncio.create_subprocess_exec(
                sys.executable, "-P", "-c", _PROGRAM, stdin=PIPE, stdout=PIPE, env=environment, limit=2**22
            )
        except OSError as error:
            self.warm.set_exception(error)
            return
        reading = asyncio.create_task(self._read_reports())
        try:
            self._send(pickled(self._settings))
            while not (reading.done() or (self.retired.is_set() and self._is_unwanted)):
                await asyncio.wait([reading], timeout=_SECONDS_BETWEEN_CHECKS)
                if any(job.is_stalled for job in self._jobs.values()):
                    self.retired.set()
                self._on_change()
        finally:
            self.retired.set()
            reading.cancel()
            for job in self._jobs.values():
                job.settle(TopicLabelError("The clustering process died."))
            with suppress(ProcessLookupError):
                self.process.kill()
            await self.process.wait()
        if not self.warm.exception():
            log.warning("A worker ended", extra={"pid": self.process.pid, "status": self.process.returncode})

    @property
    def _is_unwanted(self) -> bool:
        return all(job.outcome.done() for job in self._jobs.values())

    async def _read_reports(self) -> None:
        assert self.process.stdout
        with suppress(EOFError, OSError):
            while True:
                size = int.from_bytes(await self.process.stdout.readexactly(8))
                data = await self.process.stdout.readexactly(size)
                self._note(await off_loop(unpickled, data) if size >= THREAD_FROM_BYTES else unpickled(data))
                self._on_change()

    def _note(self, report: Report) -> None:
        if not (job := self._jobs.get(report.job)):
            return  # A thread that a plugin started has outlived its job.
        if report.state is State.ENDED:
            del self._jobs[job.number]
        elif report.state is State.ANSWERED:
            job.is_answered = True
            job.settle(report.answer)
        else:
            job.is_waiting, job.working_since = report.state is State.WAITING, time.monotonic()

    def _abandon(self, job: Job) -> None:
        job.abandoned_at = time.monotonic()
        self._send(pickled(Abandon(job.number)))

    def _send(self, parts: list[bytes]) -> None:
        assert self.process.stdin
        with suppress(OSError, RuntimeError):  # It has died, which `live` is about to learn.
            for part in parts:
                self.process.stdin.write(part)
