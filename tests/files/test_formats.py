"""Each kind of file that is more than a clean table. The texts are model-written."""

import datetime
import gzip
import sys
from decimal import Decimal
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from es_topiclabel.base.errors import InputError
from es_topiclabel.sources.files import parse_file, read_records, stream_records

CASES = Path(__file__).with_name("cases")


def parse_records(data, name, **limits):
    return parse_file(data, name, **limits).records


def parse(text, name="export.txt", encoding="utf-8"):
    return parse_records(text.encode(encoding), name)


@pytest.mark.parametrize("name", ["carrot2-input.xml", "citations.ris", "pubmed.nbib", "web-of-science.txt"])
def test_eight_documents_in_two_topics(cli, name):
    result = cli("cluster", CASES / name, "--json").json()
    found = sorted([member["position"] for member in cluster["documents"]] for cluster in result["clusters"])
    assert found == [[0, 1, 2, 3], [4, 5, 6, 7]]
    assert set(result["fields"]) <= {"title", "abstract", "snippet"}
    assert parse_records((CASES / name).read_bytes(), "standard input") == read_records(CASES / name)


CARROT2 = {
    "latin-1 with a comment": (
        '<?xml version="1.0" encoding="ISO-8859-1"?>\n<!-- Saved\nsearch -->\n<searchresult><query>pain</query>'
        "<document><title>Pâte à choux</title><snippet>Crème &amp; café glacé, très léger</snippet></document>"
        "</searchresult>",
        "latin-1",
        [{"title": "Pâte à choux", "snippet": "Crème & café glacé, très léger"}],
    ),
    "a saved result with groups and fields": (
        '<searchresult>\n<document id="7" language="ENGLISH"><title><![CDATA[Frost <b>damage</b>]]></title>'
        '<field key="crop"><value type="java.lang.String" value="vines"/></field></document>'
        '<group id="0"><title><phrase>Frost</phrase></title><document refid="7"/></group></searchresult>',
        "utf-8-sig",
        [{"id": "7", "language": "ENGLISH", "title": "Frost <b>damage</b>", "crop": "vines"}],
    ),
    "utf-16 with markup and an empty title": (
        '<?xml version="1.0" encoding="UTF-16"?>\r\n<searchresult>\r\n<document><title/>'
        "<snippet>Brake <em>pads</em> squeal</snippet></document></searchresult>",
        "utf-16",
        [{"title": "", "snippet": "Brake pads squeal"}],
    ),
}


@pytest.mark.parametrize("form", CARROT2)
def test_carrot2s_xml(form):
    text, encoding, expected = CARROT2[form]
    assert parse(text, "search.xml", encoding) == expected


