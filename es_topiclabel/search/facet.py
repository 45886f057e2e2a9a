"""The engine counts each topic over all matches, in one search."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import compress
from typing import Any

from es_topiclabel.base.errors import EngineError
from es_topiclabel.base.json_types import Json, JsonView
from es_topiclabel.base.lazy import lazy
from es_topiclabel.options import Options
from es_topiclabel.pipeline.kept import Tree, labels_of, shown_tree
from es_topiclabel.result import Cluster
from es_topiclabel.search.tag_record import Tags
from es_topiclabel.search.topic_queries import TopicQueries, in_category, indexed_name
from es_topiclabel.topics import OTHER_KEY, Topic, TopicSet
from es_topiclabel.topics.assigning import MATCHED_PREFIX, remembered_topics

PROBE_WORDS, PROBED_CATEGORIES = 40, 20


@dataclass(frozen=True)
class Facet:
    """The topics of a set that a request shows, as the engine sees them."""

    topic_set: TopicSet
    options: Options
    tags: Tags | None = None

    @lazy
    def queries(self) -> TopicQueries:
        return TopicQueries(self.topic_set, self.options.boosts(), self.tags)

    @lazy
    def _tree(self) -> Tree:
        return shown_tree(self.topic_set, self.options)

    @lazy
    def _by_key(self) -> Json:
        return {topic.key: self.queries.of(topic.key) for topics in self._tree.values() for topic in topics}

    @property
    def _top_level(self) -> list[str]:
        return [topic.key for topic in self._tree.get(None, ())]

    def selection(self) -> Json:
        return self.queries.selection(self.options.selected, self._top_level)

    @property
    def is_from_one_search(self) -> bool:
        return not self.tags and all(topic.hits for topic in self.topic_set.entries)

    def remembers(self, members: Iterable[JsonView]) -> bool:
        """Whether the set lists all these hits."""
        listed = {(index, id) for index, _, id in remembered_topics(self.topic_set)}
        return all((member["index"], member["id"]) in listed for member in members)

    def marker(self) -> Json:
        """A filter that passes every hit, and has the engine name its topics in `matched_queries`."""
        named = [{"bool": {"filter": query, "_name": MATCHED_PREFIX + key}} for key, query in self._by_key.items()]
        functions = [{"filter": query, "weight": 1} for query in named]
        return {"function_score": {"query": {"match_all": {"_name": MATCHED_PREFIX}}, "functions": functions}}

    def aggregations(self, *, with_topic_aggs: bool = True) -> Json:
        """A bucket for each topic, and the probes."""
        # Keys are the user's text, so the buckets go by their place.
        filters = {"filters": list(self._by_key.values()) or [{"match_none": {}}], "other_bucket": True}
        inside = {"aggs": self.options.topic_aggs} if self.options.topic_aggs and with_topic_aggs else {}
        return {"topics": {"filters": filters, **inside}, **self.probes}

    @lazy
    def probes(self) -> Json:
        """Aggregations that show whether the queries can search each field, and filter on the categories."""
        entries, paths = self.topic_set.entries, self.queries.paths
        each = max(PROBE_WORDS // max(len(entries), 1), 1)
        heaviest = (sorted(one.weighted_forms(), key=lambda word: -word[1])[:each] for one in entries[:PROBE_WORDS])
        words = [forms[0] for own in heaviest for forms, _ in own]
        nonsense = [f"{word[:3]}qzxj" for word in words if word.isalpha() and word[:1].lower() != word[:1].upper()]
        probes = [self.queries.having(some, path).query for some in (words, nonsense[:10]) for path in paths]
        categories = [in_category(topic.category) for topic in entries if topic.category][:PROBED_CATEGORIES]
        # Probing all matches would take as long as several topics do.
        scope = self.queries.some_known_hits() or {"match_all": {}}
        filters = [*probes, {"bool": {"should": categories}}]
        return {"probes": {"filter": scope, "aggs": {"found": {"filters": {"filters": filters}}}}}

    def silent_fields(self, answer: JsonView) -> list[str]:
        """The fields in which none of the topics' main words was found."""
        return list(compress(self.queries.paths, _failed_probes(answer)))

    def loose_fields(self, answer: JsonView) -> list[str]:
        """The fields in which words were found that only begin like the topics'. They hold n-grams."""
        paths, buckets = self.queries.paths, answer["probes"]["found"]["buckets"]
        found = compress(paths, (bucket["doc_count"] for bucket in buckets[len(paths) :]))
        return [path for path in found if indexed_name(path) not in self.topic_set.grams]

    def misses_categories(self, answer: JsonView) -> bool:
        """Whether no value was found that a topic's category names."""
        return _failed_probes(answer)[-1]

    def counted(self, result: JsonView, answer: JsonView) -> Json:
        """The result with counts, and with the topics that have no hit in the window."""
        *buckets, other = answer["topics"]["buckets"]
        found = {
            key: {"query": query, **self._figures(bucket)}
            for (key, query), bucket in zip(self._by_key.items(), buckets[: len(self._by_key)], strict=True)
        }
        new_ids: dict[str, str] = {}

        def level(topics: Sequence[Topic], clusters: Sequence[Json], prefix: str) -> list[Json]:
            in_window, shown = {cluster["key"]: cluster for cluster in clusters}, []
            for number, topic in enumerate(topics, 1):
                cluster = in_window.get(topic.key) or self._empty(topic)
                new_ids[cluster["id"]] = new_id = f"{prefix}{number}"
                children = level(self._tree.get(topic.key, ()), cluster["clusters"], f"{new_id}.")
                shown.append({**cluster, **found[topic.key], "id": new_id, "clusters": children})
            return shown

        counted = {**result, "clusters": level(self._tree.get(None, ()), result["clusters"], "")}
        if "compare" in result:
            counted["compare"] = {name: _renumbered(one, new_ids) for name, one in result["compare"].items()}
        return counted | {
            "other": {"key": OTHER_KEY, "query": self.queries.other(self._top_level), **self._figures(other)}
        }

    def _figures(self, bucket: JsonView) -> Json:
        if type(count := bucket["doc_count"]) is not int:
            raise EngineError("the engine returned no count")
        aggregations = {name: bucket[name] for name in self.options.topic_aggs if name in bucket}
        return {"count": count, **({"aggregations": aggregations} if aggregations else {})}

    def _empty(self, topic: Topic) -> Json:
        labels = tuple(labels_of(topic, self.options))
        return Cluster(
            "", labels, (), 0, filter={"match_none": {}}, key=topic.key, confidence=topic.confidence
        ).to_dict()


def _failed_probes(answer: JsonView) -> list[bool]:
    probes = answer["probes"]
    return [probes["doc_count"] > 0 and not bucket["doc_count"] for bucket in probes["found"]["buckets"]]


def _renumbered(labeling: JsonView, new_ids: Mapping[str, str]) -> dict[str, Any]:
    return {**labeling, "clusters": [{**one, "id": new_ids[one["id"]]} for one in labeling["clusters"]]}
