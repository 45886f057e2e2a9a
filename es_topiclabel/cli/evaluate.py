"""`es-topiclabel evaluate`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from es_topiclabel.base import atomic
from es_topiclabel.base.atomic import check_target
from es_topiclabel.base.errors import PluginError
from es_topiclabel.cli.option_flags import SEARCH_OPTIONS, option_flags
from es_topiclabel.cli.output import inputs_of
from es_topiclabel.console.terminal import print_json, progress, warn


def _flag(help: str, panel: str, *names: str, **settings: Any) -> Any:
    return typer.Option(*names, help=help, rich_help_panel=panel, **settings)


@option_flags(without=(*SEARCH_OPTIONS, "topics", "keep_topics", "compare", "group_by", "overview"))
def evaluate(
    context: typer.Context,
    files: Annotated[list[str], typer.Argument(help="Saved searches, lists or documents, judged or not.")],
    *,
    methods: Annotated[
        list[str] | None,
        _flag(
            "Algorithms, labelers or pairs, as in stc,kmeans+wcc. Default: all algorithms.", "Methods", metavar="A,B"
        ),
    ] = None,
    given: Annotated[
        bool, _flag("Label the true groups. Default methods: all labelers.", "Methods", "--given")
    ] = False,
    category_field: Annotated[str | None, _flag("Holds a document's true topic. Default: category.", "Lists")] = None,
    keywords_field: Annotated[str | None, _flag("Holds its keywords. Default: keywords.", "Lists")] = None,
    sample: Annotated[int | None, _flag("Draw lists of so many documents. Default: one list.", "Lists", min=1)] = None,
    draws: Annotated[int, _flag("How many lists --sample draws.", "Lists", min=1, max=1000)] = 10,
    seed: Annotated[int, _flag("Seeds the draws.", "Lists")] = 0,
    as_json: Annotated[bool, _flag("Print every figure as JSON.", "Output", "--json")] = False,
    show_measures: Annotated[bool, _flag("Also show the papers' measures.", "Output", "--show-measures")] = False,
    html: Annotated[Path | None, _flag("Also write a report with plots.", "Output", metavar="FILE")] = None,
    options: dict[str, Any],
) -> None:
    """Compare methods on your own searches, or on documents whose topics are known."""
    from es_topiclabel.cli.evaluation_tables import show_evaluation
    from es_topiclabel.evaluation.contenders import choose_contenders
    from es_topiclabel.evaluation.report import report_page
    from es_topiclabel.evaluation.suites import Reading, read_suite
    from es_topiclabel.evaluation.summary import summarise

    names = [name for entry in methods or () for name in entry.replace(" ", "").split(",") if name]
    contenders = choose_contenders(context.obj, names, options, given=given)
    if html:
        check_target(html, inputs_of(context))
    with progress("Reading"):
        suites = [read_suite(file, Reading(category_field, keywords_field, sample, draws, seed)) for file in files]
    with progress("Evaluating", len(contenders) * sum(len(suite.cases) for suite in suites)) as advance:
        summary = summarise(context.obj, suites, contenders, given=given, advance=advance)

    _report_problems(summary["methods"])
    if as_json:
        print_json(summary)
    else:
        show_evaluation(summary, show_measures)
    if html:
        atomic.write_text(html, report_page(summary))


def _report_problems(methods: list[dict[str, Any]]) -> None:
    if all(method["error"] for method in methods):
        raise PluginError(" ".join(dict.fromkeys(method["error"] for method in methods)))
    failures = [f"{method['name']} is left out. {method['error']}" for method in methods if method["error"]]
    for problem in (*failures, *dict.fromkeys(warning for method in methods for warning in method["warnings"])):
        warn(problem)
