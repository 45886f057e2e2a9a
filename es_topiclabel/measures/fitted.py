"""The weights that were fitted to blind readings. `python -m scripts.fit_weights` writes their file."""

import tomllib
from collections.abc import Mapping
from functools import cache
from importlib.resources import files
from typing import Any

import numpy as np

from es_topiclabel.base.arrays import Floats

Signals = Mapping[str, Any]
"""Numbers, or arrays that broadcast against each other, by name."""


@cache
def weights() -> dict[str, dict[str, float]]:
    return tomllib.loads((files("es_topiclabel.measures") / "weights.toml").read_text(encoding="utf-8"))


def chance(model: str, signals: Signals) -> Floats:
    """The logistic function of the signals' weighted sum."""
    own = weights()[model]
    log_odds = sum(np.float32(own[name]) * signal for name, signal in signals.items()) + np.float32(own["bias"])
    chances: Floats = 0.5 + 0.5 * np.tanh(0.5 * log_odds)
    return chances
