"""The default's constants. All stand in weights.toml; docs/auto.md tells how they were set."""

import tomllib
from importlib.resources import files
from typing import Any

WEIGHTS: dict[str, dict[str, Any]] = tomllib.loads((files(__package__) / "weights.toml").read_text(encoding="utf-8"))
