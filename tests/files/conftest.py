import io
import json
import logging
import sys
from typing import NamedTuple

import pytest

from es_topiclabel.cli import main
from es_topiclabel.sources import sample
from es_topiclabel.sources.files import read_records
from tests.support.engine import temporary_index


class Outcome(NamedTuple):
    status: int
    out: str
    err: str

    def json(self):
        assert self.status == 0, self.err
        return json.loads(self.out)


@pytest.fixture
def cli(capsys, monkeypatch):
    """Runs `es-topiclabel` with some arguments."""
    monkeypatch.setattr(logging, "lastResort", logging.lastResort)

    def run(*arguments, stdin=b""):
        monkeypatch.setattr(sys, "argv", ["es-topiclabel", *map(str, arguments)])
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin)))
        with pytest.raises(SystemExit) as stop:
            main()
        return Outcome(stop.value.code, *capsys.readouterr())

    return run


@pytest.fixture(scope="session")
def sample_index(engine_url):
    with temporary_index(engine_url, read_records(sample.PATH)) as name:
        yield name
