"""A summary as one self-contained page without scripts."""

from jinja2 import Environment, PackageLoader, StrictUndefined

from es_topiclabel.evaluation.explanations import MEANINGS, conditions
from es_topiclabel.evaluation.plots import plots
from es_topiclabel.evaluation.summary import Summary
from es_topiclabel.evaluation.tables import tables


def report_page(summary: Summary) -> str:
    loader = PackageLoader("es_topiclabel.evaluation")
    templates = Environment(loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True)
    parts = {"tables": tables(summary), "plots": plots(summary), "conditions": list(conditions(summary))}
    return templates.get_template("report.html").render(summary=summary, meanings=MEANINGS, **parts)
