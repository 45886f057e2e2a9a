"""External topic identification (Stein and Meyer zu Eissen)."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from pydantic import Field

from es_topiclabel.plugin import GENERAL, Corpus, Group, Label, Labeler, OptionError, Request, best_labels, sum_rows
from es_topiclabel_external.category_field import CategoryField
from es_topiclabel_external.general.matching import MAJORITY, GeneralSubjects
from es_topiclabel_external.material import unrelated
from es_topiclabel_external.taxonomy import taxonomy_of
from es_topiclabel_external.voting import voters_of
from es_topiclabel_external.voting.vote import LEAST_FAMILIARITY, Match, Reason, match, parent_concept

Claims = tuple[dict[int, tuple[Match, float]], dict[int, Reason]]
"""By the group's place: its concept with the name's score, or the reason why it has none."""


class External(Labeler):
    """Names a cluster after the concept of a taxonomy that its documents vote for, or else from its text."""

    name = "external"
    paradigm = "external"

    fallback: str = "wcc"
    """The labeler for clusters that are ambiguous or lie outside the taxonomy."""
    min_confidence: float = Field(0.65, gt=0, le=1)
    """The share of a cluster that a concept must hold. Below it, the name backs off to an ancestor."""
    min_familiarity: float = Field(LEAST_FAMILIARITY, ge=0)
    """How well a cluster's documents must suit a concept, where its own reach 1. Below it, the cluster lies outside."""
    weigh: bool = False
    """Let a concept's name compete with the best label from the text, as `auto` does."""

    def check(self, request: Request) -> None:
        if request.options.taxonomy != GENERAL:
            taxonomy_of(request)
        if self.fallback == self.name:
            raise OptionError(f"The fallback of {self.name!r} must be another labeler.")
        request.labeler(self.fallback).check(request.with_options(taxonomy=None))

    def label(self, corpus: Corpus, groups: Sequence[Group], request: Request) -> Sequence[Sequence[Label]]:
        phrases: Sequence[Sequence[Label]] = [group.labels for group in groups]
        if not groups:
            return phrases
        text_labeler = "auto"
        if not (self.weigh and any(phrases)):
            text_labeler = self.fallback
            # The fallback names from the text alone.
            phrases = request.labeler(self.fallback).label(corpus, groups, request.with_options(taxonomy=None))
        if request.options.taxonomy == GENERAL:
            claims, reasons = self._general_claims(corpus, groups, request)
            wording = _Wording(corpus, text_labeler, None)
        else:
            claims, reasons = self._claims(corpus, groups, phrases, request)
            wording = _Wording(corpus, text_labeler, taxonomy_of(request).category_field)
        weights = {at: score * len(groups[at].rows) for at, (_, score) in claims.items()}
        paths = {at: claims[at][0].concept.path for at in sorted(claims, key=lambda at: -weights[at])}
        shown = unrelated({paths[at]: weights[at] for at in reversed(paths)})
        names = {at: name for at in paths if paths[at] in shown and (name := wording.of_concept(*claims[at]))}
        others = {
            at: wording.instead(group, phrases[at], reasons.get(at, "taken"))
            for at, group in enumerate(groups)
            if at not in names
        }
        return [wording.beside(names[at], own) if at in names else others[at] for at, own in enumerate(phrases)]

    def _general_claims(self, corpus: Corpus, groups: Sequence[Group], request: Request) -> Claims:
        subjects = GeneralSubjects(corpus, request)
        least = self.min_confidence if "min_confidence" in self.model_fields_set else MAJORITY
        found = dict(enumerate(subjects.match(group.rows, least) for group in groups))
        claims = {at: (one, one.confidence) for at, one in found.items() if isinstance(one, Match)}
        return claims, {at: one for at, one in found.items() if not isinstance(one, Match)}

    def _claims(
        self, corpus: Corpus, groups: Sequence[Group], phrases: Sequence[Sequence[Label]], request: Request
    ) -> Claims:
        taxonomy = taxonomy_of(request)
        voters = voters_of(corpus, taxonomy, request)
        voting = {at: rows for at, group in enumerate(groups) if len(rows := group.rows[corpus.has_text[group.rows]])}
        parent: tuple[str, ...] = ()
        if request.options.depth > 1 and voting:
            parent = parent_concept(voters.whole, taxonomy, corpus, request.options.query or "")
        claims: dict[int, tuple[Match, float]] = {}
        reasons: dict[int, Reason] = {at: "outside" for at in range(len(groups)) if at not in voting}
        for at, vote in zip(voting, voters.votes(list(voting.values())) if voting else (), strict=True):
            is_inside = vote.familiarity >= self.min_familiarity
            found = match(vote, taxonomy, corpus, self.min_confidence, parent) if is_inside else "outside"
            if isinstance(found, Match):
                claims[at] = found, found.confidence
            else:
                reasons[at] = found

        contests = {at: (voting[at], claims[at][0], phrases[at][0]) for at in claims if self.weigh and phrases[at]}
        for at, merit in zip(contests, voters.merits(list(contests.values()), request), strict=True):
            found, rival = claims.pop(at)[0], phrases[at][0]
            if merit >= rival.score or corpus.stems_of(rival.text) == corpus.stems_of(found.concept.name):
                claims[at] = found, max(merit, rival.score)
            else:
                reasons[at] = "outweighed"
        return claims, reasons


class _Wording:
    """Makes labels that say where they are from, and hands out each name once. Names with the same stems are one."""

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
