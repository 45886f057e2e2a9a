"""The user's own table with its topics, also as LibreOffice saves and opens it."""

import codecs
import csv
import shutil
import subprocess

import openpyxl
import pytest

from es_topiclabel import Cluster, Label, Member, Result
from es_topiclabel.sources.files import read_records
from es_topiclabel.tables import with_topics
from tests.files.test_reader import as_csv, as_xlsx
from tests.files.texts import DOCUMENTS

NOTES = ["=1+1", "@ann", "-5", "007", 'Crème "brûlée";\ncold', "1.5"] * 2
TICKETS = [
    [100 + at, each["text"], note, each["shelf"]] for at, (each, note) in enumerate(zip(DOCUMENTS, NOTES, strict=True))
]
SHEET = [["Tickets in März"], [], ["Ticket", "Text", "Note", "Topic"], *TICKETS[:4], [], *TICKETS[4:]]
ROW_NUMBERS = [4, 5, 6, 7, *range(9, 17)]


@pytest.fixture(scope="module")
def libreoffice(tmp_path_factory):
    """Opens files in LibreOffice Calc and saves them in a format. Gives the saved files."""
    program = shutil.which("soffice")
    assert program, "These tests need LibreOffice Calc. Debian's package is libreoffice-calc."
    profile = f"-env:UserInstallation={tmp_path_factory.mktemp('profile').as_uri()}"

    def convert(format, *files, flags=()):
        folder = tmp_path_factory.mktemp("saved")
        command = [program, profile, "--headless", *flags, "--convert-to", format, "--outdir", folder, *files]
        subprocess.run(command, check=True, capture_output=True, timeout=180)
        return [folder / f"{file.stem}.{format.partition(':')[0]}" for file in files]

    return convert


@pytest.fixture
def book(tmp_path):
    (tmp_path / "tickets.xlsx").write_bytes(as_xlsx(Tickets=SHEET))
    return tmp_path / "tickets.xlsx"


@pytest.fixture
def sheet(tmp_path):
    (tmp_path / "tickets.csv").write_bytes(as_csv(SHEET).encode())
    return tmp_path / "tickets.csv"


def test_the_main_topic_is_the_strongest_and_most_specific():
    def cluster(id, label, strengths, confidence, *children):
        members = tuple(Member(position, None, None, strength) for position, strength in strengths.items())
        return Cluster(id, (Label(label),), members, 1.0, clusters=children, confidence=confidence)

    sport = cluster("1", "Sport", {0: 1, 1: 0.5}, 0.9, cluster("1.1", "Tennis", {1: 0.5}, 0.8))
    result = Result(clusters=(sport, cluster("2", "Shoes", {1: 0.7}, 0.6)), unassigned=(Member(2, None, None),))
    rows = with_topics([{"key": key} for key in "abcd"], result.to_dict(), [2, 3, 5, 6])
    assert rows == [
        {"key": "a", "row": 2, "topic": "Sport", "confidence": 0.9, "further_topics": []},
        {"key": "b", "row": 3, "topic": "Shoes", "confidence": 0.6, "further_topics": ["Sport > Tennis"]},
        {"key": "c", "row": 5, "topic": None, "confidence": None, "further_topics": []},
        {"key": "d", "row": 6, "topic": None, "confidence": None, "further_topics": []},
    ]


def test_the_table_joins_back_to_the_sheet(cli, sheet, tmp_path):
    result = cli("cluster", sheet, "--fields", "text", "--table", tmp_path / "out.jsonl", "--json").json()
    rows = read_records(tmp_path / "out.jsonl")
    assert list(rows[0]) == ["Ticket", "Text", "Note", "Topic", "row", "topic_2", "confidence", "further_topics"]
    assert [(row["row"], row["Note"]) for row in rows] == list(zip(ROW_NUMBERS, NOTES, strict=True))
    for cluster in result["clusters"]:
        for row in (rows[member["position"]] for member in cluster["documents"]):
            assert (row["topic_2"], row["confidence"]) == (cluster["label"], cluster["confidence"])


