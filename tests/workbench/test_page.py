"""The main paths: searching, choosing a topic, the settings, and the saved page."""

import json
import re
import subprocess
import sys

import pytest
from playwright.sync_api import expect

from es_topiclabel.sources.files import read_records
from tests.files.texts import DOCUMENTS, MARKUP
from tests.support.engine import temporary_index
from tests.workbench.driving import Workbench
from tests.workbench.serving import COMMAND, demo_url


def test_search_an_index(bench, sample_index):
    bench.page.goto(bench.url.rstrip("/"))
    bench.page.get_by_label("Index or file").select_option(f"index:{sample_index}")
    bench.search("java")
    expect(bench.summary).to_contain_text(re.compile(r"\d topics in 2\d hits"))
    assert bench.labels() == [cluster["label"] for cluster in bench.result()["clusters"]]
    expect(bench.page.locator(".tile")).to_have_count(bench.topics.count())
    expect(bench.hits.first).to_contain_text(re.compile("java", re.IGNORECASE))


def test_a_topic_filters_the_hits_and_opens(bench, sample_index):
    page = bench.open(sample_index, max_clusters=3, depth=2).page
    bench.page.get_by_text("More options").click()
    bench.setting("count_all").uncheck()
    topic = next(cluster for cluster in bench.result()["clusters"] if cluster["clusters"])
    page.locator(f'.tile[title^="{topic["label"]}:"]').click()
    expect(page.locator(".tile.nested")).to_have_count(len(topic["clusters"]))
    first = page.locator(".hit .rank").first
    expect(first).to_have_text(str(topic["documents"][0]["position"] + 1))
    page.locator("[role=treeitem][aria-level='2']").first.click()
    expect(bench.hits).to_have_count(topic["clusters"][0]["size"])

    page.reload()
    expect(page.get_by_role("treeitem", selected=True)).to_contain_text(topic["clusters"][0]["label"])
    page.go_back()
    expect(bench.details.get_by_role("heading")).to_have_text(topic["label"])


def test_a_labels_words_are_marked(bench):
    bench.open(None, "mercury", labeler="wcc").topics.first.click()
    expect(bench.page.locator("mark").first).to_be_visible()


def test_ban_a_label_and_allow_it_again(mercury):
    before = mercury.labels()
    mercury.topics.first.hover()
    mercury.button(f"Ban “{before[0]}”").click()
    assert before[0] not in mercury.labels()
    mercury.button(f"Allow “{before[0]}”").click()
    assert mercury.labels() == before


def test_a_new_plugin_brings_its_own_controls_and_summaries(mercury):
    mercury.setting("labeler").select_option("numbering")
    assert mercury.labels()[0] == "Pile 1"
    mercury.page.get_by_text("Plugin parameters").click()
    mercury.setting("numbering.noun").select_option("Heap")
    mercury.setting("numbering.first").fill("7")
    mercury.page.keyboard.press("Enter")
    assert mercury.labels()[0] == "Heap 7"
    expect(mercury.topics.first).to_contain_text("All about Heap 7.")
    mercury.topics.first.click()
    expect(mercury.details).to_contain_text("All about Heap 7.")
    expect(mercury.details).to_contain_text("From the taxonomy: Things › Heap")


def test_drop_a_file(mercury):
    page = mercury.page
    transfer = page.evaluate_handle(
        "text => { const data = new DataTransfer(); data.items.add(new File([text], 'a.json')); return data }",
        json.dumps(DOCUMENTS),
    )
    page.dispatch_event("main", "dragover", {"dataTransfer": transfer})
    expect(page.locator("#drop")).to_be_visible()
    page.dispatch_event("#drop", "drop", {"dataTransfer": transfer})
    expect(mercury.summary).to_contain_text("2 topics in 12 hits")


@pytest.mark.parametrize("on_index", [True, False])
def test_the_copied_request_runs(bench, sample_index, on_index):
    bench.open(on_index and sample_index, "bass", assign_all=True, banned_labels=["it's $HOME"])
    expected = bench.labels()
    reply = json.loads(bench.run_snippet("curl", "sh"))
    result = reply["ext"]["topiclabel"] if on_index else reply
    assert [cluster["label"] for cluster in result["clusters"]] == expected
    assert [line.partition(" ")[2] for line in bench.run_snippet("Python", sys.executable).splitlines()] == expected


def test_many_hits_are_drawn_as_they_are_reached(bench, engine_url):
    with temporary_index(engine_url, (DOCUMENTS * 84)[:1000]) as index:
        bench.open(index, window=1000)
    expect(bench.details).to_contain_text("1,000 hits")
    drawn = bench.hits.count()
    assert drawn < 100
    bench.hits.last.scroll_into_view_if_needed()
    expect(bench.hits.nth(drawn)).to_be_attached()


def test_the_demo_needs_no_engine(page):
    with demo_url() as url:
        page.goto(url)
        bench = Workbench(page, url)
        expect(bench.query).to_have_value("mercury")
        expect(bench.topics.nth(3)).to_be_visible()
        bench.button("java").click()
        expect(bench.summary).to_contain_text("in 28 hits")


def test_the_saved_page_works_alone(page, tmp_path):
    documents = [each | {"text": each["text"] + MARKUP, "owner": "private@example.org"} for each in DOCUMENTS]
    (tmp_path / "a&b.json").write_text(json.dumps(documents))
    flags = ["--html", tmp_path / "a.html", "--compare", "wcc", "--keep-topics", "--json"]
    flags += ["--table", tmp_path / "a.csv"]
    result = json.loads(subprocess.check_output([*COMMAND, "cluster", tmp_path / "a&b.json", *flags]))
    assert "private@" not in (tmp_path / "a.html").read_text("utf-8")
    page.goto((tmp_path / "a.html").as_uri())
    saved = Workbench(page, None)
    expect(page).to_have_title("a&b.json · es-topiclabel")
    saved.topics.first.click()
    expect(saved.hits).to_have_count(6)
    expect(saved.hits.first).to_contain_text(MARKUP)
    expect(saved.details).to_contain_text(re.compile(r"\d+% confidence"))
    assert saved.result() == result
    assert json.loads(saved.export("Topic set")) == result["topic_set"]
    assert [(row["text"], row["topic"]) for row in saved.table()] == [
        (row["text"], row["topic"]) for row in read_records(tmp_path / "a.csv")
    ]
    saved.button("Compare labelers").click()
    expect(page.get_by_role("columnheader", name="wcc")).to_be_visible()

    page.get_by_role("slider").fill("1")
    expect(page.locator("#no-topics")).to_contain_text("a confidence of 100% or more")
    assert len(saved.result()["unassigned"]) == 12
    assert [(row["row"], row["topic"]) for row in saved.table()] == [(str(at + 1), "") for at in range(12)]


def test_the_tree_names_a_labels_origin(with_plugin):
    command = [*COMMAND, "demo", "--labeler", "numbering"]
    tree = subprocess.run(command, env=with_plugin, capture_output=True, text=True, check=True).stdout
    assert re.search(r"Pile 1 .*Things > Pile", tree)
