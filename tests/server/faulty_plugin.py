"""Methods that misbehave, installed for the servers under test."""

import ctypes
import os
import threading
import time
from pathlib import Path
from typing import Annotated

from es_topiclabel.plugin import Clusterer, Labeler, OperatorOnly, hookimpl


class Faulty(Clusterer):
    name = "faulty"
    paradigm = "data-centric"
    fault: str = "none"
    started: str | None = None
    model: Annotated[str, OperatorOnly] | None = None

    def cluster(self, corpus, request):
        print("Noise on standard output.")
        if self.started:
            Path(self.started).touch()
        if self.fault == "raise":
            raise ValueError("no luck")
        if self.fault == "exit":
            os._exit(3)
        if self.fault == "slow":
            time.sleep(1.5)
        if self.fault == "freeze":
            ctypes.PyDLL(None).sleep(600)  # It keeps the interpreter's lock.
        return []


class Stalling(Labeler):
    name = "stalling"
    paradigm = "data-centric"

    def label(self, corpus, groups, request):
        time.sleep(600)


class Gated(Labeler):
    """Ends when the file `open` is in its folder, and leaves marks there."""

    name = "gated"
    paradigm = "data-centric"
    folder: Path = Path()
    job: str = ""
    manner: str = "work"

    def label(self, corpus, groups, request):
        try:
            if self.manner == "wait":
                self._wait_in_two_threads(request)
            else:
                self._until_open(request.check_time if self.manner == "work" else lambda: None)
        finally:
            (self.folder / f"{self.job}.ended").touch()
        return request.labeler("auto").label(corpus, groups, request)

    def _wait_in_two_threads(self, request):
        """The first to enter leaves while the second still waits."""
        both_wait = threading.Barrier(2)

        def wait_briefly():
            with request.waiting():
                both_wait.wait()

        (brief := threading.Thread(target=wait_briefly)).start()
        with request.waiting():
            both_wait.wait()
            brief.join()
            self._until_open(lambda: None)

    def _until_open(self, check):
        (self.folder / f"{self.job}.started").touch()
        while not (self.folder / "open").exists():
            check()
            time.sleep(0.02)


@hookimpl
def register_methods(register):
    register(Faulty)
    register(Stalling)
    register(Gated)
