"""An evaluation in the terminal."""

from collections.abc import Iterator

from rich import box
from rich.cells import cell_len
from rich.console import Console
from rich.table import Column
from rich.table import Table as Grid
from rich.text import Text

from es_topiclabel.console.terminal import printable, show
from es_topiclabel.evaluation.explanations import MEANINGS, conditions
from es_topiclabel.evaluation.summary import Summary
from es_topiclabel.evaluation.tables import FIRST_TABLES, Table, tables

GAP = 2


def show_evaluation(summary: Summary, all_measures: bool) -> None:
    show(Text("".join(f"{printable(sentence)}\n" for sentence in conditions(summary))))
    for name, table in tables(summary).items():
        if all_measures or name in FIRST_TABLES:
            _show_table(table)
        if name == "overview":
            grid = Grid.grid(padding=(0, GAP))
            for heading in table.headings:
                grid.add_row(heading, MEANINGS[heading], style="dim")
            show(grid)
            show()
    show(Text(printable(summary["advice"]), "bold"))


def _show_table(table: Table) -> None:
    show(Text.assemble((table.title, "bold"), (f"  {table.note}", "dim")))
    for places in _fitting(table, Console().width):
        headings = [Column(Text(printable(table.headings[at])), justify="right", no_wrap=True) for at in places]
        grid = Grid(table.corner, *headings, box=box.SIMPLE_HEAD, show_edge=False, padding=(0, 0, 0, 1), pad_edge=False)
        for name, cells in table.rows.items():
            shown = (Text(cells[at].text, "bold green" if cells[at].is_best else "") for at in places)
            grid.add_row(Text(printable(name), "cyan"), *shown)
        show(grid)
        show()


def _fitting(table: Table, width: int) -> Iterator[list[int]]:
    """The columns in runs that fit the terminal, so that no figure is cut."""
    room = width - max(map(cell_len, [table.corner, *table.rows]))
    run: list[int] = []
    used = 0
    for at, heading in enumerate(table.headings):
        needed = GAP + max(cell_len(heading), *(len(cells[at].text) for cells in table.rows.values()))
        if run and used + needed > room:
            yield run
            run, used = [], 0
        run.append(at)
        used += needed
    yield run
