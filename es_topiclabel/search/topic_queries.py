"""A topic set as Query DSL. A query depends on the set and its tags alone, so no page or click changes its count."""

import re
from collections.abc import Iterable, Sequence
from fnmatch import fnmatchcase
from typing import NamedTuple

from es_topiclabel.base.json_types import Json
from es_topiclabel.search.tag_record import Tags
from es_topiclabel.sources.filters import ids_filter
from es_topiclabel.sources.records import HIT_SECTIONS
from es_topiclabel.topics import OTHER_KEY, Category, Hits, TopicSet
from es_topiclabel.topics.word_rule import ENOUGH, RIVAL_PENALTY, query_words, rival_forms

SCALE = 1_000
"""Weights are sent as whole numbers, far above the score of 1 that the engines give where no function applies."""
CLAUSE_BUDGET = 500
"""OpenSearch allows 1,024 clauses in a query, Elasticsearch at least as many. The rest is left to the user's query."""
MOST_RIVALS = 60

# Standard analysers make a token of each character in scripts without spaces.
_TOKEN = re.compile(
    r"[\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff]|[^\s!-/:-@\[-`{-~\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff]+"
)


class Clause(NamedTuple):
    query: Json
    cost: int
    """About how many clauses the engine counts for it."""


class TopicQueries:
    """Words reach the engine only as the text of `multi_match`, which has no syntax."""

    def __init__(self, topic_set: TopicSet, paths: Iterable[str] = (), tags: Tags | None = None) -> None:
        """`paths` are the fields to search, if they are not the set's own."""
        self._set, self._parts, self._tags = topic_set, topic_set.parts(), tags
        self._words = [query_words(topic, len(topic_set.entries)) for topic in topic_set.entries]
        own = topic_set.fields
        self.paths = [one for path in paths for one in _named_by(path, own) or [path]] or list(own)
        self._fields, self._top_level = self._by_nesting(self.paths), topic_set.children()
        self._clauses: dict[int, Clause] = {}

    def of(self, key: str) -> Json:
        """Selects a topic with its sub-topics."""
        return self._any_of([key]).query

    def other(self, keys: Iterable[str]) -> Json:
        """Selects what is in none of these topics."""
        return self._none_of(keys).query

    def selection(self, selected: Sequence[str], shown: Iterable[str]) -> Json:
        """Selects what is in any of the selected topics. Among them `_other` stands for none of the shown ones."""
        topics = self._any_of(key for key in selected if key != OTHER_KEY)
        return (_either([topics, self._none_of(shown)]) if OTHER_KEY in selected else topics).query

    def some_known_hits(self) -> Json | None:
        """Selects a few of the hits that the topics were found in."""
        places = [
            place.model_copy(update={"ids": place.ids[:5]}) for topic in self._set.entries for place in topic.hits
        ]
        return _either(_hits(places[:20])).query if places else None

    def having(self, text: str, path: str | None = None, *, as_phrase: bool = False) -> Json:
        """Selects the documents with any word of `text` in this field, or in any of the topics' fields."""
        kind = {"type": "phrase"} if as_phrase else {}
        queries = []
        for nesting, names in (self._by_nesting([path]) if path else self._fields).items():
            match = {"multi_match": {"query": text, "fields": names, **kind, "lenient": True}}
            queries.append({"nested": {"path": nesting, "query": match, "ignore_unmapped": True}} if nesting else match)
        return _should(queries)

    def _by_nesting(self, paths: Iterable[str]) -> dict[str | None, list[str]]:
        by_nesting: dict[str | None, list[str]] = {}
        for name in dict.fromkeys(map(indexed_name, paths)):
            by_nesting.setdefault(self._set.nested.get(name), []).append(name)
        return by_nesting

    def _any_of(self, keys: Iterable[str]) -> Clause:
        """A tag decides as far down as it goes. Words decide below that, and for a document without one."""
        if not self._tags:
            return self._by_words(keys)
        (depth, field, tags), wanted = self._tags, set(keys)
        own = {lineage: tag for lineage, tag in tags.items() if not wanted.isdisjoint(lineage)}
        untagged = {"bool": {"must_not": {"exists": {"field": field}}}}
        ways = [Clause({"terms": {field: list(own.values())}}, 1), _within(untagged, self._by_words(wanted))]
        finer = [lineage for lineage in own if len(lineage) > depth and wanted.isdisjoint(lineage[:-1])]
        ways += [_within({"term": {field: tags[one[:depth]]}}, self._by_words(one[-1:])) for one in finer]
        return _either(ways)

    def _by_words(self, keys: Iterable[str]) -> Clause:
        parts = sorted({part for key in keys for part in self._parts[key]})
        for part in parts:
            if part not in self._clauses:
                self._clauses[part] = self._entry(part)
        return _either([self._clauses[part] for part in parts])

    def _none_of(self, keys: Iterable[str]) -> Clause:
        query, cost = self._any_of(keys)
        return Clause({"bool": {"must_not": query}}, cost + 1)

    def _entry(self, at: int) -> Clause:
        """Its own hits, the documents of its category, and those that have enough of its words."""
        topic = self._set.entries[at]
        ways = _hits(topic.hits)
        unless = _hits(topic.not_hits)
        if topic.category:
            ways.append(Clause(in_category(topic.category), 2 * len(topic.category.all) or 2))
            unless.append(Clause({"exists": {"field": indexed_name(topic.category.field)}}, 1))
        if words := self._enough_words(at):
            if unless:
                query, cost = _either(unless)
                words = Clause({"bool": {"filter": words.query, "must_not": query}}, words.cost + cost)
            ways.append(words)
        return _either(ways)

    def _enough_words(self, at: int) -> Clause | None:
        words, needed = self._words[at], self._set.entries[at].min_weight
        if not words or not self.paths:
            return None
        # A weight cannot be negative, so the lack of a rival's word is rewarded.
        rewards = [
            _function({"bool": {"must_not": one}}, RIVAL_PENALTY) for one in ([] if needed else self._rivals(at))
        ]
        needed = max(needed or ENOUGH + RIVAL_PENALTY * len(rewards), 2 / SCALE)
        # A word that decides is enough alone.
        own = [_function(self._any_form(forms), weight if weight < 1 else needed) for forms, weight in words]
        scoring = {"score_mode": "sum", "min_score": round(SCALE * needed)}
        cost = sum(len(_TOKEN.findall(form)) for forms, _ in words for form in forms) * len(self.paths)
        if cost > CLAUSE_BUDGET:
            # Functions escape the clause limit, at the price of weighing every document.
            return Clause({"function_score": {"functions": own + rewards, "boost_mode": "replace", **scoring}}, 1)
        query = {
            "bool": {"should": [{"constant_score": {"filter": one["filter"], "boost": one["weight"]}} for one in own]}
        }
        return Clause({"function_score": {"query": query, "functions": rewards, "boost_mode": "sum", **scoring}}, cost)

    def _rivals(self, at: int) -> list[Json]:
        """For each level of weight, a query for the words of the other top-level topics."""
        if len(self._words) > MOST_RIVALS:
            return []
        family = next(self._parts[top.key] for top in self._top_level if at in self._parts[top.key])
        others = [word for other, words in enumerate(self._words) if other not in family for word in words]
        levels = [list(filter(_TOKEN.fullmatch, forms)) for forms in rival_forms(self._words[at], others)]
        return [self.having(" ".join(forms[: CLAUSE_BUDGET // len(self.paths)])) for forms in levels if forms]

    def _any_form(self, forms: Sequence[str]) -> Json:
        single = [form for form in forms if _TOKEN.fullmatch(form)]
        phrases = [self.having(form, as_phrase=True) for form in forms if form not in single]
        return _should([self.having(" ".join(single)), *phrases] if single else phrases)


def in_category(category: Category) -> Json:
    """Dynamic mapping keeps a string's exact value in the sub-field `keyword`."""
    field = indexed_name(category.field)

    def any_value(values: Sequence[str]) -> Json:
        return _should([{"terms": {name: list(values)}} for name in (field, f"{field}.keyword")])

    return any_value(category.any) if category.any else {"bool": {"filter": [any_value([one]) for one in category.all]}}


def indexed_name(path: str) -> str:
    section, _, rest = path.partition(".")
    return rest if section in HIT_SECTIONS and rest else path


def _named_by(pattern: str, paths: Iterable[str]) -> list[str]:
    return [path for path in paths if fnmatchcase(path.lower(), pattern.lower())]


def _hits(places: Iterable[Hits]) -> list[Clause]:
    return [Clause(ids_filter({(one.index, one.routing): list(one.ids)}), 3) for one in places]


def _within(scope: Json, clause: Clause) -> Clause:
    return Clause({"bool": {"filter": [scope, clause.query]}}, clause.cost + 2)


def _function(query: Json, weight: float) -> Json:
    return {"filter": query, "weight": round(SCALE * weight)}


def _should(queries: Sequence[Json]) -> Json:
    if len(queries) == 1:
        return queries[0]
    return {"bool": {"should": list(queries), "minimum_should_match": 1}} if queries else {"match_none": {}}


def _either(clauses: Sequence[Clause]) -> Clause:
    cost = sum(clause.cost for clause in clauses)
    if cost <= CLAUSE_BUDGET or len(clauses) == 1:
        return Clause(_should([clause.query for clause in clauses]), cost)
    # The engines count each function's clauses on their own.
    functions = [_function(clause.query, 1) for clause in clauses]
    scored = {"functions": functions, "score_mode": "first", "boost_mode": "replace", "min_score": SCALE}
    return Clause({"function_score": scored}, 1)
