import csv
import datetime
import json

import openpyxl
import pandas as pd
import pytest

from es_topiclabel import InputError, OptionError
from es_topiclabel.sources.files import write_records
from tests.trends.dated import A_MONTH, MONTHS, SET, TRENDS, by_label, year


@pytest.fixture
def on(topics):
    """The trends of one ticket for each date."""

    def trends(*dates, interval="day", **more):
        documents = [{"text": "The toner smudges.", "created": one} for one in dates]
        return topics.trends(documents, topics=SET, interval=interval, **more).to_dict()

    return trends


def test_each_topic_gets_its_counts_and_its_trend_with_the_rising_ones_first(topics):
    found = json.loads(json.dumps(topics.trends(iter(year()), topics=SET, time="created", interval="month").to_dict()))
    assert (found["periods"], by_label(found, "counts"), by_label(found, "trend")) == (MONTHS, A_MONTH, TRENDS)
    assert [(one["key"], one["since"]) for one in found["topics"][:2]] == [("aquarium", "2025-12"), ("wifi", "2025-10")]
    assert (sum(found["totals"]), found["warnings"]) == (len(year()), [])


@pytest.mark.parametrize("last_day", ["2025-09-01", "2025-09-05", "2025-09-15"])
def test_a_last_period_that_is_not_over_is_no_fall(topics, last_day):
    steady = [one for one in year() if TRENDS[one["kind"]] == "steady" and one["created"] <= last_day]
    assert {topic.trend for topic in topics.trends(steady, topics=SET).topics} == {"steady"}


def test_a_parent_counts_the_documents_of_its_sub_topics(topics):
    tree = SET.annotated({"wifi": {"parent": "printer"}})
    found = topics.trends(year(), topics=tree, interval="year").to_dict()
    assert by_label(found, "parent")["wifi router"] == "printer"
    assert by_label(found, "counts")["printer jam"] == [sum(A_MONTH["printer jam"] + A_MONTH["wifi router"])]
    assert "wifi router" not in by_label(topics.trends(year()[:5], topics=tree, depth=1).to_dict(), "key")


@pytest.mark.parametrize(
    "spelt",
    [
        *("2015-02-24", "2015-02-24T11:35:00", "2015-02-24 11:35:00.123456789Z", "2015-02-23T23:30:00-05:00"),
        *("2015/02/24", "20150224", 20150224, "20150224113500", "2015-02-24 11.35.20", "2015-02-24 11:35:00 UTC"),
        *("24-02-2015 11.35", "24.02.2015", "24.02.15", "2/24/15 1:05 PM", "Feb 24, 2015", "24-Feb-15"),
        *("Tue Feb 24 11:35:52 +0000 2015", "Tue, 24 Feb 2015 11:35:52 GMT", "24 February 2015 11:35 CET"),
        *(1424777700, 1424777700.5, "1424777700000", 1424777700 * 10**6, 1424777700 * 10**9, "42059.48"),
        *(datetime.date(2015, 2, 24), datetime.datetime(2015, 2, 24, 11), pd.Timestamp("2015-02-25T01:00+09:00")),
    ],
    ids=str,
)
def test_dates_are_read_as_people_save_them(on, spelt):
    assert on(spelt)["periods"] == ["2015-02-24"]


def test_a_workbooks_dates_are_read(topics, tmp_path):
    book = openpyxl.Workbook()
    for row in [("created", "text"), *((datetime.datetime(2025, 2, day, day), "The toner smudges.") for day in (1, 3))]:
        book.active.append(row)
    book.save(path := tmp_path / "tickets.xlsx")
    assert topics.trends(path, topics=SET, interval="day").totals == [1, 0, 1]


def test_one_plain_date_settles_the_order_of_day_and_month(on):
    assert on("03/02/2025", "13/02/2025", "2025/02/04", interval="month")["periods"] == ["2025-02"]
    assert on("03/02/2025", "03/13/2025", interval="month")["periods"] == ["2025-03"]


@pytest.mark.parametrize("others", [["04/04/2025"], ["13/02/2025", "02/13/2025"]])
def test_where_nothing_settles_it_the_user_chooses(on, others):
    with pytest.raises(InputError, match=r"cannot be told apart.*'03/02/2025'.*--day-first.*day_first="):
        on("03/02/2025", *others)
    assert on("03/02/2025", day_first=True)["periods"] == ["2025-02-03"]
    assert on("03/02/2025", day_first=False)["periods"] == ["2025-03-02"]


def test_rows_without_a_date_are_counted_and_reported(on):
    blanks = [None, "", "soon", "March", "11:35", 0, float("nan"), pd.NaT, "31/02/2025", "9999-12-31", "9" * 400]
    found = on("2025-02-03", *blanks)
    assert (found["totals"], found["undated"], found["warning_codes"]) == ([1], len(blanks), ["undated"])


@pytest.mark.parametrize(
    ("interval", "periods", "totals"),
    [
        ("week", ["2024-12-23", "2024-12-30", "2025-01-06", "2025-01-13"], [1, 1, 0, 1]),
        ("month", ["2024-12", "2025-01"], [2, 1]),
        ("quarter", ["2024-Q4", "2025-Q1"], [2, 1]),
        ("year", ["2024", "2025"], [2, 1]),
    ],
)
def test_periods_follow_the_calendar_and_empty_ones_are_there(on, interval, periods, totals):
    found = on("2024-12-29", "2024-12-30", "2025-01-13", interval=interval)
    assert (found["periods"], by_label(found, "counts")["printer jam"]) == (periods, totals)


def test_mistakes_are_named(topics, on):
    with pytest.raises(InputError, match="Did you mean 'created'"):
        on("2025-02-03", time="craeted")
    with pytest.raises(InputError, match="No document has a date in 'text'"):
        on("2025-02-03", time="text")
    with pytest.raises(InputError, match="'body'"):
        on("2025-02-03", fields="body")
    with pytest.raises(InputError, match="From 1970-01-01 to 2025-02-03 are more than 5,000 days"):
        on("2025-02-03", "1970-01-01")
    with pytest.raises(OptionError, match="Did you mean 'month'"):
        on("2025-02-03", interval="monthly")
    with pytest.raises(OptionError, match="Name the topic set"):
        topics.trends(year())


def test_the_terminal_and_the_sheet_show_a_line_for_each_topic_as_text(cli, tmp_path):
    write_records(source := tmp_path / "tickets.csv", [*year(), {"text": "No date."}])
    SET.rename("wifi", "=[red]1+1\x1b[2J").save(saved := tmp_path / "set.topics")
    status, out, err = cli("trends", source, "--topics", saved, "--csv", sheet := tmp_path / "trends.csv")
    new, growing = out.splitlines()[2:4]
    assert (status, new.split()[2:6]) == (0, ["▁▁▁▁▁▁▁▁▁▁▁█", "15", "new", "since"])
    assert growing.startswith("=[red]1+1 ")
    assert "1 of 979 documents have no date" in err
    rows = list(csv.DictReader(sheet.read_text("utf-8-sig").splitlines()))
    assert rows[1]["label"].startswith("'=")
    assert [int(rows[1][month]) for month in MONTHS] == A_MONTH["wifi router"]
    before = source.read_bytes()
    assert (cli("trends", source, "--topics", saved, "--csv", source).status, source.read_bytes()) == (1, before)
