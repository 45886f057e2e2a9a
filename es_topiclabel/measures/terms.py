"""Stein and Meyer zu Eissen's measures, which see a cluster's labels as one set of terms."""

from collections.abc import Sequence

import numpy as np

from es_topiclabel.analysis.corpus import Corpus
from es_topiclabel.arrays import Floats, entry_rows, ranges, sum_rows
from es_topiclabel.measures.labeling import Siblings, mean, ratio
from es_topiclabel.measures.synonymy import Synonymy
from es_topiclabel.plugin.methods import Group

ABSENT_FREQUENCY = 0.5
"""Stands in for a label term's frequency in a document that lacks it, where the paper would divide by 0."""
NAMES = ("uniqueness", "coverage", "expressiveness", "discrimination", "contiguity", "irredundancy")


def term_measures(siblings: Siblings, synonymy: Synonymy) -> dict[str, float]:
    terms = _LabelTerms(siblings)
    if not terms.counts.any():
        return dict.fromkeys(NAMES, np.nan)
    redundancy = np.array([synonymy.share_of_word_pairs(labels) for labels in siblings.labels if labels])
    values = terms.uniqueness(), *terms.coverage_and_expressiveness(), terms.discrimination(), terms.contiguity()
    return dict(zip(NAMES, (*values, 1 - mean(redundancy)), strict=True))


def hierarchical_consistency(corpus: Corpus, groups: Sequence[Group]) -> float:
    """Whether, among a parent's documents, a child's name implies the parent's and not the reverse."""
    values = []
    for parent in groups:
        if parent.children and parent.labels:
            names = [group.labels[0].text for group in (parent, *parent.children) if group.labels]
            has_name = corpus.containing(names).toarray()[:, parent.rows] > 0
            both, counts = (has_name[1:] & has_name[0]).sum(axis=1), has_name.sum(axis=1)
            values += (ratio(both, counts[1:]) * (both < counts[0]) if counts[0] else both * np.nan).tolist()
    return mean(np.array(values))


class _LabelTerms:
    """Each (cluster, term) pair is a *slot*; the slots of a cluster are consecutive."""

    def __init__(self, siblings: Siblings) -> None:
        self.siblings, corpus = siblings, siblings.corpus
        stem_sets = [
            dict.fromkeys(stem for text in texts for stem in corpus.stems_of(text)) for texts in siblings.labels
        ]
        numbers: dict[str, int] = {}
        slot_stems = [numbers.setdefault(stem, len(numbers)) for stems in stem_sets for stem in stems]
        self.counts = np.array([len(stems) for stems in stem_sets], dtype=int)
        self.firsts = self.counts.cumsum() - self.counts
        self.owners = np.arange(len(siblings)).repeat(self.counts)
        self.has_stem = np.zeros((len(numbers), len(siblings)), dtype=bool)
        self.has_stem[slot_stems, self.owners] = True
        # A stem that no document has is -1, the spare last place of the arrays that it indexes.
        known = corpus._vocabulary.term_of_stem
        self.stem_terms = np.array([known.get(stem, -1) for stem in numbers], dtype=int)
        self.terms = self.stem_terms[slot_stems]

    def uniqueness(self) -> float:
        has_stem = self.has_stem.astype(np.float32)
        shared = (has_stem.T @ has_stem).astype(float)
        return 1 - _mean_of_pairs(ratio(shared, self.counts[:, None] + self.counts - shared))

    def coverage_and_expressiveness(self) -> tuple[float, float]:
        siblings, matrix = self.siblings, self.siblings.corpus.term_counts
        # One entry for each member of a cluster and each of that cluster's terms.
        slots = ranges(self.firsts[siblings.owners], self.counts[siblings.owners])
        members = np.arange(len(siblings.rows)).repeat(self.counts[siblings.owners])
        rows = entry_rows(matrix)
        width = matrix.shape[1] + 1
        cells, wanted = np.append(rows * width + matrix.indices, len(siblings.corpus) * width), siblings.rows[members]
        wanted = wanted * width + self.terms[slots] % width
        found = cells.searchsorted(wanted)
        frequency = np.append(matrix.data, 0)[found] * (cells[found] == wanted)

        present = np.bincount(self.owners[slots], frequency > 0, len(siblings))
        coverage = mean(ratio(present, self.counts * siblings.sizes))

        lengths = np.bincount(rows, matrix.data, len(siblings.corpus))[siblings.rows]
        distinct = np.maximum(np.diff(matrix.indptr), 1)[siblings.rows]
        other_words = (lengths - np.bincount(members, frequency, len(lengths))) / distinct
        burden = np.bincount(slots, other_words[members] / np.maximum(frequency, ABSENT_FREQUENCY), len(self.terms))
        return coverage, 1 - mean(self._least_of_each_cluster(burden / siblings.sizes[self.owners]))

    def discrimination(self) -> float:
        siblings = self.siblings
        totals = sum_rows(siblings.corpus.term_counts, siblings.row_sets)
        rates = (totals[:, self.terms] * (self.terms >= 0)).T / siblings.sizes
        own = rates[np.arange(len(rates)), self.owners]
        return 1 - _mean_of_pairs(self._least_of_each_cluster(ratio(rates, own[:, None])))

    def contiguity(self) -> float:
        siblings, tokens = self.siblings, self.siblings.corpus.tokens
        stem_of_term = np.full(len(siblings.corpus.stems) + 1, -1)
        stem_of_term[self.stem_terms] = np.arange(len(self.stem_terms))
        stems = stem_of_term[tokens.term]
        left, right = stems[:-1], stems[1:]
        pairs = ((left >= 0) & (right >= 0) & (left != right) & (tokens.segment[:-1] == tokens.segment[1:])).nonzero()[
            0
        ]
        which, clusters = (self.has_stem[left[pairs]] & self.has_stem[right[pairs]]).nonzero()
        has_pair = np.zeros_like(siblings.membership)
        has_pair[tokens.row[pairs[which]], clusters] = True
        shares = np.bincount(siblings.owners, has_pair[siblings.rows, siblings.owners], len(siblings)) / siblings.sizes
        return mean(shares[self.counts > 0])

    def _least_of_each_cluster(self, by_slot: Floats) -> Floats:
        least = np.full((len(self.counts), *by_slot.shape[1:]), np.nan)
        least[self.counts > 0] = np.fmin.reduceat(by_slot, self.firsts[self.counts > 0])
        return least


def _mean_of_pairs(matrix: Floats) -> float:
    return mean(matrix[~np.eye(len(matrix), dtype=bool)])
