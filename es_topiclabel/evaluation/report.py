"""A summary as one self-contained page without scripts."""

from jinja2 import Environment, PackageLoader, StrictUndefined

from es_topiclabel.evaluation import explanations, plots
from es_topiclabel.evaluation.summary import Summary
from es_topiclabel.evaluation.tables import tables


def report_page(summary: Summary) -> str:
    loader = PackageLoader("es_topiclabel.evaluation")
    templates = Environment(loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True)
    page = templates.get_template("report.html")
    return page.render(
        summary=summary, tables=tables(summary), plots=plots.plots(summary), frame=plots, explanations=explanations
    )
