import os
import re

import pytest
from playwright.sync_api import expect, sync_playwright

from es_topiclabel.sources import sample
from es_topiclabel.sources.files import read_records
from tests.support.engine import temporary_index
from tests.support.server import Server
from tests.workbench.driving import TICKETS, Workbench

PLUGIN = '''
import time
from typing import Literal
from es_topiclabel.plugin import Label, Labeler, hookimpl

class Numbering(Labeler):
    """Numbers the groups."""
    name = "numbering"
    paradigm = "keyword"
    noun: Literal["Pile", "Heap"] = "Pile"
    first: int = 1

    def label(self, corpus, groups, request):
        origin = {"path": ["Things", self.noun], "confidence": 0.5}
        names = [f"{self.noun} {self.first + at}" for at in range(len(groups))]
        return [[Label(name, origin=origin, summary=f"All about {name}.")] for name in names]

class Slow(Numbering):
    """Takes its time."""
    name = "slow"

    def label(self, corpus, groups, request):
        time.sleep(1)
        return super().label(corpus, groups, request)

@hookimpl
def register_methods(register):
    register(Numbering)
    register(Slow)
'''


@pytest.fixture(scope="package")
def with_plugin(tmp_path_factory):
    """An environment in which one more plugin is installed."""
    folder = tmp_path_factory.mktemp("site")
    (folder / "numbering.py").write_text(PLUGIN)
    (metadata := folder / "numbering-1.0.dist-info").mkdir()
    (metadata / "METADATA").write_text("Name: numbering\nVersion: 1.0\n")
    (metadata / "entry_points.txt").write_text("[es_topiclabel]\nnumbering = numbering\n")
    return os.environ | {"PYTHONPATH": str(folder)}


@pytest.fixture(scope="package")
def url(engine_url, with_plugin):
    with Server("--upstream", engine_url, "--timeout-ms", 60_000, env=with_plugin) as server:
        yield f"{server.url}/_topiclabel/"


@pytest.fixture(scope="package")
def sample_index(engine_url):
    with temporary_index(engine_url, read_records(sample.PATH)) as name:
        yield name


@pytest.fixture(scope="package")
def tickets_index(engine_url):
    with temporary_index(engine_url, TICKETS) as name:
        yield name


@pytest.fixture(scope="module")  # Playwright holds an event loop, which would be in the way of async tests.
def browser(chromium_path):
    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium_path)


@pytest.fixture
def new_page(browser):
    """Opens pages, and fails the test on a script's error or on a request that leaves this machine."""
    problems, contexts = [], []

    def on_console(message):
        # The browser itself logs each refused request.
        if message.type in ("error", "warning") and not re.match("Failed to load resource", message.text):
            problems.append(message.text)

    def opened(**settings):
        permissions = ["clipboard-read", "clipboard-write"]
        contexts.append(
            browser.new_context(viewport={"width": 1280, "height": 720}, permissions=permissions, **settings)
        )
        page = contexts[-1].new_page()
        page.on("console", on_console)
        page.on("pageerror", lambda error: problems.append(str(error)))
        own = ("http://127.0.0.1:", "data:", "blob:", "file:")
        page.on("request", lambda request: request.url.startswith(own) or problems.append(request.url))
        return page

    yield opened
    for context in contexts:
        context.close()
    assert problems == []


@pytest.fixture
def page(new_page):
    return new_page()


@pytest.fixture
def bench(page, url):
    return Workbench(page, url)


@pytest.fixture
def mercury(bench, sample_index):
    return bench.open(sample_index, "mercury")
