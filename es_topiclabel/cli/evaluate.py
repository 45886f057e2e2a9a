"""`es-topiclabel evaluate`."""

from functools import partial
from pathlib import Path
from typing import Annotated, Any

import typer

from es_topiclabel.base import atomic
from es_topiclabel.base.atomic import check_target
from es_topiclabel.base.errors import PluginError
from es_topiclabel.cli.option_flags import SEARCH_OPTIONS, option_flags
from es_topiclabel.cli.output import inputs_of
from es_topiclabel.console.flags import flag
from es_topiclabel.console.terminal import print_json, progress, warn

_METHODS = "Algorithms, labelers or pairs, as in stc,kmeans+wcc. Default: all algorithms."
_lists = partial(flag, "Lists")


@option_flags(without=(*SEARCH_OPTIONS, "topics", "keep_topics", "compare", "group_by", "overview"))
def evaluate(
    context: typer.Context,
    files: Annotated[list[str], typer.Argument(help="Saved searches, lists or documents, judged or not.")],
    *,
    methods: Annotated[list[str] | None, flag("Methods", "--methods", _METHODS, "A,B")] = None,
    given: Annotated[bool, flag("Methods", "--given", "Label the true groups. Default methods: all labelers.")] = False,
    category_field: Annotated[str | None, _lists("--category-field", "The true topic. Default: category.")] = None,
    keywords_field: Annotated[str | None, _lists("--keywords-field", "The keywords. Default: keywords.")] = None,
    sample: Annotated[int | None, _lists("--sample", "Draw lists of so many documents. Default: one.", min=1)] = None,
    draws: Annotated[int, _lists("--draws", "How many lists --sample draws.", min=1, max=1000)] = 10,
    seed: Annotated[int, _lists("--seed", "Seeds the draws.")] = 0,
    as_json: Annotated[bool, flag("Output", "--json", "Print every figure as JSON.")] = False,
    show_measures: Annotated[bool, flag("Output", "--show-measures", "Also show the papers' measures.")] = False,
    html: Annotated[Path | None, flag("Output", "--html", "Also write a report with plots.", "FILE")] = None,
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
