"""The time that a request may spend on its topics."""

import asyncio
import time
from collections.abc import Awaitable
from typing import Any, TypeVar

T = TypeVar("T")


class Budget:
    """A search's clock starts when the user's `page` is there: only from then on do we keep them waiting."""

    def __init__(self, timeout_ms: int, page: asyncio.Future[Any] | None = None) -> None:
        self._seconds = timeout_ms / 1000
        self._page = page
        self._started = None if page else time.monotonic()
        if page:
            page.add_done_callback(lambda _: setattr(self, "_started", time.monotonic()))

    def end(self, share: float = 1) -> float:
        """By `time.monotonic`. Work that begins before the clock does is given the whole time."""
        return (self._started or time.monotonic()) + share * self._seconds

    async def within(self, work: Awaitable[T], share: float = 1, grace: float = 0) -> T:
        """Cancel `work` and raise `TimeoutError` when this share of the time has passed, and `grace` seconds more."""
        task = asyncio.ensure_future(work)
        try:
            if self._page:
                await asyncio.wait([task, self._page], return_when=asyncio.FIRST_COMPLETED)
            return await asyncio.wait_for(task, self.end(share) + grace - time.monotonic())
        finally:
            task.cancel()
