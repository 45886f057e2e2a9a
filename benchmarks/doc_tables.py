"""Markdown tables, printed or written into a page of the manual."""

import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

DOCS = Path(__file__).resolve().parent.parent / "docs"


def markdown(headings: Sequence[object], rows: Iterable[Sequence[object]], digits: int = 2) -> str:
    def line(cells: Sequence[object]) -> str:
        return (
            "| " + " | ".join(f"{cell:.{digits}f}" if isinstance(cell, float) else str(cell) for cell in cells) + " |"
        )

    return "\n".join([line(headings), "|---" * len(headings) + "|", *map(line, rows)])


def show(tables: Mapping[str, str]) -> None:
    for name, table in tables.items():
        print(f"{name}\n\n{table}\n")


def publish(tables: Mapping[str, str], page: str, write: bool) -> None:
    """Print the tables. With `write`, each also replaces the one that follows `<!-- its name -->` in the page."""
    show(tables)
    if write:
        for name, table in tables.items():
            before, marker, after = (DOCS / page).read_text(encoding="utf-8").partition(f"<!-- {name} -->\n")
            if not marker:
                raise SystemExit(f"docs/{page} has no place for the table {name!r}.")
            rest = re.sub(r"\A\n?(\|.*\n)*\n?", "", after)
            (DOCS / page).write_text(f"{before}{marker}\n{table}\n\n{rest}".rstrip() + "\n", encoding="utf-8")
