"""A tagged copy has the user's values as they were, and no command overwrites what it must not."""

import csv
import datetime
import gzip
import io
import json
import os
import signal
import subprocess
import sys
import time

import openpyxl
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from es_topiclabel import TopicSet
from es_topiclabel.sources.files import Layout, read_records, write_copy
from tests.collection.tickets import purity, tickets
from tests.files.test_reader import TABLES, as_csv, as_lines, as_xlsx

TICKETS = tickets(10)
VALUES = ["+44 20 7946", "-1.5e-3", "=1+1", " padded ", "Peña €5", "two\r\nlines ", "007", '"a", b', "\x1b[1mbold", ""]
ROWS = [["text", "note"], *([one["text"], value] for one, value in zip(TICKETS, VALUES, strict=True))]


@pytest.fixture
def copy(cli, saved, tmp_path):
    def run(name, content, *flags, out=None):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        out = tmp_path / (out or f"copy-{name}")
        outcome = cli("tag", tmp_path / name, "--topics", saved, "--field", "topic", "--out", out, *flags)
        assert outcome.status == 0, outcome.err
        return out

    return run


def rows_of(path, **dialect):
    return list(csv.reader(io.StringIO(path.read_bytes().decode("utf-8-sig"), newline=""), **dialect))


def numbered(records):
    return ((at, record | (new := {"new": f"={at}"}), new) for at, record in records)


@pytest.mark.parametrize(("separator", "encoding"), [(",", "utf-8"), (";", "utf-16"), ("\t", "utf-8-sig")])
def test_a_table_keeps_its_cells_titles_and_totals(copy, separator, encoding):
    rows = [["Tickets of May"], [], *ROWS, ["Total", "10"]]
    out = copy("a.csv", as_csv(rows, delimiter=separator, lineterminator="\r\n").encode(encoding))
    copied = rows_of(out, delimiter=separator)
    assert [row[:2] for row in copied] == rows
    assert (copied[2][2], copied[-1][2]) == ("topic", "")
    assert purity([one | {"topic": row[2]} for one, row in zip(TICKETS, copied[3:], strict=False)], "topic") == 1


