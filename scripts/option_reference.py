"""Writes docs/options.md and docs/methods.md from the code: python -m scripts.option_reference"""

import json
from importlib.metadata import distribution

from benchmarks.doc_tables import DOCS, markdown, publish
from es_topiclabel import Options
from es_topiclabel.options import OperatorOnly
from es_topiclabel.plugin import Model

LONGEST_DEFAULT = 60


def table() -> str:
    rows = []
    for name, schema in Options.model_json_schema()["properties"].items():
        rows.append([_name(Options, name), _values(schema), _default(Options, name), schema["description"]])
    return markdown(["Option", "Values", "Default", "Meaning"], rows)


def methods() -> str:
    """A section for each bundled method. A parameter is explained where it first appears."""
    classes: list[type[Model]] = []
    for plugin in distribution("es-topiclabel").entry_points.select(group="es_topiclabel"):
        plugin.load().register_methods(classes.append)
    sections, explained = [], {}
    for name in dict.fromkeys(one.name for one in classes):
        sections.append(f"### `{name}`")
        for method in (one for one in classes if one.name == name):
            schema, title = method.model_json_schema(), f"the {method.kind} `{name}`"
            own, shared = [], {}
            for key, parameter in schema["properties"].items():
                default = _default(method, key)
                choices = "".join(f" Or `{one}`." for one in parameter.get("enum", []) if one != parameter["default"])
                line = f"- {_name(method, key)}{default and f' ({default})'}: {parameter['description']}{choices}"
                if (first := explained.setdefault(line, title)) == title:
                    own.append(line)
                else:
                    shared.setdefault(first, []).append(f"`{key}`")
            own += [f"- {', '.join(keys)}: as for {first}." for first, keys in shared.items()]
            sections += [f"{method.kind.capitalize()}. {schema['description']}", "\n".join(own)]
    return "\n\n".join(filter(None, sections)) + "\n"


def _name(model: type[Model], name: str) -> str:
    return f"`{name}`" + (" †" if OperatorOnly in model.model_fields[name].metadata else "")


def _default(model: type[Model], name: str) -> str:
    default = model.model_fields[name].get_default(call_default_factory=True)
    shown = json.dumps(default)
    return "" if default in (None, (), {}) or len(shown) > LONGEST_DEFAULT else f"`{shown}`"


def _values(schema: dict) -> str:
    if "anyOf" in schema:
        return " or ".join(_values(choice) for choice in schema["anyOf"] if choice["type"] != "null")
    if "minimum" in schema:
        return f"{schema['minimum']:,} to {schema['maximum']:,}" if "maximum" in schema else f"from {schema['minimum']}"
    return {"string": "text", "array": "list", "object": "mapping"}.get(schema["type"], schema["type"])


if __name__ == "__main__":
    publish({"options": table()}, "options.md", write=True)
    page = DOCS / "methods.md"
    introduction, marker, _ = page.read_text(encoding="utf-8").partition("<!-- methods -->\n")
    page.write_text(f"{introduction}{marker}\n{methods()}", encoding="utf-8")
