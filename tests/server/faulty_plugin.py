"""Methods that misbehave, installed for the servers under test."""

import ctypes
import os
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


@hookimpl
def register_methods(register):
    register(Faulty)
    register(Stalling)
