"""How quickly the workbench answers with many hits, in Chromium against a real engine.

python -m benchmarks.workbench FILE --engine http://localhost:9200
"""

import argparse
import json
import shutil
from statistics import median
from urllib.parse import urlencode

from playwright.sync_api import Page, sync_playwright

from es_topiclabel.sources.files import read_records
from tests.support.engine import temporary_index
from tests.support.server import Server

CLICK_UNTIL_PAINTED = """async (element) => {
  const start = performance.now();
  element.click();
  while (document.getElementById("page").ariaBusy === "true") await new Promise((done) => setTimeout(done));
  await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  return performance.now() - start;
}"""
REPEATS = 15


def measure(page: Page) -> dict[str, list[float]]:
    def click(selector: str) -> float:
        return float(page.locator(selector).first.evaluate(CLICK_UNTIL_PAINTED))

    topics = page.locator("[role=treeitem][aria-level='1']").count()
    rows = [f"[role=treeitem][aria-level='1'] >> nth={number % topics}" for number in range(REPEATS)]
    times = {"search again, with clustering": [click("#search .primary") for _ in range(REPEATS)]}
    times["choose a topic"] = [click(row) for row in rows]
    click("#hits-heading .chip")
    times["show more hits"] = [click("#hits .more") for _ in range(REPEATS)]
    return times


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", help="documents, in any format that the product reads")
    parser.add_argument("--engine", required=True, help="its URL; a temporary index is made there")
    parser.add_argument("--hits", type=int, default=1_000)
    parser.add_argument("--fields", default="text")
    parser.add_argument("--chromium", default=shutil.which("chromium"))
    arguments = parser.parse_args()
    options = json.dumps({"window": arguments.hits, "fields": arguments.fields.split(","), "timeout_ms": 60_000})
    with (
        temporary_index(arguments.engine, read_records(arguments.file)[: arguments.hits]) as index,
        Server("--upstream", arguments.engine) as server,
        sync_playwright() as playwright,
    ):
        browser = playwright.chromium.launch(executable_path=arguments.chromium)
        page = browser.new_page(viewport={"width": 1440, "height": 900})
        page.goto(f"{server.url}/_topiclabel/?{urlencode({'source': f'index:{index}', 'options': options})}")
        page.get_by_role("treeitem").first.wait_for()
        times = measure(page)
        print(page.locator("#summary").inner_text())
    print(f"{'From click to paint, in ms':32}{'median':>8}{'worst':>8}")
    for action, milliseconds in times.items():
        print(f"{action:32}{median(milliseconds):8.0f}{max(milliseconds):8.0f}")


if __name__ == "__main__":
    main()
