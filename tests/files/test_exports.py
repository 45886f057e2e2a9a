"""Exports as programs write them. The texts and names are model-written."""

import json
import re
import zipfile
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from es_topiclabel import TopicLabeler
from es_topiclabel.sources.files import parse_file, read_records, stream_records
from es_topiclabel.sources.records import as_records
from tests.files.test_fields import PEOPLE, SENTENCES, found
from tests.files.test_headers import ANSWERS, forms
from tests.files.test_reader import as_csv, as_xlsx
from tests.files.texts import DOCUMENTS

EXPORTS = Path(__file__).with_name("exports")
FIELDS = {
    "jira-account-ids": ["Description", "Summary"],
    "kibana-discover": ["message"],
    "kibana-source-column": ["message"],
    "kobo-export": ["What is the main problem in your village?"],
    "owner-replies": ["review_text"],
    "qualtrics": ["Q2"],
    "question-header": [(EXPORTS / "question-header.csv").read_text().splitlines()[0]],
    "short-answers-id-column": ["content"],
    "slack-export": ["text"],
}
SHORT = ["Ads", "Crashes", "Too slow", "Ads", "Price", "Login", "Crashes", "Battery", "Ads", "Sync", "Price", "Lag"]


@pytest.mark.parametrize("name", FIELDS)
def test_an_export(cli, name):
    case = json.loads((EXPORTS / f"{name}.json").read_text())
    result, expected = cli("cluster", EXPORTS / case["file"], "--json").json(), case["expect"]
    groups = [{member["position"] for member in cluster["documents"]} for cluster in result["clusters"]]
    assert result["fields"] == FIELDS[name]
    assert len(set().union(*groups)) + len(result["unassigned"]) == expected["documents"]
    assert len(groups) >= expected["min_clusters"]
    for pattern in expected.get("no_label_matches", []):
        assert not [cluster["label"] for cluster in result["clusters"] if re.search(pattern, cluster["label"])]


def test_the_command_names_its_columns_and_the_way_to_others(cli):
    assert "'review_text'. To choose other columns, use --fields" in cli("cluster", EXPORTS / "owner-replies.csv").err
    assert not cli("cluster", EXPORTS / "owner-replies.csv", "--fields", "owner_answer").err


def test_a_search_in_kibanas_export(cli):
    for name, word in (("kibana-discover.csv", "refused"), ("kibana-source-column.csv", "declined")):
        assert cli("search", EXPORTS / name, word, "--json").json()["fields"] == ["message"]


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("token", lambda at: f"ChZDSUhNMG9nS0VJQ0FnSUR{at}"),
        ("uuid", lambda at: f"a11cab{at:02}-607c-4966-a7b8-0c22b8f38d1b"),
        ("at", lambda at: f"Mar {at + 1}, 2031 @ 09:10:30"),
        ("userName", PEOPLE.__getitem__),
        ("name", PEOPLE.__getitem__),
        ("state", lambda at: "waiting for the customer"),
        ("replyContent", lambda at: f"Hi {PEOPLE[at]}, we are sorry to hear that. Please write to our support team."),
        ("Developer Reply Text", SENTENCES.__getitem__),
        ("Stellungnahme", lambda at: f"Guten Tag {PEOPLE[at]}, vielen Dank für Ihre Bewertung. Wir prüfen das."),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
@pytest.mark.parametrize("column", ["content", "What annoys you?"])
def test_short_answers_are_the_text(column, name, value):
    assert found([{column: answer, name: value(at)} for at, answer in enumerate(SHORT)]) == [column]


def test_answers_that_are_no_replies_stay():
    assert found([{"question": one["title"], "answer": one["text"]} for one in DOCUMENTS]) == ["answer", "question"]
    mails = [{"subject": one["title"], "body": f"Dear team, {one['text']} Thank you."} for one in DOCUMENTS]
    assert found(mails) == ["body", "subject"]


