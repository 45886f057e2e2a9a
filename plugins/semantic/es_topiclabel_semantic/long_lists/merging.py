"""From anchors to groups, and from groups to themes."""

import numpy as np

from es_topiclabel.plugin import Floats, Ints, tally
from es_topiclabel_semantic.long_lists.points import centroids

RESOLUTION = 0.12
"""Times the root of the number of documents: the lift over chance from which two communities are one."""
CLOSENESS_EXPONENT = 6
"""A link fades by this power as a document's second anchor lies further off than its first."""
SAME_TOPIC = 0.75
"""The similarity across two groups, as a share of that within them, from which they are one."""
MOST_CORRECTION = 2
THEME_EXPONENT = 0.6
"""There are this power of the number of groups as themes: 6 over 20, and 16 over 100."""


def communities(anchors: Floats, nearest: Ints, similarities: Floats, wanted: int | None) -> Ints:
    """Each anchor's community. A document links its two nearest anchors, so links are few across a gap between topics.

    The pair with the most links for its size merges first, while its lift is high or until `wanted` are left.
    """
    count = len(anchors)
    closeness = (similarities[1].clip(0) / similarities[0].clip(1e-3)) ** CLOSENESS_EXPONENT
    links = tally(nearest[0], nearest[1], (count, count), closeness).toarray().astype(float)
    # A trace of similarity decides between pairs without any link.
    links += links.T + 1e-6 * (2 + anchors @ anchors.T)
    np.fill_diagonal(links, 0)
    sizes = np.bincount(nearest[0], minlength=count) + 1e-6
    total = sizes.sum()
    lift = links * total / np.outer(sizes, sizes)
    least = 0 if wanted else RESOLUTION * len(closeness) ** 0.5

    assignments = np.arange(count)
    for _ in range(count - (wanted or 1)):
        kept, gone = divmod(int(lift.argmax()), count)
        if lift[kept, gone] < least:
            break
        assignments[assignments == gone] = kept
        sizes[kept] += sizes[gone]
        links[kept] += links[gone]
        links[kept, [kept, gone]] = links[gone] = links[:, gone] = lift[gone] = lift[:, gone] = 0
        links[:, kept] = links[kept]
        lift[kept] = lift[:, kept] = links[kept] * total / (sizes[kept] * sizes)
    return np.unique(assignments, return_inverse=True)[1]


def without_splits(vectors: Floats, assignments: Ints) -> Ints:
    """Joins groups whose documents are about as like each other's as their own.

    A large, even topic has links too thin to hold its anchors together.
    """
    from scipy.cluster.hierarchy import fcluster, linkage

    assignments = np.unique(assignments, return_inverse=True)[1]
    sizes, centres = np.bincount(assignments), centroids(vectors, assignments)
    if len(sizes) < 2:
        return assignments
    mean_lengths = np.bincount(assignments, np.vecdot(vectors, centres[assignments])) / sizes
    within = ((sizes * mean_lengths**2 - 1) / (sizes - 1).clip(1)).clip(1e-3)
    # The noise of a few documents makes a small group's centroid look further from the others than it is.
    correction = (mean_lengths / within**0.5).clip(1, MOST_CORRECTION)
    similarity = (centres @ centres.T * np.outer(correction, correction))[np.triu_indices(len(sizes), 1)]
    joined: Ints = fcluster(linkage((1 - similarity).clip(0), "average"), 1 - SAME_TOPIC, "distance") - 1
    return joined[assignments]


def themes_of(centres: Floats, sizes: Ints, wanted: int | None) -> list[list[int]]:
    """Ward's method keeps the themes of like size, where average linkage makes one giant and many dwarfs."""
    from scipy.cluster.hierarchy import fcluster, linkage

    if len(centres) < 2:
        return [[0]] * len(centres)
    assignments = fcluster(linkage(centres, "ward"), wanted or round(len(centres) ** THEME_EXPONENT), "maxclust")
    themes = [(assignments == number).nonzero()[0].tolist() for number in np.unique(assignments)]
    return sorted(themes, key=lambda theme: -sizes[theme].sum())
