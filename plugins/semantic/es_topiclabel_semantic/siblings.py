"""Names groups side by side, so that no two have the same name."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from es_topiclabel.plugin import Corpus, Group, Ints, Label, Request, best_labels, membership, sum_rows, unit_rows
from es_topiclabel_semantic.candidates import Names
from es_topiclabel_semantic.weights import WEIGHTS

TOPICS = WEIGHTS["topics"]
FEW_GROUPS = 15


class Proposal(NamedTuple):
    number: int
    """As in `Candidates.name`."""
    label: Label
    stems: frozenset[str]
    """Without those that all documents share."""
    chance: float

    def own_words(self, corpus: Corpus) -> str:
        """The name without the words that all documents share, if it has others."""
        words = [
            word for word in self.label.text.split() if not (own := corpus.stems_of(word)) or self.stems & set(own)
        ]
        return " ".join(words) or self.label.text

    def nests(self, other: "Proposal") -> bool:
        """Whether one has all the other's words, so that a reader could not tell which to click."""
        return self.stems <= other.stems or other.stems <= self.stems


@dataclass
class Draft:
    rows: Ints
    proposals: list[Proposal]
    """The chosen name first."""

    @property
    def name(self) -> Proposal:
        return self.proposals[0]


def drafts_of(names: Names, groups: Sequence[Ints], request: Request) -> list[Draft]:
    corpus, found = names.corpus, names.candidates(groups)
    labels = names.labels(found.name, [groups[at] for at in found.group], found.fit.tolist())
    places = list(range(len(labels)))
    if request.options.spacy_pipeline:
        places.sort(key=corpus.are_noun_phrases([label.text for label in labels]).__getitem__, reverse=True)
    drafts = [Draft(rows, []) for rows in groups]
    for at in places:
        if corpus.allows(labels[at].text):
            stems = frozenset(corpus.stems_of(labels[at].text)) - names.shared_stems
            proposal = Proposal(found.name.item(at), labels[at], stems, found.chance.item(at))
            drafts[found.group[at]].proposals.append(proposal)
    return drafts


def make_names_distinct(drafts: Sequence[Draft]) -> None:
    """The best claim on a name is served first. A group that finds all its names taken has none."""
    taken: set[frozenset[str]] = set()
    for draft in sorted(drafts, key=lambda draft: -draft.name.chance if draft.proposals else 0):
        draft.proposals = [one for one in draft.proposals if one.stems not in taken]
        taken.update(one.stems for one in draft.proposals[:1])


def without_twins(names: Names, drafts: Sequence[Draft]) -> list[Draft]:
    """Two groups become one if their names and documents agree, or if one has no good name but the other's."""
    drafts, support = [draft for draft in drafts if draft.proposals], names.support
    if len(drafts) < 2:
        return drafts
    drafts.sort(key=lambda draft: (draft.name.chance < TOPICS["weak_chance"], -len(draft.rows) * draft.name.chance))
    centroids = unit_rows(membership([draft.rows for draft in drafts], len(names.corpus)) @ names.space.points)
    points = support.points([draft.name.own_words(names.corpus) for draft in drafts])
    # Names that share a word are similar whatever they mean.
    share_no_word = [[one.name.stems.isdisjoint(other.name.stems) for one in drafts] for other in drafts]
    by_name = points @ points.T * np.where(share_no_word, 1, TOPICS["shared_word"]) * support.knows_meaning
    # Numbers have similar vectors, and tell things apart: "error 403" is not "error 404".
    has_number = np.array([any(map(str.isdigit, draft.name.label.text)) for draft in drafts])
    by_name[np.outer(has_number, has_number)] = -1
    by_rows = centroids @ centroids.T
    # Seen from their centroid, even unrelated groups lie a little opposite each other.
    sameness = by_name + (by_rows - by_rows[np.triu_indices(len(drafts), 1)].mean()) / 2
    # Among many groups, more are near each other by chance.
    sameness /= max(len(drafts) / FEW_GROUPS, 1) ** TOPICS["sameness_by_count"]
    kept: dict[int, Draft] = {}
    for at, draft in enumerate(drafts):
        best = draft.name
        free = next((one for one in draft.proposals if not any(one.nests(other.name) for other in kept.values())), None)
        if free is best:
            # A group without a good name has less to lose.
            needed = TOPICS["sameness"] / (1 if best.chance >= TOPICS["weak_chance"] else 2)
            twins = [other for other in kept if sameness[at, other] >= needed]
        else:
            is_distinct = free and free.chance >= TOPICS["leeway"] * best.chance
            twins = [] if is_distinct else [other for other in kept if best.nests(kept[other].name)]
        if twins:
            twin = kept[max(twins, key=sameness[at].__getitem__)]
            twin.rows = np.union1d(twin.rows, draft.rows)
            # Of two nested names, only the shorter is true of both groups.
            if best.stems < twin.name.stems and best.chance >= TOPICS["leeway"] * twin.name.chance:
                twin.proposals.insert(0, best)
        else:
            kept[at] = Draft(draft.rows, draft.proposals[draft.proposals.index(free or best) :])
    return list(kept.values())


def labeled(corpus: Corpus, drafts: Sequence[Draft], request: Request) -> list[Group]:
    """Each group with its name, and after it the proposals that add other words and name no sibling."""
    count, groups = request.options.labels_per_cluster, []
    taken = {draft.name.stems for draft in drafts if draft.proposals}
    for draft in drafts:
        labels: list[Label] = []
        said: set[str] = set()
        for one in draft.proposals:
            if not labels or (
                said.isdisjoint(one.stems) and one.stems not in taken and one.chance >= TOPICS["weak_chance"] / 2
            ):
                labels.append(replace(one.label, score=min([one.label.score, *(label.score for label in labels)])))
                said |= one.stems
        groups.append(Group(draft.rows, labels[:count], score=draft.name.chance if labels else None))
    return _filled_up(corpus, groups, count)


def _filled_up(corpus: Corpus, groups: list[Group], count: int) -> list[Group]:
    """A group that has a name gets `count` labels, if need be from words of single documents, with a score of 0."""
    lacking = [at for at, group in enumerate(groups) if 0 < len(group.labels) < count]
    if not lacking:
        return groups
    is_telling = ~corpus.phrases.is_filler[: len(corpus.stems)]
    weights = (sum_rows(corpus.tfidf, [groups[at].rows])[0] * is_telling for at in lacking)
    spares = best_labels(corpus, [groups[at] for at in lacking], weights, 3 * count, noun_phrases=True)
    for at, spare in zip(lacking, spares, strict=True):
        said = {stem for label in groups[at].labels for stem in corpus.stems_of(label.text)}
        further = [Label(one.text, 0.0) for one in spare if said.isdisjoint(corpus.stems_of(one.text))]
        groups[at] = replace(groups[at], labels=[*groups[at].labels, *further][:count])
    return groups
