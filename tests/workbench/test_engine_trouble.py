"""The page in front of an engine that is down, hangs, or asks for a login."""

import base64
import threading
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect

from tests.support.server import Server
from tests.support.shim import elasticsearch_shim
from tests.workbench.driving import Workbench

LOGIN = {"username": "ada", "password": "correct horse"}


@pytest.fixture(scope="module")
def front(engine_url):
    """A server whose engine does what `front.guard` says."""
    front = SimpleNamespace(guard=None)
    with (
        elasticsearch_shim(engine_url, guard=lambda *request: front.guard and front.guard(*request)) as shim,
        Server("--upstream", shim) as server,
    ):
        front.url = f"{server.url}/_topiclabel/"
        yield front


def hang_up(*_):
    raise ConnectionAbortedError


def refusal(status, reason):
    headers = {"WWW-Authenticate": 'Basic realm="security"'} if status == 401 else {}
    return status, headers, {"error": {"root_cause": [{"type": "security_exception", "reason": reason}]}}


def needs_login(method, path, headers, body):
    expected = base64.b64encode(":".join(LOGIN.values()).encode()).decode()
    return headers.get("Authorization") != f"Basic {expected}" and refusal(401, "missing credentials")


def test_an_engine_that_is_down_is_reported_and_found_again(page, front, sample_index):
    front.guard = hang_up
    page.goto(front.url)
    bench = Workbench(page, front.url)
    expect(page.get_by_role("alert")).to_contain_text("The search engine cannot be reached")
    bench.button("Use the sample").click()
    expect(bench.topics.first).to_be_visible()
    page.go_back()
    expect(page.get_by_role("alert")).to_be_visible()

    front.guard = None
    bench.button("Try again").click()
    expect(page.get_by_role("option", name=sample_index)).to_be_attached()


def test_a_hung_engine_is_reported_and_can_be_left(page, front, sample_index):
    front.guard, recovered = None, threading.Event()
    bench = Workbench(page, front.url).open(sample_index, "java")
    front.guard = lambda *_: recovered.wait(60) and None
    try:
        bench.query.fill("bass")
        bench.query.press("Enter")
        expect(page.locator("#waiting")).to_contain_text("The search engine is not answering.")
        bench.button("Cancel").click()
        expect(bench.notice).to_contain_text("Cancelled")
    finally:
        recovered.set()
    bench.button("Try again").click()
    expect(bench.hits.first).to_contain_text("bass", ignore_case=True)


def test_the_browsers_login_reaches_the_engine(new_page, front, tickets_index):
    front.guard = needs_login
    bench = Workbench(new_page(http_credentials=LOGIN), front.url).open(tickets_index)
    bench.topics.first.click()
    expect(bench.page.locator("#hits")).to_contain_text("of 100 are shown")
    expect(bench.page.get_by_role("option", name=tickets_index)).to_be_attached()


def test_a_wrong_login_is_named_as_the_cause(new_page, front):
    front.guard = needs_login
    page = new_page(http_credentials=LOGIN | {"password": "wrong"})
    page.goto(front.url)
    expect(page.get_by_role("alert")).to_contain_text("The search engine asks for a login")
    expect(page.get_by_role("treeitem")).to_have_count(0)


def test_a_login_that_may_only_search_can_name_its_index(new_page, front, sample_index):
    front.guard = lambda method, path, *rest: (
        needs_login(method, path, *rest) or ("/_search" not in path and refusal(403, "no permissions"))
    )
    bench = Workbench(new_page(http_credentials=LOGIN), front.url)
    bench.page.goto(front.url)
    expect(bench.notice).to_contain_text("Your login is not allowed to do this")
    bench.button("Name an index").click()
    bench.page.get_by_role("textbox", name="Index").fill(sample_index)
    bench.page.keyboard.press("Enter")
    expect(bench.topics.first).to_be_visible()


def test_a_click_on_a_topic_says_that_the_engine_hangs(page, front, tickets_index):
    front.guard, recovered = None, threading.Event()
    bench = Workbench(page, front.url).open(tickets_index)
    front.guard = lambda *_: recovered.wait(60) and None
    try:
        bench.topics.first.click()
        expect(page.locator("#hits")).to_contain_text("The search engine has not answered yet")
        page.locator("#hits").get_by_role("button", name="Try again").click()
    finally:
        recovered.set()
    expect(page.locator("#hits")).to_contain_text("30 of 100 are shown")


@pytest.mark.parametrize(
    ("reply", "said"),
    [
        ({"message": "Too many requests"}, "Too many requests"),
        ({"error": {"type": "circuit_breaking_exception"}}, "circuit_breaking_exception"),
        ({"error": {"reason": 'The remote said: {"error": {"reason": "no shards"}}'}}, "The remote said: no shards"),
    ],
)
def test_a_failure_is_told_in_words(page, front, sample_index, reply, said):
    front.guard = lambda *_: (500, {}, reply)
    expect(Workbench(page, front.url).open(sample_index).notice.locator("p")).to_have_text(said)
