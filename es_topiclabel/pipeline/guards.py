"""What comes back from a plugin is checked here, so a fault is blamed on the plugin that made it."""

import json
import math
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import repeat
from numbers import Real
from typing import Any

import numpy as np

from es_topiclabel.base.arrays import freeze
from es_topiclabel.base.errors import OptionError, PluginError, TopicLabelError
from es_topiclabel.contract.methods import Group, Method
from es_topiclabel.result import Label, Measures

DIGITS = 6


@contextmanager
def blaming(method: Method) -> Iterator[None]:
    try:
        yield
    except OptionError as error:
        # The caller's mistake, not the plugin's. The innermost method that found it is named.
        if error.method is None:
            error.method = method.name
            if repr(method.name) not in str(error):
                error.args = (f"{error} (From the {method.kind} {method.name!r}.)",)
        raise
    except (Exception, SystemExit) as error:
        cause = error if isinstance(error, TopicLabelError) else f"{type(error).__name__}: {error}"
        raise PluginError(f"The {method.kind} {method.name!r} failed: {cause}") from error


def for_plugins(groups: Sequence[Group]) -> tuple[Group, ...]:
    """The groups in a form that a plugin cannot change."""
    for group in groups:
        freeze(group)
    return tuple(groups)


def checked_groups(groups: Any, row_count: int) -> list[Group]:
    """The groups with their rows in rising order, each once, and with strengths."""
    return [_checked_group(group, row_count) for group in _listed(groups, Group)]


def checked_labels(labelings: Any, group_count: int) -> list[list[Label]]:
    labelings = _listed(labelings, Sequence)
    if len(labelings) != group_count:
        raise ValueError(f"it returned {len(labelings)} lists of labels for {group_count} groups")
    return [[_checked_label(label) for label in _listed(labels, Label)] for labels in labelings]


def checked_measures(measures: Any) -> Measures:
    if not isinstance(measures, Mapping) or not all(isinstance(value, Real | None) for value in measures.values()):
        raise TypeError(f"measures must map names to numbers or None, not {measures!r:.60}")
    return {str(name): None if value is None else figure(value) for name, value in measures.items()}


def figure(value: float) -> float | None:
    """A number as a result shows it: rounded, and `None` where it is undefined."""
    return round(float(value), DIGITS) if math.isfinite(value) else None


def _listed(values: Any, kind: type) -> Sequence[Any]:
    if not isinstance(values, (list, tuple)) or not all(map(isinstance, values, repeat(kind))):
        raise TypeError(f"expected a list of {kind.__name__}, not {values!r:.60}")
    return values


def _checked_group(group: Group, row_count: int) -> Group:
    rows = np.asarray(group.rows) if len(group.rows) else np.zeros(0, dtype=int)
    if rows.ndim != 1 or rows.dtype.kind not in "iu":
        raise TypeError(f"a group's rows must be whole numbers, not {group.rows!r:.60}")
    strengths = np.ones(len(rows)) if group.strengths is None else np.asarray(group.strengths, dtype=float)
    if strengths.shape != rows.shape or not math.isfinite(strengths.sum()):
        raise ValueError("a group needs one finite strength for each row")
    if np.count_nonzero(rows[1:] <= rows[:-1]):
        rows, firsts = np.unique(rows, return_index=True)
        strengths = strengths[firsts]
    if len(rows) and not 0 <= rows[0] <= rows[-1] < row_count:
        raise ValueError(f"a group has rows outside the corpus of {row_count}")
    labels = [_checked_label(label) for label in _listed(group.labels, Label)]
    score = None if group.score is None else figure(group.score)
    children = checked_groups(group.children, row_count) if group.children else ()
    cues = tuple(_listed(group.cues, str))
    return Group(rows.astype(int), labels, strengths.clip(0, 1), score, children, bool(group.is_seed), cues)


def _checked_label(label: Label) -> Label:
    if not isinstance(label.text, str) or (score := figure(label.score)) is None:
        raise ValueError(f"a label needs a text and a finite score, not {label!r:.60}")
    origin = None if label.origin is None else json.loads(json.dumps(dict(label.origin), allow_nan=False))
    measures = checked_measures(label.measures) if label.measures else {}
    return Label(label.text.strip(), score, measures, origin, None if label.summary is None else str(label.summary))
