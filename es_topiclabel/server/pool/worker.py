"""A worker process. It reads messages from its parent on standard input, and reports on standard output."""

import os
import pickle
import sys
import threading
from contextlib import suppress

from es_topiclabel import TopicLabeler
from es_topiclabel.server.jobs import warm_up
from es_topiclabel.server.logs import log_as_json
from es_topiclabel.server.pool.messages import Call, Report, State
from es_topiclabel.server.pool.running_job import RunningJob


def main() -> None:
    with suppress(EOFError, pickle.UnpicklingError):  # The parent has gone.
        _work()
    os._exit(0)  # An ordinary exit would wait for stalled threads.


def _work() -> None:
    pipe, writing = os.fdopen(os.dup(1), "wb"), threading.Lock()
    os.dup2(2, 1)  # A plugin's print() must not reach the parent.
    jobs: dict[int, RunningJob] = {}

    def send(report: Report) -> None:
        if report.state is State.ENDED:
            del jobs[report.job]
        message = pickle.dumps(report)
        with writing, suppress(BrokenPipeError):
            pipe.writelines([len(message).to_bytes(8), message])
            pipe.flush()

    settings = pickle.load(sys.stdin.buffer)
    log_as_json(settings.log_level)
    topics, message = TopicLabeler(), Call(0, warm_up, (settings,))
    while True:
        if isinstance(message, Call):
            jobs[message.job] = RunningJob(message.job, send)
            jobs[message.job].start(message.function, topics, *message.args)
        elif job := jobs.get(message.job):
            job.abandon()
        del message  # It may hold a large body, and the next may be long in coming.
        message = pickle.load(sys.stdin.buffer)
