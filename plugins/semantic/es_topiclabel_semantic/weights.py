"""The default's weights and thresholds. All stand in weights.toml; docs/auto.md tells how they were set."""

import tomllib
from collections.abc import Mapping
from importlib.resources import files
from typing import Any

import numpy as np

from es_topiclabel.plugin import Floats

WEIGHTS: dict[str, dict[str, float]] = tomllib.loads((files(__package__) / "weights.toml").read_text(encoding="utf-8"))

Signals = Mapping[str, Any]
"""Arrays by name, each with one entry for each candidate."""


def weighted_sum(table: str, signals: Signals) -> Floats:
    total: Floats = np.array([WEIGHTS[table][name] for name in signals]) @ np.array(list(signals.values()), dtype=float)
    return total
