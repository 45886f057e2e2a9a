"""Cores: disjoint groups of similar documents, before a name has had its say."""

import numpy as np

from es_topiclabel.plugin import Corpus, Ints, Mask, Request
from es_topiclabel_semantic.keywords import branches_or_keywords, under_broader_names
from es_topiclabel_semantic.pairwise import shared_columns, similarities, smoothed
from es_topiclabel_semantic.row_sets import membership, spread
from es_topiclabel_semantic.static import StaticEmbedder
from es_topiclabel_semantic.tree import nameable_branches
from es_topiclabel_semantic.weights import WEIGHTS

CHOICE = WEIGHTS["choice"]
SMALLEST_SAMPLE = 200
MODEL_FINENESS = 1.4
"""A sentence model finds neighbouring topics more similar than words do, so its tree is cut finer."""


def has_stored_vectors(corpus: Corpus, request: Request) -> bool:
    return request.embedder is None and request.support(corpus).vectors is not None


def has_model(corpus: Corpus, request: Request) -> bool:
    """Whether the vectors are from a model that reads whole texts."""
    embedder = request.embedder
    return not isinstance(embedder, StaticEmbedder | None) and request.support(corpus).vectors is not None


def find_cores(corpus: Corpus, rows: Ints, is_name: Mask, request: Request, subjects: bool) -> list[Ints]:
    """`is_name` marks the phrases that could name a group. The tree is built on a sample, so time grows linearly."""
    if len(rows) < 2:
        return []
    support = request.support(corpus)
    is_stored, by_model = has_stored_vectors(corpus, request), has_model(corpus, request)
    sample = spread(rows, SMALLEST_SAMPLE + len(rows) // 20)
    has_name = shared_columns(corpus.phrases.presence, sample, is_name)
    similarity = similarities(
        corpus, support.vectors, 0.85 if is_stored else 0.5 if by_model else CHOICE["vector_share"], sample
    )
    names = has_name
    if subjects and not is_stored:
        shares = support.subjects()[1][:, sample].T
        if shares.shape[1]:
            unit = shares / np.maximum(np.linalg.norm(shares, axis=1, keepdims=True), CHOICE["norm"])
            length = np.log(max(len(corpus.tokens) / len(corpus), 20) / 20)
            share = CHOICE["subject_share"] + CHOICE["subject_share_long"] * length
            by = unit @ unit.T
            by -= by.mean()
            np.fill_diagonal(by, 1)
            similarity = (1 - share) * similarity + share * by
            names = np.hstack([has_name, CHOICE["subject_names"] * shares[:, shares.sum(axis=0) > 2]])
    branches = nameable_branches(smoothed(similarity), names, MODEL_FINENESS if by_model else CHOICE["fineness"])
    if not is_stored:
        branches = branches_or_keywords(branches, has_name)
    if request.options.depth > 1 or len(branches) > (request.options.max_clusters or len(branches)):
        branches = under_broader_names(branches, (names > 0.5).astype(np.float32))
    cores = [sample[branch] for branch in branches]
    if cores and len(sample) < len(rows):
        affinity = support.affinity(membership(cores, len(corpus)))[:, rows]
        assignments = (affinity - affinity.mean(axis=1, keepdims=True)).argmax(axis=0)
        cores = [rows[assignments == core] for core in range(len(cores))]
    return [core for core in cores if len(core) > 1]
