"""What is typed finds what it says, in the fields that are shown, or else it is explained."""

import json

import pytest
from playwright.sync_api import expect

from tests.files.texts import DOCUMENTS
from tests.support.engine import temporary_index
from tests.workbench.driving import as_sheet

HITS = {
    "kayak": 6,
    '"open water"': 6,
    '"water open"': 0,
    "paddle OR crema": 2,
    "kayak (paddle OR crema OR keel)": 2,
    "kayak AND NOT (paddle OR keel)": 4,
    "kayak -paddle": 5,
    "-kayak": 6,
    "porta*": 1,
    "title:water": 0,
    "text:water": 6,
    "title:(water OR keel)": 1,
    "kitchen": 0,
    "shelf:kitchen": 6,
}
MISTAKES = {
    '"water quality': 'Did you mean "water quality"?',
    "water OR": "A word is missing at the end.",
    "(water": "A bracket is opened and not closed.",
    "txet:water": "There is no field “txet”.",
    "title:[a TO b]": "A range needs query DSL",
    '{"match": ': "It starts like JSON, but is not valid",
}


@pytest.fixture(scope="module")
def shop(engine_url):
    with temporary_index(engine_url, DOCUMENTS) as index:
        yield index


def found(bench, query):
    return 0 if bench.search(query).notice.filter(has_text="No hits").is_visible() else bench.hits.count()


@pytest.mark.parametrize("source", ["index", "file"])
def test_the_syntax_is_the_same_for_an_index_and_a_file(bench, shop, source):
    bench.open(shop)
    if source == "file":
        bench.upload("shop.csv", as_sheet(DOCUMENTS))
        expect(bench.page).to_have_title("shop.csv · es-topiclabel")
    assert {query: found(bench, query) for query in HITS} == HITS
    for query, explanation in MISTAKES.items():
        expect(bench.search(query).notice).to_contain_text(explanation)
    bench.button("Show the syntax").click()
    expect(bench.page.locator("#syntax")).to_be_visible()


def test_query_dsl_and_a_whole_body(bench, shop):
    bench.open(shop)
    clause = {"match": {"title": "kayak"}}
    body = {"query": clause, "size": 1, "post_filter": {"match": {"text": "keel hatch"}}}
    assert found(bench, json.dumps(clause, indent=2)) == 6
    assert found(bench, f"GET shop/_search\n{json.dumps(body)}") == 2
    bench.search(json.dumps({"ext": {"topiclabel": {"labeler": "numbering"}}}))
    assert bench.labels() == ["Pile 1", "Pile 2"]
    expect(bench.search('{"mtach": {}}').notice).to_contain_text("unknown query [mtach]")
    expect(bench.open(None, json.dumps(clause)).notice).to_contain_text("Query DSL needs a search engine")


def test_the_ticked_fields_are_those_that_are_searched(bench, shop):
    def ticked():
        return bench.page.locator("#fields :checked").evaluate_all("boxes => boxes.map((box) => box.ariaLabel)")

    bench.open(shop)
    assert (ticked(), found(bench, "kitchen")) == (["text", "title"], 0)
    shelf = bench.page.get_by_role("checkbox", name="shelf")
    shelf.check()
    expect(bench.hits).to_have_count(6)
    shelf.uncheck()
    expect(bench.notice).to_contain_text("Nothing matches in text, title.")
    bench.search("kayak").button("Only text").click()
    assert (bench.result()["fields"], ticked()) == (["text"], ["text"])


def test_nested_text(bench, engine_url):
    documents = [{"title": each["title"], "notes": [{"text": each["text"]}]} for each in DOCUMENTS]
    with temporary_index(engine_url, documents, mappings={"properties": {"notes": {"type": "nested"}}}) as index:
        bench.open(index, "water")
        expect(bench.hits).to_have_count(6)
        expect(bench.hits.first).to_contain_text("Crossing open water")
        assert found(bench, "machine -brewing") == 0


def test_stored_fields(bench, engine_url):
    mappings = {"_source": {"enabled": False}, "properties": {"text": {"type": "text", "store": True}}}
    with temporary_index(engine_url, DOCUMENTS, mappings=mappings) as index:
        expect(bench.open(index).summary).to_contain_text("2 topics in 12 hits")
        expect(bench.hits.first).to_contain_text("Brewing coffee")


def test_a_small_result_window(bench, engine_url):
    with temporary_index(engine_url, DOCUMENTS * 10, settings={"max_result_window": 50}) as index:
        bench.open(index)
        expect(bench.page.locator("#warnings")).to_contain_text("cut to 50 hits")
        bench.topics.first.click()
        bench.button("Show more").dispatch_event("click")
        expect(bench.hits).to_have_count(50)
        bench.hits.last.scroll_into_view_if_needed()
        expect(bench.page.locator("#hits")).to_contain_text("The index gives only the first 50.")
