"""The subjects, and which each document is about: by the weight of their cues in it, and by their vectors."""

import tomllib
from collections.abc import Sequence
from functools import cache, lru_cache
from importlib.resources import files
from itertools import repeat
from typing import Any

import numpy as np

from es_topiclabel.plugin import (
    Corpus,
    Embedder,
    Floats,
    Matrix,
    Subject,
    content_stems,
    sum_rows,
    top,
    unit_rows,
)

RANK_HALVING = 20
"""The cue at this place in its list counts half as much as the first."""
PART_OF_PHRASE = 0.3
"""What each word of a longer cue counts."""
FEWEST_CUES, SURE_COSINE = 2.5, 0.42
"""One cue may have another sense. A list touches a subject if it has several, or a document near its vector."""
SHORTLIST, LONGEST_SHORTLIST = 6, 250
"""Times the root of the number of documents: so many subjects, those that the list's words point to most, compete."""
CUE_WEIGHT = 0.4
SHARPNESS = 30
"""Turns scores into probabilities."""
NO_SUBJECT, NO_SUBJECT_WITH_VECTORS = 0.1, 0.3
"""The score of the chance that a document is about none of them."""
FOLDER = files("es_topiclabel_external.general")


class General:
    """What the hook `general_taxonomy` returns."""

    def subjects(self, language: str) -> Sequence[Subject]:
        return subjects_in(language)

    def shares(self, corpus: Corpus, embedder: Embedder | None) -> tuple[Sequence[Subject], Floats]:
        subjects = subjects_in(corpus.language)
        if not subjects:
            return (), np.zeros((0, len(corpus)))
        index = _cue_index(corpus.language)
        places = np.fromiter(map(index.place_of_stem.get, corpus.stems, repeat(-1)), int, len(corpus.stems))
        words, is_cue = Matrix.of(corpus.term_weights), places >= 0
        uses = np.bincount(words.indices, words.data, len(places))
        terms = np.flatnonzero(is_cue & (uses > 0))
        in_list = Matrix.of_pairs(0 * terms, places[terms], uses[terms], (1, index.weights.shape[0]))
        shortlist = top((in_list @ index.weights)[0], min(round(SHORTLIST * len(corpus) ** 0.5), LONGEST_SHORTLIST))
        is_borne_out = sum_rows(index.counts, [places[terms]])[0, shortlist] >= FEWEST_CUES
        # A word that is no cue goes to a spare last stem, and a subject that is not shortlisted to a spare last place.
        stems = np.where(is_cue, places, len(index.place_of_stem)).astype(np.int32)[words.indices]
        columns = np.full(len(subjects), len(shortlist), np.int32)
        columns[shortlist] = np.arange(len(shortlist))
        shape = index.weights.shape[0], len(shortlist) + 1
        cues = Matrix(CUE_WEIGHT * index.weights.data, columns[index.weights.indices], index.weights.indptr, shape)
        # Rows × subjects. They are large, so they are changed in place.
        scores, no_subject = (words._replace(indices=stems) @ cues)[:, :-1].astype(np.float32), NO_SUBJECT
        if embedder and len(shortlist) and corpus.vectors is not None:
            cosines = corpus.vectors @ _vectors(embedder, corpus.language, shortlist.tolist()).T
            is_borne_out |= cosines.max(axis=0) >= SURE_COSINE
            scores, no_subject = np.add(scores, cosines, out=cosines), NO_SUBJECT_WITH_VECTORS
        shortlist, scores = shortlist[is_borne_out], scores.compress(is_borne_out, axis=1)
        highest = scores.max(axis=1, keepdims=True, initial=no_subject)
        scores -= highest
        scores *= SHARPNESS
        chances = np.exp(scores, out=scores)
        chances /= chances.sum(axis=1, keepdims=True) + np.exp(SHARPNESS * (no_subject - highest))
        covered = index.covered_by[shortlist]
        touched = np.flatnonzero(covered.any(axis=0))
        return [subjects[at] for at in touched.tolist()], (chances @ covered[:, touched]).T


@cache
def subjects_in(language: str) -> tuple[Subject, ...]:
    """The subjects that have a name and cues in this language. There may be none."""
    english = _english()
    if language == "en":
        own = {key: (entry["name"], entry["cues"]) for key, entry in english.items()}
    else:
        file = FOLDER / "translations" / f"{language}.toml"
        own = tomllib.loads(file.read_text(encoding="utf-8")) if file.is_file() else {}

    def ancestors(key: str) -> list[str]:
        """Those that this language has, the broadest first."""
        parent = english[key].get("parent")
        return [*ancestors(parent), *[parent] * (parent in own)] if parent else []

    subjects = []
    for key, (name, cues) in own.items():
        above, listed = ancestors(key), tuple(dict.fromkeys(map(str.strip, cues.split(","))))
        path = (*(own[one][0] for one in above), name)
        subjects.append(Subject(key, above[-1] if above else None, name, english[key]["about"], listed, path))
    return tuple(subjects)


@cache
def _english() -> dict[str, Any]:
    texts = (file.read_text(encoding="utf-8") for file in sorted((FOLDER / "subjects").iterdir(), key=str))
    return {key: entry for text in texts for key, entry in tomllib.loads(text).items()}


class _CueIndex:
    def __init__(self, language: str) -> None:
        subjects = subjects_in(language)
        cues = [(at, rank, cue) for at, one in enumerate(subjects) for rank, cue in enumerate((one.name, *one.cues))]
        which, stems, self.place_of_stem = content_stems([cue for _, _, cue in cues], language)
        # A cue with a stop word, such as "time off", would be mistaken for its other word.
        owners, ranks, counts = np.array([(at, rank, PART_OF_PHRASE if " " in cue else 1) for at, rank, cue in cues]).T
        # Of a subject's cues with one stem, the whole word counts, or the first.
        order = np.lexsort((ranks[which], -counts[which]))
        best = order[np.unique((stems * len(subjects) + owners[which])[order], return_index=True)[1]]
        stems, owners, counts = stems[best], owners[which[best]].astype(int), counts[which[best]]
        weights = counts / (1 + ranks[which[best]] / RANK_HALVING)
        shape = len(self.place_of_stem) + 1, len(subjects)
        self.counts = Matrix.of_pairs(stems, owners, counts, shape)
        weights /= np.sqrt(np.bincount(stems, counts).clip(1))[stems]
        self.weights = Matrix.of_pairs(stems, owners, weights, shape)
        """Stems × subjects. A cue counts less the later it stands in its list, and the more subjects share it."""
        place_of_name = {subject.name: at for at, subject in enumerate(subjects)}
        self.covered_by = np.zeros((len(subjects), len(subjects)), dtype=np.float32)
        """Subjects × subjects: 1 where the second is the first, or one of its ancestors."""
        for at, subject in enumerate(subjects):
            self.covered_by[at, [place_of_name[name] for name in subject.path]] = 1


_cue_index = cache(_CueIndex)


def _vectors(embedder: Embedder, language: str, places: list[int]) -> Floats:
    """Each is embedded when it is first shortlisted: all at once would take a sentence model many seconds."""
    known, subjects = _known_vectors(embedder, language), subjects_in(language)
    if new := [at for at in places if at not in known]:
        texts = [" ".join([subjects[at].name.lower(), *subjects[at].cues]) for at in new]
        known.update(zip(new, unit_rows(np.asarray(embedder.embed(texts), dtype=np.float32)), strict=True))
    return np.array([known[at] for at in places])


@lru_cache(maxsize=8)
def _known_vectors(embedder: Embedder, language: str) -> dict[int, Floats]:
    return {}
