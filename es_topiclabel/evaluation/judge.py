"""The figures of one result on one list."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from es_topiclabel.analysis.corpus import Corpus
from es_topiclabel.base.arrays import Mask
from es_topiclabel.evaluation.suites import Case
from es_topiclabel.measures import reference
from es_topiclabel.measures.labeling import mean
from es_topiclabel.measures.phrases import ndcg
from es_topiclabel.result import Cluster, Result

LONGEST_LABEL = 6
"""In words. A longer label is a summary, not a name."""

_JOINT = re.compile("[-_]")

Figures = dict[str, float]


@dataclass(frozen=True)
class Verdict:
    figures: Figures
    topics: Sequence[Figures]
    """The ranking figures of each true topic, for correlations."""


def averaged(rows: Iterable[Mapping[str, float]]) -> Figures:
    """Each figure's mean over the rows in which it is defined."""
    columns = defaultdict(list)
    for row in rows:
        for name, value in row.items():
            columns[name].append(value)
    return {name: mean(np.array(values, dtype=float)) for name, values in columns.items()}


def _or_nan(value: float | None) -> float:
    return np.nan if value is None else value


class Judge:
    """Compares words by the stems of `corpus`, so the request's language, stop words and synonyms apply."""

    def __init__(self, case: Case, corpus: Corpus, query: str, ranks: int) -> None:
        self._case, self._corpus, self._ranks = case, corpus, range(1, ranks + 1)
        self._query = set(corpus.stems_of(query))
        self._names = [{*self._stems(topic.name), *corpus.stems_of(topic.name)} for topic in case.topics]
        self._keywords = [{stem for word in words for stem in corpus.stems_of(word)} for words in case.keywords]
        truth = self._membership([topic.positions for topic in case.topics])
        self._is_judged = truth.any(axis=1)
        self._truth = truth[self._is_judged]

    def verdict(self, result: Result, visible: int | None) -> Verdict:
        """Of the first `visible` clusters. The measures are the result's own."""
        clusters = result.clusters[:visible]
        found = self._membership([[member.position for member in cluster.documents] for cluster in clusters])
        figures = {"clusters": float(len(clusters)), "covered": mean(found.any(axis=1).astype(float))}
        figures["largest"] = found.sum(axis=0).max(initial=0) / max(len(found), 1)
        # A list without topics counts against a method, but has no confidence.
        facet = result.measures.get("facet") or {"quality": None if clusters else 0}
        figures |= {name: _or_nan(facet.get(name)) for name in ("quality", "confidence")}
        topics: list[Figures] = []
        if self._case.topics:
            found = found[self._is_judged]
            topics = self._rankings(clusters, found)
            figures |= self._grouping_and_naming(clusters, found) | averaged(topics)
        else:
            figures |= averaged(map(self._ndcg, clusters))
        if any(self._keywords):
            figures |= averaged(map(self._keyword_figures, clusters))
        for kind, values in result.measures.items():
            figures |= {f"{kind}.{name}": _or_nan(value) for name, value in values.items()}
        return Verdict(figures, topics)

    def _grouping_and_naming(self, clusters: Sequence[Cluster], found: Mask) -> Figures:
        credit = np.array([[self._credit(cluster.label, name) for cluster in clusters] for name in self._names])
        best = (reference.set_f1(self._truth, found) * credit).max(axis=1, initial=0)
        return {
            "grouping": reference.bcubed(self._truth, found),
            "ari": reference.adjusted_rand_index(self._truth, found),
            "naming": float(np.average(best, weights=self._truth.sum(axis=0))),
        }

    def _rankings(self, clusters: Sequence[Cluster], found: Mask) -> list[Figures]:
        """For each true topic, how the labels of the cluster that agrees with it best rank its name."""
        rankings = []
        for name, agreement in zip(self._names, reference.set_f1(self._truth, found), strict=True):
            cluster = clusters[agreement.argmax()] if agreement.any() else None
            is_right = [self._credit(label.text, name) == 1 for label in (cluster.labels if cluster else ())]
            rankings.append(
                {f"precision@{n}": reference.precision_at(is_right, n) for n in self._ranks}
                | {f"match@{n}": reference.match_at(is_right, n) for n in self._ranks}
                | {"mrr": reference.reciprocal_rank(is_right)}
                | (self._ndcg(cluster) if cluster else {})
            )
        return rankings

    def _ndcg(self, cluster: Cluster) -> Figures:
        """As in Precision@N, a missing label counts as a useless one."""
        relevance = np.zeros(len(self._ranks))
        relevance[: len(cluster.labels)] = [label.measures.get("relevance", np.nan) for label in cluster.labels]
        values = ndcg(np.concatenate([relevance[:n] for n in self._ranks]), np.array(self._ranks))
        return {f"ndcg@{n}": value for n, value in zip(self._ranks, values.tolist(), strict=True)}

    def _keyword_figures(self, cluster: Cluster) -> Figures:
        keywords = set().union(*(self._keywords[member.position] for member in cluster.documents))
        terms = list(dict.fromkeys(stem for label in cluster.labels for stem in self._corpus.stems_of(label.text)))
        pairs = {n: reference.keyword_precision_and_recall(terms[:n], keywords) for n in self._ranks}
        precision = {f"keyword_precision@{n}": pair[0] for n, pair in pairs.items()}
        return precision | {f"keyword_recall@{n}": pair[1] for n, pair in pairs.items()}

    def _credit(self, label: str, name: set[str]) -> float:
        return reference.label_credit(self._stems(label), name) if len(label.split()) <= LONGEST_LABEL else 0

    def _stems(self, text: str) -> list[str]:
        """Without the query's words, which earn nothing and cost nothing. A tag like "open-source" is two words."""
        return [stem for stem in self._corpus.stems_of(_JOINT.sub(" ", text)) if stem not in self._query]

    def _membership(self, groups: Sequence[Sequence[int]]) -> Mask:
        matrix = np.zeros((len(self._case.documents), len(groups)), dtype=bool)
        for column, positions in enumerate(groups):
            matrix[positions, column] = True
        return matrix
