"""The guide's page, in Chromium against OpenSearch."""

import subprocess
import sys
import uuid
from contextlib import suppress
from pathlib import Path

import pytest
import urllib3
from playwright.sync_api import expect, sync_playwright

from tests.support.engine import call, free_port
from tests.support.server import wait_for

APP = Path(__file__).parents[2] / "examples/facet/app.py"
MARKUP = "<img src=x onerror=alert(1)>"


@pytest.fixture(scope="module")
def app_url(engine_url):
    index, url = f"test-{uuid.uuid4().hex}", f"http://127.0.0.1:{(port := free_port())}"

    def answers():
        assert app.poll() is None
        with suppress(urllib3.exceptions.HTTPError):
            return urllib3.request("GET", url, retries=False).status == 200

    with subprocess.Popen([sys.executable, APP, "--engine", engine_url, "--index", index, "--port", str(port)]) as app:
        try:
            wait_for(answers)
            call("POST", f"{engine_url}/{index}/_doc?refresh", {"title": MARKUP, "text": "Zebra", "words": 1})
            yield url
        finally:
            app.terminate()
            call("DELETE", f"{engine_url}/{index}?ignore_unavailable")


def test_the_facet_filters_and_stays_still(app_url, chromium_path):
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium_path).new_page()
        errors = []
        page.on("pageerror", errors.append)

        def shown():
            """The total, the facet, and the page's titles."""
            expect(page.locator("main")).to_have_attribute("aria-busy", "false", timeout=60_000)
            facet = [row.rsplit("\n", 1) for row in page.locator("fieldset label").all_inner_texts()]
            total = int(page.get_by_role("status").inner_text().removesuffix(" results."))
            return total, [(label, int(count)) for label, count in facet], page.locator("h2").all_inner_texts()

        page.goto(app_url)
        total, facet, first_page = shown()
        assert len(facet) > 2
        assert sum(count for _, count in facet) >= total > 20

        page.get_by_role("button", name="Next").click()
        assert shown()[:2] == (total, facet)
        assert set(shown()[2]).isdisjoint(first_page)
        expect(page.get_by_role("navigation")).to_contain_text(f"Page 2 of {-(-total // 10)}")
        page.get_by_role("button", name="Previous").evaluate("button => { button.click(); button.click() }")
        assert shown() == (total, facet, first_page)
        page.get_by_label("Sort by").select_option("shortest")
        assert shown()[:2] == (total, facet)
        assert shown()[2] != first_page

        page.get_by_role("checkbox").nth(0).check()
        assert shown()[:2] == (facet[0][1], facet)
        assert "words on average" in page.locator("fieldset label").first.get_attribute("title")
        page.get_by_role("checkbox").nth(1).check()
        assert facet[0][1] < shown()[0] <= facet[0][1] + facet[1][1]
        assert shown()[1] == facet
        page.get_by_role("button", name="Clear").click()
        assert shown()[:2] == (total, facet)

        page.get_by_label("Search for").fill("zebra")
        page.keyboard.press("Enter")
        assert shown() == (1, [("Other", 1)], [MARKUP])
        assert not errors


@pytest.mark.parametrize(
    "mistake", [{"topics": str(APP)}, {"page": 0}, {"page": 5000}, {"sort": "x"}, {"selected": ["x"]}]
)
def test_a_file_name_or_any_other_mistake_is_refused(app_url, mistake):
    reply = urllib3.request("POST", f"{app_url}/search", json={"words": "java", **mistake})
    assert reply.status == 400
    assert next(iter(mistake)) in reply.json()["error"]
