"""Threads for the work whose length a caller decides, so that it holds up no other caller's search.

A thread helps only while its work lets go of the interpreter's lock, which one long call into C does not.
"""

import asyncio
import types
from collections.abc import Awaitable, Callable, Coroutine, Generator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from typing import Any, TypeVar, TypeVarTuple

T = TypeVar("T")
Args = TypeVarTuple("Args")

THREAD_FROM_BYTES = 256 * 1024
"""Less data than this is searched, joined or compressed in place."""

# They are apart from the loop's own threads, which plain searches need for gzip and for the engine's address.
_threads = ThreadPoolExecutor(8, "topiclabel-off-loop")


async def off_loop(function: Callable[[*Args], T], *args: *Args) -> T:
    return await asyncio.get_running_loop().run_in_executor(_threads, function, *args)


async def steps_off_loop(work: Coroutine[Any, Any, T]) -> T:
    """Run a coroutine in threads, but for what it hands to `on_loop`. It holds no thread while it waits."""
    resume = partial(work.send, None)
    try:
        while not isinstance(wanted := await off_loop(_step, resume), StopIteration):
            try:
                resume = partial(work.send, await wanted())
            except Exception as error:
                resume = partial(work.throw, error)
    finally:
        with suppress(ValueError):  # A thread is still in its last step.
            work.close()
    result: T = wanted.value
    return result


@types.coroutine
def on_loop(function: Callable[[*Args], Awaitable[T]], *args: *Args) -> Generator[Any, T, T]:
    """The only thing that a coroutine under `steps_off_loop` may wait for."""
    return (yield partial(function, *args))


def _step(resume: Callable[[], Any]) -> Any:
    try:
        return resume()
    except StopIteration as end:  # No future can carry it as an exception.
        return end
