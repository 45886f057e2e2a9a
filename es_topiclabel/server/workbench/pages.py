"""The one page in its two forms: served, and saved as a single file."""

import base64
import hashlib
import json
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

from markupsafe import Markup

ASSETS = Path(__file__).with_name("assets")
MEDIA_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}
POLICY = "default-src 'self'; img-src 'self' data:; base-uri 'none'; form-action 'none'; frame-ancestors 'self'"


@cache
def assets() -> dict[str, Path]:
    """Each file that may be served, by its path below `assets/`."""
    return {path.relative_to(ASSETS).as_posix(): path for path in ASSETS.rglob("*") if path.suffix in MEDIA_TYPES}


@cache
def served_page() -> str:
    return _render(asset=lambda name: f"assets/{name}")


def saved_page(title: str, entry: str, answer: Mapping[str, Any]) -> str:
    """A page that needs no server. `entry` is the module of `view/` that shows the answer."""
    modules = {path.name: _data_url(name) for name, path in assets().items() if name.startswith("view/")}
    import_map = json.dumps({"imports": modules})
    digest = base64.b64encode(hashlib.sha256(import_map.encode()).digest()).decode()
    policy = f"default-src 'none'; script-src data: 'sha256-{digest}'; style-src data:; img-src data:"
    report = {"title": title, "entry": entry, "answer": answer, "import_map": Markup(import_map), "policy": policy}
    return _render(asset=_data_url, report=report)


def _data_url(name: str) -> str:
    # A module in a data URL has no neighbours, so it finds them by their bare names in the import map.
    content = (ASSETS / name).read_bytes().replace(b'from "./', b'from "').replace(b'import "./', b'import "')
    return f"data:{MEDIA_TYPES[Path(name).suffix]};charset=utf-8;base64,{base64.b64encode(content).decode()}"


def _render(**values: object) -> str:
    import jinja2

    environment = jinja2.Environment(autoescape=True, trim_blocks=True, lstrip_blocks=True)
    environment.policies["json.dumps_kwargs"] = {}  # Keep the order of keys.
    return environment.from_string(Path(__file__).with_name("page.html").read_text("utf-8")).render(**values)
