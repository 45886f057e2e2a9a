"""Where a plain keyword groups better than the tree's cut."""

from itertools import compress

import numpy as np

from es_topiclabel.plugin import Floats, Ints
from es_topiclabel_semantic.row_sets import membership
from es_topiclabel_semantic.tree import by_chance

COVER = 0.9
"""Together the keywords must reach this share of the documents, and each must have this share of its own to itself."""
SMALLEST_SHARE, LARGEST_SHARE = 0.15, 0.75
BROAD_COVER = 0.75
LEAD = 1.2
"""How much better than the branches' their names must be."""


def branches_or_keywords(branches: list[Ints], has_name: Floats) -> list[Ints]:
    """In texts from a template ("kayak prices", "violin prices") the tree joins twins first, and misses the topics.

    `has_name` is documents × candidate names.
    """
    groups = _keyword_groups(has_name)
    return groups if groups and _naming(groups, has_name) > LEAD * _naming(branches, has_name) else branches


def under_broader_names(branches: list[Ints], has_name: Floats) -> list[Ints]:
    """Joins the branches that one name covers and has to itself: "sport" for football and tennis."""
    while len(branches) > 2:
        members = membership(branches, len(has_name))
        inside = members @ has_name
        covers = inside >= BROAD_COVER * members.sum(axis=1)[:, None]
        reach, count = (inside * covers).sum(axis=0), covers.sum(axis=0)
        reach *= (reach >= BROAD_COVER * has_name.sum(axis=0)) & (count > 1) & (count < len(branches))
        if not reach.any():
            break
        is_joined = covers[:, reach.argmax()]
        branches = [np.sort(np.concatenate(list(compress(branches, is_joined)))), *compress(branches, ~is_joined)]
    return branches


def _keyword_groups(has_name: Floats) -> list[Ints]:
    size, overall = len(has_name), has_name.sum(axis=0)
    has_name = has_name[:, (overall >= SMALLEST_SHARE * size) & (overall <= LARGEST_SHARE * size)]
    if np.count_nonzero(has_name.any(axis=1)) < COVER * size:
        return []
    overall, is_left = has_name.sum(axis=0), np.ones(size, dtype=np.float32)
    groups: list[Ints] = []
    while (reach := np.where((left := is_left @ has_name) >= COVER * overall, left, 0)).any():
        groups.append((is_left * has_name[:, reach.argmax()]).nonzero()[0])
        is_left[groups[-1]] = 0
    return groups if is_left.sum() <= (1 - COVER) * size else []


def _naming(groups: list[Ints], has_name: Floats) -> float:
    """What the groups' best names are worth, as in the tree's cut."""
    if not groups:
        return 0
    members = membership(groups, len(has_name))
    sizes = members.sum(axis=1)
    fits = 2 * (members @ has_name - by_chance(len(has_name))) / (sizes[:, None] + has_name.sum(axis=0))
    return float(sizes @ fits.max(axis=1, initial=0) ** 2)
