"""The words that show a group: those that many of its members have, and few other documents."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from es_topiclabel.analysis.corpus import Corpus
from es_topiclabel.analysis.splitting import join
from es_topiclabel.base import limits
from es_topiclabel.base.arrays import Floats, Ints, count_pairs, ranges, top, unit_rows
from es_topiclabel.contract.methods import Group, Request
from es_topiclabel.topics.similarity import ORIGIN_SHARE, seen_from, works_by_words

FEWEST_WORDS, MOST_WORDS = 25, 150
MOST_FORMS = 4
LIGHTEST = 0.08
LONG_LIST = 1_000
"""From so many documents on, counts alone can be trusted."""
EVIDENCE = 20
"""With so many members that have a word, their count weighs as much as its meaning."""
NEAR = 0.5
"""The cosine with a group's centre at which a word's meaning is beyond doubt."""
UNKNOWN_MEANING = 0.55


def telling_words(corpus: Corpus, groups: Sequence[Group], request: Request) -> list[dict[str, float]]:
    """For each group its words with their weights, the most useful first. A larger group gets more."""
    tfidf, forms = corpus.tfidf, _Forms(corpus)
    frequency = np.bincount(tfidf.indices, minlength=len(corpus.stems))
    most = min(MOST_WORDS, limits.MAX_TOPIC_SET_WORDS // (MOST_FORMS + 1) // len(groups))
    all_words = []
    for group, centre, label in zip(
        groups, _centres(corpus, groups, request), _label_words(corpus, groups), strict=True
    ):
        starts, count = tfidf.indptr[group.rows], min(max(FEWEST_WORDS, len(group.rows)), most)
        entries = ranges(starts, tfidf.indptr[group.rows + 1] - starts)
        terms, inside = np.unique(tfidf.indices[entries], return_counts=True)
        weights = _weights(inside, frequency[terms], len(group.rows) / (len(corpus) + 1))
        # A word of one member says hardly anything of a large group.
        weights *= np.where(inside > 1, 1, min(1, 5 / len(group.rows))) * (weights >= LIGHTEST)
        candidates = top(inside * weights, 2 * count)
        words, inside, weights = (
            list(map(forms.of, terms[candidates].tolist())),
            inside[candidates],
            weights[candidates],
        )
        if len(corpus) < LONG_LIST:
            weights *= (inside + EVIDENCE * _plausibility(words, centre, request)) / (inside + EVIDENCE)
        chosen = top(inside * weights * (weights >= LIGHTEST), count).tolist()
        all_words.append(label | {words[at]: round(float(weights[at]), 2) for at in chosen})
    return all_words


def _label_words(corpus: Corpus, groups: Sequence[Group]) -> Iterator[dict[str, float]]:
    """A label of several words counts as one more, as far as the members have it."""
    labels = [group.labels[0].text.lower() for group in groups]
    found = corpus.containing(labels)
    for label, group, (start, end) in zip(labels, groups, pairwise(found.indptr), strict=True):
        inside = np.isin(found.indices[start:end], group.rows).sum()
        weight = float(_weights(inside, end - start, len(group.rows) / (len(corpus) + 1)))
        is_phrase = len(corpus.stems_of(label)) > 1 and "," not in label and len(label) <= 100
        yield {label: round(weight, 2)} if is_phrase and weight >= LIGHTEST else {}


def _centres(corpus: Corpus, groups: Sequence[Group], request: Request) -> Sequence[Floats | None]:
    """Only where single words have vectors that are cheap and mean something."""
    embedder = request.embedder
    is_usable = embedder and works_by_words(embedder) and embedder.understands(corpus.language)
    if not is_usable or len(corpus) >= LONG_LIST or corpus.vectors is None:
        return [None] * len(groups)
    points = seen_from(ORIGIN_SHARE * corpus.vectors.mean(axis=0), corpus.vectors)
    return list(unit_rows(np.array([points[group.rows].sum(axis=0) for group in groups])))


def _plausibility(words: Sequence[str], centre: Floats | None, request: Request) -> Floats | float:
    """From 0 to 1: how far each word's meaning suggests the group. A few members may share any word by chance."""
    vectors = request.embed([word.partition(",")[0] for word in words]) if words and centre is not None else None
    return UNKNOWN_MEANING if vectors is None or centre is None else (vectors @ centre / NEAR).clip(0, 1)


def _weights(inside: Ints, overall: Ints | int, share: float) -> Floats:
    """The precision of a word, above what chance gives. It stays below 1, the weight of a word that decides."""
    weights: Floats = np.minimum((inside / (overall + 1) - share) / (1 - share), 0.99)
    return weights


class _Forms:
    """An engine may not stem, so a word is kept in the forms that the documents have."""

    def __init__(self, corpus: Corpus) -> None:
        self._spellings = corpus.words
        terms, self._words, self._counts = count_pairs(corpus.tokens.term, corpus.tokens.word)
        self._bounds = terms.searchsorted(np.arange(len(corpus.stems) + 1))

    def of(self, term: int) -> str:
        own = slice(self._bounds[term], self._bounds[term + 1])
        words = self._words[own][(-self._counts[own]).argsort(kind="stable")].tolist()
        forms = list(dict.fromkeys(_as_stored(self._spellings[word]) for word in words))[:MOST_FORMS]
        return ", ".join(forms if sum(map(len, forms)) < 190 else forms[:1])[:200]


def _as_stored(spelling: str) -> str:
    """In lower case, unless that makes another word of it, as of "IT" or of Turkish "Irmak"."""
    text = join([spelling]).replace(",", " ")
    return text if (text.isupper() and len(text) < 5) or "İ" in text else text.lower()
