"""The time that a search may spend on its topics."""

import asyncio
import time
from collections.abc import Awaitable
from typing import Any, TypeVar

T = TypeVar("T")


class Budget:
    """The clock starts when the user's page is there: only from then on do we keep them waiting."""

    def __init__(self, timeout_ms: int, page: asyncio.Future[Any]) -> None:
        self._seconds = timeout_ms / 1000
        self._page = page
        self._started: float | None = None
        page.add_done_callback(self._start)

    def end(self, share: float = 1) -> float:
        """By `time.monotonic`. Work that begins before the clock does is given the whole time."""
        return (self._started or time.monotonic()) + share * self._seconds

    async def within(self, work: Awaitable[T], share: float = 1) -> T:
        """Cancel `work` and raise `TimeoutError` when this share of the time has passed."""
        task = asyncio.ensure_future(work)
        try:
            await asyncio.wait([task, self._page], return_when=asyncio.FIRST_COMPLETED)
            return await asyncio.wait_for(task, self.end(share) - time.monotonic())
        finally:
            task.cancel()

    def _start(self, _: object) -> None:
        self._started = time.monotonic()
