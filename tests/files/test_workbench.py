import csv
import json
import os
import re
import subprocess
import sys
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

from tests.files.serving import COMMAND, demo_url
from tests.files.texts import DOCUMENTS, MARKUP
from tests.support.engine import temporary_index
from tests.support.server import Server

PLUGIN = '''
from typing import Literal
from es_topiclabel.plugin import Label, Labeler, hookimpl

class Numbering(Labeler):
    """Numbers the groups."""
    name = "numbering"
    paradigm = "keyword"
    noun: Literal["Pile", "Heap"] = "Pile"
    first: int = 1

    def label(self, corpus, groups, request):
        origin = {"path": ["Things", self.noun], "confidence": 0.5}
        return [[Label(f"{self.noun} {self.first + at}", origin=origin)] for at in range(len(groups))]

@hookimpl
def register_methods(register):
    register(Numbering)
'''


@pytest.fixture(scope="module")
def with_plugin(tmp_path_factory):
    """An environment in which one more plugin is installed."""
    folder = tmp_path_factory.mktemp("site")
    (folder / "numbering.py").write_text(PLUGIN)
    (metadata := folder / "numbering-1.0.dist-info").mkdir()
    (metadata / "METADATA").write_text("Name: numbering\nVersion: 1.0\n")
    (metadata / "entry_points.txt").write_text("[es_topiclabel]\nnumbering = numbering\n")
    return os.environ | {"PYTHONPATH": str(folder)}


@pytest.fixture(scope="module")
def url(engine_url, sample_index, with_plugin):
    with Server("--upstream", engine_url, env=with_plugin) as server:
        yield f"{server.url}/_topiclabel/"


@pytest.fixture
def mercury(page, url, sample_index):
    page.goto(f"{url}?{urlencode({'source': f'index:{sample_index}', 'q': 'mercury'})}")
    settle(page)
    return page


def settle(page):
    expect(page.locator("#page")).to_have_attribute("aria-busy", "false")


def labels(page):
    settle(page)
    return page.locator("[role=treeitem][aria-level='1'] .name").all_text_contents()


def download(page, name):
    with page.expect_download() as saved:
        page.get_by_role("button", name=name).click()
    return saved.value.path().read_text("utf-8-sig")


def result_of(page):
    settle(page)
    return json.loads(download(page, "Export JSON"))


def upload(page, name, content):
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name="Open a file").click()
    chooser.value.set_files({"name": name, "mimeType": "text/plain", "buffer": content})


def test_search_an_index(page, url, sample_index):
    page.goto(url.rstrip("/"))
    page.get_by_label("Index or file").select_option(f"index:{sample_index}")
    page.get_by_role("searchbox").fill("java")
    page.keyboard.press("Enter")
    expect(page.locator("#summary")).to_contain_text(re.compile(r"\d topics in 2\d hits"))
    clusters = result_of(page)["clusters"]
    assert labels(page)[: len(clusters)] == [cluster["label"] for cluster in clusters]
    expect(page.locator(".tile")).to_have_count(len(labels(page)))
    expect(page.locator(".hit").first).to_contain_text(re.compile("java", re.IGNORECASE))
    page.locator("#settings").get_by_role("button", name="title", exact=True).click()
    assert result_of(page)["fields"] == ["text"]


def test_a_topic_filters_the_hits_and_opens(mercury):
    topic = next(cluster for cluster in result_of(mercury)["clusters"] if cluster["clusters"])
    mercury.locator(f".tile[title^='{topic['label']}:']").click()
    expect(mercury.locator(".tile.nested")).to_have_count(len(topic["clusters"]))
    ranks = [str(member["position"] + 1) for member in topic["documents"]]
    expect(mercury.locator(".hit .rank")).to_have_text(ranks)
    assert topic["label"].lower() in " ".join(mercury.locator("mark").all_text_contents()).lower()
    discrimination = mercury.locator(".measure", has_text="Discrimination")
    expect(discrimination).to_contain_text("rare in the others")
    assert float(discrimination.locator(".value").inner_text()) == pytest.approx(
        topic["labels"][0]["measures"]["discrimination"], abs=0.006
    )
    mercury.locator("[role=treeitem][aria-level='2']").first.click()
    expect(mercury.locator(".hit")).to_have_count(topic["clusters"][0]["size"])

    mercury.reload()
    expect(mercury.get_by_role("treeitem", selected=True)).to_contain_text(topic["clusters"][0]["label"])
    mercury.go_back()
    expect(mercury.locator(".hit .rank")).to_have_text(ranks)


