"""Categorised documents, and tables of paths with optional descriptions."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from es_topiclabel.plugin import InputError, field_values
from es_topiclabel_external.material import Entry, Path, encodable, split_path, tidy
from es_topiclabel_external.settings import Settings

Document = Mapping[str, Any]


def read(documents: Any, settings: Settings) -> Iterator[Entry]:
    if hasattr(documents, "columns"):
        documents = documents.fillna("").to_dict("records")
    if isinstance(documents, Mapping | bytes) or not isinstance(documents, Iterable):
        raise InputError(f"A source is a path, an engine or a list of dicts, not one {type(documents).__name__}.")
    first: Document | None = None
    has_category = has_text = False
    for document in _as_dicts(documents, settings):
        first = first or document
        for entry in entries(document, settings):
            if entry.path:
                has_category, has_text = True, has_text or bool(entry.text)
            yield entry
    if first is not None and not has_category:
        raise _lacking([settings.category_field], "category_field", first)
    if first is not None and not has_text and not _is_table_of_paths(first, settings):
        raise _lacking(settings.text_fields, "text_fields", first)


def entries(document: Document, settings: Settings) -> list[Entry]:
    """One for each of the document's categories; one without a path if it has text and none."""
    text = "\n".join(value for field in settings.text_fields for value in _texts(document, field))
    categories = _categories(document, settings)
    if text:
        return [Entry(path, text, stored=stored) for path, stored in categories.items()] or [Entry((), text)]
    identity, description = (" ".join(tidy(_texts(document, field))) for field in ("id", "description"))
    # A document that lacks its text is no concept: its id is its own.
    identity = identity if _is_table_of_paths(document, settings) else ""
    return [Entry(path, "", identity, description, stored) for path, stored in categories.items()]


def _categories(document: Document, settings: Settings) -> dict[Path, tuple[str, ...]]:
    """Each path, with what the field holds for it."""
    field = settings.category_field
    # A keyword sub-field is the engine's own, and in no document.
    found = field_values(document, field) or field_values(document, field.removesuffix(".keyword"))
    if not found and _is_table_of_paths(document, settings):
        found = field_values(document, "path")
    values = [text for value in found if (text := encodable(str(value))).strip()]
    if settings.list_is_path:
        return {tidy(values): tuple(values)} if values else {}
    paths = {split_path(value, settings.separator): (value,) for value in values}
    # Indexes often hold every ancestor as well, for facets.
    ancestors = {path[:length] for path in paths for length in range(len(path))}
    return {path: paths[path] for path in sorted(paths) if path and path not in ancestors}


def _is_table_of_paths(document: Document, settings: Settings) -> bool:
    columns = {str(key).lower() for key in document} - {settings.category_field.lower()}
    return "text_fields" not in settings.model_fields_set and (
        columns <= {"path", "id", "name"} or ("description" in columns and "text" not in columns)
    )


def _as_dicts(documents: Iterable[Any], settings: Settings) -> Iterator[Document]:
    """Bare lines are paths, and so is the head of a table that was saved without its header."""
    field, columns = settings.category_field, None
    for number, document in enumerate(documents):
        if isinstance(document, str):
            document = {"text": document}
        if not isinstance(document, Mapping):
            raise InputError(
                f"Document {number} is of type {type(document).__name__}; give dicts, or paths as strings."
            )
        keys = list(map(str, document))
        if number == 0 and _lacks_header(keys, document, settings):
            columns = [field, "description"]
            if keys != ["text"]:
                yield dict(zip(columns, keys, strict=False))
        if not columns:
            yield document
        elif not str(next(iter(document.values()), "")).startswith("#"):
            yield dict(zip(columns, document.values(), strict=False))


def _lacks_header(keys: list[str], first: Document, settings: Settings) -> bool:
    if keys == ["text"]:
        return True
    if not 0 < len(keys) <= 2 or {key.lower() for key in keys} & {settings.category_field.lower(), "path"}:
        return False
    head, below = (split_path(str(cell), settings.separator) for cell in (keys[0], next(iter(first.values()))))
    return len(head) > 1 or head == below[:1]


def _texts(document: Document, field: str) -> list[str]:
    return [text for value in field_values(document, field) if (text := str(value).strip())]


def _lacking(fields: Iterable[str], setting: str, example: Document) -> InputError:
    present = ", ".join(f"{key!r:.40}" for key in list(example.get("_source", example))[:20])
    wanted = " or ".join(map(repr, fields))
    return InputError(f"No document has a value in {wanted}. Set {setting!r}; the first one has {present}.")
