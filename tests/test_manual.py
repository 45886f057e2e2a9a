"""The README and docs/ against the product."""

import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

from es_topiclabel.sources import sample
from scripts.option_reference import methods, table
from tests.support.engine import temporary_index

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def read(page):
    return page.read_text(encoding="utf-8")


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", read(page), re.DOTALL | re.MULTILINE)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", read(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.fixture(scope="module")
def pages_index(engine_url):
    with temporary_index(engine_url, [json.loads(line) for line in read(sample.PATH).splitlines()]) as name:
        yield name


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "python")], ids=lambda page: page.name)
def test_the_examples_of_a_page_run_in_order(page, engine_url, pages_index, tmp_path):
    program = "\n".join(blocks(page, "python"))
    program = program.replace("http://localhost:9200", engine_url).replace('"pages"', repr(pages_index))
    (tmp_path / "examples.py").write_text(program, encoding="utf-8")
    done = subprocess.run([sys.executable, "examples.py"], cwd=tmp_path, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")


@pytest.mark.parametrize(("reference", "page"), [(table, "options.md"), (methods, "methods.md")])
def test_a_reference_is_that_of_the_code(reference, page):
    assert reference() in read(ROOT / "docs" / page), "Run: python -m scripts.option_reference"


def test_the_readme_shows_what_the_demo_prints():
    command = [Path(sys.executable).with_name("es-topiclabel"), "demo"]
    printed = [line.rstrip() for line in subprocess.check_output(command, text=True).splitlines()]
    shown = blocks(ROOT / "README.md", "text")[0].splitlines()
    assert shown
    assert "\n".join(shown) in "\n".join(printed)


@pytest.mark.parametrize(
    "page", [*PAGES, ROOT / "CHANGELOG.md", *sorted(ROOT.glob("plugins/*/README.md"))], ids=lambda page: page.name
)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", read(page)):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"


def test_the_readme_lists_every_page():
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in read(PAGES[0])] == []
