"""Which row is the header, and which sheet is read. The texts are model-written."""

import json

import pytest

from es_topiclabel.base.errors import InputError
from es_topiclabel.sources.files import Layout, parse_file, read_records
from tests.files.test_formats import CASES
from tests.files.test_reader import as_csv, as_xlsx

ANSWERS = [
    "The changing rooms were cold, and the showers too",
    "More lanes should be open in the early morning",
    "Parking is hard to find after five",
    "The sauna has been closed since March, sadly",
    "Lessons for children fill up far too quickly",
    "Lockers swallow coins and do not open again",
]


def forms(rows):
    return [
        (as_csv(rows).encode(), "a.csv"),
        (as_csv(rows, delimiter=";").encode(), "a.csv"),
        (as_xlsx(A=rows), "a.xlsx"),
    ]


def test_the_survey_with_a_blank_answer():
    assert [list(record) for record in read_records(CASES / "survey-blank-answer.csv")] == [
        ["What could we do better?"]
    ] * 15


def test_the_survey_with_long_names():
    names = ["Respondent", "Please describe your experience with us", "Tell us anything else you want to add"]
    assert [list(record) for record in read_records(CASES / "survey-long-header.csv")] == [names] * 12


@pytest.mark.parametrize(
    "column",
    [
        ["Suggestions", "", "None", *ANSWERS],
        ["Anything else you would like to tell us", "No", "", "", "Price", "", *ANSWERS],
        ["Remark", "Too slow", "", "Name", *ANSWERS],
        ["Q7", "ok", "", "Content", *ANSWERS],
        ["How was the pool?", "", "Comments", *ANSWERS],
    ],
    ids=lambda column: column[0],
)
def test_a_blank_answer_costs_no_row(column):
    for data, name in forms([[cell] for cell in column]):
        file = parse_file(data, name)
        assert file.records == [{column[0]: answer} for answer in column[1:] if answer]
        assert [column[number - 1] for number in file.row_numbers] == [answer for answer in column[1:] if answer]


@pytest.mark.parametrize(
    "rows",
    [
        [["Tell us what you think of the new pool."], *([f"{answer}."] for answer in ANSWERS)],
        [
            ["What you liked most about the pool", "What we should change before next summer"],
            *zip(ANSWERS, ANSWERS[::-1], strict=True),
        ],
        [
            ["Time at which the form was sent", "Rate us on a scale from 1 to 5", "Say in your own words why"],
            *([f"2024-05-0{day} 10:00", str(day), answer] for day, answer in enumerate(ANSWERS, 1)),
        ],
    ],
    ids=["one column", "two of prose", "with numbers"],
)
def test_a_long_header_is_no_document(rows):
    for data, name in forms(rows):
        assert parse_file(data, name).records == [dict(zip(rows[0], row, strict=True)) for row in rows[1:]]
    for data, name in forms([["Pool survey"], [], *rows]) if len(rows[0]) > 1 else ():
        assert parse_file(data, name).header_row == 3


def test_a_long_text_among_long_texts_is_no_header_unless_it_asks_for_them():
    texts = [[". ".join(ANSWERS[at : at + 3])] for at in range(4)]
    prompt = "Please describe, in as much detail as possible, the last visit to the pool and the sauna."
    assert len(parse_file(as_csv(texts).encode(), "a.csv").records) == 4
    assert [list(record) for record in parse_file(as_csv([[prompt], *texts]).encode(), "a.csv").records] == [
        [prompt]
    ] * 4


def test_one_comma_in_every_answer_makes_no_columns():
    answers = [f"{answer.replace(',', '')}, I think" for answer in ANSWERS]
    file = parse_file("\n".join(["Your remarks", *answers]).encode(), "a.csv")
    assert file.records == [{"Your remarks": answer} for answer in answers]


@pytest.mark.parametrize("names", [["Remark", "", ""], ["Remark", "2023", "2024"]])
def test_a_header_with_few_names_or_with_years(names):
    for data, name in forms([names, *([answer, "3", "4"] for answer in ANSWERS)]):
        assert [record["Remark"] for record in parse_file(data, name).records] == ANSWERS


def test_rows_that_end_in_a_tab_as_web_of_science_writes_them():
    text = "PT\tTI\n" + "".join(f"J\t{answer}\t\n" for answer in ANSWERS)
    assert [record["TI"] for record in parse_file(text.encode(), "savedrecs.txt").records] == ANSWERS


def test_a_title_over_one_column():
    for data, name in forms([["Pool report"], ["Exported on 3 May"], [], ["Your remarks"], *zip(ANSWERS)]):
        assert parse_file(data, name).records == [{"Your remarks": answer} for answer in ANSWERS]


def test_the_header_row_can_be_given():
    rows = [["Pool", "Survey"], ["Who", "What"], *(["Guest", answer] for answer in ANSWERS)]
    for data, name in forms(rows):
        warnings = []
        assert parse_file(data, name, Layout(header_row=2), warn=warnings.append).records[0]["What"] == ANSWERS[0]
        assert parse_file(data, name, Layout(header_row=0)).records[0] == {"column1": "Pool", "column2": "Survey"}
        assert warnings == []
        with pytest.raises(InputError, match="row 30 is empty"):
            parse_file(data, name, Layout(header_row=30))


def test_one_column_without_a_header_keeps_its_commas():
    records = parse_file("\n".join(ANSWERS).encode(), "a.csv", Layout(header_row=0)).records
    assert records == [{"text": answer} for answer in ANSWERS]


def test_rows_are_numbered_as_a_spreadsheet_shows_them():
    file = parse_file(b'id,text\n1,"Two\nlines"\n\n2,One line\n', "a.csv")
    assert (file.header_row, file.row_numbers) == (1, [2, 4])


@pytest.mark.parametrize("sheet", ["Spring", "spring", "1"])
def test_a_sheet_can_be_chosen(sheet):
    book = as_xlsx(Spring=[["text"], ["Cold"]], Summer=[["text"], *zip(ANSWERS)])
    file = parse_file(book, "a.xlsx", Layout(sheet))
    assert (file.records, file.sheet, file.sheets) == ([{"text": "Cold"}], "Spring", ["Spring", "Summer"])


def test_the_flags(cli, tmp_path):
    (book := tmp_path / "a.xlsx").write_bytes(
        as_xlsx(A=[["x"], ["Who"], *zip(ANSWERS[:2])], B=[["text"], *zip(ANSWERS)])
    )
    assert cli("cluster", book, "--sheet", "A", "--header-row", 2, "--json").json()["fields"] == ["Who"]
    assert "no sheet 'C'. Choose from: A, B" in cli("search", book, "--sheet", "C").err
    assert "no sheets" in cli("cluster", "--sheet", "A", stdin=b"text\nCold").err
    assert "no header row" in cli("cluster", "--header-row", 1, stdin=json.dumps(ANSWERS).encode()).err
