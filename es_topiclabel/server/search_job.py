"""A worker's part in a search that asks for topics: all the work whose length a caller or a topic set decides."""

import hashlib
import json
import pickle
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from es_topiclabel import EngineError, Options, TopicSet
from es_topiclabel.base.json_types import Json
from es_topiclabel.pipeline.plan import Plan
from es_topiclabel.search.connection import reason_of
from es_topiclabel.search.filter_path import filtered
from es_topiclabel.search.flow import find_topics, picked, topics_in, with_hits_of
from es_topiclabel.search.library import finish
from es_topiclabel.search.plan import EXTENSION, Search, SearchPlan
from es_topiclabel.server import jobs, operator_sets, splicing
from es_topiclabel.server.parsing import encode, parse_search
from es_topiclabel.server.upstream import Reply
from es_topiclabel.server.worker import Job

# How a reply to a search, or to a multi-search of one, begins. It differs between searches that find the same.
_TIMINGS = re.compile(rb'\A(?:\{(?:"pit_id":"[^"]*",)?"took":\d+,(?:"responses":\[)?)*')
_APPLIED_LATER = dict.fromkeys(["count_all", "selected", "topic_aggs", "diversify", "timeout_ms"])


class Asked(NamedTuple):
    params: Mapping[str, str]
    body: bytes
    options: Json
    field_caps: Json

    @property
    def has_operators_set(self) -> bool:
        return isinstance(self.options.get("topics"), str)

    def search(self, options: Options) -> Search:
        search = Search(self.params, parse_search(self.body))
        if self.has_operators_set:
            operator_sets.check_search(search, options)
        return search


def filtered_page(job: Job, asked: Asked) -> bytes:
    options = job.policy.parse(asked.options)
    search, text = asked.search(options), asked.body
    for key, value in SearchPlan(search, options, field_caps=asked.field_caps).filtered_page.body.items():
        if value is not search.body.get(key):
            text = splicing.with_member(text, key, encode(value))
    return text


def topics(job: Job, asked: Asked) -> bytes | None:
    def work(plan: Plan) -> Json:
        searches = SearchPlan(asked.search(plan.options), plan.options, plan.needed_fields, field_caps=asked.field_caps)
        plan = replace(plan, options=plan.options.model_copy(update={"query": searches.query}))
        with suppress(Exception):  # The flow meets the same fault, and makes a warning of it.
            if early := searches.early_count:
                job.ask("start_counting", early.params, encode(early.body))
        return finish(find_topics(searches, _Backend(job, searches, plan, asked.options)))

    return shown(jobs.with_plan(job, asked.options, work, is_search=True), asked.params)


def shown(result: Json, params: Mapping[str, str]) -> bytes | None:
    ours = filtered({"ext": {EXTENSION: result}}, params.get("filter_path"))
    return encode(ours["ext"][EXTENSION], params.get("pretty", "false") != "false") if ours else None


def reason_in(refusal: Reply) -> str:
    with suppress(EngineError):
        if reason := reason_of(jobs.read_search_reply(refusal.body)):
            return reason
    return f"the engine answered {refusal.status}"


@dataclass
class _Backend:
    """Every search goes through the proxy, which alone has the caller's headers."""

    job: Job
    searches: SearchPlan
    plan: Plan
    options: Json

    async def fetch(self, search: Search) -> bytes:
        if search is self.searches.page:
            question: tuple[str, *tuple[object, ...]] = ("fetch_page",)
        elif "aggs" not in search.body:
            question = ("fetch_window", search.params, encode(search.body))
        elif search is self.searches.early_count:
            question = ("fetch_counts",)
        else:
            question = ("fetch_counts", search.params, encode(search.body))
        return bytes(self.job.ask(*question))

    async def cluster(self, reply: bytes) -> Json:
        key = self.job.policy.settings.cache_mb and self._cache_key(reply)
        if key and (known := self.job.ask("recall", key)):
            return dict(pickle.loads(known))
        self.job.ask(Job.TURN)
        result = topics_in(self.read(reply), self.plan)
        if result["partial"] and not result["clusters"]:
            self.job.ask("count_failure")
        # Another service's failure may pass.
        if key and not (result["partial"] or (result["warnings"] and self.job.has_waited)):
            free = {name: value for name, value in result.items() if name != "usage"} | {"took_ms": 0}
            self.job.ask("remember", key, pickle.dumps(free))
        return result

    async def remembering(self, reply: bytes, topic_set: TopicSet) -> TopicSet:
        self.job.ask(Job.TURN)
        return with_hits_of(self.read(reply), topic_set, self.plan)

    def read(self, reply: bytes) -> Json:
        return jobs.read_search_reply(reply)

    def show(self, reply: bytes, positions: Sequence[int]) -> None:
        responses = splicing.value_of(reply, "responses")
        outer = splicing.value_of(splicing.items(responses)[0] if responses else reply, "hits")
        if hits := picked(splicing.items(splicing.value_of(outer or b"{}", "hits") or b"[]"), positions):
            self.job.ask("replace_hits", splicing.as_array(hits))

    def _cache_key(self, reply: bytes) -> bytes:
        """Of the window's content and the options, so a caller gets only what their own hits would have given."""
        options = self.plan.options
        shaping: list[object] = [sorted((self.options | _APPLIED_LATER).items()), options.query, options.is_facet]
        with suppress(OSError, KeyError, TypeError):
            shaping += [(taxonomy := Path(self.options["taxonomy"]).stat()).st_mtime_ns, taxonomy.st_size]
        return hashlib.sha256(json.dumps(shaping, default=str).encode() + _TIMINGS.sub(b"", reply, 1)).digest()
