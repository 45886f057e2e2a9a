"""Files of any length: reading them record by record, and writing them."""

import gzip
import json
import os
import sys
import tracemalloc

import pytest

from es_topiclabel.base.errors import InputError, OptionError
from es_topiclabel.sources.files import read_records, stream_records, streams, write_records, writer
from tests.files.test_reader import RECORDS, TABLES, as_csv, as_lines

MANY = [
    {"id": str(number), "title": record["title"], "text": f"{record['text']}\n{number}"}
    for number, record in enumerate(RECORDS * 300)
]
ROWS = [list(MANY[0]), *(list(record.values()) for record in MANY)]
FILES = {
    "a.csv": as_csv(ROWS, lineterminator="\r\n"),
    "a.tsv": as_csv(ROWS, delimiter="\t"),
    "a.jsonl": as_lines(MANY),
    "indented.jsonl": "\n".join(json.dumps(record, indent=1) for record in MANY),
    "raw line breaks.jsonl": as_lines(MANY).replace("\\n", "\n"),
    "a.json": json.dumps({"documents": MANY}, indent=1),
}


@pytest.fixture
def small_blocks(monkeypatch):
    monkeypatch.setattr(streams, "_BLOCK_BYTES", 5_004)


@pytest.mark.usefixtures("small_blocks")
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
@pytest.mark.parametrize("name", FILES)
def test_a_stream_gives_the_records_of_the_whole_file(name, encoding, tmp_path):
    (path := tmp_path / f"{name}.gz").write_bytes(gzip.compress(FILES[name].encode(encoding)))
    assert list(stream_records(path)) == read_records(path) == MANY


@pytest.mark.parametrize("form", TABLES)
def test_a_streamed_table_as_people_save_it(form, tmp_path):
    (path := tmp_path / "a.csv").write_bytes(TABLES[form].encode())
    assert list(stream_records(path)) == RECORDS


@pytest.mark.parametrize(
    ("encoding", "text"),
    [("cp1252", "The café was closed"), ("utf-8", "Straße"), ("cp1252", "It’s broken")],
)
def test_the_first_letter_beyond_ascii_may_come_late(encoding, text, tmp_path):
    start = "id,text\n" + f"1,{'The delivery was late again. ' * 100}\n" * 1_600
    (path := tmp_path / "a.csv").write_bytes(f"{start}2,{text}\n".encode(encoding))
    assert path.stat().st_size > 4 * 2**20
    assert list(stream_records(path))[-1] == read_records(path)[-1] == {"id": "2", "text": text}


@pytest.mark.usefixtures("small_blocks")
def test_a_late_quotation_mark_in_tsv_that_quotes_nothing(tmp_path):
    (path := tmp_path / "a.tsv").write_text("id\ttext\n" + "1\tPlain tea\n" * 1_000 + '2\t"Jaws" is a film\n')
    assert list(stream_records(path))[-1]["text"] == '"Jaws" is a film'


def test_a_pipe_is_streamed(monkeypatch):
    source, sink = os.pipe()
    with os.fdopen(sink, "wb") as pipe:
        pipe.write(gzip.compress(as_csv().encode("cp1252")))
    with os.fdopen(source) as stdin:
        monkeypatch.setattr(sys, "stdin", stdin)
        assert list(stream_records("-")) == RECORDS


@pytest.mark.usefixtures("small_blocks")
def test_what_comes_late_in_a_stream(tmp_path):
    start = "id,text,\n" + "1,Plain tea,\n" * 1_000
    (path := tmp_path / "a.csv").write_bytes(f"{start}2,Café,note\n".encode())
    assert list(stream_records(path))[-1] == {"id": "2", "text": "Café", "column3": "note"}
    path.write_bytes(start.replace("tea", "té").encode() * 4 + "2,Café,\n".encode("cp1252"))
    with pytest.raises(InputError, match=r"mixes encodings.*2,Caf"):
        list(stream_records(path))
    (path := tmp_path / "a.jsonl").write_text(as_lines(MANY) + '{"text": tea}\n' + as_lines(MANY), "utf-8")
    with pytest.raises(InputError, match=r"a\.jsonl: invalid JSON in line 901, column 10"):
        list(stream_records(path))


@pytest.mark.usefixtures("small_blocks")
@pytest.mark.parametrize("name", ["a.csv", "a.jsonl"])
def test_a_copy_does_not_hold_the_file(name, tmp_path, monkeypatch):
    monkeypatch.setattr(writer, "_SPOOL_BYTES", 1_000)
    write_records(source := tmp_path / name, ({"id": str(at), "text": "Green tea " * 200} for at in range(4_000)))
    next(stream_records(source))  # This loads the tables of encodings.
    tracemalloc.start()
    write_records(copy := tmp_path / f"copy of {name}", stream_records(source))
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < copy.stat().st_size / 3


@pytest.mark.parametrize("name", ["a.csv", "a.tsv", "a.xlsx", "a.json", "a.jsonl", "a.CSV.gz"])
def test_what_is_written_is_read_back(name, tmp_path):
    write_records(tmp_path / name, iter(MANY[:20]))
    assert read_records(tmp_path / name) == MANY[:20]


def test_late_columns_and_nested_values(tmp_path):
    write_records(tmp_path / "a.csv", [{"text": "Tea"}, {"tags": ["hot", "green"], "text": "Matcha", "by": {"id": 1}}])
    assert read_records(tmp_path / "a.csv")[1] == {"text": "Matcha", "tags": "hot; green", "by": '{"id": 1}'}


def test_what_cannot_be_written_leaves_no_file(tmp_path):
    with pytest.raises(OptionError, match=r"one of \.csv"):
        write_records(tmp_path / "a.ods", MANY)
    with pytest.raises(InputError, match="Row 2 does not fit"):
        write_records(tmp_path / "a.xlsx", [{"text": "a" * 40_000}])
    assert not list(tmp_path.iterdir())
