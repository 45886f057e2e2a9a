"""How the documents of a request vote on a taxonomy's concepts."""

from itertools import repeat
from weakref import WeakKeyDictionary

import numpy as np

from es_topiclabel.plugin import Corpus, Floats, Request
from es_topiclabel_external.taxonomy import Taxonomy
from es_topiclabel_external.voting.by_documents import ByDocuments
from es_topiclabel_external.voting.by_names import ByNames

Voters = ByDocuments | ByNames

# The algorithm and the labeler of one request classify its documents once. An entry ends with its corpus.
_known: WeakKeyDictionary[Corpus, tuple[Taxonomy, Voters]] = WeakKeyDictionary()


def voters_of(corpus: Corpus, taxonomy: Taxonomy, request: Request) -> Voters:
    if corpus not in _known or _known[corpus][0] is not taxonomy:
        _known[corpus] = taxonomy, _voters(corpus, taxonomy, request)
    return _known[corpus][1]


def _voters(corpus: Corpus, taxonomy: Taxonomy, request: Request) -> Voters:
    if corpus.language not in (languages := taxonomy.built_with["languages"]):
        request.warn(
            f"The taxonomy is in {', '.join(languages)} and the documents in {corpus.language}; few will match.",
            "taxonomy_language",
        )
    knowledge, stems = taxonomy.knowledge, corpus.stems
    terms = np.fromiter(map(knowledge.vocabulary.term_of_stem.get, stems, repeat(-1)), int, len(stems))
    features = knowledge.vocabulary.features(corpus.term_counts, terms, _vectors(corpus, taxonomy, request))
    if knowledge.classifier is None:
        return ByNames(knowledge.profiles, features)
    query_terms = [stems.index(stem) for stem in corpus.stems_of(request.options.query or "") if stem in stems]
    return ByDocuments(knowledge.classifier, knowledge.profiles, features, query_terms)


def _vectors(corpus: Corpus, taxonomy: Taxonomy, request: Request) -> Floats | None:
    """The corpus's vectors, if they are of the kind that the taxonomy was built with."""
    profiles, embedder = taxonomy.knowledge.profiles.vectors, taxonomy.built_with["embedder"]
    if profiles is None:
        return None
    vectors = corpus.vectors if _has_same_model(corpus, taxonomy, request) else None
    if vectors is None or vectors.shape[1] != profiles.weights.shape[0]:
        request.warn(
            f"The taxonomy was matched by words alone: the request lacks vectors of its embedder {embedder!r}.",
            "taxonomy_words_only",
        )
        return None
    return vectors


def _has_same_model(corpus: Corpus, taxonomy: Taxonomy, request: Request) -> bool:
    built_with, embedder = taxonomy.built_with, request.embedder
    if embedder is None or embedder.name != built_with["embedder"]:
        return False
    if embedder.name == "minilm":
        # It has one model for English, and one of the same width for all other languages.
        return bool(built_with.get("multilingual")) == (corpus.language != "en")
    return "model" not in embedder.model_fields_set
