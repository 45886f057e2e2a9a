"""Confidence, counts over all matches, and topics that are discovered, edited and kept."""

import json

import pytest
from playwright.sync_api import expect

from es_topiclabel import TopicSet
from tests.workbench.driving import TICKETS, as_sheet


@pytest.fixture(params=["index", "file"])
def tickets(request, bench, tickets_index):
    """300 tickets on three subjects, of which 30 are clustered."""
    bench.open(tickets_index, window=30, depth=1)
    if request.param == "file":
        bench.upload("tickets.csv", as_sheet(TICKETS))
        expect(bench.page).to_have_title("tickets.csv · es-topiclabel")
    return bench.settle()


def sizes(bench):
    return bench.settle().topics.locator(".size").all_text_contents()


def test_confidence_comes_first_and_the_measures_on_a_click(mercury):
    topic = mercury.result()["clusters"][0]
    badge = mercury.topics.first.locator(".badge").inner_text()
    assert int(badge.rstrip("%")) == pytest.approx(100 * topic["confidence"], abs=0.5)
    mercury.topics.first.click()
    expect(mercury.details).to_contain_text(f"{badge} confidence")
    discrimination = mercury.page.locator(".measure", has_text="Discrimination").locator(".value")
    expect(discrimination).to_be_hidden()
    mercury.details.get_by_text("Measures", exact=True).click()
    assert float(discrimination.inner_text()) == pytest.approx(
        topic["labels"][0]["measures"]["discrimination"], abs=0.006
    )


def test_the_slider_hides_weak_topics(mercury):
    clusters = mercury.result()["clusters"]
    least = int(20 * min(cluster["confidence"] for cluster in clusters) + 1) / 20
    mercury.page.get_by_role("slider").fill(f"{least:g}")
    assert mercury.labels() == [cluster["label"] for cluster in clusters if cluster["confidence"] >= least]


def test_a_click_pages_through_all_matches(tickets):
    expect(tickets.summary).to_contain_text("3 topics in 300 hits")
    assert sizes(tickets) == ["100"] * 3
    tickets.topics.first.click()
    expect(tickets.details).to_contain_text("100 hits, 10 of them in the top 30")
    for drawn in (30, 60, 90):
        tickets.hits.nth(drawn - 1).scroll_into_view_if_needed()
    expect(tickets.hits).to_have_count(100)
    assert len({text[:16] for text in tickets.hits.locator("p").all_text_contents()}) == 1


def test_discover_edit_save_and_open(tickets):
    page = tickets.page
    tickets.button("Discover").click()
    expect(page.locator("#kept")).to_contain_text("Discovered in all 300 hits")
    assert sizes(tickets) == ["100"] * 3

    tickets.topics.first.click()
    tickets.button("Rename").click()
    page.get_by_role("textbox", name="Name").fill("<b>Mine</b>")
    page.keyboard.press("Enter")
    expect(page.get_by_role("treeitem", selected=True)).to_contain_text("<b>Mine</b>")

    tickets.topics.nth(1).click()
    tickets.button("Merge").click()
    page.get_by_role("dialog").get_by_role("button", name="Merge").click()
    expect(tickets.topics.locator(".size")).to_have_text(["200", "100"])

    tickets.topics.nth(1).click()
    tickets.button("Delete").click()
    expect(tickets.topics.locator(".name")).to_have_text(["<b>Mine</b>", "Other"])
    tickets.topics.last.click()
    expect(page.locator("#hits")).to_contain_text("of 100 are shown")
    saved = tickets.download(tickets.button("Save"))
    assert [topic.label for topic in TopicSet.from_dict(json.loads(saved)).children(None)] == ["<b>Mine</b>"]

    page.go_back()
    page.go_back()
    expect(tickets.summary).to_contain_text("2 topics")
    tickets.button("Release").click()
    expect(tickets.summary).to_contain_text("3 topics")
    tickets.upload("mine.topics", saved.encode())
    expect(page.locator("#kept")).to_contain_text("mine.topics")
    assert tickets.search("kayak OR coffee OR password").labels() == ["<b>Mine</b>"]


def test_kept_topics_survive_a_reload_but_not_a_link(mercury, new_page):
    labels = mercury.labels()
    mercury.button("Keep").click()
    expect(mercury.page.locator("#kept")).to_be_visible()
    mercury.search("planet").page.reload()
    expect(mercury.topics.first).to_be_visible()
    assert set(mercury.labels()) <= set(labels)

    other = new_page()
    other.goto(mercury.page.url)
    expect(other.locator("#notice")).to_contain_text("Open the topic set again")
    other.get_by_role("button", name="Go on without it").click()
    expect(other.locator("#summary")).to_be_visible()


def test_a_damaged_topic_set_is_refused(mercury):
    mercury.upload("old.topics", b'{"format": "es-topiclabel topics", "version": 99}')
    expect(mercury.notice).to_contain_text("This file cannot be read")
    mercury.button("Back").click()
    assert mercury.labels()
