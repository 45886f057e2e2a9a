"""Labelers are ranked by their facets, on the same topics, whatever is hidden."""

import pytest
from playwright.sync_api import expect


def ranking(bench):
    """The verdict, the labelers and their figures."""
    table = bench.settle().page.locator("#comparison")
    parts = bench.page.locator("#verdict"), table.locator("thead th"), table.locator(".figures td:not([colspan])")
    return [part.all_text_contents() for part in parts]


@pytest.mark.parametrize("is_kept", [False, True])
def test_the_verdict_holds_while_the_slider_moves(bench, is_kept):
    bench.open(None, "mercury", compare=["numbering", "wcc", "external"])
    if is_kept:
        bench.button("Keep").click()
        expect(bench.button("Release")).to_be_visible()
    result = bench.result()
    facets = {
        name: one["measures"]["facet"]
        for name, one in {result["labeler"] or "shown": result, **result["compare"]}.items()
    }
    bench.button("Compare labelers").click()
    before = [verdict], (_, *names), figures = ranking(bench)
    assert names == sorted(facets, key=lambda name: (-facets[name]["quality"], -facets[name]["confidence"]))
    assert verdict.startswith(names[0])
    assert int(figures[0].rstrip("%")) == pytest.approx(100 * facets[names[0]]["quality"], abs=0.51)
    expect(bench.page.get_by_role("rowheader", name="Relevance")).to_be_hidden()

    least = int(20 * min(cluster["confidence"] for cluster in result["clusters"]) + 1) / 20
    bench.page.get_by_role("slider").fill(f"{least:g}")
    assert ranking(bench) == before
    assert bench.page.locator(".names tr").count() < len(result["clusters"])
    bench.button("All measures").click()
    expect(bench.page.get_by_role("rowheader", name="Relevance")).to_be_visible()


def test_a_labeler_is_listed_once_and_changes_no_topic(bench):
    before = bench.open(None, "mercury", labeler="wcc", compare=["wcc", "auto"], depth=2).result()
    bench.button("Compare labelers").click()
    bench.button("external").click()
    assert sorted(ranking(bench)[1][1:]) == ["auto", "external", "wcc"]
    expect(bench.page.locator(".names")).not_to_contain_text("No label")
    after = bench.result()
    assert (after["clusters"], after["compare"]["auto"]) == (before["clusters"], before["compare"]["auto"])
