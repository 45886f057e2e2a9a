"""What the proxy and a worker say to each other. Both sides are ours, so messages are pickles."""

import io
import pickle
from collections.abc import Callable
from enum import Enum, auto
from types import SimpleNamespace
from typing import Any, NamedTuple


class Call(NamedTuple):
    """To a worker: start a job."""

    job: int
    function: Callable[..., Any]
    args: tuple[Any, ...]


class Abandon(NamedTuple):
    """To a worker: nobody waits for this job any more."""

    job: int


class State(Enum):
    WORKING = auto()
    WAITING = auto()
    """It waits for another service, and needs no core."""
    ANSWERED = auto()
    """Work that ran out of time may still go on in a thread."""
    ENDED = auto()


class Report(NamedTuple):
    """From a worker: a job's new state."""

    job: int
    state: State
    answer: Any = None
    """With `ANSWERED`, the job's result or its `TopicLabelError`."""


def pickled(message: object) -> list[bytes]:
    """In parts, among which a large body stands uncopied. Between two parts, other threads get their turn."""
    parts: list[bytes] = []
    pickle.dump(message, SimpleNamespace(write=lambda part: parts.append(part)), pickle.HIGHEST_PROTOCOL)
    return parts


def unpickled(data: bytes) -> Any:
    """It reads part by part through Python code, which gives other threads their turn."""
    file = io.BytesIO(data)
    return pickle.load(SimpleNamespace(read=lambda size: file.read(size), readline=file.readline))