def test_a_column_of_mostly_non_answers_is_no_category():
    rows = [{"liked": text, "else": ANSWERS[at] if at < 3 else "n/a"} for at, text in enumerate(SENTENCES)]
    assert found(rows) == ["else", "liked"]


@pytest.mark.parametrize(
    "row",
    [
        lambda text: {"_id": "a1", "_index": "logs", "_score": "-", "_source": json.dumps({"message": [text]})},
        lambda text: {"_SOURCE": json.dumps({"message": text, "level": "info"})},
        lambda text: {"_index": 1, "message": text, "message.raw": text},
    ],
)
def test_a_row_with_an_engines_columns_is_no_hit(row):
    assert found(rows := list(map(row, SENTENCES))) == ["message"]
    assert not as_records(rows)[0].is_hit


def test_a_hit_without_a_source_is_a_hit():
    assert as_records([{"_index": "logs", "_id": "1", "_score": None, "sort": ["a"]}])[0].is_hit


KEYS = ['{"ImportId":"a"}', '{"ImportId":"b"}', '{"ImportId":"c"}']


@pytest.mark.parametrize(
    "top",
    [
        [["StartDate", "Progress", "Q1"], ["Start Date", "Progress", "What should change?"], KEYS],
        [["StartDate", "Progress", "Q1"], ["Start Date", "Progress", "What should change?"], [], KEYS],
        [["V1", "V2", "Q1"], ["Startdatum", "Fortschritt", "Was fehlt?"]],
        [["Start Date", "Respondent ID", "What should change?"], ["", "", "Open-Ended Response"]],
    ],
    ids=["three rows", "with a gap", "two rows", "kinds of answer"],
)
@pytest.mark.parametrize("count", [3, 6])
def test_further_header_rows_are_no_answers(top, count):
    rows = [[f"2031-05-0{day} 10:00", "100", answer] for day, answer in enumerate(ANSWERS[:count], 1)]
    for data, name in forms([*top, *rows]):
        assert parse_file(data, name).records == [dict(zip(top[0], row, strict=True)) for row in rows]


def test_three_header_rows_over_text_alone():
    rows = [["Q1", "Q2"], ["What was good?", "What was bad?"], KEYS[:2], *zip(ANSWERS, ANSWERS[::-1], strict=True)]
    assert [record["Q1"] for record in parse_file(as_csv(rows).encode(), "a.csv").records] == ANSWERS


@pytest.mark.parametrize("first", [["n/a", "", ""], ["-", "N/A", ""], ["n/a", "none", "Cold"], ["", "", "n/a"]])
def test_a_first_non_answer_keeps_its_row(first):
    for data, name in forms([["Age", "Visits", "Remark"], first, *(["30", "2", answer] for answer in ANSWERS)]):
        assert list(parse_file(data, name).records[0].values()) == first


@pytest.mark.parametrize("header", ["Any wishes? ^_^", "Remarks on the area in m^2", "x^y", "If not, why?"])
def test_a_header_that_looks_like_syntax(header):
    topics, rows = TopicLabeler(), [{header: text} for text in SENTENCES]
    assert topics.cluster(rows, fields=header.replace("x^y", "x^y^1")).fields == (header,)
    assert topics.cluster(rows, topics=topics.discover(rows)).fields == (header,)


@pytest.mark.parametrize(
    "texts",
    [
        ["n/a", "N/A", "N.A.", "-", "..."],
        ["No comment", "no comments!", "No, nothing else, thanks", "I don’t know", "<p>None</p>"],
        ["keine Angabe", "k. A.", "Rien à signaler", "sin comentarios", "nao sei"],
        ["特になし。", "没有", "없음", "Нет", "कुछ नहीं"],
    ],
    ids=lambda texts: texts[0],
)
def test_non_answers_stay_unassigned(texts):
    result = TopicLabeler().cluster([*SENTENCES, *texts * 3])
    assert {member.position for member in result.unassigned} >= set(range(len(SENTENCES), len(SENTENCES) + 15))
    assert result.clusters


