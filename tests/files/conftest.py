import io
import json
import logging
import sys
from typing import NamedTuple

import pytest
from playwright.sync_api import expect, sync_playwright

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


@pytest.fixture(scope="module")  # Playwright holds an event loop, which would be in the way of async tests.
def browser(chromium_path):
    expect.set_options(timeout=20_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium_path)


@pytest.fixture
def problems():
    """Console errors, and requests that left the server. A test that expects one must take it out."""
    found = []
    yield found
    assert found == []


@pytest.fixture
def page(browser, problems):
    permissions = ["clipboard-read", "clipboard-write"]
    with browser.new_context(viewport={"width": 1440, "height": 900}, permissions=permissions) as context:
        page = context.new_page()
        page.on("console", lambda message: message.type in ("error", "warning") and problems.append(message.text))
        page.on("pageerror", lambda error: problems.append(str(error)))
        own = ("http://127.0.0.1:", "data:", "blob:", "file:")
        page.on("request", lambda request: request.url.startswith(own) or problems.append(request.url))
        yield page
