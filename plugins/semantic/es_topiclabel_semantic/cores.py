"""Cores: disjoint groups of similar documents, before a name has had its say."""

import math

import numpy as np

from es_topiclabel.plugin import Corpus, Floats, Ints, Mask, Request
from es_topiclabel_semantic.keywords import branches_or_keywords, under_broader_names
from es_topiclabel_semantic.pairwise import shared_columns, similarities, smoothed
from es_topiclabel_semantic.row_sets import membership, spread
from es_topiclabel_semantic.static import StaticEmbedder
from es_topiclabel_semantic.tree import nameable_branches
from es_topiclabel_semantic.weights import WEIGHTS

CORES = WEIGHTS["cores"]
SMALLEST_SAMPLE = 200
SHORT_TEXT_WORDS = 30


def has_stored_vectors(corpus: Corpus, request: Request) -> bool:
    return request.embedder is None and request.support(corpus).vectors is not None


def has_model(corpus: Corpus, request: Request) -> bool:
    """Whether the vectors are from a model that reads whole texts."""
    return not isinstance(request.embedder, StaticEmbedder | None) and request.support(corpus).vectors is not None


def text_length(corpus: Corpus) -> float:
    """0 for snippets; beyond them, the logarithm of how many times longer the texts are."""
    return math.log(max(len(corpus.tokens) / len(corpus) / SHORT_TEXT_WORDS, 1))


def find_cores(
    corpus: Corpus, rows: Ints, is_name: Mask, request: Request, *, by_subjects: bool, may_join: bool = True
) -> list[Ints]:
    """`is_name` marks the phrases that could name a group. The tree is built on a sample, so time grows linearly."""
    if len(rows) < 2:
        return []
    sample = spread(rows, SMALLEST_SAMPLE + len(rows) // 20)
    cores = [sample[branch] for branch in _branches(corpus, sample, is_name, request, by_subjects, may_join)]
    if cores and len(sample) < len(rows):
        affinity = request.support(corpus).affinity(membership(cores, len(corpus)))[:, rows]
        assignments = (affinity - affinity.mean(axis=1, keepdims=True)).round(5).argmax(axis=0)
        cores = [rows[assignments == core] for core in range(len(cores))]
    return [core for core in cores if len(core) > 1]


def _branches(
    corpus: Corpus, sample: Ints, is_name: Mask, request: Request, by_subjects: bool, may_join: bool
) -> list[Ints]:
    support, options = request.support(corpus), request.options
    is_stored, by_model = has_stored_vectors(corpus, request), has_model(corpus, request)
    vector_share = CORES["stored_vector_share" if is_stored else "vector_share"]
    similarity = similarities(corpus, support.vectors, vector_share, sample)
    has_name = has_phrase = shared_columns(corpus.phrases.presence, sample, is_name)
    if by_subjects and not is_stored:
        subjects, shares = support.subjects()
        shares = shares[:, sample].T.round(2)
        similarity = _with_subjects(similarity, shares, text_length(corpus))
        common = (shares.sum(axis=0) > 2).nonzero()[0].tolist()
        has_name = np.hstack([has_phrase, shares[:, [at for at in common if corpus.allows(subjects[at].name)]]])

    resolution = CORES["resolution_with_model" if by_model else "resolution"]
    branches = nameable_branches(smoothed(similarity), has_name, resolution)
    if not is_stored:
        branches = branches_or_keywords(branches, has_phrase)
    if may_join and (options.depth > 1 or len(branches) > (options.max_clusters or len(branches))):
        branches = under_broader_names(branches, (has_name > 0.5).astype(np.float32))
    return branches


def _with_subjects(similarity: Floats, shares: Floats, length: float) -> Floats:
    """Two long articles on one subject may share little else, so subjects count more in longer texts."""
    if not length:
        return similarity
    unit = shares.astype(float) / np.maximum(np.linalg.norm(shares, axis=1, keepdims=True), 1)
    by_subject = unit @ unit.T
    np.fill_diagonal(by_subject, 1)
    share = CORES["subject_share"] * length
    mixed: Floats = (1 - share) * similarity + share * (by_subject - by_subject.mean())
    return mixed
