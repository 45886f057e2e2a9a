"""`_msearch` with topics for the items that ask. Each item succeeds or fails alone."""

import asyncio
import json
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import Response

from es_topiclabel import InputError, OptionError, TopicLabelError
from es_topiclabel.server import splicing
from es_topiclabel.server.asking import QUOTED_KEY, Asking, taken_apart
from es_topiclabel.server.budget import Budget
from es_topiclabel.server.operator_sets import shown_reply
from es_topiclabel.server.parsing import check_size, encode
from es_topiclabel.server.refusals import engine_shaped
from es_topiclabel.server.replies import in_spite_of, reply, reshaped, take_filter_path, untouched, wants_pretty
from es_topiclabel.server.topic_search import TopicSearch
from es_topiclabel.server.upstream import Reply, raw_path

MAX_ASKING_ITEMS = 1_000
_ITEMS_AT_ONCE = 4
_OF_THE_REPLY = ("filter_path", "pretty", "typed_keys", "rest_total_hits_as_int")


@dataclass
class _Item:
    """A search that has our key."""

    number: int
    header: bytes
    line: slice
    asking: Asking
    search: TopicSearch | None = None
    refusal: TopicLabelError | None = None


async def multi_search(request: Request, data: bytes, index: str) -> Response | bytes:
    """The response, or the body that is to be passed on."""
    items = await run_in_threadpool(_within_limits, data)
    parts, end = [], 0
    for item in items:
        parts += [data[end : item.line.start], await _page_of(request, item, index)]
        end = item.line.stop
    data = await run_in_threadpool(b"".join, [*parts, data[end:]])
    if not any(item.search or item.refusal for item in items):
        return data
    request.scope["topiclabel.route"] = "multi_search"
    params = dict(request.query_params)
    # The engine's filter could drop whole items, and with them the order by which they are known.
    filter_path = take_filter_path(params)
    answer = await request.app.state.upstream.post(request, raw_path(request), params, data)
    if clicks := {item.number for item in items if item.search and item.search.is_private_click}:
        answer = await run_in_threadpool(shown_reply, answer, clicks)
    if not answer.has_hits:
        return await untouched(request, answer)
    try:
        text = await _with_topics(request, items, answer.body)
        if filter_path:
            text = await run_in_threadpool(reshaped, text, filter_path, wants_pretty(request))
    except Exception as error:
        return await in_spite_of(error, request, answer)
    return await reply(request, text, answer.status, answer.headers)


async def _with_topics(request: Request, items: list[_Item], answer: bytes) -> bytes:
    pages = await run_in_threadpool(lambda: splicing.items(splicing.value_of(answer, "responses") or b""))
    turns = asyncio.Semaphore(_ITEMS_AT_ONCE)

    async def complete(item: _Item) -> None:
        if item.number < len(pages) and b'"error"' not in pages[item.number][:32]:
            pages[item.number] = await _completed(request, item, pages[item.number], turns)

    async with asyncio.TaskGroup() as group:
        for item in items:
            group.create_task(complete(item))
    return await run_in_threadpool(lambda: splicing.with_member(answer, "responses", splicing.as_array(pages)))


def _within_limits(data: bytes) -> list[_Item]:
    items = list(islice(_items(data), MAX_ASKING_ITEMS + 1))
    if len(items) > MAX_ASKING_ITEMS:
        raise InputError(f"At most {MAX_ASKING_ITEMS:,} items of a multi-search may ask for topics.")
    texts = (text for item in items if not item.asking.is_off for text in (item.header, item.asking.options))
    check_size("The sum of a multi-search's headers and 'ext.topiclabel'", *texts)
    return items


async def _page_of(request: Request, item: _Item, index: str) -> bytes:
    """Admit the item, and give the search that the engine is to get."""
    try:
        if not item.asking.is_off:
            item.search = await TopicSearch.admitted(request, item.asking, {}, _index_of(item.header) or index)
            return await item.search.page()
    except InputError:
        item.search = None  # The engine says better what is wrong with the search.
    except TopicLabelError as error:
        item.search, item.refusal = None, error
    return item.asking.search


def _items(data: bytes) -> Iterator[_Item]:
    # A header line may be empty. Some engines skip an empty first line: assume what makes the lines pair up.
    number = -1 if data.startswith(b"\n") and data.count(b"\n") % 2 else 0
    end = 0
    while (found := data.find(QUOTED_KEY, end)) >= 0:
        start = data.rfind(b"\n", 0, found) + 1
        number += data.count(b"\n", end, start)
        end = after if (after := data.find(b"\n", found)) >= 0 else len(data)
        if number % 2 and (asking := taken_apart(data[start:end])):
            header = data[data.rfind(b"\n", 0, start - 1) + 1 : start - 1]
            yield _Item(number // 2, header.strip() or b"{}", slice(start, end), asking)


def _index_of(header: bytes) -> str | None:
    with suppress(ValueError, KeyError, TypeError, RecursionError):
        named = json.loads(header)["index"]
        return named if isinstance(named, str) else ",".join(named)
    return None


async def _completed(request: Request, item: _Item, page: bytes, turns: asyncio.Semaphore) -> bytes:
    if not item.search:
        return encode(engine_shaped(item.refusal)) if item.refusal else page
    state = request.app.state
    params = {name: value for name, value in request.query_params.items() if name not in _OF_THE_REPLY}

    async def post(_: Mapping[str, str], body: bytes) -> Reply:
        """As a multi-search of one, our search gets exactly what the item's header says."""
        lines, limit = b"%s\n%s\n" % (item.header, body), state.settings.max_body_bytes
        answer: Reply = await state.upstream.post(request, raw_path(request), params, lines, limit)
        return answer

    arrived: asyncio.Future[bytes] = asyncio.Future()
    arrived.set_result(page)
    budget = Budget(item.search.timeout_ms, arrived)
    try:
        async with turns:
            result = await item.search.topics(arrived, post, budget)
        return await run_in_threadpool(item.search.completed, page, result)
    except OptionError as error:
        return encode(engine_shaped(error))
