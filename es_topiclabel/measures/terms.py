"""Stein and Meyer zu Eissen's measures, which see a cluster's labels as one set of terms."""

from collections.abc import Sequence

import numpy as np

from es_topiclabel.analysis.corpus import Corpus
from es_topiclabel.base.arrays import Floats, Matrix, ranges
from es_topiclabel.contract.methods import Group
from es_topiclabel.measures.labeling import Siblings, mean, ratio
from es_topiclabel.measures.synonymy import Synonymy

ABSENT_FREQUENCY = 0.5
"""Stands in for a label term's frequency in a document that lacks it, where the paper would divide by 0."""
NAMES = ("uniqueness", "coverage", "expressiveness", "discrimination", "contiguity", "irredundancy")


def term_measures(siblings: Siblings, synonymy: Synonymy) -> dict[str, float]:
    terms = _LabelTerms(siblings)
    if not terms.counts.any():
        return dict.fromkeys(NAMES, np.nan)
    redundancy = np.array([synonymy.share_of_word_pairs(labels) for labels in siblings.labels if labels])
    values = terms.uniqueness(), terms.coverage(), terms.expressiveness(), terms.discrimination(), terms.contiguity()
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
        # A stem that no document has goes to the spare last place.
        known = corpus.vocabulary.term_of_stem
        self.stems = np.array(slot_stems, dtype=int)
        self.stem_of_term = np.full(len(corpus.stems) + 1, -1)
        self.stem_of_term[[known.get(stem, -1) for stem in numbers]] = np.arange(len(numbers))

        rows, terms, counts = corpus.term_pairs
        kept = (self.stem_of_term.take(terms) >= 0).nonzero()[0]
        by_row = Matrix.of_pairs(rows[kept], self.stem_of_term[terms[kept]], counts[kept], (len(corpus), len(numbers)))
        self.frequency = by_row.transposed()
        """The labels' stems × documents."""

        # A *hit* is a slot's stem in a document of the slot's own cluster.
        starts = self.frequency.indptr[self.stems]
        lengths = self.frequency.indptr[self.stems + 1] - starts
        entries, slots = ranges(starts, lengths), np.arange(len(starts)).repeat(lengths)
        is_hit = siblings.membership[self.frequency.indices[entries], self.owners[slots]]
        entries, self.hit_slots = entries[is_hit], slots[is_hit]
        self.hit_rows, self.hit_clusters = self.frequency.indices[entries].astype(int), self.owners[self.hit_slots]
        self.hit_frequency = self.frequency.data[entries].astype(float)

    def uniqueness(self) -> float:
        has_stem = self.has_stem.astype(np.float32)
        shared = (has_stem.T @ has_stem).astype(float)
        return 1 - _mean_of_pairs(ratio(shared, self.counts[:, None] + self.counts - shared))

    def coverage(self) -> float:
        present = np.bincount(self.hit_clusters, minlength=len(self.counts))
        return mean(ratio(present, self.counts * self.siblings.sizes))

    def expressiveness(self) -> float:
        siblings, (rows, _, counts) = self.siblings, self.siblings.corpus.term_pairs
        hit_rows, clusters, frequency = self.hit_rows, self.hit_clusters, self.hit_frequency
        # Documents × clusters: the words outside the cluster's labels, for each distinct word of a member.
        shape = siblings.membership.shape
        in_labels = np.bincount(hit_rows * shape[1] + clusters, frequency, shape[0] * shape[1]).reshape(shape)
        distinct = np.maximum(np.bincount(rows, minlength=shape[0]), 1)
        others = (np.bincount(rows, counts, shape[0])[:, None] - in_labels) / distinct[:, None] * siblings.membership
        # The sum as if each term were absent everywhere, corrected where it is present.
        correction = others[hit_rows, clusters] * (1 / frequency - 1 / ABSENT_FREQUENCY)
        burden = others.sum(axis=0)[self.owners] / ABSENT_FREQUENCY
        burden += np.bincount(self.hit_slots, correction, len(self.owners))
        return 1 - mean(self._least_of_each_cluster(burden / siblings.sizes[self.owners]))

    def discrimination(self) -> float:
        rates = (self.frequency @ self.siblings.membership / self.siblings.sizes)[self.stems]
        own = rates[np.arange(len(rates)), self.owners]
        return 1 - _mean_of_pairs(self._least_of_each_cluster(ratio(rates, own[:, None])))

    def contiguity(self) -> float:
        siblings, tokens = self.siblings, self.siblings.corpus.tokens
        stems = self.stem_of_term.take(tokens.term)
        left, right = stems[:-1], stems[1:]
        is_pair = (np.minimum(left, right) >= 0) & (left != right) & (tokens.segment[:-1] == tokens.segment[1:])
        pairs = is_pair.nonzero()[0]
        which, clusters = (self.has_stem[left[pairs]] & self.has_stem[right[pairs]]).nonzero()
        has_pair = np.zeros_like(siblings.membership)
        has_pair[tokens.row[pairs[which]], clusters] = True
        return mean(((has_pair & siblings.membership).sum(axis=0) / siblings.sizes)[self.counts > 0])

    def _least_of_each_cluster(self, by_slot: Floats) -> Floats:
        least = np.full((len(self.counts), *by_slot.shape[1:]), np.nan)
        least[self.counts > 0] = np.fmin.reduceat(by_slot, self.firsts[self.counts > 0])
        return least


def _mean_of_pairs(matrix: Floats) -> float:
    return mean(matrix[~np.eye(len(matrix), dtype=bool)])
