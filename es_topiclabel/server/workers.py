"""Processes that do the clustering, so that no plugin can hold up or bring down the proxy."""

import asyncio
import logging
import time
from collections.abc import Callable, Coroutine, Hashable
from itertools import count
from typing import Any, TypeVar

from starlette.requests import Request

from es_topiclabel.base.errors import TopicLabelError
from es_topiclabel.server.pool.handle import Job, Worker
from es_topiclabel.server.pool.messages import Call, pickled
from es_topiclabel.server.refusals import RefusalError, out_of_time
from es_topiclabel.server.settings import Settings

T = TypeVar("T")
log = logging.getLogger("es_topiclabel.server")

# Past its deadline a job has this long to hand in a partial result.
_SECONDS_TO_WRAP_UP = 0.25


def caller_of(request: Request) -> Hashable:
    """The connection that a request came on, or the request itself where the server does not tell."""
    return request.client or id(request.scope)


class Workers:
    """A bounded queue in front of supervised processes. They start with `start`, or else with the first job."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._queue: list[Job] = []
        self._workers: list[Worker] = []
        self._tasks: set[asyncio.Task[None]] = set()
        self._starting: asyncio.Future[Any] | None = None
        self._numbers = count(1)
        self.restarts = 0

    @property
    def ready(self) -> int:
        return len(self._workers)

    @property
    def queued(self) -> int:
        return len(self._queue)

    async def start(self) -> None:
        """Return when every worker is warm. Raise if the settings keep them from working."""
        if self._starting is None:
            warm = [asyncio.get_running_loop().create_future() for _ in range(self._settings.workers)]
            for future in warm:
                self._in_background(self._supervise(future))
            self._starting = asyncio.gather(*warm)
        await asyncio.shield(self._starting)

    async def close(self) -> None:
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)
        self._starting = None

    async def run(
        self, function: Callable[..., T], *args: Any, deadline: float | None = None, caller: Hashable = None
    ) -> T:
        """Call the module-level `function(topics, *args)` in a worker, by a `time.monotonic` deadline.

        The jobs of one `caller` leave a worker to the others. Cancelling this call stops the job.
        """
        deadline = deadline or time.monotonic() + self._settings.max_timeout_ms / 1000
        number = next(self._numbers)
        job = Job(number, pickled(Call(number, function, args)), deadline, caller or number)
        try:
            async with asyncio.timeout(deadline + _SECONDS_TO_WRAP_UP - time.monotonic()):
                await self.start()
                self._enqueue(job)
                result: T = await job.outcome
                return result
        except TimeoutError:
            raise out_of_time() from None
        finally:
            if job in self._queue:
                self._queue.remove(job)

    def _enqueue(self, job: Job) -> None:
        if job.deadline < time.monotonic():  # Its worker would count as stalled.
            raise TimeoutError
        if self.queued + len(self._working()) >= self._settings.workers + self._settings.queue_size:
            raise RefusalError("Too many requests are waiting to be clustered.", 429, "rejected_execution_exception")
        self._queue.append(job)
        self._dispatch()

    def _dispatch(self) -> None:
        """Hand out the queued jobs in their order, passing over those whose caller has its share."""
        share = max(self._settings.workers - 1, 1)
        for job in self._queue.copy():
            if not (free := [worker for worker in self._workers if worker.has_room]):
                return
            if not job.outcome.done() and sum(other.caller == job.caller for other in self._working()) < share:
                self._queue.remove(job)
                min(free, key=lambda worker: len(worker.working)).take(job)

    def _working(self) -> list[Job]:
        return [job for worker in self._workers for job in worker.working]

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
        """A retired worker still finishes what callers wait for, beside the one that replaces it."""
        worker = Worker(self._settings, self._dispatch)
        self._in_background(worker.live())
        try:
            await worker.warm
            log.info("A worker is ready", extra={"pid": worker.process.pid})
            self._workers.append(worker)
            if not warm.done():
                warm.set_result(None)
            self._dispatch()
            await worker.retired.wait()
        finally:
            worker.retired.set()
            if worker in self._workers:
                self._workers.remove(worker)

    def _in_background(self, work: Coroutine[Any, Any, None]) -> None:
        self._tasks.add(task := asyncio.create_task(work))
        task.add_done_callback(self._tasks.discard)
