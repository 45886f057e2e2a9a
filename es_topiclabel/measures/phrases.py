"""Hoppe's measures, which judge each label as a phrase."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from es_topiclabel.base.arrays import Floats, Ints, Sparse, count_pairs, sum_rows
from es_topiclabel.contract.methods import Request
from es_topiclabel.measures.labeling import Siblings, mean, ratio
from es_topiclabel.measures.synonymy import Synonymy
from es_topiclabel.options import PHRASE_MEASURES

BEST_RELEVANCE = len(PHRASE_MEASURES)
NEED_OTHER_CLUSTERS = ("discrimination", "minimal_overlap", "uniqueness")
TRUE_FROM = 0.5
"""The support from which a row counts as containing a label that its cluster never spells out."""
BY_CHANCE = 0.25
"""The support that any name has."""
CELLS_AT_ONCE = 4_000_000
NAMES = (*PHRASE_MEASURES, "relevance")


@dataclass(frozen=True)
class PhraseMeasures:
    values: Floats
    """A row for each of `NAMES`, a column for each label."""
    ndcg: Floats
    """For each cluster."""

    def of_labels(self) -> list[dict[str, float | None]]:
        shown = self.values.T.round(6)
        if np.isnan(shown).any():
            shown = np.where(np.isnan(shown), np.array(None), shown)
        return [dict(zip(NAMES, row, strict=True)) for row in shown.tolist()]

    def means(self) -> dict[str, float]:
        is_defined = ~np.isnan(self.values)
        means = ratio(self.values.sum(axis=1, where=is_defined), is_defined.sum(axis=1))
        return dict(zip(NAMES, means.tolist(), strict=True), ndcg=mean(self.ndcg))


def phrase_measures(siblings: Siblings, synonymy: Synonymy, request: Request) -> PhraseMeasures:
    labels, options = _Labels(siblings, request), request.options
    redundancy = np.array([share for texts in siblings.labels for share in synonymy.share_of_other_labels(texts)])
    parts = np.array(
        [
            labels.comprehensibility(options.ideal_label_words, options.label_words_spread),
            labels.coverage(),
            labels.discrimination(),
            labels.minimal_overlap(),
            labels.uniqueness(),
            1 - redundancy,
        ]
    )
    weights = np.array([options.weights.get(name, 1.0) for name in PHRASE_MEASURES])
    # A measure that is undefined counts 0, unless it is for want of other clusters.
    counts = np.array([len(siblings) > 1 or name not in NEED_OTHER_CLUSTERS for name in PHRASE_MEASURES])
    relevance = BEST_RELEVANCE * labels.truth * ratio(weights @ np.nan_to_num(parts).clip(0, 1), weights @ counts)
    return PhraseMeasures(np.vstack([parts, relevance]), ndcg(relevance, labels.counts))


def ndcg(relevance: Floats, counts: Ints) -> Floats:
    """For consecutive ranked lists of `counts` labels each, the gain as a share of that of perfect labels."""
    owners = np.arange(len(counts)).repeat(counts)
    discounts = 1 / np.log2(np.arange(len(owners)) - (counts.cumsum() - counts)[owners] + 2)
    gains = np.bincount(owners, (2**relevance - 1) * discounts, len(counts))
    return ratio(gains, np.bincount(owners, (2**BEST_RELEVANCE - 1) * discounts, len(counts)))


def _phrase_totals(presence: Sparse, row_sets: Sequence[Ints]) -> tuple[Floats, Ints]:
    """For each set of rows, the sum of its phrases' document frequencies, and the number of its phrases."""
    step = max(CELLS_AT_ONCE // max(presence.shape[1], presence.nnz, 1), 1)
    totals, counts = np.zeros(len(row_sets)), np.zeros(len(row_sets), dtype=int)
    for start in range(0, len(row_sets), step):
        df = sum_rows(presence, row_sets[start : start + step])
        totals[start : start + step], counts[start : start + step] = df.sum(axis=1), (df > 0).sum(axis=1)
    return totals, counts


class _Labels:
    """The labels of all siblings in one list; each method gives one value a label."""

    def __init__(self, siblings: Siblings, request: Request) -> None:
        self.siblings, self.corpus = siblings, siblings.corpus
        self.texts = [text for texts in siblings.labels for text in texts]
        self.terms = [self.corpus.reader.read(text).terms for text in self.texts]
        self.counts = np.array([len(texts) for texts in siblings.labels], dtype=int)
        self.owners = np.arange(len(siblings)).repeat(self.counts)
        self.is_other = self.owners[:, None] != np.arange(len(siblings))

        which, rows, frequency = count_pairs(*self.corpus.occurrences(self.texts))
        self.frequency = np.bincount(which, frequency, len(self.texts))
        self.is_spelt_out = np.bincount(which, siblings.membership[rows, self.owners[which]], len(self.texts)) > 0
        self.truth = np.ones(len(self.texts))
        """Scales `relevance`, so that good form cannot make up for a name that nothing bears out."""
        if len(absent := (~self.is_spelt_out).nonzero()[0]):
            evidence = request.support(self.corpus).evidence([self.texts[at] for at in absent])
            places, supported = (evidence.support >= TRUE_FROM).nonzero()
            members = siblings.membership.T[self.owners[absent]]
            inside = np.vecdot(evidence.support, members) / members.sum(axis=1).clip(1)
            self.truth[absent] = ((inside - BY_CHANCE) / (TRUE_FROM - BY_CHANCE)).clip(0, 1)
            kept = self.is_spelt_out[which]
            which, rows = np.append(which[kept], absent[places]), np.append(rows[kept], supported)
        memberships = siblings.membership[rows]
        entries, clusters = memberships.nonzero()
        cells = which[entries] * len(siblings) + clusters
        is_shared = memberships[entries, self.owners[which[entries]]]
        shape = self.is_other.shape
        # Labels × clusters: the documents that have the label, and those of them in its own cluster too.
        self.df = np.bincount(cells, minlength=self.is_other.size).reshape(shape)
        self.shared = np.bincount(cells[is_shared], minlength=self.is_other.size).reshape(shape)
        self.own_df = self.df[~self.is_other]

    def comprehensibility(self, ideal: float, spread: float) -> Floats:
        words = np.array([len(terms) for terms in self.terms])
        fit = np.where(words > 1, np.exp(-((words - ideal) ** 2) / (2 * spread**2)), 0.5)
        return np.where(self.corpus.are_noun_phrases(self.texts), fit, 0.0)

    def coverage(self) -> Floats:
        total, count = _phrase_totals(self.corpus.phrases.presence, self.siblings.row_sets)
        total_of_labels, count_of_labels = [0] * len(total), [0] * len(total)
        seen = set()
        for owner, terms, own_df, frequency in zip(
            self.owners.tolist(),
            self.terms,
            (self.own_df * self.is_spelt_out).tolist(),
            self.frequency.tolist(),
            strict=True,
        ):
            if own_df and (owner, terms) not in seen and self.corpus.phrases.includes(terms, frequency):
                seen.add((owner, terms))
                total_of_labels[owner] += own_df
                count_of_labels[owner] += 1
        rivals = (total - total_of_labels) / np.maximum(count - count_of_labels, 1)
        return 1 - ratio(rivals[self.owners], self.own_df)

    def discrimination(self) -> Floats:
        sizes = self.siblings.sizes
        return 1 - ratio(self._mean_over_others(self.df / sizes), self.own_df / sizes[self.owners])

    def minimal_overlap(self) -> Floats:
        jaccard = self.shared / np.maximum(self.df + self.own_df[:, None] - self.shared, 1)
        return np.where(self.own_df, 1 - self._mean_over_others(jaccard), np.nan)

    def uniqueness(self) -> Floats:
        numbers: dict[object, int] = {}
        keys = [self.corpus.stems_of(text) or text for text in self.texts]
        phrases = np.array([numbers.setdefault(key, len(numbers)) for key in keys], dtype=int)
        is_label = np.zeros((len(numbers), len(self.siblings)), dtype=bool)
        is_label[phrases, self.owners] = True
        return 1 - ratio(self._mean_over_others(is_label[phrases]), is_label.sum(axis=0)[self.owners])

    def _mean_over_others(self, by_cluster: Floats) -> Floats:
        return ratio((by_cluster * self.is_other).sum(axis=1), len(self.siblings) - 1)
