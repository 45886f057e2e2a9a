"""A topic set as Query DSL. A query depends on the set and its tags alone, so no page or click changes its count."""

import re
from collections.abc import Iterable, Iterator, Sequence
from fnmatch import fnmatchcase
from itertools import filterfalse
from typing import NamedTuple

from es_topiclabel.base.json_types import Json
from es_topiclabel.base.lazy import lazy
from es_topiclabel.search.tag_record import Tags
from es_topiclabel.sources.filters import ids_filter
from es_topiclabel.sources.records import HIT_SECTIONS
from es_topiclabel.topics import OTHER_KEY, Category, Hits, TopicSet
from es_topiclabel.topics.parts import Grams, Word
from es_topiclabel.topics.word_rule import rules_of

SCALE = 1_000
"""Weights are sent as whole numbers, far above the score of 1 that the engines give where no function applies."""
CLAUSE_BUDGET = 500
"""OpenSearch allows 1,024 clauses in a query, Elasticsearch at least as many. The rest is left to the user's query."""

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
        own, self._moved = topic_set.fields, topic_set.moved()
        self.paths = [one for path in paths for one in _named_by(path, own) or [path]] or list(own)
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

    def having(self, forms: Sequence[str], path: str | None = None) -> Clause:
        """Selects the documents with any of these words or phrases in this field, or in any of the topics' fields."""
        ways = []
        for (nesting, grams), names in (self._by_kind([path]) if path else self._fields).items():
            for match, cost in _in_grams(forms, grams) if grams else _in_words(forms, len(names)):
                query: Json = {"multi_match": {**match, "fields": names, "lenient": True}}
                query = {"nested": {"path": nesting, "query": query, "ignore_unmapped": True}} if nesting else query
                ways.append(Clause(query, cost * len(names)))
        return _either(ways)

    @lazy
    def _rules(self) -> list[list[Word]]:
        return rules_of(self._set)

    @lazy
    def _fields(self) -> dict[tuple[str | None, Grams | None], list[str]]:
        return self._by_kind(self.paths)

    def _by_kind(self, paths: Iterable[str]) -> dict[tuple[str | None, Grams | None], list[str]]:
        by_kind: dict[tuple[str | None, Grams | None], list[str]] = {}
        for name in dict.fromkeys(map(indexed_name, paths)):
            by_kind.setdefault((self._set.nested.get(name), self._set.grams.get(name)), []).append(name)
        return by_kind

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
                entry, own = self._set.entries[part], self._entry(part)
                gone = [self._entry(at) for at, left in self._moved.items() if (entry.merged_into or entry.key) in left]
                self._clauses[part] = _without(own, _either(gone)) if gone else own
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
            ways.append(_without(words, _either(unless)) if unless else words)
        return _either(ways)

    def _enough_words(self, at: int) -> Clause | None:
        bands = [(self.having(forms), weight) for forms, weight in self._rules[at]]
        own = [(clause, round(SCALE * weight)) for clause, weight in bands if weight > 0]
        if not own or not self.paths:
            return None
        summed: Json
        if (cost := sum(clause.cost for clause, _ in own)) > CLAUSE_BUDGET:
            # Functions escape the clause limit, at the price of weighing every document.
            functions = [{"filter": clause.query, "weight": weight} for clause, weight in own]
            summed, cost = {"functions": functions, "score_mode": "sum", "boost_mode": "replace"}, 1
        else:
            scores = [{"constant_score": {"filter": clause.query, "boost": weight}} for clause, weight in own]
            summed = {"query": {"bool": {"should": scores}}}
        query = {"function_score": {**summed, "min_score": SCALE}}
        # No score can be negative, so a word against the topic divides it.
        if against := [{"filter": one.query, "weight": round(1 / (1 - part), 6)} for one, part in bands if part < 0]:
            query = {"function_score": {"query": query, "functions": against, "min_score": SCALE}}
        return Clause(query, cost)


def _in_words(forms: Sequence[str], field_count: int) -> Iterator[Clause]:
    single, step = list(filter(_TOKEN.fullmatch, forms)), CLAUSE_BUDGET // field_count
    for some in (single[at : at + step] for at in range(0, len(single), step)):
        yield Clause({"query": " ".join(some)}, len(some))
    for form in filterfalse(_TOKEN.fullmatch, forms):
        yield Clause({"query": form, "type": "phrase"}, len(_TOKEN.findall(form)))


def _in_grams(forms: Sequence[str], grams: Grams) -> Iterator[Clause]:
    """The field's own analyser would take any piece of a word for the word, so the pieces are cut here."""
    for form in forms:
        words = re.findall(r"\w+", form)
        ends = [grams.length if grams.edge else max(len(word), grams.length) for word in words]
        pieces = [
            word[end - grams.length : end]
            for word, last in zip(words, ends, strict=True)
            for end in range(grams.length, last + 1)
        ]
        yield Clause({"query": " ".join(pieces), "analyzer": "standard", "operator": "and"}, len(pieces))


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


def _without(clause: Clause, excluded: Clause) -> Clause:
    return Clause({"bool": {"filter": clause.query, "must_not": excluded.query}}, clause.cost + excluded.cost)


def _should(queries: Sequence[Json]) -> Json:
    if len(queries) == 1:
        return queries[0]
    return {"bool": {"should": list(queries), "minimum_should_match": 1}} if queries else {"match_none": {}}


def _either(clauses: Sequence[Clause]) -> Clause:
    cost = sum(clause.cost for clause in clauses)
    if cost <= CLAUSE_BUDGET or len(clauses) == 1:
        return Clause(_should([clause.query for clause in clauses]), cost)
    # The engines count each function's clauses on their own.
    functions = [{"filter": clause.query, "weight": SCALE} for clause in clauses]
    scored = {"functions": functions, "score_mode": "first", "boost_mode": "replace", "min_score": SCALE}
    return Clause({"function_score": scored}, 1)
