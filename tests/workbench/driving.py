"""The workbench as a user drives it, and model-written tickets to drive it with."""

import csv
import io
import itertools
import json
import subprocess
from urllib.parse import urlencode

from playwright.sync_api import expect

_SUBJECTS = {
    "coffee": "The espresso machine leaks coffee",
    "kayak": "My sea kayak has a cracked paddle",
    "password": "I cannot reset my login password",
}
_WHEN = ["today", "again", "since Monday", "every morning", "this week"]


def tickets(count):
    subjects, when = itertools.cycle(_SUBJECTS.items()), itertools.cycle(_WHEN)
    return [
        {"ticket": f"T-{at}", "kind": kind, "text": f"{text} {next(when)}."}
        for at, (kind, text) in zip(range(count), subjects, strict=False)
    ]


TICKETS = tickets(300)


def as_sheet(records):
    sheet = io.StringIO()
    writer = csv.DictWriter(sheet, records[0])
    writer.writeheader()
    writer.writerows(records)
    return sheet.getvalue().encode()


class Workbench:
    def __init__(self, page, url):
        self.page, self.url = page, url
        self.query = page.get_by_role("searchbox")
        self.summary = page.locator("#summary")
        self.notice = page.locator("#notice")
        self.details = page.locator("#details")
        self.hits = page.locator(".hit")
        self.topics = page.locator("[role=treeitem][aria-level='1']")

    def open(self, index=None, q="", **options):
        state = {"source": f"index:{index}" if index else "sample", "q": q, "options": json.dumps(options)}
        self.page.goto(f"{self.url}?{urlencode(state)}")
        expect(self.page.locator("#result:visible, #notice:visible:not(.loading)")).to_be_visible()
        return self.settle()

    def settle(self):
        expect(self.page.locator("#page")).to_have_attribute("aria-busy", "false")
        return self

    def search(self, text):
        self.query.fill(text)
        self.query.press("Enter")
        return self.settle()

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def setting(self, name):
        return self.page.locator(f"#settings [data-key='{name}']")

    def labels(self):
        """Those of the top level, without "Other"."""
        self.settle()
        return self.topics.and_(self.page.locator(":not([data-key='(other)'])")).locator(".name").all_text_contents()

    def upload(self, name, content):
        self.page.locator("#file").set_input_files({"name": name, "mimeType": "text/plain", "buffer": content})

    def download(self, button):
        with self.page.expect_download(timeout=90_000) as saved:
            button.click()
        return saved.value.path().read_text("utf-8-sig")

    def export(self, name):
        self.button("Export").click()
        return self.download(self.page.locator("#exports").get_by_role("button", name=name))

    def result(self):
        return json.loads(self.export("Result as JSON"))

    def table(self, separator=","):
        return list(csv.DictReader(io.StringIO(self.export("Table as CSV"), newline=""), delimiter=separator))

    def rename(self, topic, name):
        topic.click()
        self.button("Rename").click()
        self.page.get_by_role("textbox", name="Name").fill(name)
        self.page.keyboard.press("Enter")

    def run_snippet(self, language, *interpreter):
        """What the copied request prints."""
        self.button("Copy the request").click()
        self.button(language).click()
        self.button("Copy").click()
        expect(self.page.locator("#copy")).to_have_text("Copied")
        self.button("Close").click()
        code = self.page.evaluate("navigator.clipboard.readText()")
        return subprocess.run(interpreter, input=code, capture_output=True, text=True, check=True).stdout
