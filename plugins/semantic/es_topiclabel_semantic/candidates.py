"""The possible names of groups, each with the signs of a good one: phrases, stock names and broad subjects."""

import math
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import vstack

from es_topiclabel.plugin import GENERAL, Corpus, Floats, Ints, Label, Request, Sparse, Subject, membership, unit_rows
from es_topiclabel_semantic.stock import stock_of
from es_topiclabel_semantic.weights import WEIGHTS

SHORTLIST = WEIGHTS["shortlist"]
SNIPPET_WORDS = 20
_COUNTED = 1_000.0
"""Added to each prominence, so that one product both counts a name's words in a document and sums their weight."""

Listed = tuple[Ints, Ints, Floats, Floats]
"""Groups, a name for each, and how much of it the group has, and the whole list."""


class Candidates(NamedTuple):
    """One entry for each group and each of its shortlisted names, the best of each group first."""

    group: Ints
    name: Ints
    """A phrase's number. The stock names follow the phrases, and the subjects follow those."""
    chance: Floats
    """That a reader finds the name useful, and true of a document of the group."""
    fit: Floats
    """The F1 of the documents that have the name's words, or are about its subject, against the group."""
    signals: dict[str, Floats]


class Names:
    """A name's *own* words are those that are neither stop words nor the query's."""

    def __init__(self, corpus: Corpus, request: Request, *, broader_names: bool, for_given: bool = False) -> None:
        """`for_given` groups, which cannot shed rows, a name must cover more; if need be it is from one document."""
        self._for_given = for_given
        self.corpus, self.support, self._request = corpus, request.support(corpus), request
        no_subjects: tuple[Sequence[Subject], Floats] = (), np.zeros((0, len(corpus)))
        self._subjects, self._shares = self.support.subjects() if broader_names else no_subjects
        phrases, term_count = corpus.phrases, len(corpus.stems)
        self._overall = self.support.is_counted @ phrases.presence
        repeated = np.flatnonzero(self._overall[:term_count] > 1) if broader_names else np.zeros(0, int)
        stock, stock_words, stock_terms = stock_of(corpus.language).within(corpus, repeated)
        self._listed = [*stock, *(subject.name for subject in self._subjects)]
        self._first_subject = len(phrases) + len(stock)
        words = vstack([phrases.term_matrix, stock_words], format="csr")
        # "safe" alone would state the opposite of "not safe", but within that phrase it is a word like any other.
        is_own = (corpus.may_label | phrases.is_denied)[:term_count]
        self._own = words.multiply(is_own).tocsr()
        self._own.eliminate_zeros()
        self._own_counts = own_counts = np.diff(self._own.indptr)
        self._is_allowed = (own_counts > 0) & (self._own.sum(axis=1) == own_counts) & (np.diff(words.indptr) <= 4)
        self._is_allowed[: len(phrases)] &= corpus.may_label
        self._prominence = corpus.term_prominence.T.tocsr().astype(float)
        self._prominence.data = _COUNTED + self._prominence.data.clip(max=1)

        is_common = ~is_own | (self._overall[:term_count] >= SHORTLIST["common"] * self.support.is_counted.sum())
        is_everywhere = self._overall[:term_count] >= SHORTLIST["everywhere"] * self.support.is_counted.sum()
        self.shared_stems = corpus.query_stems.union(map(corpus.stems.__getitem__, is_everywhere.nonzero()[0]))
        """Those of the query, and of the words that nearly all documents have."""
        is_sound = phrases.is_noun_phrase | phrases.is_report
        self._completions = phrases.completions(is_common, ~(is_sound[:term_count] | is_common))
        of_phrases = {
            "noun_phrase": phrases.is_noun_phrase,
            "report": phrases.is_report,
            "completed": np.isin(np.arange(len(phrases)), list(self._completions)),
            "fragment": phrases.is_fragment,
            "run_on": phrases.is_run_on,
            "four_words": phrases.length > 3,
            "stop_word": phrases.length > phrases.term_matrix.sum(axis=1),
        }
        self._is_allowed[: len(phrases)] &= is_sound | of_phrases["completed"] | for_given
        vague_counts, is_stock = self._own @ phrases.is_vague[:term_count], np.arange(len(own_counts)) >= len(phrases)
        # A stock name that the text has is spelt as there, and vouches for that phrase.
        own_phrases = phrases.numbers(stock_terms)
        is_listed = is_stock | np.isin(np.arange(len(own_counts)), own_phrases)
        self._is_allowed[len(phrases) :] &= own_phrases < 0
        self._forms = {sign: np.append(holds, np.zeros(len(stock))) for sign, holds in of_phrases.items()}
        self._forms |= {
            "filler": self._own @ phrases.is_filler[:term_count] == own_counts,
            "vague": vague_counts == own_counts,
            "vague_word": vague_counts > 0,
            "several_words": own_counts > 1,
            "query_word": np.diff(words.indptr) > own_counts,
            "in_stock": is_listed,
            "in_stock_of_several_words": is_listed & (np.diff(words.indptr) > 1),
            "only_in_stock": is_stock,
        }
        self._form = _log_odds(self._forms)

    def candidates(self, groups: Sequence[Ints]) -> Candidates:
        support, members = self.support, membership(groups, len(self.corpus))
        sizes = np.diff(members.indptr)
        listed = (self._phrases(members, sizes), self._stock_names(members, sizes), self._broad(members, sizes))
        columns: list[Any] = list(map(np.concatenate, zip(*listed, strict=True)))
        group, name, inside, overall = columns
        is_subject, cover = name >= self._first_subject, inside / sizes[group]
        worded, subject = name[~is_subject], name[is_subject] - self._first_subject
        cosine = np.vecdot(self._points(name), unit_rows(members @ support.space.points)[group])
        length = math.log(max(len(self.corpus.tokens) / len(self.corpus) / SNIPPET_WORDS, 1))
        signals = {sign: np.append(holds[worded], np.zeros(len(subject))) for sign, holds in self._forms.items()}
        signals |= {
            "bias" if support.knows_meaning else "bias_without_meaning": np.ones(len(name)),
            "cosine" if support.knows_meaning else "cosine_of_spelling": cosine,
            "log_cover": np.log(cover + 0.05),
            "cover_in_long_text": cover * length,
            "long_text": np.full(len(name), length),
            "outside": (overall - inside) / np.maximum(support.is_counted.sum() - sizes[group], 1),
            "subject": is_subject,
            "subject_cover": is_subject * cover,
            "subject_in_long_text": is_subject * length,
            "subject_depth": np.append(np.zeros(len(worded)), [len(self._subjects[at].path) for at in subject]),
        }
        log_odds = _log_odds(signals)
        log_odds += (
            SHORTLIST["subject_asked_for" if self._request.options.taxonomy == GENERAL else "subject"] * is_subject
        )
        chance, fit = (0.5 + 0.5 * np.tanh(log_odds / 2)).round(4), 2 * inside / (sizes[group] + overall)
        order = np.lexsort(
            (-(log_odds + SHORTLIST["fit_if_given" if self._for_given else "fit"] * np.log(fit + 0.01)).round(3), group)
        )
        signals = {sign: values[order] for sign, values in signals.items()}
        return Candidates(group[order], name[order], chance[order], fit[order], signals)

    def covers(self, groups: Sequence[Ints], least: float) -> tuple[Ints, Floats]:
        """The sound phrases and the subjects that hold so much of a group, and groups × those: the share held, or 0."""
        members, phrases = membership(groups, len(self.corpus)), self.corpus.phrases
        means = members / np.diff(members.indptr)[:, None]
        is_sound = self._is_allowed[: len(phrases)] & phrases.is_noun_phrase & ~phrases.is_vague & ~phrases.is_fragment
        by_phrase = (means @ phrases.presence).tocsr()
        held = np.unique(by_phrase.indices[(by_phrase.data >= least) & is_sound[by_phrase.indices]])
        covers = np.hstack([by_phrase[:, held].toarray(), means @ self._shares.T])
        return np.append(held, self._first_subject + np.arange(len(self._subjects))), covers * (covers >= least)

    def labels(self, names: Ints, row_sets: Sequence[Ints], scores: Iterable[float]) -> list[Label]:
        """A phrase is spelt as in the rows beside it."""
        count, labels = len(self.corpus.phrases), []
        places = (names < count).nonzero()[0]
        spelt = iter(self.corpus.phrases.texts(names[places], [row_sets[at] for at in places.tolist()]))
        for name, score in zip(names.tolist(), scores, strict=True):
            text, origin = next(spelt) if name < count else self._listed[name - count], None
            if name >= self._first_subject:
                subject = self._subjects[name - self._first_subject]
                origin = {"source": "taxonomy", "taxonomy": GENERAL, "concept": subject.id, "path": list(subject.path)}
            labels.append(Label(self._completions.get(name, text), round(score, 3), origin=origin))
        return labels

    def truth(self, names: Sequence[int], texts: Sequence[str]) -> Floats:
        """Names × rows: the chance that the name is true of the row."""
        truth = self.support.evidence(texts).support
        for own, name in zip(truth, names, strict=True):
            if name >= self._first_subject:
                np.maximum(own, self._shares[name - self._first_subject], out=own)
        return truth

    def _phrases(self, members: Sparse, sizes: Ints) -> Listed:
        counts = members @ self.corpus.phrases.presence
        group, phrase = np.arange(len(sizes)).repeat(np.diff(counts.indptr)), counts.indices
        is_shared = self._is_allowed[phrase] & (counts.data > 1)
        kept = is_shared | (self._is_allowed[phrase] & (np.bincount(group, is_shared)[group] == 0) & self._for_given)
        group, phrase, inside = group[kept], phrase[kept], counts.data[kept]
        merit = self._form[phrase] + np.log(inside**1.5 / (2 * sizes[group] + self._overall[phrase]))
        best = _best_of_each(group, phrase, merit, SHORTLIST["phrases"])
        distinct, which = np.unique(phrase[best], return_inverse=True)
        mentions = self._mentions(distinct)
        inside = (members @ mentions.T).toarray()[group[best], which]
        return group[best], phrase[best], inside, (mentions @ self.support.is_counted)[which]

    def _stock_names(self, members: Sparse, sizes: Ints) -> Listed:
        names = len(self.corpus.phrases) + self._is_allowed[len(self.corpus.phrases) :].nonzero()[0]
        mentions = self._mentions(names)
        counts, overall = (members @ mentions.T).tocoo(), mentions @ self.support.is_counted
        kept = counts.data > 1
        group, which, inside = counts.row[kept], counts.col[kept], counts.data[kept]
        merit = self._form[names[which]] + np.log(inside**1.5 / (2 * sizes[group] + overall[which]))
        best = _best_of_each(group, which, merit, SHORTLIST["stock_names"])
        return group[best], names[which[best]], inside[best], overall[which[best]]

    def _broad(self, members: Sparse, sizes: Ints) -> Listed:
        inside, overall = members @ self._shares.T, self._shares @ self.support.is_counted
        group, which = (inside > SHORTLIST["subject_share"] * np.maximum(sizes, 4)[:, None]).nonzero()
        merit = inside[group, which] / (2 * sizes[group] + overall[which])
        best = _best_of_each(group, which, merit, SHORTLIST["subjects"])
        group, which = group[best], which[best]
        return group, self._first_subject + which, inside[group, which], overall[which]

    def _mentions(self, names: Ints) -> Sparse:
        """Names × rows: the mean prominence of a name's own words, where a row has them all."""
        mentions = self._own[names] @ self._prominence
        means = mentions.data / self._own_counts[names].repeat(np.diff(mentions.indptr))
        mentions.data = np.maximum(means - _COUNTED, 0)
        mentions.eliminate_zeros()
        return mentions

    def _points(self, names: Ints) -> Floats:
        """Unit vectors. The phrases come first. Each lies at the sum of its own words, which are far fewer to embed."""
        embedder, count = self._request.embedder, len(self.corpus.phrases)
        own = self._own[names[names < count]]
        if not (embedder and len(self.support.space.origin) and own.nnz):
            return np.zeros((len(names), len(self.support.space.origin)))
        terms = np.unique(own.indices)
        sums = own[:, terms] @ np.asarray(embedder.embed(self.corpus.phrases.texts(terms)))
        return np.vstack(
            [unit_rows(sums), self.support.points([self._listed[at - count] for at in names[len(sums) :]])]
        )


def _log_odds(signals: dict[str, Floats]) -> Floats:
    total: Floats = np.array([WEIGHTS["name"].get(sign, 0) for sign in signals]) @ np.array(list(signals.values()))
    return total


def _best_of_each(group: Ints, name: Ints, merit: Floats, count: int) -> Ints:
    """The places of each group's `count` best entries. The entries must be sorted by group."""
    order = np.lexsort((name, -merit.round(4), group))
    rank_in_group = np.arange(len(order)) - group.searchsorted(group)
    best: Ints = order[rank_in_group < count]
    return best
