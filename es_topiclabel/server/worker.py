"""A worker process. It reads pickled jobs from its parent on standard input, and answers on standard output."""

import logging
import os
import pickle
import sys
import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from contextlib import suppress
from typing import Any, BinaryIO

from es_topiclabel import TopicLabeler, TopicLabelError
from es_topiclabel.server import budgets
from es_topiclabel.server.jobs import warm_up
from es_topiclabel.server.logs import log_as_json
from es_topiclabel.server.workers import SECONDS_TO_STALL


def main() -> None:
    with suppress(EOFError, BrokenPipeError):  # The parent has gone.
        _work()
    os._exit(0)  # An ordinary exit would wait for stalled threads.


def _work() -> None:
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # A plugin's print() must not reach the parent.
    settings = pickle.load(sys.stdin.buffer)
    log_as_json(settings.log_level)
    topics = TopicLabeler()
    _answer(answers, warm_up, topics, settings)
    working = threading.Lock()
    while True:
        function, args = pickle.load(sys.stdin.buffer)
        with working:
            _answer(answers, function, topics, *args)
        if overdue := budgets.overdue():
            threading.Thread(target=_retire_if_stalled, args=(overdue, working), daemon=True).start()


def _answer(answers: BinaryIO, function: Callable[..., Any], *args: Any) -> None:
    try:
        message = pickle.dumps(function(*args))
    except TopicLabelError as error:
        message = pickle.dumps(error)
    except Exception as error:
        logging.getLogger("es_topiclabel.server").exception("Clustering failed")
        message = pickle.dumps(TopicLabelError(f"Clustering failed with {type(error).__name__}; see the server's log."))
    answers.write(len(message).to_bytes(8) + message)
    answers.flush()


def _retire_if_stalled(overdue: list[Future[Any]], working: threading.Lock) -> None:
    """Work that ran out of time is abandoned in a thread. If that never ends, only a new process is rid of it."""
    if wait(overdue, SECONDS_TO_STALL).not_done:
        with working:
            os._exit(1)
