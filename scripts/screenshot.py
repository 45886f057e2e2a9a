"""Takes the README's picture of the workbench: `python -m scripts.screenshot`, with the dev extra and Chromium."""

import shutil
from pathlib import Path

from playwright.sync_api import sync_playwright

from tests.workbench.serving import demo_url

PICTURE = Path(__file__).parents[1] / "docs" / "images" / "workbench.png"


def main() -> None:
    with demo_url() as url, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1440, "height": 820}, device_scale_factor=1.5)
        page.goto(url)
        page.get_by_role("treeitem").first.wait_for()
        page.reload()  # The time shown is then that of a warm server.
        page.get_by_role("treeitem").first.click()
        page.mouse.move(0, 0)
        page.screenshot(path=PICTURE, animations="disabled")
    print(PICTURE)


if __name__ == "__main__":
    main()
