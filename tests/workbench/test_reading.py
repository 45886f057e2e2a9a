"""The page can be read on a laptop and a phone, and worked with the keyboard."""

import re

from playwright.sync_api import expect


def overflows(locator):
    return locator.evaluate("element => element.scrollWidth > element.clientWidth")


def test_compare_leads_with_the_best_labeler_and_the_totals(mercury):
    page = mercury.page
    mercury.button("Compare labelers").click()
    mercury.settle().button("external").click()
    result = mercury.result()
    firsts = {name: one["clusters"][0] for name, one in {result["labeler"]: result, **result["compare"]}.items()}
    _, *names = page.locator("#comparison thead th").all_text_contents()
    assert "external" in names
    expect(page.locator(".names tr").first.locator("strong")).to_have_text([firsts[name]["label"] for name in names])
    expect(page.locator("#verdict strong")).to_contain_text(names[0])
    expect(page.get_by_role("row", name=re.compile("^Quality"))).to_be_in_viewport()
    assert not overflows(page.locator("#comparison"))

    mercury.button("All measures").click()
    names = page.locator(".figures th").all_text_contents()
    assert len(set(names)) == len(names) > 10


def test_only_methods_that_can_run_are_offered(mercury):
    for kind in ("labeler", "algorithm"):
        offered = mercury.setting(kind).locator("option").all_text_contents()
        assert "llm" not in offered
    mercury.setting("labeler").select_option("external")
    assert mercury.result()["clusters"]
    expect(mercury.setting("taxonomy")).to_have_value("general")


def test_a_long_label_is_shown_whole(mercury):
    mercury.topics.first.click()
    mercury.button("Rename").click()
    mercury.page.get_by_role("textbox", name="Name").fill(
        long := "Everything about the smallest planet " * 3 + "there is"
    )
    mercury.page.keyboard.press("Enter")
    name = mercury.topics.first.locator(".name")
    expect(name).to_have_text(long)
    assert not overflows(name)


def test_the_keyboard(mercury):
    page, second = mercury.page, mercury.labels()[1]
    chosen = page.get_by_role("treeitem", selected=True)
    mercury.topics.first.focus()
    for key in ("ArrowDown", "Enter"):
        page.keyboard.press(key)
    expect(chosen).to_contain_text(second)
    expect(chosen).to_be_focused()
    for key in ("End", "Shift+Tab"):
        page.keyboard.press(key)
    expect(page.locator("#tree :focus")).to_have_count(0)

    page.keyboard.press("/")
    expect(mercury.query).to_be_focused()
    page.keyboard.press("Escape")
    expect(chosen).to_have_count(0)
    expect(mercury.query).to_have_value("mercury")

    page.locator(".hit .chip").first.press("Enter")
    expect(page.locator("#hits")).to_be_focused()
    mercury.topics.nth(1).press("Delete")
    assert second not in mercury.labels()
    mercury.button(f"Allow “{second}”").press("Enter")
    expect(mercury.setting("ban")).to_be_focused()


def test_a_phone_in_the_dark(mercury):
    page = mercury.page

    def brightness():
        return int(re.search(r"\d+", page.evaluate("getComputedStyle(document.body).backgroundColor"))[0])

    page.emulate_media(color_scheme="dark")
    assert brightness() < 50
    mercury.button("Switch between light and dark").click()
    assert brightness() > 200
    page.set_viewport_size({"width": 360, "height": 700})
    mercury.topics.first.click()
    expect(mercury.hits.first).to_be_in_viewport()
    for name in ("Settings", "Compare labelers", "Topics"):
        mercury.button(name).click()
        assert not overflows(mercury.settle().page.locator("html"))
    expect(mercury.setting("algorithm")).to_be_visible()
