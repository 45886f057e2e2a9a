import csv
import gzip
import io
import json
import zipfile

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from es_topiclabel.base.errors import InputError
from es_topiclabel.sources import sample
from es_topiclabel.sources.files import parse_file, read_records

RECORDS = [
    {"id": "1", "title": "Crème brûlée", "text": "A custard, chilled overnight; the sugar is burnt – it’s “crisp”."},
    {"id": "2", "title": "Kühlschrank", "text": 'A "quiet" fridge for the café, with room for two crates.'},
    {"id": "3", "title": "Kayaks", "text": "Sea kayaks track well in wind and carry a week of food."},
]
HEADER = list(RECORDS[0])
ROWS = [list(record.values()) for record in RECORDS]


def as_csv(rows=(HEADER, *ROWS), **dialect):
    text = io.StringIO()
    csv.writer(text, **{"lineterminator": "\n", **dialect}).writerows(rows)
    return text.getvalue()


def as_xlsx(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(data := io.BytesIO())
    return data.getvalue()


def as_lines(values):
    return "".join(json.dumps(value, ensure_ascii=False) + "\n" for value in values)


def parse(content, name="hits.csv", **keywords):
    return parse_file(content if isinstance(content, bytes) else content.encode(), name, **keywords).records


TABLES = {
    "clean": as_csv(),
    "semicolons": as_csv(delimiter=";"),
    "tabs": as_csv(delimiter="\t"),
    "pipes": as_csv(delimiter="|"),
    "crlf": as_csv(lineterminator="\r\n"),
    "cr": as_csv(lineterminator="\r"),
    "all quoted": as_csv(quoting=csv.QUOTE_ALL),
    "trailing spaces": as_csv(lineterminator=" \n"),
    "excel hint": "sep=;\n" + as_csv(delimiter=";"),
    "title": as_csv([["Kitchen report", "", ""], ["", "", ""], HEADER, *ROWS]),
    "long title": "Everything that we found, sorted by date, in March\n" + as_csv(delimiter=";"),
    "details": as_csv([["Exported by", "Sales"], ["Rows", "3"], [], HEADER, *ROWS]),
    "comments": "# Exported: today, at noon\n# Source: shop\n" + as_csv(),
    "column groups": as_csv([["Key", "Content", ""], HEADER, *ROWS]),
    "empty rows": as_csv([HEADER, [], ROWS[0], ["", "", ""], *ROWS[1:], ["  "]]),
    "empty columns": as_csv([["", *row, ""] for row in [HEADER, *ROWS]]),
    "padded header": as_csv([[f" {name} " for name in HEADER], *ROWS]),
    "total": as_csv([HEADER, *ROWS, ["Total", "", "3"]]),
    "units": as_csv([HEADER, ["no.", "", ""], *ROWS]),
    "code fence": f"```csv\n{as_csv()}```\n",
}


@pytest.mark.parametrize("name", ["hits.csv", "HITS.CSV", "hits.txt", "standard input"])
@pytest.mark.parametrize("form", TABLES)
def test_a_table_as_people_save_it(form, name):
    assert parse(TABLES[form], name) == RECORDS


@pytest.mark.parametrize(
    ("text", "encoding"),
    [("Посылка пришла с опозданием", "cp1251"), ("Το δέμα άργησε", "cp1253"), ("It’s broken", "cp1252")],
)
def test_a_code_page_is_found_after_many_pages_of_ascii(text, encoding):
    rows = [["id", "text"], *enumerate(["The parcel came late and was damaged"] * 3000 + [text])]
    assert parse(as_csv(rows).encode(encoding))[-1]["text"] == text


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-32", "cp1252", "mac_roman"])
def test_encodings(encoding):
    assert parse(as_csv().encode(encoding)) == RECORDS
    assert parse(as_lines(RECORDS).encode(encoding), "hits.jsonl") == RECORDS


@pytest.mark.parametrize(
    "content",
    [
        json.dumps(RECORDS),
        as_lines(RECORDS).replace("\n", "\r\n\r\n"),
        "\n".join(json.dumps(record, indent=2) for record in RECORDS),
        json.dumps({"query": "kitchen", "documents": RECORDS}),
        json.dumps({"count": 3, "articles": RECORDS}),
        json.dumps({"responseHeader": {}, "response": {"docs": RECORDS}}),
        gzip.compress(as_lines(RECORDS).encode(), mtime=0),
    ],
    ids=["array", "lines", "indented", "envelope", "only list", "solr", "gzip"],
)
@pytest.mark.parametrize("name", ["hits.json", "standard input"])
def test_json_forms(content, name):
    assert parse(content, name) == RECORDS


def test_search_responses_and_bulk_files_give_hits():
    hits = [{"_index": "shop", "_id": record["id"], "_source": record} for record in RECORDS]
    pages = [{"took": 1, "hits": {"hits": page}} for page in (hits, hits[:1], hits[1:], [])]
    bulk = [line for record in RECORDS for line in ({"index": {"_index": "shop", "_id": record["id"]}}, record)]
    assert parse(json.dumps(pages[0]), "a.json") == hits
    assert parse(as_lines(pages[1:]), "scroll.jsonl") == hits
    assert parse(as_lines(bulk), "a.ndjson") == hits
    assert parse(json.dumps(pages[-1]), "a.json") == []


@pytest.mark.parametrize("flaw", [{"timed_out": True}, {"_shards": {"failed": 1}}])
def test_a_partial_response_is_mentioned(flaw, caplog):
    parse(json.dumps({"hits": {"hits": []}, **flaw}), "a.json")
    assert "incomplete" in caplog.text


def test_an_envelope_can_be_kept(tmp_path):
    envelope = {"query": "kitchen", "documents": RECORDS}
    (path := tmp_path / "a.jsonl").write_text(json.dumps(envelope))
    assert read_records(path, unwrap=False) == [envelope]


def test_sloppy_json_values():
    assert parse('[{"text": NaN}, "cut \\ud83d", null]', "a.json") == [
        {"text": None},
        {"text": "cut ?"},
        {"text": None},
    ]


def test_lines_of_prose_are_not_a_table():
    lines = ["[Solved] Hello, world", "Sea kayaks track well in wind, and carry a week of food", "Tea, milk, no sugar"]
    assert parse("\n\n".join(lines), "notes.txt") == [{"text": line} for line in lines]


def test_one_column_keeps_its_commas():
    texts = ["Good, but slow to arrive at our door", "Fine", "Broke after a week, sadly, and went back"]
    expected = [{"feedback": text} for text in texts]
    assert parse("\n".join(["feedback", *texts])) == expected
    assert parse(as_csv([["feedback"], *zip(texts)])) == expected


@settings(derandomize=True, deadline=None, max_examples=40)
@given(st.permutations([record["text"] for record in read_records(sample.PATH)][:30]))
def test_prose_with_commas_is_never_taken_for_a_header(texts):
    assert parse("\n".join(["Shop report", "", "feedback", *texts])) == [{"feedback": text} for text in texts]


@pytest.mark.parametrize("form", ["title", "long title", "details", "comments", "column groups", "total", "units"])
def test_no_row_is_skipped_without_a_warning(form, caplog):
    parse(TABLES["clean"])
    assert not caplog.text
    parse(TABLES[form])
    assert "skipped" in caplog.text


def test_a_list_of_questions_has_no_header():
    questions = ["How do I roll a sea kayak?", "Which paddle is best for a beginner?", "Storing a kayak in winter"]
    assert parse("\n".join(questions)) == [{"text": question} for question in questions]


def test_a_table_without_a_header_loses_no_row():
    assert parse(as_csv(ROWS)) == [dict(zip(["column1", "column2", "column3"], row, strict=True)) for row in ROWS]


@pytest.mark.parametrize(
    "rows",
    [
        [["Sea kayak paddles"], ["Sea kayak trips"], ["Espresso cups"], ["Sea kayak repair"]],
        [["Paddles", "boats"], ["Cups", "coffee"], ["Rudders", "boats"], ["Oars", "boats"]],
    ],
)
def test_a_first_row_that_recurs_below_is_no_header(rows):
    assert [list(record.values()) for record in parse(as_csv(rows))] == rows


@pytest.mark.parametrize("below", [["Cups", "Oars"], [record["text"] for record in RECORDS]])
def test_a_doubtful_header_is_mentioned(below, caplog):
    parse(as_csv(zip(["Sea kayak paddles", *below])))
    assert "Line 1 (Sea kayak paddles) was taken for the header" in caplog.text


def test_short_names_over_longer_values_are_in_no_doubt(caplog):
    assert parse("Subject,Queue\nPrinter jam,IT\n") == [{"Subject": "Printer jam", "Queue": "IT"}]
    assert not caplog.text


def test_a_list_of_texts_inside_an_object():
    assert parse('{"query": "tea", "texts": ["Green", "Black"]}', "a.json") == [{"text": "Green"}, {"text": "Black"}]


def test_questions_repeated_names_and_an_unnamed_index_are_headers():
    question = "What did you like about your stay with us?"
    rows = [["", question, "note", "note"], ["0", RECORDS[0]["text"], "a", "b"], ["1", RECORDS[1]["text"], "c", "d"]]
    assert parse(as_csv(rows))[1] == {"column1": "1", question: RECORDS[1]["text"], "note": "c", "note_4": "d"}


def test_tsv_that_quotes_nothing():
    assert parse('id\ttext\n1\t"Jaws" is a film\n2\t"Half open\n', "a.tsv") == [
        {"id": "1", "text": '"Jaws" is a film'},
        {"id": "2", "text": '"Half open'},
    ]


def test_a_workbook_with_notes_a_title_and_an_offset():
    rows = [["Kitchen report"], [], [None, *HEADER], *([None, int(row[0]), *row[1:]] for row in ROWS)]
    assert parse(as_xlsx(Notes=[["Exported today"]], Data=rows), "a.xlsx") == RECORDS


def test_a_second_sheet_of_data_is_mentioned(caplog):
    assert parse(as_xlsx(Old=[["text"], *[["x"]] * 9], New=[HEADER, *ROWS]), "a.xlsx") == RECORDS
    assert "Read the sheet 'New'" in caplog.text


def test_a_folder_of_texts(tmp_path, caplog):
    (tmp_path / "boats").mkdir()
    (tmp_path / "boats" / "kayak.txt").write_text("Sea kayaks", encoding="utf-16")
    (tmp_path / "tea.md").write_text("Green tea")
    (tmp_path / ".hidden").write_text("no")
    (tmp_path / "scan.pdf").write_bytes(b"%PDF-1.4")
    assert read_records(tmp_path) == [
        {"id": "boats/kayak.txt", "text": "Sea kayaks", "category": "boats"},
        {"id": "tea.md", "text": "Green tea"},
    ]
    assert "scan.pdf" in caplog.text


def zipped(name, content):
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(name, content)
    return data.getvalue()


MISTAKES = [
    ("a.csv", "", "a.csv: it holds no documents"),
    ("a.csv", "id,title,text\n", "no documents"),
    ("a.csv", as_csv() + "4,Tea,Green, or black\n", "line 5 has 4 cells, but the header has 3"),
    ("a.csv", as_csv() + '4,Tea,"Green\n5,Milk,White\n', "quotation mark in line 5"),
    ("a.jsonl", '{"text": "a"}\n{"text": "b",}\n', "invalid JSON in line 2"),
    ("a.json", "[" * 100_000, "nested too deeply"),
    ("a.json", "[1, 2]", "item 1 is 1"),
    ("a.json", '{"text": {"0": "a", "1": "b"}}', "orient='records'"),
    ("a.json", '{"cats": [{}], "dogs": [{}]}', "several lists"),
    ("a.json", '{"error": {"type": "x"}, "status": 404}', "error reply"),
    ("a.pdf", b"%PDF-1.4\n" + bytes(range(256)), "not text"),
    ("a.xls", b"\xd0\xcf\x11\xe0" + bytes(99), "xls or doc"),
    ("a.ris", "Peat bogs\nFens", "unknown tags"),
    ("a.docx", zipped("word/document.xml", "x"), "no xlsx workbook"),
    ("a.xlsx", as_xlsx(Data=ROWS)[:500], "damaged"),
    ("a.xlsx", zipped("xl/workbook.xml", " " * 2**21), "unpacks to more than the limit of 1 MB"),
    ("a.json.gz", gzip.compress(b" " * 2**21), "limit of 1 MB"),
    ("a.json.gz", gzip.compress(b"[]")[:-6], "damaged"),
]


@pytest.mark.parametrize(("name", "content", "message"), MISTAKES, ids=[message for *_, message in MISTAKES])
def test_a_mistake_names_its_cause(name, content, message):
    with pytest.raises(InputError, match=message):
        parse(content, name, max_bytes=2**20)


def test_a_missing_file(tmp_path):
    with pytest.raises(InputError, match=r"gone\.csv: No such file"):
        read_records(tmp_path / "gone.csv")


@settings(derandomize=True, deadline=None, max_examples=60)
@given(
    st.lists(st.text('ab é,;|\t"\n#', min_size=1).map(str.strip).filter(bool), min_size=1, max_size=8),
    st.sampled_from(",;\t"),
)
def test_any_text_survives_a_round_trip(texts, separator):
    content = as_csv([["id", "text"], *enumerate(texts)], delimiter=separator).encode("utf-8-sig")
    assert [record["text"].split() for record in parse(content)] == [text.split() for text in texts]


@settings(derandomize=True, deadline=None, max_examples=200)
@given(st.text('ab1 ,;\t"\n#{}[]:\0é') | st.binary(), st.sampled_from(["a.csv", "a.json", "a.txt", "a.xlsx"]))
def test_any_content_gives_records_or_a_message(content, name):
    try:
        outcome = parse(content, name)
    except InputError as error:
        outcome = str(error)
    assert outcome.startswith(name) if isinstance(outcome, str) else all(type(record) is dict for record in outcome)
