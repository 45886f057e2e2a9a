"""The flags that say where the table is in a file."""

from typing import Annotated

from es_topiclabel.console.flags import flag, flag_group
from es_topiclabel.sources.files import Layout

_SHEET = flag("File", "--sheet", "A workbook's sheet, by name or number. Default: the one with most text.", "NAME")
_HEADER_ROW = flag("File", "--header-row", "The row with the columns' names, or 0 for none. Default: found.", "N")


def _layout(
    sheet_name: Annotated[str | None, _SHEET] = None, header_row: Annotated[int | None, _HEADER_ROW] = None
) -> Layout:
    return Layout(sheet_name, header_row)


layout_flags = flag_group("layout", _layout)