@settings(max_examples=60, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
@given(st.lists(st.lists(st.text(' a,"\r\n=', max_size=5), min_size=2, max_size=2), min_size=1, max_size=4))
def test_any_cells_read_back(tmp_path, cells):
    rows = [["id", "one", "two"], *([str(at), *row] for at, row in enumerate(cells, 2))]
    (source := tmp_path / "a.csv").write_bytes(as_csv(rows, lineterminator="\r\n").encode())
    write_copy(str(source), Layout(header_row=1), tmp_path / "b.csv", numbered)
    assert rows_of(tmp_path / "b.csv") == [[*rows[0], "new"], *([*row, f"'={row[0]}"] for row in rows[1:])]


FORMS = TABLES | {
    "no header": as_csv([[at, one["text"]] for at, one in enumerate(TICKETS)]),
    "one column": "feedback\nSlow, but it works\n\nThe app crashes on start\nNo way to pay, sadly; bye\n",
    "nothing quoted": 'id\ttext\n1\t"Jaws" is a film\n2\tA 5" disk\n3\t"Open\n',
    "spaced": 'id, text\n1, "Tea, green"\n2, "Two\nlines"\n3\n',
}


@pytest.mark.parametrize("form", FORMS)
def test_each_new_value_lands_in_its_row(tmp_path, form):
    (source := tmp_path / "a.csv").write_bytes(FORMS[form].encode())
    write_copy(str(source), Layout(), tmp_path / "b.csv", numbered)
    write_copy(str(source), Layout(), tmp_path / "b.jsonl", numbered)
    expected = [one | {"new": f"'{one['new']}"} for one in read_records(tmp_path / "b.jsonl")]
    assert read_records(tmp_path / "b.csv") == expected


def test_a_late_letter_of_windows_1252_survives(tmp_path):
    text = "id,text\n" + f"1,{'Plain tea ' * 500}\n" * 900 + "2,Peña €5\n"
    (source := tmp_path / "a.csv").write_bytes(text.encode("cp1252"))
    write_copy(str(source), Layout(), tmp_path / "b.csv", numbered)
    assert rows_of(tmp_path / "b.csv")[-1][:2] == ["2", "Peña €5"]


def test_a_column_is_replaced_only_when_forced_and_a_pipe_is_copied_too(cli, saved, tmp_path):
    rows = [["topic", *ROWS[0]], *(["old", *row] for row in ROWS[1:])]
    command = ["tag", "-", "--topics", saved, "--field", "topic", "--out", tmp_path / "b.csv"]
    piped = gzip.compress(as_csv(rows, lineterminator="\r\n").encode())
    assert "has values in 'topic'" in cli(*command, stdin=piped).err
    assert cli(*command, "--force", stdin=piped).status == 0
    assert [row[1:] for row in rows_of(tmp_path / "b.csv")] == ROWS
    assert "old" not in [row[0] for row in rows_of(tmp_path / "b.csv")]


def test_the_table_of_cluster_keeps_the_cells_too(cli, tmp_path):
    (tmp_path / "a.csv").write_bytes(as_csv(ROWS, lineterminator="\r\n").encode())
    assert cli("cluster", tmp_path / "a.csv", "--table", tmp_path / "b.csv").status == 0
    assert [row[:2] for row in rows_of(tmp_path / "b.csv")] == ROWS


def test_a_workbook_keeps_its_types_and_its_other_sheets(copy):
    values = [datetime.datetime(2024, 5, 1, 9, 30), True, "123", " padded ", 0.25, 12, None, "=1+1", "#N/A", 0.125]
    rows = [["text", "note"], *([one["text"], value] for one, value in zip(TICKETS, values, strict=True))]
    book = openpyxl.load_workbook(io.BytesIO(as_xlsx(Tickets=rows, Notes=[["Seen", 3]])))
    sheet, book["Notes"].sheet_state = book["Tickets"], "hidden"
    sheet["B6"].number_format, sheet["B9"].data_type = "0%", "s"
    sheet["B11"], sheet["B11"].data_type = repr(0.1 + 0.2), "n"
    book.save(data := io.BytesIO())
    before, after = openpyxl.load_workbook(data), openpyxl.load_workbook(copy("a.xlsx", data.getvalue()))

    def cells(book):
        every = [(sheet, cell) for sheet in book for row in sheet.iter_rows(max_col=2) for cell in row]
        return [(sheet.sheet_state, cell.value, cell.data_type, cell.number_format) for sheet, cell in every]

    assert cells(after) == cells(before)
    assert all(cell.value for cell in after["Tickets"]["C"])


def test_json_keeps_its_digits(copy):
    values = '"n": [1.123456789012345678, 1e400, 1.10, 123456789012345678901234567890, NaN], "m": -0.10'
    lines = [f'{{"text": "{one["text"]} \\ud83d", {values}' for one in TICKETS]
    content = "".join(f"{line}}}\n" for line in lines)
    assert [line.partition(', "topic"')[0] for line in copy("a.jsonl", content).read_text().splitlines()] == lines
    assert rows_of(copy("a.jsonl", content, out="b.csv"))[1][2] == "-0.10"


def test_a_converted_value_stays_text(copy):
    out = copy("a.jsonl", as_lines([TICKETS[0] | {"note": "=1+1", "n": "-1.5e-3"}]), out="b.csv")
    assert rows_of(out)[1][2:4] == ["'=1+1", "-1.5e-3"]


def test_in_a_bulk_file_only_the_documents_get_a_tag(copy):
    deletion, update = {"delete": {"_id": "8"}}, [{"update": {"_id": "9"}}, {"doc": {"kind": "x"}}]
    lines = [deletion, {"index": {"_id": "0"}}, TICKETS[0], *update, {"create": {}}, TICKETS[1], deletion]
    copied = list(map(json.loads, copy("a.ndjson", as_lines(lines)).read_text().splitlines()))
    assert all(copied[at].pop("topic") != "_other" for at in (2, 6))
    assert copied == lines


def test_in_a_dump_the_tag_is_inside_the_source(copy):
    hits = [{"_id": str(at), "_source": one} for at, one in enumerate(TICKETS)]
    tagged = read_records(copy("a.jsonl", as_lines(hits)))
    reply = {"took": 3, "hits": {"hits": hits}}
    assert json.loads(copy("a.json", json.dumps(reply)).read_text()) == reply | {"hits": {"hits": tagged}}
    assert rows_of(copy("a.jsonl", as_lines(hits), out="b.csv"))[0] == ["_id", "text", "kind", "topic"]
    assert all(hit["_source"].pop("topic") for hit in tagged)
    assert tagged == hits


@pytest.mark.parametrize(
    "command", [["tag", "--field", "topic", "--out"], ["cluster", "--table"], ["cluster", "--html"]]
)
def test_no_file_that_is_read_is_overwritten(cli, saved, tmp_path, command):
    (source := tmp_path / "a.jsonl").write_text(as_lines(TICKETS))
    TopicSet.load(saved).save(topics := tmp_path / "topics.json")
    (synonyms := tmp_path / "synonyms.csv").write_text("tv, television\n")
    for target in (topics, synonyms):
        assert "is an input" in cli(*command, target, source, "--topics", topics, "--synonyms", synonyms).err


def test_discover_replaces_a_set_only_when_forced(cli, tmp_path):
    (source := tmp_path / "a.jsonl").write_text(as_lines(tickets(40)))
    (out := tmp_path / "a.topics").write_text("edited")
    assert "--force" in cli("discover", source, "--out", out).err
    assert out.read_text() == "edited"
    assert cli("discover", source, "--out", out, "--force").status == 0
    assert TopicSet.load(out).topics


def test_sigterm_leaves_no_temporary_file(tmp_path):
    program = "import time\nfrom es_topiclabel.base.atomic import replacing\nwith replacing('a'): time.sleep(60)"
    with subprocess.Popen([sys.executable, "-c", program], cwd=tmp_path) as writing:
        while writing.poll() is None and not os.listdir(tmp_path):  # noqa: PTH208
            time.sleep(0.01)
        writing.terminate()
    assert (writing.returncode, list(tmp_path.iterdir())) == (128 + signal.SIGTERM, [])
