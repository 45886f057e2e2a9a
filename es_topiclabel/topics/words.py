"""The words that show a group: those that many of its members have, and few other documents."""

from collections.abc import Sequence

import numpy as np

from es_topiclabel import limits
from es_topiclabel.analysis.corpus import Corpus
from es_topiclabel.analysis.splitting import join
from es_topiclabel.arrays import Floats, Ints, count_pairs, entry_rows, ranges, top
from es_topiclabel.contract.methods import Group

FEWEST_WORDS, MOST_WORDS = 25, 150
MOST_FORMS = 4
LIGHTEST = 0.08


def telling_words(corpus: Corpus, groups: Sequence[Group]) -> list[dict[str, float]]:
    """For each group its words with their weights, the most useful first. A larger group gets more."""
    tfidf, forms = corpus.tfidf, _Forms(corpus)
    frequency = np.bincount(tfidf.indices, minlength=len(corpus.stems))
    labels = corpus.containing([group.labels[0].text for group in groups])
    label_of, most = entry_rows(labels), min(MOST_WORDS, limits.MAX_TOPIC_SET_WORDS // (MOST_FORMS + 1) // len(groups))
    all_words = []
    for at, group in enumerate(groups):
        starts, share = tfidf.indptr[group.rows], len(group.rows) / (len(corpus) + 1)
        entries = ranges(starts, tfidf.indptr[group.rows + 1] - starts)
        terms, inside = np.unique(tfidf.indices[entries], return_counts=True)
        # A word of one member says little, and hardly anything in a large group.
        weights = _weights(inside, frequency[terms], share) * np.where(inside > 1, 1, min(0.7, 5 / len(group.rows)))
        chosen = top(inside * weights * (weights >= LIGHTEST), min(max(FEWEST_WORDS, len(group.rows)), most))
        words = dict(zip(map(forms.of, terms[chosen].tolist()), weights[chosen].round(2).tolist(), strict=True))

        label, having = group.labels[0].text.lower(), labels.indices[label_of == at]
        weight = float(_weights(np.isin(having, group.rows).sum(), len(having), share))
        is_phrase = len(corpus.stems_of(label)) > 1 and "," not in label and len(label) <= 100
        all_words.append({label: round(weight, 2), **words} if is_phrase and weight >= LIGHTEST else words)
    return all_words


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