def test_the_keyboard(mercury):
    second = labels(mercury)[1]
    mercury.get_by_role("button", name="Compare labelers").focus()
    for key in ("Tab", "ArrowDown", "Enter"):
        mercury.keyboard.press(key)
    expect(mercury.get_by_role("treeitem", selected=True)).to_contain_text(second)
    expect(mercury.get_by_role("treeitem", selected=True)).to_be_focused()
    mercury.keyboard.press("Escape")
    expect(mercury.get_by_role("treeitem", selected=True)).to_have_count(0)
    mercury.keyboard.press("Delete")
    assert second not in labels(mercury)
    mercury.keyboard.press("/")
    expect(mercury.get_by_role("searchbox")).to_be_focused()


def test_compare_labelers(mercury):
    mercury.get_by_role("button", name="Compare labelers").click()
    mercury.locator("#labelers").get_by_role("button", name="numbering").click()
    result = result_of(mercury)
    assert {"wcc", "numbering"} <= set(result["compare"])
    expect(mercury.locator("#comparison thead th")).to_have_text(["Topic", "auto", *result["compare"]])
    first = [each["clusters"][0]["label"] for each in (result, *result["compare"].values())]
    expect(mercury.locator("#comparison tbody tr").first.locator("strong")).to_have_text(first)
    expect(mercury.get_by_role("row", name="NDCG").locator("td")).to_have_count(len(first))


def test_ban_a_label_and_allow_it_again(mercury):
    before = labels(mercury)
    mercury.get_by_role("treeitem").first.hover()
    mercury.get_by_role("button", name=f"Ban “{before[0]}”").click()
    assert before[0] not in labels(mercury)
    mercury.get_by_role("button", name=f"Allow “{before[0]}”").click()
    assert labels(mercury) == before


def test_a_new_plugin_brings_its_own_controls(mercury):
    mercury.locator("#settings").get_by_role("combobox", name="Labeler").select_option("numbering")
    assert labels(mercury)[0] == "Pile 1"
    mercury.get_by_text("Plugin parameters").click()
    mercury.get_by_role("combobox", name="Noun").select_option("Heap")
    assert labels(mercury)[0] == "Heap 1"
    mercury.get_by_role("spinbutton", name="First").fill("7")
    mercury.keyboard.press("Enter")
    assert labels(mercury)[0] == "Heap 7"
    mercury.get_by_role("treeitem").first.click()
    expect(mercury.locator("#details")).to_contain_text("From the taxonomy: Things › Heap, with confidence 0.50")


def test_upload_and_export(mercury):
    rows = ["Title;Text", *(f"{each['title']};{each['text']}" for each in DOCUMENTS), f"=1+1;Café {MARKUP}"]
    content = "\r\n".join(rows).encode("cp1252")
    upload(mercury, "shop.csv", content)
    expect(mercury.locator("#summary")).to_contain_text("2 topics in 13 hits")
    expect(mercury.locator(".hit").last).to_contain_text(f"Café {MARKUP}")
    expect(mercury.locator("#hits img, #hits b")).to_have_count(0)

    exported = list(csv.DictReader(download(mercury, "Export CSV").splitlines()))
    assert {row["position"] for row in exported} == set(map(str, range(13)))
    assert exported[0]["label"].split(" > ")[0] in labels(mercury)
    assert (exported[-1]["Title"], exported[-1]["Text"]) == ("'=1+1", f"Café {MARKUP}")

    mercury.get_by_role("searchbox").fill("kayaks")
    mercury.keyboard.press("Enter")
    expect(mercury.locator(".hit")).to_have_count(6)
    mercury.reload()
    expect(mercury.get_by_role("heading", name="Open shop.csv again")).to_be_visible()
    upload(mercury, "shop.csv", content)
    expect(mercury.locator(".hit")).to_have_count(6)


def test_drop_a_file(mercury):
    transfer = mercury.evaluate_handle(
        "text => { const data = new DataTransfer(); data.items.add(new File([text], 'a.json')); return data }",
        json.dumps(DOCUMENTS),
    )
    mercury.dispatch_event("main", "dragover", {"dataTransfer": transfer})
    expect(mercury.locator("#drop")).to_be_visible()
    mercury.dispatch_event("#drop", "drop", {"dataTransfer": transfer})
    expect(mercury.locator("#summary")).to_contain_text("2 topics in 12 hits")


