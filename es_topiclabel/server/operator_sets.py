"""The operator's topic sets hold words, ids and text of documents that the engine may deny a caller.

A caller gets their labels and keys, and what their own search yields. The lists here name what is shown, so that
whatever a set or a result gains later is withheld.
"""

import json
from collections.abc import Container, Mapping
from typing import Any, cast

from es_topiclabel import OptionError, Options, TopicSet
from es_topiclabel.base.json_types import Json, JsonView
from es_topiclabel.search.plan import Search
from es_topiclabel.server import splicing
from es_topiclabel.server.parsing import encode
from es_topiclabel.server.refusals import RefusalError
from es_topiclabel.server.settings import Settings
from es_topiclabel.server.upstream import Reply

_SHOWN = {
    *("clusters", "unassigned", "other", "compare", "measures", "algorithm", "labeler", "language", "fields"),
    *("noun_phrases", "usage", "took_ms", "partial", "warning_codes", "overview"),
    *("id", "key", "label", "labels", "text", "size", "score", "confidence", "count", "aggregations"),
    *("documents", "filter"),
}
"""The keys of a result, its clusters and their labels."""
# Other warnings may quote the engine, which may quote the set's queries.
_OWN_WORDS = {"timeout", "text_cut", "unknown_field", "no_text", "low_confidence", "stale_topics", "uncountable_field"}
_WITHHELD = "The reason is withheld, as it may quote the server's topic set. Search without 'topics' to see it."


def named_sets(settings: Settings) -> tuple[Settings, dict[str, TopicSet]]:
    """All the operator's sets, and settings whose default options give them by name alone."""
    sets = {name: TopicSet.load(path) for name, path in settings.topic_sets.items()}

    def by_name(options: Json, name: str) -> Json:
        if (given := options.get("topics")) in [None, *sets]:
            return options
        sets[name] = cast(TopicSet, Options.parse({"topics": given}).topics)
        return options | {"topics": name}

    indices = {pattern: by_name(options, f"({pattern})") for pattern, options in settings.indices.items()}
    return settings.model_copy(update={"defaults": by_name(settings.defaults, "(default)"), "indices": indices}), sets


def outline(name: str, topic_set: TopicSet) -> Json:
    """What `keep_topics` gives. Sent back as `topics`, it stands for the name."""
    topics = [
        {
            "key": topic.key,
            "label": topic.label,
            **({"parent": parent} if parent else {}),
            "origin": {"on_server": name},
        }
        for parent, children in topic_set.tree().items()
        for topic in children
    ]
    return {"format": "es-topiclabel topics", "version": 1, "language": topic_set.language, "topics": topics}


def name_of(given: object, sets: Mapping[str, TopicSet]) -> object:
    """The name in place of an outline. One that was edited would match by its labels alone, and count wrongly."""
    if not isinstance(given, Mapping) or not isinstance(topics := given.get("topics"), list):
        return given
    for topic in topics:
        match topic:
            case {"origin": {"on_server": str(name)}}:
                if name in sets and topics == outline(name, sets[name])["topics"]:
                    return name
                raise OptionError(f"These topics differ from the set {name:.80}, which only the operator can edit.")
    return given


def without_hits(topic_set: TopicSet) -> TopicSet:
    """Posted documents may claim any id, and must not learn the topic of the document that has it."""
    entries = tuple(topic.model_copy(update={"hits": (), "not_hits": ()}) for topic in topic_set.entries)
    return topic_set.model_copy(update={"entries": entries, "other_hits": ()})


def without_params(stored: Any) -> Any:
    """A set's parameters may name a model or a file, which a caller may neither choose nor learn."""
    if isinstance(stored, Mapping) and isinstance(vectors := stored.get("vectors"), Mapping):
        return {**stored, "vectors": {key: value for key, value in vectors.items() if key != "params"}}
    return stored


def check_search(search: Search, options: Options) -> None:
    """Refuse what makes the engine show its queries, or hand them to a processor of the caller's."""
    revealing = {"profile", *({"explain"} if {"rank", "retriever"} & search.body.keys() else ())}
    found = {key for key in revealing if options.selected and search.given.get(key, False) not in (False, "false")}
    if isinstance(pipeline := search.body.get("search_pipeline"), Mapping):
        found |= {key for key in ("request_processors", "response_processors") if pipeline.get(key)}
    if found:
        raise OptionError(f"{min(found)!r} cannot be used with the server's topic sets, whose words it could show.")


def shown_result(result: JsonView, name: str, topic_set: TopicSet) -> Json:
    pairs = zip(result["warnings"], result["warning_codes"], strict=True)
    warnings = [text if code in _OWN_WORDS else f"{code}: {_WITHHELD}" for text, code in pairs]
    kept = {"topic_set": outline(name, topic_set)} if "topic_set" in result else {}
    return _shown(result) | {"warnings": warnings} | kept


def _shown(part: JsonView) -> Json:
    shown = {key: value for key, value in part.items() if key in _SHOWN}
    shown |= {key: list(map(_shown, part[key])) for key in ("clusters", "labels") if key in part}
    if "compare" in part:
        shown["compare"] = {labeler: _shown(labeling) for labeler, labeling in part["compare"].items()}
    return shown | ({"other": _shown(part["other"])} if "other" in part else {})


def shown_reply(answer: Reply, items: Container[int] = ()) -> Reply:
    """The engine's reply to a click, or to a multi-search with clicks as these `items`, without its reasons."""

    def shown(text: bytes) -> bytes:
        if splicing.value_of(text, "error"):
            return splicing.with_member(text, "error", encode({"type": "search_exception", "reason": _WITHHELD}))
        for key in ("_shards", "_clusters"):
            if b'"failures"' in (part := splicing.value_of(text, key) or b""):
                numbers = {name: value for name, value in json.loads(part).items() if isinstance(value, int)}
                text = splicing.with_member(text, key, encode(numbers))
        return text

    if answer.status in (401, 403, 404):
        return answer
    try:
        if items and (responses := splicing.value_of(answer.body, "responses")):
            pages = [shown(page) if at in items else page for at, page in enumerate(splicing.items(responses))]
            return answer._replace(body=splicing.with_member(answer.body, "responses", splicing.as_array(pages)))
        return answer._replace(body=shown(answer.body))
    except ValueError:
        reason = "A click on the server's topic sets needs a reply in JSON."
        raise RefusalError(reason, max(answer.status, 400), "illegal_argument_exception") from None
