"""From rows of cells to records. No filled row is left out without a warning."""

from collections.abc import Iterable, Iterator
from itertools import chain, count, islice, pairwise

from es_topiclabel.base.errors import InputError
from es_topiclabel.sources.files import header
from es_topiclabel.sources.files.contents import Numbered, Reading
from es_topiclabel.sources.files.header import Row
from es_topiclabel.tables import unused_name


def records(all_rows: Iterable[Row], reading: Reading) -> Numbered:
    """One record for each row of data. Columns without a name are called `column1`, `column2` and so on."""
    rows = filled(all_rows)
    names, sample = _header(rows, reading)
    if not reading.streaming:
        sample += rows
    columns = _columns(names, sample)
    first_unused = next(at for at in count() if at not in columns)
    for row in _without_total(chain(sample, rows), reading):
        if names and any(row.cells[len(names) :]):
            raise InputError(
                f"line {row.line} has {len(row.cells)} cells, but the header has {len(names)}. "
                "Put text that contains the separator in quotation marks."
            )
        record = {name: row.cells[at] if at < len(row.cells) else "" for at, name in columns.items()}
        # In a stream, a column without a name may get its first value after the sample.
        for at in range(first_unused, len(row.cells)):
            if row.cells[at] and at not in columns:
                record[unused_name(f"column{at + 1}", record)] = row.cells[at]
        yield row.number, record


def filled(rows: Iterable[Row]) -> Iterator[Row]:
    return (Row(row.number, row.line, cells) for row in rows if any(cells := [cell.strip() for cell in row.cells]))


def _header(rows: Iterator[Row], reading: Reading) -> tuple[list[str], list[Row]]:
    """The header's cells, and the first rows below it."""
    if (number := reading.layout.header_row) is not None:
        reading.found.header_row = number
        if (names := next((row.cells for row in rows if row.number == number), None) if number else []) is None:
            raise InputError(f"row {number} is empty, so it cannot be the header.")
        return names, list(islice(rows, header.SAMPLE_ROWS))
    sample = list(islice(rows, header.SAMPLE_ROWS))
    table = sample and sample[header.table_start(sample) :]
    if table and header.is_data(table) and len(sample[0].cells) >= len(table[0].cells):
        table = sample  # What looked like a title over data is a header that names few columns.
    if not table or header.is_data(table):
        reading.found.header_row = 0
        return [], sample
    first, *body = table
    reading.found.header_row = first.number
    if first != sample[0]:
        skipped = f"the text above it ({_shown(sample[0])}) was skipped. To choose another row, use --header-row"
        reading.warn(f"Line {first.number} was taken for the header, and {skipped}.")
    elif body and not header.is_clear(table):
        advice = "If it is a document, use --header-row 0."
        reading.warn(f"Line {first.number} ({_shown(first)}) was taken for the header. {advice}")
    # A survey may have three header rows, of which only the last shows what it is.
    data = body[2:] or body[1:]
    more = max((at for at, row in enumerate(body[:-1][:2], 1) if header.continues(first, [row, *data])), default=0)
    for row in body[:more]:
        reading.warn(f"Line {row.number} ({_shown(row)}) was taken for part of the header, and skipped.")
    return first.cells, body[more:]


def _without_total(rows: Iterable[Row], reading: Reading) -> Iterator[Row]:
    for row, following in pairwise(chain(rows, [None])):
        if row and following is None and _is_total(row.cells):
            reading.warn(f"Line {row.number} ({_shown(row)}) was taken for a total, and skipped.")
        elif row:
            yield row


def _is_total(cells: list[str]) -> bool:
    label, *sums = filter(None, cells)
    is_named_so = label.lower().rstrip(":") in ("total", "sum", "grand total")
    return is_named_so and set(map(header.shape, sums)) == {"0"}


def _columns(names: list[str], rows: list[Row]) -> dict[int, str]:
    """A name of its own for each column that has a name or a value."""
    used = sorted({at for cells in (names, *(row.cells for row in rows)) for at, cell in enumerate(cells) if cell})
    columns: dict[str, int] = {}
    for place, column in enumerate(used, 1):
        name = "".join(names[column : column + 1]) or ("text" if len(used) == 1 else f"column{place}")
        columns[unused_name(name, columns, place)] = column
    return {column: name for name, column in columns.items()}


def _shown(row: Row) -> str:
    return f"{', '.join(filter(None, row.cells)):.60}"