REFERENCES = {
    "RIS under a provider's lines": (
        'Provider: A Library\r\nContent: text/plain; charset="UTF-8"\r\n\r\nTY  - JOUR\r\nT1  - Peat bogs\r\n'
        "A1  - Roe, J.\r\nN2  - Drained bogs leak carbon.\r\nER  - \r\n\r\nTY  - BOOK\r\nT1  - Fens\r\nER  -\r\n"
    ),
    "RIS with wrapped lines and no last end tag": (
        "TY  - JOUR\nTI  - Peat\nbogs\nZZ  - Unknown\nand wrapped\nAB  - Drained bogs\n   leak carbon.\nER  - \n"
        "TY  - CHAP\nTI  - Fens"
    ),
    "RIS, numbered, with the abstract twice": (
        "\ufeff1.\nTY  - JOUR\nID  - 4\nTI  - Peat bogs\nAB  - Drained bogs leak carbon.\n"
        "N2  - Drained bogs leak carbon.\nKW  - peat\nKW  - carbon\nER  - \n\n2.\nTY  - JOUR\nTI  - Fens\nER  - \n"
    ),
    "PubMed with wrapped fields": (
        "\nPMID- 31\nOWN - NLM\nTI  - Peat\n      bogs\nAB  - Drained bogs\n      leak carbon.\nAD  - Some Institute,\n"
        "      Oslo.\nMH  - *Soil\nSO  - Mires. 2020.\n\nPMID- 32\nOWN - NLM\nTI  - Fens\n"
    ),
    "PubMed with a book": (
        "PMID- 31\r\nSTAT- Publisher\r\nTI  - Peat bogs\r\nAB  - Drained bogs leak carbon.\r\nCOIS- None.\r\n\r\n"
        "PMID- 32\r\nSTAT- Publisher\r\nBTI - Fens\r\n"
    ),
    "PubMed with a chapter and no blank line": (
        "PMID- 31\nSTAT- Publisher\nTI  - Peat bogs\nBTI - Wetlands\nAB  - Drained bogs leak carbon.\n"
        "PMID- 32\nTI  - Fens"
    ),
    "Web of Science with cited references": (
        "\ufeffFN Clarivate Analytics Web of Science\nVR 1.0\nPT J\nAU Roe, J\n   Poe, K\nTI Peat\n   bogs\n"
        "AB Drained bogs leak carbon.\nCR Doe A, 1999, MIRES\n   Moe B, 2001, SOIL\nER\n\nPT C\nTI Fens\nER\n\nEF"
    ),
    "Web of Science, two exports joined": (
        "FN Thomson Reuters Web of Science™\r\nVR 1.0\r\nPT J\r\nTI Peat bogs\r\nAB Drained bogs leak carbon.\r\nER\r\n"
        "\r\nEF\ufeffFN Thomson Reuters Web of Science™\r\nVR 1.0\r\nPT J\r\nTI Fens\r\nER\r\n\r\nEF"
    ),
    "Web of Science without its first lines": (
        "PT J\nTI Peat bogs\nID CARBON; FLUX\nAB Drained bogs\n   leak carbon.\nZ9 3\nER\n\nPT B\nTI Fens\nER\n"
    ),
}


@pytest.mark.parametrize("form", REFERENCES)
def test_references(form):
    found = [(record["title"], record["abstract"]) for record in parse(REFERENCES[form])]
    assert found == [("Peat bogs", "Drained bogs leak carbon."), ("Fens", None)]


PARQUET = {
    "types that JSON lacks": (
        {"text": ["Flat tyre"], "day": [datetime.date(2024, 3, 1)], "cost": [Decimal("1.50")], "raw": [b"bell"]},
        [{"text": "Flat tyre", "day": "2024-03-01", "cost": "1.50", "raw": "bell"}],
    ),
    "nested and missing values": (
        {"page": [{"title": "Chain", "tags": ["oil"]}, None], "score": [float("nan"), 1.0]},
        [{"page": {"title": "Chain", "tags": ["oil"]}, "score": None}, {"page": None, "score": 1.0}],
    ),
    "categories, maps and vectors": (
        {
            "part": pa.array(["saddle"]).dictionary_encode(),
            "notes": pa.array([[("u1", "Too hard")]], pa.map_(pa.string(), pa.string())),
            "vector": [[0.5] * 20],
        },
        [{"part": "saddle", "notes": {"u1": "Too hard"}, "vector": [0.5] * 20}],
    ),
}


@pytest.mark.parametrize("form", PARQUET)
def test_parquet(form, tmp_path):
    columns, expected = PARQUET[form]
    pq.write_table(pa.table(columns), path := tmp_path / "part-0", row_group_size=1)
    assert read_records(path) == list(stream_records(path)) == expected
    assert parse_records(gzip.compress(path.read_bytes()), "a.parquet.gz") == expected


def test_parquet_that_cannot_be_read(tmp_path, monkeypatch):
    pq.write_table(pa.table({"text": ["spoke " * 1_000] * 1_000}), path := tmp_path / "a.parquet")
    with pytest.raises(InputError, match="damaged"):
        parse_records(path.read_bytes()[:-9], "a.parquet")
    with pytest.raises(InputError, match="limit of 1 MB"):
        parse_records(path.read_bytes(), "a.parquet", max_bytes=2**20)
    monkeypatch.setitem(sys.modules, "pyarrow.parquet", None)
    with pytest.raises(InputError, match=r"es-topiclabel\[parquet\]"):
        read_records(path)


