"""Types for JSON objects."""

from collections.abc import Mapping
from typing import Any

Json = dict[str, Any]
JsonView = Mapping[str, Any]
"""An object that is only read."""
