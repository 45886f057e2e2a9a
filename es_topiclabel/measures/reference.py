"""Measures against a reference: true groups, their names, and authors' keywords. NaN stands for undefined."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np

from es_topiclabel.base.arrays import Floats, Mask

SIGNIFICANCE = 0.01
BLOCK_CELLS = 2_000_000


def bcubed(truth: Mask, found: Mask) -> float:
    """Extended B-cubed F (Amigó et al.) of two documents × groups matrices. A document in no cluster stands alone."""
    # Documents with the same memberships score alike, so each kind is scored once.
    kinds, counts = np.unique(np.hstack([truth, found]), axis=0, return_counts=True)
    topics, clusters = np.hsplit(kinds.astype(np.float32), [truth.shape[1]])
    precision, recall = np.ones(len(kinds)), np.ones(len(kinds))
    step = max(BLOCK_CELLS // len(kinds), 1)
    for start in range(0, len(kinds), step):
        block = slice(start, start + step)
        true_shared, found_shared = topics[block] @ topics.T, clusters[block] @ clusters.T
        agreed = np.minimum(true_shared, found_shared)
        is_alone = ~clusters[block].any(axis=1)
        right = agreed / np.maximum(found_shared, 1) @ counts + is_alone
        precision[block] = right / ((found_shared > 0) @ counts + is_alone)
        recalled = agreed / np.maximum(true_shared, 1) @ counts + is_alone / topics[block].sum(axis=1)
        recall[block] = recalled / ((true_shared > 0) @ counts)
    return float(2 / (1 / np.average(precision, weights=counts) + 1 / np.average(recall, weights=counts)))


def adjusted_rand_index(truth: Mask, found: Mask) -> float:
    """With each document in its first topic and its first cluster, or alone if it has none."""
    from sklearn.metrics import adjusted_rand_score

    alone = np.ones((len(found), 1), dtype=bool)
    first = np.hstack([found, alone]).argmax(axis=1)
    return float(adjusted_rand_score(truth.argmax(axis=1), first + ~found.any(axis=1) * np.arange(len(found))))


def set_f1(truth: Mask, found: Mask) -> Floats:
    """Topics × clusters: how well the documents of each pair agree."""
    agreement: Floats = 2 * (truth.T.astype(float) @ found) / (truth.sum(axis=0)[:, None] + found.sum(axis=0))
    return agreement


def label_credit(label: Sequence[str], name: Collection[str]) -> float:
    """Given their stems: 1 if at least half of the label's are in the reference name, else less in proportion."""
    return min(2 * sum(stem in name for stem in label) / max(len(label), 1), 1)


def precision_at(is_right: Sequence[bool], n: int) -> float:
    return sum(is_right[:n]) / n


def match_at(is_right: Sequence[bool], n: int) -> float:
    return float(any(is_right[:n]))


def reciprocal_rank(is_right: Sequence[bool]) -> float:
    return next((1 / rank for rank, right in enumerate(is_right, 1) if right), 0.0)


def keyword_precision_and_recall(terms: Sequence[str], keywords: Collection[str]) -> tuple[float, float]:
    """Of distinct label terms against the terms of the authors' keywords."""
    if not keywords:
        return np.nan, np.nan
    found = sum(term in keywords for term in terms)
    return found / max(len(terms), 1), found / len(keywords)


class Correlation(NamedTuple):
    """Pearson's r, which is significant at the 1% level where the size of `t` exceeds `critical_t`."""

    pairs: int
    r: float = np.nan
    t: float = np.nan
    critical_t: float = np.nan
    p: float = np.nan


def correlation(xs: Sequence[float], ys: Sequence[float]) -> Correlation:
    """Over the pairs that are defined, with a two-sided t-test."""
    from scipy.special import stdtr, stdtrit

    pairs = np.array([xs, ys], dtype=float)
    pairs = pairs[:, ~np.isnan(pairs).any(axis=0)]
    count, freedom = pairs.shape[1], pairs.shape[1] - 2
    if freedom < 1 or np.ptp(pairs, axis=1).min() < 1e-9:
        return Correlation(count)
    r = float(np.corrcoef(pairs)[0, 1])
    t = r * (freedom / max(1 - r * r, 1e-12)) ** 0.5
    return Correlation(count, r, t, float(stdtrit(freedom, 1 - SIGNIFICANCE / 2)), 2 * float(stdtr(freedom, -abs(t))))