def test_a_complaint_that_starts_like_a_non_answer_is_an_answer():
    result = TopicLabeler().cluster([*SENTENCES, "No parking", "no parking at all", "No parking, sorry", "No parking!"])
    assert {12, 13, 14, 15} in [{member.position for member in cluster.documents} for cluster in result.clusters]


def test_a_spark_output(tmp_path, caplog):
    for number, texts in enumerate([ANSWERS[:2], [], ANSWERS[2:]]):
        part = tmp_path / f"part-0000{number}-c000.snappy.parquet"
        pq.write_table(pa.table({"text": pa.array(texts, pa.string())}), part)
    for name in ("_SUCCESS", "_committed_1", "_started_1", ".part-00000.crc"):
        (tmp_path / name).touch()
    assert read_records(tmp_path) == list(stream_records(tmp_path)) == [{"text": text} for text in ANSWERS]
    assert not caplog.text


def test_a_slack_export_with_blocks_and_an_empty_day(tmp_path):
    (tmp_path / "pool").mkdir()
    (tmp_path / "users.json").write_text(json.dumps([{"real_name": name} for name in PEOPLE]))
    (tmp_path / "pool" / "2031-05-01.json").write_text("[]")
    message = {"type": "message", "ts": "1.0", "text": ANSWERS[0]}
    day = [message | {"blocks": [{"text": ANSWERS[0]}]}, message | {"subtype": "channel_topic"}]
    (tmp_path / "pool" / "2031-05-02.json").write_text(json.dumps(day))
    assert read_records(tmp_path) == [message | {"category": "pool"}]


def test_texts_with_a_data_file_each_are_a_folder_of_texts(tmp_path):
    (tmp_path / "a.txt").write_text("Green tea")
    (tmp_path / "a.json").write_text('{"author": "Ann"}')
    assert read_records(tmp_path) == [{"id": "a.txt", "text": "Green tea"}]


@pytest.mark.parametrize(
    ("time", "start"),
    [
        (pa.array([1_700_000_000_123_456_789], pa.timestamp("ns")), "2023-11-14.22:13:20.123456789"),
        (pa.array([253_402_300_800_000], pa.timestamp("ms", "UTC")), "10000-01-01"),
        (pa.array([[{"day": 2_932_897}]], pa.list_(pa.struct({"day": pa.date32()}))), "10000-01-01"),
        (pa.array([1], pa.time64("ns")), "00:00:00"),
    ],
    ids=["nanoseconds", "far year", "nested", "time of day"],
)
def test_parquet_with_times_that_python_lacks(time, start, tmp_path):
    pq.write_table(pa.table({"text": ["Flat tyre"], "time": time}), path := tmp_path / "a.parquet")
    [record] = read_records(path)
    assert record["text"] == "Flat tyre"
    assert re.search(start, str(record["time"]))


def test_a_strict_workbook_with_escapes(tmp_path):
    (usual := tmp_path / "usual.xlsx").write_bytes(as_xlsx(A=[["text"], ["Cold_x000D__x000A_pool _xD83D__xDE00_"]]))
    with zipfile.ZipFile(usual) as source, zipfile.ZipFile(strict := tmp_path / "strict.xlsx", "w") as copy:
        for name in source.namelist():
            content = source.read(name).replace(b"<workbookPr", b'<workbookPr dateCompatibility="0"')
            content = content.replace(b"<workbook ", b'<workbook conformance="strict" ')
            pattern = rb"schemas.openxmlformats.org/(spreadsheetml|officeDocument|drawingml)/2006/"
            copy.writestr(name, re.sub(pattern, rb"purl.oclc.org/ooxml/\1/", content))
    assert read_records(strict) == read_records(usual) == [{"text": "Cold\npool 😀"}]
