"""Writes the table of docs/options.md from the options model: python -m scripts.option_reference"""

import json

from benchmarks.doc_tables import markdown, publish
from es_topiclabel import Options
from es_topiclabel.options import OperatorOnly


def table() -> str:
    rows = []
    for name, schema in Options.model_json_schema()["properties"].items():
        field = Options.model_fields[name]
        default = field.get_default(call_default_factory=True)
        shown = "" if default in (None, (), {}) else f"`{json.dumps(default)}`"
        mark = " †" if OperatorOnly in field.metadata else ""
        rows.append([f"`{name}`{mark}", _values(schema), shown, schema["description"]])
    return markdown(["Option", "Values", "Default", "Meaning"], rows)


def _values(schema: dict) -> str:
    if "anyOf" in schema:
        return " or ".join(_values(choice) for choice in schema["anyOf"] if choice["type"] != "null")
    if "minimum" in schema:
        return f"{schema['minimum']:,} to {schema['maximum']:,}" if "maximum" in schema else f"from {schema['minimum']}"
    return {"string": "text", "array": "list", "object": "mapping"}.get(schema["type"], schema["type"])


if __name__ == "__main__":
    publish({"options": table()}, "options.md", write=True)