@pytest.mark.parametrize("source", ["index", "sample"])
def test_the_copied_request_runs(page, url, sample_index, source):
    options = {"assign_all": True, "banned_labels": ["it's $HOME"]}
    state = {"source": f"index:{sample_index}" if source == "index" else source, "q": "bass"}
    page.goto(f"{url}?{urlencode(state | {'options': json.dumps(options)})}")
    expected = labels(page)

    def run(language, *interpreter):
        page.get_by_role("button", name=language).click()
        page.get_by_role("button", name="Copy", exact=True).click()
        expect(page.locator("#copy")).to_have_text("Copied")
        code = page.evaluate("navigator.clipboard.readText()")
        return subprocess.run(interpreter, input=code, capture_output=True, text=True, check=True).stdout

    page.get_by_role("button", name="Copy the request").click()
    reply = json.loads(run("curl", "sh"))
    result = reply["ext"]["topiclabel"] if source == "index" else reply
    assert [cluster["label"] for cluster in result["clusters"]] == expected
    assert [line.partition(" ")[2] for line in run("Python", sys.executable).splitlines()] == expected


def test_empty_and_error_states(mercury, problems):
    mercury.get_by_role("searchbox").fill("zebra")
    mercury.keyboard.press("Enter")
    expect(mercury.get_by_role("heading", name="No hits")).to_be_visible()
    upload(mercury, "broken.jsonl", b'{"text": "a"}\n{"text": ')
    expect(mercury.get_by_role("alert")).to_contain_text("broken.jsonl: invalid JSON in line 2")
    mercury.goto(mercury.url.replace("zebra", "java") + '&options={"algorithm":"kmean"}')
    expect(mercury.get_by_role("alert")).to_contain_text("Did you mean 'kmeans'?")
    mercury.locator("#notice").get_by_role("button", name="Reset the settings").click()
    assert labels(mercury)
    # The browser itself logs each refused request.
    assert all("status of 400" in problem for problem in problems)
    problems.clear()


def test_many_hits_are_drawn_as_they_are_reached(page, url, engine_url):
    with temporary_index(engine_url, (DOCUMENTS * 84)[:1000]) as index:
        page.goto(f"{url}?source=index:{index}&" + urlencode({"options": '{"window": 1000}'}))
        expect(page.locator("#hits-heading")).to_contain_text("1,000 hits")
    drawn = page.locator(".hit").count()
    assert drawn < 100
    page.locator(".hit").last.scroll_into_view_if_needed()
    expect(page.locator(".hit").nth(drawn)).to_be_attached()


def test_dark_mode_and_a_narrow_screen(mercury):
    def brightness():
        return int(re.search(r"\d+", mercury.evaluate("getComputedStyle(document.body).backgroundColor"))[0])

    mercury.emulate_media(color_scheme="dark")
    assert brightness() < 50
    mercury.get_by_role("button", name="Switch between light and dark").click()
    assert brightness() > 200
    mercury.set_viewport_size({"width": 360, "height": 700})
    for name in ("Settings", "Compare labelers", "Topics"):
        mercury.get_by_role("button", name=name, exact=True).click()
        settle(mercury)
        mercury.wait_for_function("() => document.documentElement.scrollWidth <= 360", timeout=5_000)
    expect(mercury.get_by_role("combobox", name="Algorithm")).to_be_visible()


def test_the_demo_needs_no_engine(page):
    with demo_url() as url:
        page.goto(url)
        expect(page.get_by_role("searchbox")).to_have_value("mercury")
        assert len(labels(page)) >= 5
        page.get_by_role("button", name="java").click()
        expect(page.locator("#summary")).to_contain_text("in 28 hits")


def test_the_saved_page_works_alone(page, cli, tmp_path):
    documents = [each | {"text": each["text"] + MARKUP, "owner": "private@example.org"} for each in DOCUMENTS]
    (tmp_path / "a&b.json").write_text(json.dumps(documents))
    result = cli("cluster", tmp_path / "a&b.json", "--html", tmp_path / "a.html", "--compare", "wcc", "--json").json()
    assert "private@" not in (tmp_path / "a.html").read_text("utf-8")
    page.goto((tmp_path / "a.html").as_uri())
    expect(page).to_have_title("a&b.json · es-topiclabel")
    page.get_by_role("treeitem").first.click()
    expect(page.locator(".hit")).to_have_count(6)
    expect(page.locator(".hit").first).to_contain_text(MARKUP)
    page.get_by_role("button", name="Compare labelers").click()
    expect(page.get_by_role("columnheader", name="wcc")).to_be_visible()
    assert json.loads(download(page, "Export JSON")) == result


def test_the_tree_names_a_labels_origin(with_plugin):
    command = [*COMMAND, "demo", "--labeler", "numbering"]
    tree = subprocess.run(command, env=with_plugin, capture_output=True, text=True, check=True).stdout
    assert re.search(r"Pile 1 .*\[taxonomy: Things > Pile, confidence 0.50\]", tree)
