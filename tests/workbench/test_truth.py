"""The page gives the true cause, the true total, the linked topic, and the values that really run."""

import sys

import pytest
from playwright.sync_api import expect

from tests.files.texts import DOCUMENTS
from tests.support.engine import call, temporary_index
from tests.support.server import Server
from tests.workbench.driving import Workbench, as_sheet, tickets


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"timeout_ms": 1}, "The time ran out"),
        ({"fields": ["txet"]}, "Did you mean 'text'?"),
        ({"banned_labels": ["*"]}, "a name outside the banned labels (“*”)"),
        ({"min_cluster_size": 500}, "A topic needs 500 hits"),
    ],
)
def test_no_topics_for_the_true_reason(bench, sample_index, options, cause):
    expect(bench.open(sample_index, **options).page.locator("#no-topics")).to_contain_text(cause)
    expect(bench.page.locator("#overview")).not_to_contain_text("too little in common")


def test_a_total_above_ten_thousand(bench, engine_url):
    with temporary_index(engine_url, tickets(10_050)) as index:
        expect(bench.open(index).summary).to_contain_text("10,050 hits")


def test_a_mistaken_option_and_a_broken_file(bench):
    expect(bench.open(algorithm="kmean").notice).to_contain_text("Did you mean 'kmeans'?")
    bench.notice.get_by_role("button", name="Reset the settings").click()
    assert bench.labels()
    bench.upload("broken.jsonl", b'{"text": "a"}\n{"text": ')
    expect(bench.notice).to_contain_text("This file cannot be read")
    expect(bench.notice).to_contain_text("line 2")


def test_a_network_cut_is_not_blamed_on_the_file(mercury):
    mercury.page.context.set_offline(True)
    mercury.upload("shop.csv", as_sheet(DOCUMENTS))
    expect(mercury.notice.get_by_role("heading")).to_have_text("The server cannot be reached")
    mercury.page.context.set_offline(False)
    mercury.button("Try again").click()
    expect(mercury.summary).to_contain_text("2 topics in 12 hits")


def test_a_link_follows_its_topic_to_another_rank(bench, engine_url):
    with temporary_index(engine_url, DOCUMENTS[1:]) as index:
        _, second = bench.open(index, group_by="shelf").labels()
        bench.topics.nth(1).click()
        for at in range(4):
            call("PUT", f"{engine_url}/{index}/_doc/new-{at}?refresh=true", DOCUMENTS[at])
        bench.page.reload()
        expect(bench.page.get_by_role("treeitem", selected=True).locator(".name")).to_have_text(second)
        assert bench.labels()[0] == second

        bench.page.goto(bench.page.url.replace("topic=", "topic=gone+"))
        expect(bench.page.locator("#warnings")).to_contain_text(f"no topic “gone {second}”")
        expect(bench.page.get_by_role("treeitem", selected=True)).to_have_count(0)


def test_the_operators_defaults_are_shown_kept_and_copied(page, engine_url, sample_index, tmp_path):
    (tmp_path / "server.toml").write_text(f"""
        [defaults]
        banned_labels = ["planet*"]
        depth = 1
        [indices."{sample_index}"]
        max_clusters = 3
        labeler = "wcc"
    """)
    with Server("--upstream", engine_url, "--config", tmp_path / "server.toml") as server:
        bench = Workbench(page, f"{server.url}/_topiclabel/").open(sample_index, "mercury")
        expect(bench.setting("max_clusters")).to_have_attribute("placeholder", "3")
        expect(bench.setting("depth")).to_have_attribute("placeholder", "1")
        expect(bench.setting("labeler")).to_have_value("wcc")
        labels = bench.labels()
        assert [line.partition(" ")[2] for line in bench.run_snippet("Python", sys.executable).splitlines()] == labels

        bench.topics.first.press("Delete")
        expect(page.locator("#bans .chip")).to_have_text(["planet*", labels[0]])
        for _ in range(2):
            page.locator("#bans .chip").first.click()
            bench.settle()
        bench.button("Copy the request").click()
        expect(page.locator("#snippet")).to_contain_text('"banned_labels": []')


def test_warnings_name_the_pages_own_controls(mercury):
    mercury.upload("shop.csv", b"Our shop in May, as exported\n\n" + as_sheet(DOCUMENTS))
    expect(mercury.page.locator("#warnings")).to_contain_text("use the setting “Header row”")
    expect(mercury.open(None, "java", depth=0).notice).to_contain_text("Check the setting “Depth”")


def test_long_questions_as_headers_on_a_phone(mercury):
    start = "Thinking of your last order (web, app or phone), what could we do better, e.g. in speed or price? " * 2
    first, second = f"{start}Product", f"{start}Service"
    page = mercury.page
    page.set_viewport_size({"width": 360, "height": 700})
    mercury.upload(
        "survey.csv",
        as_sheet([{"No": at, first: one["text"], second: one["title"]} for at, one in enumerate(DOCUMENTS)]),
    )
    expect(mercury.summary).to_contain_text("in 12 hits")
    mercury.button("Settings").click()
    mercury.button(f"Only {second}").click()
    assert mercury.result()["fields"] == [second]
    mercury.topics.first.click()
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    assert page.locator(".field-list span").evaluate_all(
        "all => all.every((one) => one.scrollWidth <= one.clientWidth)"
    )
    for name in ("Settings", "Export", "Discover", "Rename", "Compare labelers"):
        assert mercury.button(name).bounding_box()["height"] >= 40
