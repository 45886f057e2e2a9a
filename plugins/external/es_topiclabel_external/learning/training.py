"""A classifier for the whole tree: one for each fork, a discriminant on the vectors, and their calibration."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.sparse import vstack
from scipy.special import log_softmax
from sklearn.covariance import oas

from es_topiclabel.plugin import Floats, Ints, Mask, Sparse, tally, unit_rows
from es_topiclabel_external.knowledge import Classifier, Features, Forks, Linear
from es_topiclabel_external.learning.classifiers import CLASSIFIERS
from es_topiclabel_external.learning.profiles import means
from es_topiclabel_external.learning.selection import select_terms
from es_topiclabel_external.material import Path
from es_topiclabel_external.settings import Settings

FOLDS = 5
ENOUGH_HELD_OUT = 2_000
"""Folds are run until this many documents have been held out."""
MAX_CALIBRATION_CELLS = 500_000


class Examples(NamedTuple):
    words: Sparse
    vectors: Floats | None
    categories: Ints

    def where(self, kept: Mask) -> "Examples":
        rows = kept.nonzero()[0]
        return Examples(self.words[rows], None if self.vectors is None else self.vectors[rows], self.categories[rows])


class Trained(NamedTuple):
    classifier: Classifier
    truths: Ints
    """The categories of the held-out documents."""
    verdicts: Ints
    """Where a classifier that had not seen them put them."""


def train(
    examples: Examples, is_document: Mask, paths: Sequence[Path], settings: Settings, advance: Callable[[int], None]
) -> Trained:
    """The examples that are no documents, one for each category, are never held out."""
    layout = _layout(paths, is_flat=settings.classifier == "centroid")
    folds = np.where(is_document, examples.categories.argsort(kind="stable").argsort() % FOLDS, -1)
    truths, word_scores, vector_scores = [], [], []
    for fold in range(FOLDS):
        held_out = examples.where(folds == fold)
        trial = _fit(examples.where(folds != fold), layout, settings, advance)
        truths.append(held_out.categories)
        word_scores.append(trial.word_scores(Features(held_out.words, np.arange(held_out.words.shape[1]), None)))
        if trial.vectors and held_out.vectors is not None:
            vector_scores.append(trial.vectors.of_vectors(held_out.vectors))
        if sum(map(len, truths)) >= ENOUGH_HELD_OUT:
            break

    truth, scores = np.concatenate(truths), np.concatenate(word_scores)
    forks, prior = _forks(layout)
    sample = slice(None, None, 1 + scores.size // MAX_CALIBRATION_CELLS)
    [sharpness] = _calibrate(lambda scales: forks.follow(scales[0] * scores[sample] + prior), truth[sample], [scores])
    verdicts = forks.follow(sharpness * scores + prior)
    final = _fit(examples, layout, settings, advance)
    words, vectors, word_trust = _scaled(final.words, sharpness, prior), None, 1.0
    if final.vectors:
        both = np.array([verdicts, np.concatenate(vector_scores)])
        word_trust, vector_trust = _calibrate(
            lambda scales: np.tensordot(scales, both[:, sample], 1), truth[sample], both
        )
        vectors, verdicts = _scaled(final.vectors, vector_trust, 0), word_trust * both[0] + vector_trust * both[1]
    return Trained(Classifier(forks, words, vectors, word_trust, final.by_presence), truth, verdicts.argmax(axis=1))


def _layout(paths: Sequence[Path], *, is_flat: bool) -> list[list[list[int]]]:
    """For each fork and each of its choices, the categories that it leads to. To stay is a choice too."""
    forks: dict[Path, dict[Path, list[int]]] = {}
    for category, path in enumerate(paths):
        for depth in range(1 if is_flat else len(path) + 1):
            forks.setdefault(path[:depth], {}).setdefault(path if is_flat else path[: depth + 1], []).append(category)
    return [list(choices.values()) for choices in forks.values() if len(choices) > 1]


def _forks(layout: list[list[list[int]]]) -> tuple[Forks, Floats]:
    """With the log prior of each choice that makes all categories equally likely."""
    choices = [categories for fork in layout for categories in fork]
    sizes = np.array([len(categories) for categories in choices])
    ends = np.concatenate(choices)
    routes = tally(ends, np.arange(len(choices)).repeat(sizes), (ends.max() + 1, len(choices)))
    return Forks(np.cumsum([0, *map(len, layout[:-1])]), routes), np.log(sizes)


def _fit(
    examples: Examples, layout: list[list[list[int]]], settings: Settings, advance: Callable[[int], None]
) -> Classifier:
    weights, biases = [], []
    for fork in layout:
        choice_of = np.full(examples.categories.max() + 1, -1)
        for choice, categories in enumerate(fork):
            choice_of[categories] = choice
        rows = np.flatnonzero(choice_of[examples.categories] >= 0)
        own_weights, bias = _fit_fork(examples.words[rows], choice_of[examples.categories[rows]], settings)
        weights.append(own_weights)
        biases.append(bias)
        advance(1)
    words = Linear(Sparse(vstack(weights).T), np.concatenate(biases))
    vectors = None if examples.vectors is None else _discriminant(examples.vectors, examples.categories, settings)
    return Classifier(_forks(layout)[0], words, vectors, 1.0, settings.classifier == "adaboost")


def _fit_fork(words: Sparse, choices: Ints, settings: Settings) -> tuple[Sparse, Floats]:
    terms = select_terms(words, choices, settings.selection, settings.features)
    shape = choices.max() + 1, words.shape[1]
    if not len(terms):
        return Sparse(shape, dtype=np.float32), np.zeros(shape[0])
    weights, bias = CLASSIFIERS[settings.classifier](words[:, terms], choices)
    # Only differences between choices count. Taking off the median leaves most weights at 0.
    kept = Sparse((weights - np.median(weights, axis=0)).astype(np.float32))
    return Sparse((kept.data, terms[kept.indices], kept.indptr), shape=shape), bias


def _discriminant(vectors: Floats, categories: Ints, settings: Settings) -> Linear:
    """Nearest centroid: by cosine, or for the other classifiers after whitening (linear discriminant analysis)."""
    centroids = means(vectors, categories)
    middle = centroids.mean(axis=0)
    if settings.classifier == "centroid":
        weights = unit_rows(centroids - middle).T
        return Linear(weights, -middle @ weights)
    scatter, _ = oas(vectors - centroids[categories], assume_centered=True)
    scatter += np.eye(len(scatter)) * (0.1 * scatter.diagonal().mean() + 1e-6)
    weights = np.linalg.solve(scatter, (centroids - middle).T)
    return Linear(weights, -np.einsum("cd,dc->c", (centroids + middle) / 2, weights))


def _calibrate(scores: Callable[[Floats], Floats], truth: Ints, parts: Sequence[Floats] | Floats) -> list[float]:
    """The scale for each part that makes the truth likeliest. As in Platt's method, a few examples prove little."""
    units = np.array([1 / max(float(part.std(axis=1).mean()), 1e-6) for part in parts])
    doubt = 1 / (len(truth) + 2)

    def loss(logarithms: Floats) -> float:
        log_probabilities = log_softmax(scores(units * np.exp(logarithms)), axis=1)
        right = log_probabilities[np.arange(len(truth)), truth].mean()
        # The small last term shares the weight between parts that do equally well.
        return float(-(1 - doubt) * right - doubt * log_probabilities.mean() + doubt * logarithms @ logarithms)

    best = minimize(loss, np.zeros(len(units)), method="L-BFGS-B", bounds=[(-5, 5)] * len(units), tol=1e-6)
    return list(map(float, units * np.exp(best.x)))


def _scaled(linear: Linear, scale: float, offset: Floats | float) -> Linear:
    return Linear((linear.weights * scale).astype(np.float32), (linear.bias * scale + offset).astype(np.float32))
