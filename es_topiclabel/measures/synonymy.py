"""Which labels, and which of their words, mean the same."""

from collections.abc import Sequence
from itertools import combinations

from es_topiclabel.analysis.corpus import Corpus
from es_topiclabel.analysis.wordnet import open_wordnet
from es_topiclabel.contract.methods import Request


class Synonymy:
    """Equal stems, into which the user's lists are already folded; WordNet; and an embedder that can tell."""

    def __init__(self, corpus: Corpus, labels: Sequence[str], request: Request) -> None:
        self._corpus = corpus
        self._alike: set[frozenset[str]] = set()
        embedder = request.embedder
        if labels and embedder and embedder.synonym_likeness:
            texts = self._texts(labels)
            vectors = request.embed(texts)
            assert vectors is not None
            pairs = zip(*(vectors @ vectors.T >= embedder.synonym_likeness).nonzero(), strict=True)
            self._alike = {frozenset((texts[one], texts[other])) for one, other in pairs}
        self._senses: dict[str, frozenset[object]] = {}
        if request.options.wordnet:
            wordnet = open_wordnet(request.options.wordnet)
            self._senses = {text: wordnet.senses(text) for text in self._texts(labels)}

    def share_of_other_labels(self, labels: Sequence[str]) -> list[float]:
        """For each label of a cluster, the share of the others that are its synonyms."""
        meanings = [(label, frozenset(self._corpus.stems_of(label))) for label in labels]
        if self._all_differ([stems for _, stems in meanings]):
            return [0.0] * len(labels)
        return [(sum(self._same(one, other) for other in meanings) - 1) / max(len(labels) - 1, 1) for one in meanings]

    def share_of_word_pairs(self, labels: Sequence[str]) -> float:
        """The share of synonyms among the pairs of different words in a cluster's labels."""
        if self._all_differ([stem for label in labels for stem in self._corpus.stems_of(label)]):
            return 0.0
        stems = {
            word: stem
            for label in labels
            for word, stem in zip(self._words(label), self._corpus.stems_of(label), strict=True)
        }
        pairs = list(combinations(stems.items(), 2))
        return sum(self._same(one, other) for one, other in pairs) / max(len(pairs), 1)

    def _all_differ(self, stems: Sequence[object]) -> bool:
        """The usual case, which needs no look at pairs."""
        return not (self._alike or self._senses) and len(set(stems)) == len(stems)

    def _same(self, one: tuple[str, object], other: tuple[str, object]) -> bool:
        """Each is a text with its stems."""
        return (
            one[1] == other[1]
            or (bool(self._alike) and frozenset((one[0], other[0])) in self._alike)
            or (bool(self._senses) and not self._senses[one[0]].isdisjoint(self._senses[other[0]]))
        )

    def _texts(self, labels: Sequence[str]) -> list[str]:
        return sorted({*labels, *(word for label in labels for word in self._words(label))})

    def _words(self, label: str) -> list[str]:
        return [word.lower() for word in self._corpus.reader.read(label).words]
