"""Attaches the standard measures, and those of the chosen plugins, to a labeled tree."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from es_topiclabel.analysis.corpus import Corpus
from es_topiclabel.base.errors import PluginError
from es_topiclabel.contract.methods import Group, Measure
from es_topiclabel.measures.facet import facet_measures
from es_topiclabel.measures.labeling import Siblings
from es_topiclabel.measures.phrases import PhraseMeasures, phrase_measures
from es_topiclabel.measures.synonymy import Synonymy
from es_topiclabel.measures.terms import hierarchical_consistency, term_measures
from es_topiclabel.pipeline.casing import in_label_case
from es_topiclabel.pipeline.finding import Found
from es_topiclabel.pipeline.guards import blaming, checked_measures, figure, for_plugins
from es_topiclabel.pipeline.naming import try_labeler
from es_topiclabel.pipeline.request import RunningRequest
from es_topiclabel.result import Label, Labeling, Measures


@dataclass(frozen=True)
class Measured:
    """What is reported of a labeling, by cluster id."""

    labels: dict[str, tuple[Label, ...]]
    clusters: dict[str, Measures]
    overall: dict[str, Measures]
    confidences: dict[str, float | None] = field(default_factory=dict)


def numbered(groups: Sequence[Group], prefix: str = "") -> Iterator[tuple[str, Group]]:
    """Every group of a tree with its id ("2", "2.1"), parents first."""
    for number, group in enumerate(groups, 1):
        yield f"{prefix}{number}", group
        yield from numbered(group.children, f"{prefix}{number}.")


def measure_groups(corpus: Corpus, groups: Sequence[Group], request: RunningRequest) -> Measured:
    """Each label is judged among its cluster's siblings; the overall figures are those of the top level."""
    measured = Measured({cluster: tuple(group.labels) for cluster, group in numbered(groups)}, {}, {})
    request.check_time()
    confidences = request.confidence(corpus, [group for _, group in numbered(groups)])
    pairs = zip(numbered(groups), confidences.tolist(), strict=True)
    measured.confidences.update({cluster: figure(value) if group.labels else None for (cluster, group), value in pairs})
    if request.options.measures is False:
        return measured
    request.check_time()
    synonymy = Synonymy(corpus, [label.text for labels in measured.labels.values() for label in labels], request)
    top_level = Siblings(corpus, groups)
    phrases = phrase_measures(top_level, synonymy, request)
    _attach(phrases, "", measured)
    for cluster, group in numbered(groups):
        if group.children:
            _attach(phrase_measures(Siblings(corpus, group.children), synonymy, request), f"{cluster}.", measured)

    terms = term_measures(top_level, synonymy)
    terms["hierarchical_consistency"] = hierarchical_consistency(corpus, [group for _, group in numbered(groups)])
    of_top_level = confidences[["." not in cluster for cluster in measured.labels]]
    facet = facet_measures(corpus, request.support(corpus), groups, of_top_level)
    measured.overall["facet"] = {name: figure(round(value, 3)) for name, value in facet.items()}
    measured.overall["terms"] = {name: figure(value) for name, value in terms.items()}
    measured.overall["phrases"] = {name: figure(value) for name, value in phrases.means().items()}
    measured.overall.update(_plugin_measures(corpus, groups, request))
    return measured


def compare_labelers(corpus: Corpus, found: Found, request: RunningRequest) -> dict[str, Labeling]:
    """The same groups as each labeler in the option `compare` names them."""
    labelings = {}
    for labeler in request.options.compare:
        named = found.groups if labeler == found.labeler else try_labeler(corpus, found.groups, labeler, request)
        if named is not None:
            measured = measure_groups(corpus, in_label_case(corpus, named, request), request)
            labelings[labeler] = Labeling(measured.labels, measured.overall, measured.confidences)
    return labelings


def _attach(phrases: PhraseMeasures, prefix: str, measured: Measured) -> None:
    standard = iter(phrases.of_labels())
    for number, ndcg in enumerate(phrases.ndcg.tolist(), 1):
        cluster = f"{prefix}{number}"
        measured.clusters[cluster] = {"ndcg": figure(ndcg)}
        measured.labels[cluster] = tuple(
            Label(label.text, label.score, {**label.measures, **next(standard)}, label.origin, label.summary)
            for label in measured.labels[cluster]
        )


def _plugin_measures(
    corpus: Corpus, groups: Sequence[Group], request: RunningRequest
) -> Iterator[tuple[str, Measures]]:
    names = request.options.measures
    for name in () if isinstance(names, bool) or not groups else names:
        method = request.method(Measure, name)
        try:
            with blaming(method):
                values = checked_measures(method.measure(corpus, for_plugins(groups), request))
        except PluginError as error:
            request.warn(str(error), "plugin_failed")
        else:
            yield name, values
