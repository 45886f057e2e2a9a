"""The public surface of the installed package, as a set of lines.

`python -m tests.release.surface` prints it. A release's file holds those of its lines that its manual shows.
"""

import dataclasses
import importlib
import inspect
import json

from pydantic import BaseModel
from typer.main import get_command

from es_topiclabel import TopicLabeler
from es_topiclabel.cli import app as cli
from es_topiclabel.server import create_app
from es_topiclabel.server.settings import Settings
from es_topiclabel.sources import sample

MODULES = (
    "es_topiclabel",
    "es_topiclabel.plugin",
    "es_topiclabel.plugin.commands",
    "es_topiclabel.server",
    "es_topiclabel.testing",
    "es_topiclabel_external",
    "es_topiclabel_generative",
)


def names():
    yield from (f"name {sample.__name__}.{name}" for name in vars(sample))
    for module in map(importlib.import_module, MODULES):
        for name in module.__all__:
            value, path = getattr(module, name), f"{module.__name__}.{name}"
            yield f"name {path}"
            yield from arguments(path, value)
            if inspect.isclass(value) and value.__module__.startswith("es_topiclabel"):
                for member in members(value):
                    yield f"name {path}.{member}"
                    yield from arguments(f"{path}.{member}", getattr(value, member, None))


def members(kind):
    own = [base for base in kind.__mro__ if base.__module__.startswith("es_topiclabel")]
    found = {name for base in own for name in (*vars(base), *inspect.get_annotations(base))}
    return {name for name in found - set(dir(BaseModel) if issubclass(kind, BaseModel) else ()) if name[0] != "_"}


def arguments(path, value):
    is_record = dataclasses.is_dataclass(value) and path.endswith((".Group", ".Label", ".Cluster", ".Labeling"))
    if inspect.isfunction(value) or is_record:
        for place, argument in enumerate(inspect.signature(value).parameters.values()):
            is_positional = argument.kind is argument.POSITIONAL_OR_KEYWORD
            yield f"argument {path} {argument.name} {place if is_positional else 'keyword'}"


def methods(topics):
    for plugin in topics.plugins():
        for method in plugin["methods"]:
            yield f"{method['kind']} {method['name']}"
            yield from (f"parameter {method['name']} {name}" for name in method["params"]["properties"])


def flags(command, path="es-topiclabel"):
    yield f"command {path}"
    yield from (f"flag {path} {flag}" for one in command.params for flag in one.opts if flag.startswith("-"))
    for name, inner in getattr(command, "commands", {}).items():
        yield from flags(inner, f"{path} {name}")


def routes(router, prefix=""):
    for route in router.routes:
        if hasattr(route, "routes"):
            yield from routes(route, prefix + route.path)
        else:
            yield from (f"route {method} {prefix}{route.path_format}" for method in route.methods or ["any"])


def keys(value, path="result"):
    if isinstance(value, dict):
        for key, inner in value.items():
            yield f"key {path}.{key}"
            yield from keys(inner, f"{path}.{key}") if key not in ("filter", "origin") else ()
    elif isinstance(value, list):
        for inner in value:
            yield from keys(inner, path)


def surface():
    topics = TopicLabeler()
    hits = [
        {"_id": str(at), "_source": json.loads(line)} for at, line in enumerate(sample.PATH.read_bytes().splitlines())
    ]
    tree = topics.cluster([*hits, {"_id": "blank", "_source": {}}], depth=2, compare=["wcc"]).to_dict()
    grouped = topics.cluster([{"text": "sea kayak", "kind": "boat"}], group_by="kind").to_dict()
    command = get_command(cli._build_app(topics))
    server = [*routes(create_app(Settings())), *(f"setting {name}" for name in Settings.model_fields)]
    return {*names(), *methods(topics), *flags(command), *server, *keys(tree), *keys(grouped)}


if __name__ == "__main__":
    print("\n".join(sorted(surface())))
