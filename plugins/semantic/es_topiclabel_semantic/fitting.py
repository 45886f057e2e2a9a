"""From a corpus to named seeds: cut the tree where it can be named, join twins, and let each name choose its rows."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from es_topiclabel.plugin import Corpus, Floats, Group, Ints, Request, membership
from es_topiclabel_semantic.candidates import Names
from es_topiclabel_semantic.parents import under_parents
from es_topiclabel_semantic.shared import Shared
from es_topiclabel_semantic.siblings import Draft, drafts_of, labeled, without_twins
from es_topiclabel_semantic.tree import Tree
from es_topiclabel_semantic.weights import WEIGHTS

TOPICS = WEIGHTS["topics"]


class Fit:
    def __init__(self, corpus: Corpus, request: Request, *, broader_names: bool) -> None:
        self._corpus, self._request, self._support = corpus, request, request.support(corpus)
        self._shared = Shared.of(corpus, request)
        self._names = Names(corpus, request, self._shared, broader_names=broader_names)
        self._rows = self._support.is_counted.nonzero()[0]
        self._smallest = max(round(TOPICS["smallest"] * len(self._rows) ** 0.25), 2)
        # The user's own vectors vouch for a group, whatever its text says.
        self._by_vectors = request.embedder is None and self._support.vectors is not None

    def seeds(self, *, thorough: bool) -> list[Group]:
        """The most useful first."""
        if len(self._rows) < 2:
            return []
        tree, options = Tree(self._shared.space, self._rows, thorough=thorough), self._request.options
        self._request.check_time()
        worth = self._name_worth(tree.rows)
        self._request.check_time()
        # Whoever names a number of topics for thousands of documents asks for that many.
        most, exactly = options.max_clusters if options.depth == 1 else None, len(self._rows) > 1_000
        nodes = tree.cut(worth, self._smallest, self._constant("height"), most, exactly=exactly)
        groups, keywords = [np.sort(tree.rows[node]) for node in nodes], self._keyword_groups()
        if keywords and not (most and exactly) and self._name_worth(keywords).sum() > worth[nodes].sum():
            groups = keywords
        topics = self._named(groups) or self._named([self._rows])
        wants_parents = options.depth > 1 or len(topics) > (options.max_clusters or len(topics))
        return under_parents(self._names, topics) if wants_parents and topics and not self._by_vectors else topics

    def _constant(self, name: str) -> float:
        """It lies between its value for hits on one subject and that for a mixed list."""
        return float(np.interp(self._shared.mixedness, [0, 1], TOPICS[name]))

    def _name_worth(self, nodes: Sequence[Ints]) -> Floats:
        """What its best name is worth to each node. One that swallows the list is worth nothing."""
        sizes = np.array(list(map(len, nodes)))
        worth, named = np.full(len(nodes), float(self._by_vectors)), (sizes >= self._smallest).nonzero()[0]
        if not self._by_vectors:
            found = self._names.candidates([nodes[at] for at in named.tolist()])
            np.maximum.at(worth, named[found.group], found.chance * (1 + TOPICS["fit"] * found.fit**2))
        worth *= self._constant("name_worth") * sizes * (1 - (sizes / len(self._rows)) ** self._constant("swallowing"))
        return worth

    def _keyword_groups(self) -> list[Ints]:
        """In texts from a template ("kayak prices", "violin prices") the tree joins twins, and misses the topics."""
        phrases, cover, size = self._corpus.phrases, TOPICS["keyword_cover"], len(self._rows)
        frequency = phrases.document_frequency
        is_keyword = (
            self._corpus.may_label & phrases.is_noun_phrase & (frequency > size / 8) & (frequency < cover * size)
        )
        if self._by_vectors or frequency[is_keyword].sum() < cover * size:
            return []
        has, is_left = phrases.presence[:, is_keyword.nonzero()[0]].toarray()[self._rows], np.ones(size, np.float32)
        groups: list[Ints] = []
        while (reach := np.where((left := is_left @ has) >= cover * has.sum(axis=0), left, 0)).any():
            groups.append(self._rows[is_left * has[:, reach.argmax()] > 0])
            is_left *= 1 - has[:, reach.argmax()]
        return groups if is_left.mean() <= 1 - cover else []

    def _named(self, groups: Sequence[Ints]) -> list[Group]:
        if self._by_vectors or not groups:
            return [Group(rows, is_seed=True) for rows in sorted(groups, key=len, reverse=True)]
        # Whoever asks for every document would rather have a weak name than none.
        takes_all = self._request.options.assign_all
        drafts = without_twins(self._names, drafts_of(self._names, groups, self._request))
        least = self._constant("least_chance") / (2 if takes_all else 1)
        drafts = [draft for draft in drafts if draft.name.chance >= least]
        if drafts and not takes_all:
            drafts = self._without_weakest(
                [one for one in self._with_true_rows(drafts) if len(one.rows) >= self._smallest]
            )
        drafts.sort(key=lambda draft: -len(draft.rows) * draft.name.chance ** TOPICS["trust"])
        return [replace(group, is_seed=True) for group in labeled(self._corpus, drafts, self._request)]

    def _without_weakest(self, drafts: Sequence[Draft]) -> list[Draft]:
        """A search's facet is better without its weakest names, as long as the others cover enough of the hits."""
        kept, wanted = [], self._constant("enough_coverage") * len(self._rows)
        for draft in sorted(drafts, key=lambda draft: -draft.name.chance):
            if wanted > 0 or draft.name.chance >= TOPICS["good_chance"]:
                kept.append(draft)
                wanted -= len(draft.rows)
        return kept

    def _with_true_rows(self, drafts: Sequence[Draft]) -> list[Draft]:
        """A row goes to the name that is truest of it, if that is true enough. Its own group has a head start."""
        truth = self._names.truth(
            [one.name.number for one in drafts], [one.name.own_words(self._corpus) for one in drafts]
        )
        head_start = self._constant("head_start")
        truth += head_start * membership([draft.rows for draft in drafts], len(self._corpus)).toarray()
        truth = truth.round(3) * self._support.is_counted
        homes = np.where(truth.max(axis=0) >= TOPICS["least_truth"], truth.argmax(axis=0), -1)
        return [Draft((homes == at).nonzero()[0], draft.proposals) for at, draft in enumerate(drafts)]
