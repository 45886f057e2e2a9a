"""Trends in the workbench and in a saved page."""

import json
from datetime import date

import pytest
from playwright.sync_api import expect

from tests.files.conftest import cli  # noqa: F401
from tests.support.engine import temporary_index
from tests.trends.dated import SET, TRENDS, year
from tests.workbench.driving import as_sheet

MARKUP = "<img src=x onerror=alert(1)>"


@pytest.fixture(scope="module")
def dated_index(engine_url):
    with temporary_index(engine_url, year()) as name:
        yield name


def open_trends(bench):
    bench.upload("year.topics", json.dumps(SET.to_dict()).encode())
    expect(bench.page.locator("#kept")).to_contain_text("year.topics")
    bench.button("Trends").click()
    expect(bench.page.locator("#trends")).to_be_visible()
    bench.settle()


def check_plots_and_clicks(page):
    rows = page.locator(".trend")
    expect(rows.locator(".verdict")).to_have_text(["new", "growing", "steady", "steady", "steady", "fading"])
    assert TRENDS[rows.nth(1).locator("strong").text_content()] == "growing"
    plot = rows.nth(1).locator(".plot")
    plot.click(position={"x": 3, "y": 10})
    expect(page.get_by_label("Period").locator(":checked")).to_have_text("2025-01: 5 documents")
    expect(page.locator(".hit")).to_have_count(5)
    expect(page.locator(".hit", has_text="Wifi router")).to_have_count(5)
    page.get_by_label("Period").select_option(label="2025-12: 20 documents")
    expect(page.locator(".hit")).to_have_count(20)
    rows.first.press("Enter")
    expect(page.locator(".hit", has_text="Aquarium pump")).to_have_count(15)


def test_an_index_has_trends(bench, dated_index):
    open_trends(bench.open(dated_index, fields=["text"]))
    check_plots_and_clicks(bench.page)
    bench.page.locator("[data-key=interval]").select_option("quarter")
    expect(bench.page.locator(".axis")).to_have_text("2025-Q12025-Q4")


def test_a_file_has_trends_once_its_day_and_month_are_told_apart(bench):
    rows = [{"opened": f"{date.fromisoformat(one['created']):01/%m/%Y}", "text": one["text"]} for one in year()]
    bench.open().upload("year.csv", as_sheet([*rows, {"opened": "", "text": "The toner has no date."}]))
    expect(bench.summary).to_contain_text("979")
    open_trends(bench)
    expect(bench.page.locator("#trend-list")).to_contain_text("cannot be told apart")
    bench.page.locator("[data-key=order]").select_option("day")
    check_plots_and_clicks(bench.page)
    expect(bench.page.locator("#warnings")).to_contain_text("1 of 979 documents have no date")


def test_a_source_without_dates_says_so(bench):
    bench.open(q="mercury").button("Trends").click()
    expect(bench.page.locator("#trend-list")).to_contain_text("need a field with dates")


@pytest.mark.parametrize("kind", ["file", "index"])
def test_a_saved_page_has_the_plots_and_keeps_text_as_text(page, cli, tmp_path, engine_url, dated_index, kind):  # noqa: F811
    SET.rename("late", MARKUP).save(saved := tmp_path / "set.topics")
    (sheet := tmp_path / "year.csv").write_bytes(as_sheet([one | {"text": f"{one['text']} <i>"} for one in year()]))
    source = [sheet] if kind == "file" else [engine_url, "--index", dated_index]
    cli("trends", *source, "--topics", saved, "--html", path := tmp_path / "trends.html", "--json").json()
    page.goto(path.as_uri())
    check_plots_and_clicks(page)
    page.locator(".trend", has_text=MARKUP).press("Enter")
    expect(page.locator("#details h2")).to_have_text(MARKUP)
    expect(page.locator("main img, main i")).to_have_count(0)