def test_a_coloured_log():
    records = read_records(CASES / "coloured.log")
    assert (len(records), records[0]) == (12, {"text": "ERROR The delivery was far too slow for us"})


@pytest.mark.parametrize(
    "line",
    [
        "\x1b[1;38;5;208mFAIL\x1b(B\x1b[m café build ✗\r\n",
        "\x1b[2K\x1b[1G\x1b[?25lFAIL \x1b]8;;file:///a\x1b\\café\x1b]8;;\x1b\\ build ✗\n",
        "\x1b]0;make\x07\x1b[38;2;255;0;0mFAIL\x1b[0m café build ✗\x07\n",
    ],
    ids=["tput", "cursor and link", "title and bell"],
)
def test_a_terminals_codes_are_dropped(line):
    assert parse(line * 5, "build.log") == [{"text": "FAIL café build ✗"}] * 5


UNREAD = [
    ("BibTeX", "% Saved today\n\n@article{roe20,\n  title = {Peat bogs},\n}\n"),
    ("BibTeX", "Scopus\nEXPORT DATE: 1 May\n\n@ARTICLE{Roe2020,\n\tauthor = {Roe, J.},\n}\n"),
    ("EndNote", "%0 Journal Article\n%T Peat bogs\n%A Roe, J.\n"),
    ("RSS", '<?xml version="1.0"?>\n<rss version="2.0"><channel></channel></rss>'),
    ("XML", "<tickets>\n  <ticket>Printer jam</ticket>\n</tickets>"),
    ("HTML", "<!DOCTYPE html>\n<html><body>Peat</body></html>"),
    ("YAML", "# Tickets\ntickets:\n  - id: 1\n    text: Printer jam\n"),
    ("TOML", '[[ticket]]\ntext = "Printer jam"\n'),
    ("SQL", "-- Dump\nINSERT INTO tickets VALUES (1, 'Printer jam');\n"),
    ("mail", "From ann@example.org Mon Jan  1 10:00:00 2024\nSubject: Printer jam\n\nHelp"),
    ("mail", "From: ann@example.org\nTo: it@example.org\nSubject: Printer jam\n\nHelp"),
    ("subtitle", "1\n00:00:01,000 --> 00:00:02,000\nHello\n"),
    ("iCalendar", "BEGIN:VCALENDAR\nVERSION:2.0\n"),
    ("RTF", "{\\rtf1\\ansi Peat}"),
]


@pytest.mark.parametrize(("name", "text"), UNREAD, ids=[name for name, _ in UNREAD])
def test_another_format_is_refused_by_name(name, text):
    with pytest.raises(InputError, match=f"export.txt: it is .*{name}"):
        parse(text)


@pytest.mark.parametrize(
    "first",
    [
        "<b>Printer</b> jam",
        "<p><b>Printer</b> jam</p>",
        "@ann the printer jams",
        "From Monday the printer jams",
        "PT A is out of toner",
        "# Printers",
        "- note: the printer jams",
        "Create table fails (again)",
    ],
)
def test_lines_that_only_resemble_a_format_are_read(first):
    assert parse(f"{first}\nThe scanner is slow\n") == [{"text": first}, {"text": "The scanner is slow"}]


def test_xml_that_is_broken_or_expands_without_end():
    with pytest.raises(InputError, match=r"invalid XML.*line 2"):
        parse("<searchresult>\n<document>Fish & chips</document></searchresult>")
    entities = "".join(f'<!ENTITY e{level + 1} "{f"&e{level};" * 10}">' for level in range(9))
    with pytest.raises(InputError, match="XML"):
        parse(f'<!DOCTYPE searchresult [<!ENTITY e0 "ha">{entities}]><searchresult>&e9;</searchresult>')