def test_the_table_of_a_search_says_what_it_lacks(cli, sheet, tmp_path, engine_url, sample_index):
    table = tmp_path / "out.csv"
    assert "has the top 4 of 6 hits" in cli("search", sheet, "kayak", "--window", 4, "--table", table).err
    assert all(str(SHEET[int(row["row"]) - 1][0]) == row["Ticket"] for row in read_records(table))
    assert cli("search", engine_url, "java", "--index", sample_index, "--window", 20, "--table", table).status == 0
    assert len(rows := read_records(table)) == 20
    assert rows[0].keys() >= {"_index", "_id", "title", "text", "topic"}


@pytest.mark.parametrize("command", ["cluster", "search"])
def test_a_piped_table_keeps_its_cells(cli, sheet, tmp_path, command):
    piped, named = tmp_path / "piped.csv", tmp_path / "named.csv"
    assert cli(command, "-", "--table", piped, stdin=sheet.read_bytes()).status == 0
    cli(command, sheet, "--table", named)
    assert piped.read_bytes() == named.read_bytes()
    assert [row["Note"] for row in read_records(piped)] == NOTES


def test_the_columns_of_csv_do_not_clash_either(cli, tmp_path):
    content = as_csv([["id", "label"], *(row[:2] for row in TICKETS)]).encode()
    cli("cluster", "--csv", tmp_path / "out.csv", stdin=content)
    assert list(read_records(tmp_path / "out.csv")[0]) == ["position", "id", "cluster", "label", "strength", "label_2"]


@pytest.mark.parametrize(
    "format",
    [
        "xlsx",
        "csv:Text - txt - csv (StarCalc):59,34,1",  # Semicolons in Windows-1252.
        "txt:Text - txt - csv (StarCalc):9,34,65535",  # Tabs in UTF-16.
    ],
    ids=lambda format: format.partition(":")[0],
)
def test_a_sheet_that_libreoffice_saved(libreoffice, book, format, cli, tmp_path):
    [saved] = libreoffice(format, book)
    assert cli("cluster", saved, "--table", tmp_path / "out.jsonl").status == 0
    rows = read_records(tmp_path / "out.jsonl")
    assert [row["row"] for row in rows] == ROW_NUMBERS
    # The first note is a formula in the workbook.
    assert [row["Note"] for row in rows[:6]] == ["2", *NOTES[1:6]]


def test_exports_that_libreoffice_opens(libreoffice, cli, sheet, tmp_path):
    table, workbook, long = tmp_path / "table.csv", tmp_path / "workbook.xlsx", tmp_path / "long.csv"
    sheet = sheet.rename(sheet.with_suffix(".txt"))  # Its text is then new to a spreadsheet.
    cli("cluster", sheet, "--fields", "text,note", "--table", table, "--csv", long)
    cli("cluster", sheet, "--fields", "text,note", "--table", workbook)
    assert table.read_bytes().startswith(codecs.BOM_UTF8)
    # Without its import dialog, LibreOffice must be told that the text is UTF-8.
    saved = [*libreoffice("xlsx", workbook), *libreoffice("xlsx", table, long, flags=["--infilter=CSV:44,34,76"])]
    opened = [list(openpyxl.load_workbook(file).active.rows) for file in saved]
    assert not any(cell.data_type == "f" for rows in opened for row in rows for cell in row)
    topics = [row["topic_2"] or None for row in csv.DictReader(table.read_text("utf-8-sig").splitlines(keepends=True))]
    for _, *rows in opened[:2]:
        assert [(row[4].value, row[5].value) for row in rows] == list(zip(ROW_NUMBERS, topics, strict=True))
        assert rows[4][2].value == NOTES[4]
    assert [row[2].value for row in opened[0][1:7]] == ["=1+1", "@ann", -5, "007", NOTES[4], 1.5]
