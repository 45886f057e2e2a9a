"""Nothing that the user typed, chose or asked to export is lost."""

import io
import json

import openpyxl
from playwright.sync_api import expect

from tests.files.texts import DOCUMENTS, MARKUP
from tests.workbench.driving import as_sheet, tickets


def test_parameters_survive_a_change_of_labeler(bench):
    bench.open(None, "mercury", labeler="numbering", params={"numbering": {"first": 7}})
    bench.setting("labeler").select_option("wcc")
    assert bench.result()["labeler"] == "wcc"
    bench.setting("labeler").select_option("numbering")
    assert bench.labels()[0] == "Pile 7"


def test_a_typed_query_goes_along(mercury, tickets_index):
    mercury.query.fill("java")
    mercury.topics.first.click()
    expect(mercury.query).to_have_value("java")
    mercury.setting("algorithm").select_option("kmeans")
    expect(mercury.summary).to_contain_text("in 28 hits")
    mercury.query.fill("kayak")
    mercury.page.get_by_label("Index or file").select_option(f"index:{tickets_index}")
    expect(mercury.summary).to_contain_text("in 100 hits")
    expect(mercury.query).to_have_value("kayak")


def test_request_and_export_wait_for_what_was_just_asked(mercury):
    mercury.setting("max_clusters").fill("2")
    mercury.button("Copy the request").click()
    expect(mercury.page.locator("#snippet")).to_contain_text('"max_clusters": 2')
    mercury.page.keyboard.press("Escape")
    mercury.setting("labeler").select_option("slow")
    assert mercury.result()["labeler"] == "slow"


def test_a_slow_upload_does_not_replace_a_later_one(mercury):
    held = []
    mercury.page.route("**/records?name=slow.csv", lambda route: held.append(route))
    with mercury.page.expect_request("**/records?name=slow.csv"):
        mercury.upload("slow.csv", as_sheet(DOCUMENTS))
    with mercury.page.expect_event("requestfailed", lambda request: "slow.csv" in request.url):
        mercury.upload("quick.csv", as_sheet(tickets(30)))
    expect(mercury.summary).to_contain_text("in 30 hits")
    expect(mercury.page.get_by_role("option", name="slow.csv")).to_have_count(0)


def test_a_file_is_known_by_its_content(mercury):
    content = as_sheet(DOCUMENTS)
    mercury.upload("shop.csv", content)
    expect(mercury.summary).to_contain_text("in 12 hits")
    mercury.button("Only title").click()
    mercury.search("kayaks").page.reload()
    expect(mercury.notice).to_contain_text("Open shop.csv again")
    mercury.upload("shop.csv", content)
    expect(mercury.hits).to_have_count(6)
    assert mercury.result()["fields"] == ["title"]

    mercury.upload("shop.csv", as_sheet(tickets(30)))
    expect(mercury.summary).to_contain_text("in 30 hits")
    assert mercury.result()["fields"] == ["text"]


def test_the_export_is_the_users_own_table(mercury):
    rows = [f"{2**60 + at};own;{each['text']}" for at, each in enumerate(DOCUMENTS)]
    lines = ["Key;topic;Text", *rows[:3], ";;", *rows[3:], f"=1+1;own;Café {MARKUP}"]
    mercury.upload("shop.csv", "\r\n".join(lines).encode("cp1252"))
    expect(mercury.summary).to_contain_text("2 topics in 13 hits")
    expect(mercury.hits.last).to_contain_text(f"Café {MARKUP}")
    expect(mercury.page.locator("#hits img, #hits b")).to_have_count(0)

    table = mercury.table(";")
    assert [row["Key"] for row in table] == [*(str(2**60 + at) for at in range(12)), "=1+1"]
    assert [int(row["row"]) for row in table] == [2, 3, 4, *range(6, 16)]
    assert {row["topic"] for row in table} == {"own"}
    assert {row["topic_2"].split(" > ")[0] for row in table[:12]} == set(mercury.labels())
    assert all(0 <= float(row["confidence"]) <= 1 for row in table[:12])

    table = mercury.search("kayak OR crema").table(";")
    assert [bool(row["topic_2"]) for row in table[2:12]] == [False] * 4 + [True] * 6


def test_a_long_file_is_exported_whole(mercury):
    mercury.upload("tickets.json", json.dumps(tickets(10_200)).encode())
    expect(mercury.summary).to_contain_text("in 10,200 hits", timeout=90_000)
    table = mercury.table()
    assert len(table) == 10_200
    main_topics = {(row["kind"], row["topic"].split(" > ")[0]) for row in table}
    assert len(main_topics) == 3
    assert all(topic for _, topic in main_topics)


def test_a_files_json_has_every_match_with_the_topic_that_is_shown(mercury):
    mercury.upload("tickets.csv", as_sheet(records := tickets(450)))
    expect(mercury.summary).to_contain_text("in 450 hits")
    result = mercury.search("kayak OR coffee").result()
    clusters = result["clusters"]
    *sizes, other = map(int, mercury.topics.locator(".size").all_text_contents())
    assert {(one["label"], len(one["documents"])) for one in clusters} == set(zip(mercury.labels(), sizes, strict=True))
    assert len(result["unassigned"]) == other == 300 - sum(sizes) < 300
    for cluster in clusters:
        texts = {records[member["position"]]["text"].lower() for member in cluster["documents"]}
        assert all(word in text for text in texts for word in cluster["label"].lower().split())
        assert all(member["id"] == str(member["position"] + 2) for member in cluster["documents"])


def test_choose_the_sheet_and_the_header_row(mercury):
    book = openpyxl.Workbook()
    for name, records in {"Tickets": tickets(60), "Shop": DOCUMENTS}.items():
        sheet = book.create_sheet(name)
        for row in [records[0].keys(), *(record.values() for record in records)]:
            sheet.append(list(row))
    book.save(content := io.BytesIO())
    mercury.upload("book.xlsx", content.getvalue())
    expect(mercury.summary).to_contain_text("in 60 hits")
    mercury.setting("sheet").select_option("Shop")
    expect(mercury.summary).to_contain_text("in 12 hits")
    assert mercury.table()[0]["shelf"] == "kitchen"
    mercury.setting("header_row").fill("0")
    mercury.page.keyboard.press("Enter")
    expect(mercury.summary).to_contain_text("in 13 hits")
