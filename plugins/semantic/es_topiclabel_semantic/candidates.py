"""The possible names of groups, each with the signs of a good one: phrases, stock names and broad subjects."""

import math
from collections.abc import Iterable, Sequence
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np

from es_topiclabel.plugin import (
    GENERAL,
    Corpus,
    Floats,
    Ints,
    Label,
    Mask,
    Matrix,
    Request,
    Subject,
    membership,
    sum_rows,
    unit_rows,
)
from es_topiclabel_semantic.loops.choosing import mentions, shortlist, uses_inside
from es_topiclabel_semantic.shared import Shared
from es_topiclabel_semantic.stock import MOST_WORDS, stock_of
from es_topiclabel_semantic.weights import WEIGHTS

SHORTLIST = WEIGHTS["shortlist"]
SNIPPET_WORDS = 20
PAIRS_AT_ONCE = 100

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
    """A name's *own* words are those that are neither stop words nor the query's, nor as good as the query's."""

    def __init__(
        self, corpus: Corpus, request: Request, shared: Shared, *, broader_names: bool, for_given: bool = False
    ) -> None:
        """`for_given` groups must all have a name, so any phrase will do, even that of one document."""
        self._for_given, self.space = for_given, shared.space
        self._leaning = {
            key: np.interp(shared.mixedness, [0, 1], SHORTLIST[key]) for key in ("fit", "subject", "only_in_stock")
        }
        self._subject_asked_for = SHORTLIST["subject_asked_for"] * (request.options.taxonomy == GENERAL)
        self.corpus, self.support, self._request = corpus, request.support(corpus), request
        no_subjects: tuple[Sequence[Subject], Floats] = (), np.zeros((0, len(corpus)))
        self._subjects, self._shares = self.support.subjects() if broader_names else no_subjects
        phrases, term_count = corpus.phrases, len(corpus.stems)
        is_counted = self.support.is_counted
        self._frequency = sum_rows(phrases.presence, [is_counted.nonzero()[0]])[0]
        repeated = np.flatnonzero(self._frequency[:term_count] > 1) if broader_names else np.zeros(0, int)
        stock, stock_words = stock_of(corpus.language).within(corpus, repeated)
        self._listed = [*stock, *(subject.name for subject in self._subjects)]
        self._first_subject = len(phrases) + len(stock)
        # Each name has a column of the terms of its content words, with -1 for none.
        terms = phrases.padded_terms.T
        words = np.full((len(terms), self._first_subject), -1)
        is_word = corpus.is_content[terms] & (np.arange(len(terms))[:, None] < phrases.length)
        words[:, : len(phrases)], words[:MOST_WORDS, len(phrases) :] = np.where(is_word, terms, -1), stock_words
        # "safe" alone would state the opposite of "not safe", but within that phrase it is a word like any other.
        is_own = (corpus.may_label | phrases.is_denied)[:term_count]
        is_own[shared.terms] = False
        self._own = np.where(np.append(is_own, False)[words], words, -1)
        word_counts, own_counts = (words >= 0).sum(axis=0), (self._own >= 0).sum(axis=0)
        self._is_allowed = (own_counts > 0) & (word_counts <= MOST_WORDS)
        self._is_allowed[: len(phrases)] &= corpus.may_label & ((self._frequency > 1) | for_given)
        for one, other in combinations(self._own, 2):
            self._is_allowed &= (one != other) | (one < 0)

        is_common = ~is_own | (self._frequency[:term_count] >= SHORTLIST["common"] * is_counted.sum())
        is_everywhere = self._frequency[:term_count] >= SHORTLIST["everywhere"] * is_counted.sum()
        is_everywhere[shared.terms] = True
        self.shared_stems = corpus.query_stems.union(map(corpus.stems.__getitem__, is_everywhere.nonzero()[0]))
        """Those of the query, and of the words that nearly all documents have."""
        is_sound = phrases.is_noun_phrase | phrases.is_report
        self._completions = phrases.completions(is_common, ~(is_sound[:term_count] | is_common))
        capitals = np.bincount(corpus.tokens.term, corpus.tokens.is_capitalised, term_count)
        is_plain = is_sound[:term_count] & (2 * capitals < phrases.frequency[:term_count]) & (shared.mixedness < 1)
        of_phrases = {
            "noun_phrase": phrases.is_noun_phrase,
            "report": phrases.is_report,
            "completed": np.bincount(np.fromiter(self._completions, int), minlength=len(phrases)) > 0,
            "fragment": phrases.is_fragment,
            "plain_word": np.append(is_plain, np.zeros(len(phrases) - term_count, bool)),
            "run_on": phrases.is_run_on,
            "four_words": phrases.length > 3,
            "stop_word": phrases.length > word_counts[: len(phrases)],
        }
        self._is_allowed[: len(phrases)] &= is_sound | of_phrases["completed"] | for_given
        vague_counts, is_stock = self._count_own(phrases.is_vague), np.arange(len(own_counts)) >= len(phrases)
        # A stock name that the text has is spelt as there, and vouches for that phrase.
        own_phrases, is_listed = phrases.numbers(stock_words.T), is_stock.copy()
        is_listed[own_phrases[own_phrases >= 0]] = True
        self._is_allowed[len(phrases) :] &= own_phrases < 0
        forms = {sign: np.concatenate([holds, np.zeros(len(stock), bool)]) for sign, holds in of_phrases.items()}
        forms |= {
            "filler": self._count_own(phrases.is_filler) == own_counts,
            "vague": vague_counts == own_counts,
            "vague_word": vague_counts > 0,
            "several_words": own_counts > 1,
            "query_word": word_counts > own_counts,
            "in_stock": is_listed,
            "in_stock_of_several_words": is_listed & (word_counts > 1),
            "only_in_stock": is_stock,
        }
        self._signs, self._forms = list(forms), np.array(list(forms.values()))
        odds = np.exp(_log_odds(forms).round(4)) * self._is_allowed
        self._phrase_odds, self._stock_odds = odds[: len(phrases)], odds * is_stock
        self._mentions = self._find_mentions()
        self._overall = sum_rows(self._mentions, [is_counted.nonzero()[0]])[0]
        self._judged: tuple[dict[bytes, int], Candidates | None] = {}, None
        self._depths = np.array([len(subject.path) for subject in self._subjects])
        self._shares_by_row = np.ascontiguousarray(self._shares.T, np.float32)

    def candidates(self, groups: Sequence[Ints]) -> Candidates:
        """The groups that are named in the end were mostly judged before, among the nodes of the tree."""
        earlier, found = self._judged
        places = [earlier.get(np.sort(rows).tobytes(), -1) for rows in groups] if earlier else []
        if found and places and min(places) >= 0:
            kept = [(found.group == place).nonzero()[0] for place in places]
            group, at = np.arange(len(kept)).repeat(list(map(len, kept))), np.concatenate(kept)
            signals = {sign: values[at] for sign, values in found.signals.items()}
            return Candidates(group, found.name[at], found.chance[at], found.fit[at], signals)
        found = self._judge(groups)
        if not earlier:
            self._judged = {np.sort(rows).tobytes(): at for at, rows in enumerate(groups)}, found
        return found

    def _judge(self, groups: Sequence[Ints]) -> Candidates:
        support, members = self.support, membership(groups, len(self.corpus))
        sizes = np.diff(members.indptr)
        columns: list[Any] = list(map(np.concatenate, zip(self._worded(members), self._broad(members), strict=True)))
        group, name, inside, overall = columns
        is_subject, cover = name >= self._first_subject, inside / sizes[group]
        worded, subject = name[~is_subject], name[is_subject] - self._first_subject
        cosine = self._cosines(name, group, unit_rows(members @ self.space.points))
        length = math.log(max(len(self.corpus.tokens) / len(self.corpus) / SNIPPET_WORDS, 1))
        forms = np.hstack([self._forms[:, worded], np.zeros((len(self._signs), len(subject)))])
        signals = dict(zip(self._signs, forms, strict=True))
        signals |= {
            "bias" if support.knows_meaning else "bias_without_meaning": np.ones(len(name)),
            "cosine" if support.knows_meaning else "cosine_of_spelling": cosine,
            "log_cover": np.log(cover + 0.05),
            "cover_in_long_text": cover * length,
            "stock_in_long_text": signals["only_in_stock"] * length,
            "long_text": np.full(len(name), length),
            "outside": (overall - inside) / np.maximum(support.is_counted.sum() - sizes[group], 1),
            "subject": is_subject,
            "subject_cover": is_subject * cover,
            "subject_in_long_text": is_subject * length,
            "subject_depth": np.append(np.zeros(len(worded)), self._depths[subject]),
        }
        log_odds = _log_odds(signals)
        covered = np.zeros(len(groups))
        np.maximum.at(covered, group, cover * ~is_subject)
        log_odds += is_subject * (self._leaning["subject"] * (1 - covered[group]) + self._subject_asked_for)
        log_odds += self._leaning["only_in_stock"] * signals["only_in_stock"]
        chance, fit = (0.5 + 0.5 * np.tanh(log_odds / 2)).round(4), 2 * inside / (sizes[group] + overall)
        order = np.lexsort((-(log_odds + self._leaning["fit"] * np.log(fit + 0.01)).round(3), group))
        if not (self._for_given or self._request.options.assign_all):
            # Spelling and reading a name costs more than judging it. Each group keeps its first two in any case.
            ranks = np.arange(len(order)) - group[order].searchsorted(group[order])
            order = order[(chance[order] >= SHORTLIST["least_chance"]) | (ranks < 2)]
        signals = {sign: values[order] for sign, values in signals.items()}
        return Candidates(group[order], name[order], chance[order], fit[order], signals)

    def covers(self, groups: Sequence[Ints], least: float) -> tuple[Ints, Floats]:
        """The sound phrases and the subjects that hold so much of a group, and groups × those: the share held, or 0."""
        phrases = self.corpus.phrases
        is_sound = self._is_allowed[: len(phrases)] & phrases.is_noun_phrase & ~phrases.is_vague & ~phrases.is_fragment
        members, sizes = membership(groups, len(self.corpus)), np.array(list(map(len, groups)))[:, None]
        held = (is_sound & (self._frequency >= least * sizes.min() / 2)).nonzero()[0]
        by_phrase = members @ phrases.presence[:, held] / sizes
        is_held = (by_phrase >= least).any(axis=0)
        held, covers = held[is_held], np.hstack([by_phrase[:, is_held], members @ self._shares_by_row / sizes])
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

    def _count_own(self, holds: Mask) -> Ints:
        """For each name, of how many of its own words this is true."""
        counts: Ints = np.append(holds, False)[self._own].sum(axis=0)
        return counts

    def _find_mentions(self) -> Matrix:
        """Rows × allowed names: the mean prominence of a name's own words, where a row has them all."""
        prominence, names = self.corpus.term_prominence, self._is_allowed.nonzero()[0]
        # A name is looked for only in the rows of its rarest word.
        frequency = np.append(np.bincount(prominence.indices, minlength=prominence.shape[1]), len(self.corpus) + 1)
        rarest = self._own[frequency[self._own[:, names]].argmin(axis=0), names]
        by_term = Matrix.of_pairs(names, rarest, np.ones(len(names)), (self._first_subject, len(frequency) - 1))
        by_name = np.asfortranarray(self._own)
        means, names, bounds = mentions(prominence, by_term.transposed(), by_name, frequency[rarest].sum())
        return Matrix(means, names, bounds, (len(self.corpus), self._first_subject))

    def _worded(self, members: Matrix) -> Listed:
        """Phrases are shortlisted by the rows that have them as they stand, and stock names by their mentions."""
        presence, count = self.corpus.phrases.presence, SHORTLIST["phrases"]
        phrases = shortlist(members, presence, self._phrase_odds, self._frequency, count, self._for_given)
        stock = shortlist(members, self._mentions, self._stock_odds, self._overall, SHORTLIST["stock_names"], False)
        both = np.hstack([phrases, stock])
        group, name = both[:, both[0].argsort(kind="stable")]
        return group, name, uses_inside(members, self._mentions, group, name), self._overall[name]

    def _broad(self, members: Matrix) -> Listed:
        inside, overall = members @ self._shares_by_row, self._shares @ self.support.is_counted
        sizes = np.diff(members.indptr)
        group, which = (inside > SHORTLIST["subject_share"] * np.maximum(sizes, 4)[:, None]).nonzero()
        order = np.lexsort((-(inside[group, which] / (2 * sizes[group] + overall[which])).round(4), group))
        best = order[np.arange(len(order)) - group.searchsorted(group) < SHORTLIST["subjects"]]
        group, which = group[best], which[best]
        return group, self._first_subject + which, inside[group, which], overall[which]

    def _cosines(self, name: Ints, group: Ints, centroids: Floats) -> Floats:
        """Some pairs at a time, so that their vectors stay in the processor's cache."""
        distinct, which = np.unique(name, return_inverse=True)
        points, cosines = self._points(distinct), np.empty(len(name), np.float32)
        for some in (slice(start, start + PAIRS_AT_ONCE) for start in range(0, len(name), PAIRS_AT_ONCE)):
            cosines[some] = np.vecdot(points[which[some]], centroids[group[some]])
        return cosines

    def _points(self, names: Ints) -> Floats:
        """Unit vectors, for names in rising order. A phrase lies at the sum of its own words, which are far fewer."""
        embedder, count = self._request.embedder, len(self.corpus.phrases)
        own = self._own[:, names[names < count]].T
        listed = self.support.points([self._listed[at] for at in (names[len(own) :] - count).tolist()])
        if not (embedder and len(self.support.space.origin) and len(own)):
            return np.vstack([np.zeros((len(own), listed.shape[1]), np.float32), listed])
        terms, places = np.unique(own[own >= 0], return_inverse=True)
        words = Matrix.of_pairs((own >= 0).nonzero()[0], places, np.ones(len(places)), (len(own), len(terms)))
        return np.vstack([unit_rows(words @ np.asarray(embedder.embed(self.corpus.phrases.texts(terms)))), listed])


def _log_odds(signals: dict[str, Floats]) -> Floats:
    total: Floats = np.array([WEIGHTS["name"].get(sign, 0) for sign in signals]) @ np.array(list(signals.values()))
    return total
