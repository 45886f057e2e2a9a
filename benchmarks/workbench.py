"""How quickly the workbench answers with many hits, in Chromium against a real engine.

python -m benchmarks.workbench FILE --engine http://localhost:9200
"""

import argparse
import json
import shutil
from statistics import median
from urllib.parse import urlencode

from playwright.sync_api import Page, sync_playwright

from benchmarks.doc_tables import markdown, show
from es_topiclabel.sources.files import read_records
from tests.support.engine import temporary_index
from tests.support.server import Server

CLICK_UNTIL_PAINTED = """async (element) => {
  const start = performance.now();
  element.click();
  while (document.querySelector("[aria-busy=true]")) await new Promise((done) => setTimeout(done));
  await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  return performance.now() - start;
}"""
REPEATS = 15


def measure(page: Page) -> dict[str, list[float]]:
    def click(selector: str) -> float:
        return float(page.locator(selector).first.evaluate(CLICK_UNTIL_PAINTED))

    topics = page.locator("[role=treeitem][aria-level='1']").count()
    rows = [f"[role=treeitem][aria-level='1'] >> nth={number % topics}" for number in range(REPEATS)]
    times = {"Search again, with clustering to depth 2": [click("#search .primary") for _ in range(REPEATS)]}
    times["Choose a topic"] = [click(row) for row in rows]
    click("#details header button")
    times["Show more hits"] = [click("#hits button.more") for _ in range(REPEATS)]
    return times


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", help="documents, in any format that the product reads")
    parser.add_argument("--engine", required=True, help="its URL; a temporary index is made there")
    parser.add_argument("--hits", type=int, default=1_000)
    parser.add_argument("--fields", default="text")
    parser.add_argument("--chromium", default=shutil.which("chromium"))
    arguments = parser.parse_args()
    fields = arguments.fields.split(",")
    options = json.dumps({"window": arguments.hits, "fields": fields, "depth": 2, "timeout_ms": 60_000})
    with (
        temporary_index(arguments.engine, read_records(arguments.file)[: arguments.hits]) as index,
        Server("--upstream", arguments.engine, "--cache-mb", 0) as server,
        sync_playwright() as playwright,
    ):
        browser = playwright.chromium.launch(executable_path=arguments.chromium)
        page = browser.new_page(viewport={"width": 1440, "height": 900})
        page.goto(f"{server.url}/_topiclabel/?{urlencode({'source': f'index:{index}', 'options': options})}")
        page.get_by_role("treeitem").first.wait_for(timeout=90_000)
        times = measure(page)
        print(page.locator("#summary").inner_text())
    rows = [(action, f"{median(taken):,.0f} ms", f"{max(taken):,.0f} ms") for action, taken in times.items()]
    table = markdown(["From click to paint", "Median", f"Worst of {REPEATS}"], rows)
    show({"times": table})


if __name__ == "__main__":
    main()
