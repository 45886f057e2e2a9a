"""From matches and phrases to labels that say where they are from, and that no two clusters share."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from es_topiclabel.plugin import Corpus, Group, Label, best_labels, sum_rows
from es_topiclabel_external.category_field import CategoryField
from es_topiclabel_external.voting.vote import Match, Reason


class Wording:
    """Hands out each name once. Names with the same stems are the same."""

    def __init__(self, corpus: Corpus, text_labeler: str, category_field: CategoryField | None) -> None:
        self._corpus, self._text_labeler, self._category_field = corpus, text_labeler, category_field
        self._names: set[frozenset[str]] = set()
        self._paths: set[tuple[str, ...]] = set()

    def of_concept(self, found: Match, score: float) -> Label | None:
        """`None` if another group has the concept. Namesakes are told apart by an ancestor."""
        concept = found.concept
        texts = [concept.name, *(f"{concept.name} ({above})" for above in reversed(concept.path[:-1]))]
        text = next(filter(self._is_free, texts), None)
        if text is None or concept.path in self._paths:
            return None
        self._paths.add(concept.path)
        self._take(text)
        origin = found.origin()
        if self._category_field and (category := self._category_field.filter_for(concept.path)):
            origin["category"] = category
        return Label(text, round(score, 3), origin=origin)

    def instead(self, group: Group, phrases: Sequence[Label], reason: Reason) -> list[Label]:
        """The labels of a group without a concept."""
        labels = self._from_text(phrases, {"labeler": self._text_labeler, "reason": reason})
        # The default label that the host would give it could be a sibling's.
        labels = labels or self._from_text(self._commonest_words(group), {"labeler": None, "reason": reason})
        if labels:
            self._take(labels[0].text)
        return labels

    def beside(self, name: Label, phrases: Sequence[Label]) -> list[Label]:
        """The labels of a group with a concept. The phrases' scores are scaled to stay below its own."""
        labels = self._from_text(phrases, {"labeler": self._text_labeler, "reason": "alternative"})
        scale = name.score / labels[0].score if labels and labels[0].score > name.score else 1
        return [name, *(replace(label, score=label.score * scale) for label in labels)]

    def _from_text(self, phrases: Sequence[Label], origin: Mapping[str, str | None]) -> list[Label]:
        free = (label for label in phrases if self._is_free(label.text))
        return [replace(label, origin={"source": "text", **origin, **(label.origin or {})}) for label in free]

    def _commonest_words(self, group: Group) -> list[Label]:
        shares = sum_rows(self._corpus.term_counts.sign(), [group.rows]) / len(group.rows)
        return best_labels(self._corpus, [group], shares, len(self._names) + 1)[0]

    def _is_free(self, text: str) -> bool:
        return frozenset(self._corpus.stems_of(text)) not in self._names and self._corpus.allows(text)

    def _take(self, text: str) -> None:
        self._names.add(frozenset(self._corpus.stems_of(text)))
