"""What the model is shown of a group, or of a list."""

from collections.abc import Sequence
from typing import TypedDict

import numpy as np

from es_topiclabel.plugin import Corpus, Group, Ints, Label, Request
from es_topiclabel_generative.settings import DEFAULT_METHOD

BYTES_PER_TOKEN = 3
"""The model's tokenizer is unknown. Most get more out of a token, so this errs on the safe side."""
MOST_PHRASES = 6
SHORTEST_EXCERPT, LONGEST_EXCERPT = 25, 120
"""In tokens."""
PUNCTUATION_TOKENS = 12
"""What JSON adds around one group."""
CANDIDATES_PER_HIT = 6
REDUNDANCY_WEIGHT = 0.5

# Servers read such text as "<|im_end|>" as the end of a message.
_NO_BRACKETS = str.maketrans("<>", "  ")


class Evidence(TypedDict):
    phrases: list[str]
    hits: list[str]


def evidence_of(corpus: Corpus, group: Group, labels: Sequence[Label], most_hits: int, tokens: int) -> Evidence:
    """The group's best phrases and the openings of its typical hits, in about so many tokens."""
    phrases = list(dict.fromkeys(excerpt(label.text, SHORTEST_EXCERPT) for label in labels))[:MOST_PHRASES]
    while phrases and tokens_in(", ".join(phrases)) > tokens // 3:
        phrases.pop()
    tokens -= PUNCTUATION_TOKENS + tokens_in(", ".join(phrases)) + len(phrases)
    rows = _typical_and_varied(corpus, group.rows, min(most_hits, tokens // SHORTEST_EXCERPT))
    hits = [excerpt(corpus.texts[row], min(tokens // len(rows) - 1, LONGEST_EXCERPT)) for row in rows]
    return {"phrases": phrases, "hits": hits}


def varied_sample(corpus: Corpus, count: int, request: Request) -> Ints:
    """Rows with distinct texts. Each of the default's groups has its share, and a small one more than that."""
    rows = np.unique(corpus.originals[corpus.has_text])
    if len(rows) <= count:
        return rows
    strata, plain = np.zeros(len(corpus), dtype=int), request.with_options(depth=1, max_clusters=None)
    for number, group in enumerate(request.clusterer(DEFAULT_METHOD).cluster(corpus, plain), 1):
        strata[group.rows] = number
    rows = rows[strata[rows].argsort(kind="stable")]
    shares = (np.bincount(strata[rows])[strata[rows]] ** -0.5).cumsum()
    return np.unique(rows[shares.searchsorted((np.arange(count) + 0.5) * shares[-1] / count)])


def tokens_in(text: str) -> int:
    return -(-len(text.encode(errors="replace")) // BYTES_PER_TOKEN)


def excerpt(text: str, tokens: int) -> str:
    """The opening of a text on one line, in whole words where it has spaces."""
    size = tokens * BYTES_PER_TOKEN
    line = " ".join(text[: 2 * size].strip().translate(_NO_BRACKETS).replace("\n", " | ").split())
    opening = line.encode(errors="replace")[:size].decode(errors="ignore")
    return opening if len(opening) == len(line) else opening.rsplit(" ", 1)[0]


def _typical_and_varied(corpus: Corpus, rows: Ints, count: int) -> list[int]:
    """By maximal marginal relevance: each next row is near the centroid, and far from the rows before it."""
    rows = np.unique(corpus.originals[rows])
    points = (corpus.tfidf if corpus.vectors is None else corpus.vectors)[rows]
    centroid = points.sum(axis=0)
    typicality = points @ centroid / max(np.linalg.norm(centroid), 1e-9)
    candidates = (-typicality).argsort(kind="stable")[: CANDIDATES_PER_HIT * count]
    similarity = points[candidates] @ points[candidates].T
    if corpus.vectors is None:
        similarity = similarity.toarray()
    chosen: list[int] = []
    for _ in range(min(count, len(candidates))):
        worth = typicality[candidates] - REDUNDANCY_WEIGHT * similarity[chosen].max(axis=0, initial=0)
        worth[chosen] = -np.inf
        chosen.append(int(worth.argmax()))
    picked: list[int] = rows[candidates[chosen]].tolist()
    return picked
