"""Puts tags into documents, and leaves their other values and their versions as they were.

An update would do neither. So a document is indexed again, as its own source and at its own version. Any write or
deletion in between has raised that version, and wins.
"""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import partial

from es_topiclabel.base.errors import EngineError
from es_topiclabel.base.exact_json import dumps, loads
from es_topiclabel.base.json_types import Json, JsonView
from es_topiclabel.collection.engine import PASSING, Engine, attempts, will_pass
from es_topiclabel.collection.tag_field import TagField
from es_topiclabel.search.connection import RefusedError, reason_of
from es_topiclabel.sources.paths import matches

_HEADERS = {"accept": "application/json", "content-type": "application/x-ndjson"}


class Rewriter:
    def __init__(self, engine: Engine, fields: Mapping[str, TagField], path: str) -> None:
        self._engine, self._fields, self._path = engine, fields, path
        self._post = partial(engine.client.perform_request, "POST", headers=_HEADERS)

    def check_privileges(self) -> None:
        """A user who sees only some fields would erase the others. The engines refuse updates from such a user."""
        missing = [
            {"_index": index, "_id": "es-topiclabel: no such document", "routing": "0"} for index in self._fields
        ]
        lines = [b'%b\n{"doc": {}}' % dumps({"update": address}) for address in missing]
        for outcome in self._engine.patiently(lambda: self._bulk(lines)):
            if outcome.get("error", {}).get("type") == "security_exception":
                raise EngineError(f"This user may not tag: {reason_of(outcome)}.")
        # Elasticsearch does not, if one role hides the fields and another allows writing.
        with suppress(RefusedError):
            grants = self._engine.send("GET", "/_security/user/_privileges").get("indices", ())
            hiding = [pattern for grant in grants if grant.get("field_security") for pattern in grant["names"]]
            names = [name for field in self._fields.values() for name in field.names]
            if any(pattern.startswith("/") or matches(name, pattern) for pattern in hiding for name in names):
                raise EngineError("This user may not tag: field level security hides fields, which would be lost.")

    def read(self, hits: Sequence[JsonView]) -> list[Json]:
        """Each document as it is now, whole."""
        # From 9.2 on, Elasticsearch leaves vectors out unless asked.
        hidden = any(self._fields[hit["_index"]].hides_vectors for hit in hits)
        params, body = {"_source_exclude_vectors": "false"} if hidden else {}, {"docs": list(map(_address, hits))}
        get = partial(self._post, "/_mget", params=params, headers={}, body=body, decode=loads)
        return list(self._engine.patiently(get)["docs"])

    def write(self, tagged: Sequence[tuple[JsonView, str]]) -> list[Json]:
        """One attempt, since the engine soon forgets a deletion: what has to wait must be read again."""
        sources = [(now, dumps(_with_tag(now["_source"], self._path, tag))) for now, tag in tagged]
        try:
            outcomes = self._bulk([self._action("index", now) + b"\n" + source for now, source in sources])
        except EngineError as error:
            if not will_pass(error):
                raise
            return [{"status": PASSING[0], "error": str(error)}] * len(tagged)
        # It may have forgotten one even so.
        revived = [now for (now, _), one in zip(tagged, outcomes, strict=True) if one.get("result") == "created"]
        for _ in attempts():
            deleted = self._engine.patiently(partial(self._bulk, [self._action("delete", now) for now in revived]))
            if not (revived := [now for now, one in zip(revived, deleted, strict=True) if one["status"] in PASSING]):
                break
        return outcomes

    def _action(self, kind: str, now: JsonView) -> bytes:
        unchanged = {"version": now["_version"], "version_type": "external_gte"}
        if self._fields[now["_index"]].is_data_stream:  # It takes no versions, from us or from any writer.
            unchanged = {"if_seq_no": now["_seq_no"], "if_primary_term": now["_primary_term"]}
        return dumps({kind: _address(now) | unchanged})

    def _bulk(self, lines: Sequence[bytes]) -> list[Json]:
        params = {"pipeline": "_none", "filter_path": "items.*.status,items.*.error,items.*.result"}
        items = self._post("/_bulk", params=params, body=b"\n".join([*lines, b""]))["items"] if lines else []
        return [outcome for item in items for outcome in item.values()]


def _address(hit: JsonView) -> Json:
    return {"_index": hit["_index"], "_id": hit["_id"], **({"routing": hit["_routing"]} if "_routing" in hit else {})}


def _with_tag(source: JsonView, path: str, tag: str) -> Json:
    """Where an object in the path would replace a list or a value, the key keeps its dots."""
    step, _, rest = path.partition(".")
    if rest and path not in source and isinstance(inner := source.get(step, {}), dict):
        return {**source, step: _with_tag(inner, rest, tag)}
    return {**source, path: tag}
