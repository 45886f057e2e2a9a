"""Processes that do the clustering, so that no plugin can hold up or bring down the proxy."""

import asyncio
import logging
import os
import pickle
import sys
import time
from asyncio.subprocess import PIPE, Process
from collections.abc import Callable
from contextlib import suppress
from typing import Any, NamedTuple, TypeVar

from es_topiclabel.errors import TopicLabelError
from es_topiclabel.server.refusals import RefusalError
from es_topiclabel.server.settings import Settings

T = TypeVar("T")
log = logging.getLogger("es_topiclabel.server")

# Past its deadline a job has this long to hand in a partial result,
_SECONDS_TO_WRAP_UP = 0.25
# and this long before it counts as stalled and its process is replaced.
SECONDS_TO_STALL = 2
# Each worker is meant to take one core.
_ONE_THREAD = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "TOKENIZERS_PARALLELISM": "false"}
# A worker ignores a terminal's Ctrl-C, to finish the requests under way. A session of its own would do that too, but
# Linux shares the cores out by session: each worker would get as much as the proxy and all beside it.
_PROGRAM = """
import signal
signal.signal(signal.SIGINT, signal.SIG_IGN)
from es_topiclabel.server.worker import main
main()
"""


class _Job(NamedTuple):
    message: bytes
    deadline: float
    outcome: asyncio.Future[Any]


class Workers:
    """A bounded queue in front of supervised processes. They start with `start`, or else with the first job."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._jobs: asyncio.Queue[_Job] = asyncio.Queue()
        self._supervisors: list[asyncio.Task[None]] = []
        self._starting: asyncio.Future[Any] | None = None
        self._busy = 0
        self.ready = 0
        self.restarts = 0

    @property
    def queued(self) -> int:
        return self._jobs.qsize()

    async def start(self) -> None:
        """Return when every worker is warm. Raise if the settings keep them from working."""
        if self._starting is None:
            warm = [asyncio.get_running_loop().create_future() for _ in range(self._settings.workers)]
            self._supervisors = [asyncio.create_task(self._supervise(future)) for future in warm]
            self._starting = asyncio.gather(*warm)
        await asyncio.shield(self._starting)

    async def close(self) -> None:
        for supervisor in self._supervisors:
            supervisor.cancel()
        await asyncio.gather(*self._supervisors, return_exceptions=True)
        self._jobs, self._starting = asyncio.Queue(), None

    async def run(self, function: Callable[..., T], *args: Any, deadline: float | None = None) -> T:
        """Call the module-level `function(topics, *args)` in a worker, by a `time.monotonic` deadline."""
        deadline = deadline or time.monotonic() + self._settings.max_timeout_ms / 1000
        try:
            async with asyncio.timeout(deadline + _SECONDS_TO_WRAP_UP - time.monotonic()):
                await self.start()
                return await self._enqueue(function, args, deadline)
        except TimeoutError:
            raise RefusalError("Clustering did not finish within timeout_ms.", 500, "timeout_exception") from None

    def _enqueue(self, function: Callable[..., T], args: tuple[Any, ...], deadline: float) -> asyncio.Future[T]:
        if self.queued + self._busy >= self._settings.workers + self._settings.queue_size:
            raise RefusalError("Too many requests are waiting to be clustered.", 429, "rejected_execution_exception")
        outcome: asyncio.Future[T] = asyncio.get_running_loop().create_future()
        self._jobs.put_nowait(_Job(pickle.dumps((function, args)), deadline, outcome))
        return outcome

    async def _supervise(self, warm: asyncio.Future[None]) -> None:
        while True:
            try:
                await self._one_life(warm)
            except (TopicLabelError, OSError) as error:
                if not warm.done():
                    warm.set_exception(error)
                    return
                log.error("A worker failed to start", extra={"reason": str(error)})
                await asyncio.sleep(1)
            self.restarts += 1

    async def _one_life(self, warm: asyncio.Future[None]) -> None:
        environment = {**_ONE_THREAD, **os.environ, "PYTHONPATH": os.pathsep.join(sys.path)}
        command = (sys.executable, "-P", "-c", _PROGRAM)
        process = await asyncio.create_subprocess_exec(*command, stdin=PIPE, stdout=PIPE, env=environment, limit=2**22)
        try:
            await _exchange(process, pickle.dumps(self._settings))
            log.info("A worker is ready", extra={"pid": process.pid})
            if not warm.done():
                warm.set_result(None)
            await self._serve_until_exit(process)
            log.warning("A worker ended and is replaced", extra={"pid": process.pid, "status": process.returncode})
        finally:
            _kill(process)
            await process.wait()

    async def _serve_until_exit(self, process: Process) -> None:
        serving = asyncio.create_task(self._serve(process))
        self.ready += 1
        try:
            await process.wait()
        finally:
            self.ready -= 1
            serving.cancel()

    async def _serve(self, process: Process) -> None:
        assert process.stdout
        while not process.stdout.at_eof():
            job = await self._jobs.get()
            if not job.outcome.done():  # Else its caller has left or given up.
                await self._work(process, job)

    async def _work(self, process: Process, job: _Job) -> None:
        patience = job.deadline + SECONDS_TO_STALL - time.monotonic()
        watchdog = asyncio.get_running_loop().call_later(patience, _kill, process)
        self._busy += 1
        outcome: Any = _died()
        try:
            outcome = await _exchange(process, job.message)
        except Exception as error:
            outcome = error
        finally:
            self._busy -= 1
            watchdog.cancel()
            if not job.outcome.done():
                (job.outcome.set_exception if isinstance(outcome, Exception) else job.outcome.set_result)(outcome)


async def _exchange(process: Process, message: bytes) -> Any:
    """Send one message to worker.py and return its answer, or raise it."""
    assert process.stdin
    assert process.stdout
    try:
        process.stdin.write(message)
        size = int.from_bytes(await process.stdout.readexactly(8))
        answer = pickle.loads(await process.stdout.readexactly(size))
    except (EOFError, OSError, RuntimeError):
        raise _died() from None
    if isinstance(answer, TopicLabelError):
        raise answer
    return answer


def _died() -> TopicLabelError:
    return TopicLabelError("The clustering process died.")


def _kill(process: Process) -> None:
    with suppress(ProcessLookupError):
        process.kill()
