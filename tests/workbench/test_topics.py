"""Confidence, counts over all matches, and topics that are discovered, edited and kept."""

import json
import sys

import pytest
from playwright.sync_api import expect

from es_topiclabel import TopicLabeler, TopicSet
from tests.workbench.driving import TICKETS, Workbench, as_sheet


@pytest.fixture(params=["index", "file"])
def tickets(request, bench, tickets_index):
    """300 tickets on three subjects, of which 30 are clustered."""
    bench.open(tickets_index, window=30)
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


def test_the_copied_python_prints_the_counts_that_are_shown(tickets):
    printed = tickets.run_snippet("Python", sys.executable).splitlines()
    assert printed == [f"100 {label}" for label in tickets.labels()]


def test_discover_edit_save_and_open(tickets):
    page = tickets.page
    tickets.button("Discover").click()
    expect(page.locator("#kept")).to_contain_text("Discovered in all 300 hits")
    assert sizes(tickets) == ["100"] * 3

    tickets.rename(tickets.topics.first, "<b>Mine</b>")
    expect(page.get_by_role("treeitem", selected=True)).to_contain_text("<b>Mine</b>")

    tickets.topics.nth(1).click()
    tickets.button("Merge").click()
    page.get_by_label("Merge into").select_option("<b>Mine</b>")
    page.get_by_role("dialog").get_by_role("button", name="Merge").click()
    expect(tickets.topics.locator(".size")).to_have_text(["200", "100"])

    tickets.topics.nth(1).click()
    tickets.button("Delete").click()
    expect(tickets.topics.locator(".name")).to_have_text(["<b>Mine</b>", "Other"])
    tickets.topics.last.click()
    expect(page.locator("#hits")).to_contain_text("of 100 are shown")
    saved = tickets.download(tickets.button("Save"))
    assert [topic.label for topic in TopicSet.from_dict(json.loads(saved)).children(None)] == ["<b>Mine</b>"]

    for left in (["200", "100"], ["100"] * 3):
        tickets.button("Undo").click()
        expect(tickets.topics.locator(".size")).to_have_text(left)
    assert "<b>Mine</b>" in tickets.labels()
    tickets.button("Undo").click()
    expect(tickets.button("Undo")).to_be_hidden()
    assert "<b>Mine</b>" not in tickets.labels()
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


def test_edits_outlive_the_tab_until_they_are_discarded(mercury):
    before = mercury.labels()
    mercury.rename(mercury.topics.first, "Mine")
    expect(mercury.page.locator("#kept")).to_contain_text(f"Renamed “{before[0]}” to “Mine”")
    later = Workbench(mercury.page.context.new_page(), mercury.url)
    mercury.page.close()

    later.open(None, "java").button("Resume").click()
    expect(later.query).to_have_value("mercury")
    assert set(later.labels()) == {"Mine", *before[1:]}
    later.button("Undo").click()
    expect(later.topics.filter(has_text="Mine")).to_have_count(0)
    later.button("Release").click()
    later.button("Discard").click()
    later.page.get_by_role("dialog").get_by_role("button", name="Discard").click()
    expect(later.page.locator("#kept")).to_be_hidden()
    expect(later.open(None, "java").page.locator("#kept")).to_be_hidden()


def test_a_browser_that_stores_nothing_says_so(bench):
    bench.page.add_init_script("indexedDB.open = () => { throw new Error('Off') }")
    bench.open(None, "java").rename(bench.topics.first, "Mine")
    expect(bench.page.locator("#warnings")).to_contain_text("Click Save before you close the tab")
    assert "Mine" in bench.labels()


def test_discovering_again_offers_a_refresh(bench, tickets_index):
    bench.open(tickets_index, "kayak OR coffee").rename(bench.topics.first, "Mine")
    expect(bench.button("Undo")).to_be_visible()
    old = bench.labels()
    bench.search("").button("Discover").click()
    bench.button("Refresh").click()
    expect(bench.page.locator("#kept")).to_contain_text("Refreshed in all 300 hits")
    assert set(old) < set(bench.labels())
    assert bench.result()["other"]["count"] == 0

    bench.button("Discover").click()
    bench.button("Start anew").click()
    expect(bench.page.locator("#kept")).to_contain_text("Discovered in")
    assert "Mine" not in bench.labels()
    bench.button("Release").click()
    expect(bench.page.locator("#kept option")).to_have_count(2)


@pytest.mark.parametrize("window", [None, 110], ids=["file", "index"])
def test_any_two_topics_merge_and_no_two_share_a_name(bench, sample_index, window):
    page = bench.open(window and sample_index, "", window=window or 200, max_clusters=3, depth=2).page
    clusters = bench.result()["clusters"]
    parent = next(one for one in clusters if one["clusters"])
    child, other = parent["clusters"][0], next(one for one in clusters if one is not parent)
    page.locator(f'#tree [data-key="{parent["label"]}"]').click()
    bench.rename(page.locator("[role=treeitem][aria-level='2']").first, f" {other['label'].upper()}")
    assert "Another topic has this name" in page.get_by_label("Name", exact=True).evaluate(
        "box => box.validationMessage"
    )
    bench.button("Cancel").click()

    bench.button("Merge").click()
    page.get_by_label("Merge into").select_option(other["label"])
    page.get_by_role("dialog").get_by_role("button", name="Merge").click()
    expect(page.locator("#kept")).to_contain_text("Merged")
    after = {one["label"]: one for one in bench.result()["clusters"]}
    assert after[other["label"]]["size"] == other["size"] + child["size"]
    assert after[parent["label"]]["size"] == parent["size"] - child["size"]
    if window:
        assert after[parent["label"]]["count"] <= parent["count"] - child["size"]


def test_a_file_gets_the_topics_that_the_library_gives_it(mercury):
    records = [{"text": one["text"], "reply": TICKETS[at + 1]["text"] * 2} for at, one in enumerate(TICKETS[:60])]

    def members(result):
        return {one["label"]: [member["position"] for member in one["documents"]] for one in result["clusters"]}

    topic_set = TopicLabeler().cluster(records, fields="text", keep_topics=True).topic_set
    mercury.upload("mine.topics", json.dumps(topic_set.to_dict()).encode())
    expect(mercury.page.locator("#kept")).to_contain_text("mine.topics")
    mercury.upload("new.csv", as_sheet(records))
    expect(mercury.summary).to_contain_text("in 60 hits")
    assert members(mercury.result()) == members(TopicLabeler().cluster(records, topics=topic_set).to_dict())
    mercury.button("Release").click()
    expect(mercury.button("Keep")).to_be_visible()
    assert members(found := mercury.result()) == members(TopicLabeler().cluster(records).to_dict())
    assert not any(one["clusters"] for one in found["clusters"])


def test_a_damaged_topic_set_is_refused(mercury):
    mercury.upload("old.topics", b'{"format": "es-topiclabel topics", "version": 99}')
    expect(mercury.notice).to_contain_text("This file cannot be read")
    mercury.button("Back").click()
    assert mercury.labels()
