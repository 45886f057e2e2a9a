"""External topic identification (Stein and Meyer zu Eissen)."""

from collections.abc import Sequence

from pydantic import Field

from es_topiclabel.plugin import GENERAL, Corpus, Group, Label, Labeler, OptionError, Request
from es_topiclabel_external.cache import taxonomy_of
from es_topiclabel_external.general.matching import MAJORITY, GeneralSubjects
from es_topiclabel_external.kinship import unrelated
from es_topiclabel_external.voting import voters_of
from es_topiclabel_external.voting.vote import LEAST_FAMILIARITY, Match, Reason, match, parent_concept
from es_topiclabel_external.wording import Wording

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
            wording = Wording(corpus, text_labeler, None)
        else:
            claims, reasons = self._claims(corpus, groups, phrases, request)
            wording = Wording(corpus, text_labeler, taxonomy_of(request).category_field)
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
