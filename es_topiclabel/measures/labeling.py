"""Labeled sibling groups as arrays, and the arithmetic of undefined values."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from es_topiclabel.analysis.corpus import Corpus
from es_topiclabel.base.arrays import Floats
from es_topiclabel.contract.methods import Group


class Siblings:
    """The groups that a label is judged among."""

    def __init__(self, corpus: Corpus, groups: Sequence[Group]) -> None:
        self.corpus = corpus
        self.row_sets = [group.rows for group in groups]
        self.labels = [[label.text for label in group.labels] for group in groups]
        self.sizes = np.array([len(rows) for rows in self.row_sets], dtype=int)
        # Each membership, as a row and its group.
        self.rows = np.concatenate([np.zeros(0, dtype=int), *self.row_sets])
        self.owners = np.arange(len(groups)).repeat(self.sizes)
        self.membership = np.zeros((len(corpus), len(groups)), dtype=bool)
        self.membership[self.rows, self.owners] = True

    def __len__(self) -> int:
        return len(self.sizes)


def ratio(dividend: Any, divisor: Any) -> Floats:
    """NaN where the divisor is 0."""
    quotient: Floats = dividend / np.where(divisor, divisor, np.nan)
    return quotient


def mean(values: NDArray[Any]) -> float:
    """Of the defined values; NaN if there is none."""
    defined = values[~np.isnan(values)]
    return float(defined.sum()) / len(defined) if len(defined) else np.nan
