"""`_msearch` with topics for the items that ask. Each item succeeds or fails alone."""

import asyncio
import json
from contextlib import suppress

from starlette.requests import Request
from starlette.responses import Response

from es_topiclabel import OptionError
from es_topiclabel.search.filter_path import filtered
from es_topiclabel.search.plan import EXTENSION, Search
from es_topiclabel.server import splicing
from es_topiclabel.server.refusals import engine_shaped
from es_topiclabel.server.replies import json_text, reply, untouched, wants_pretty
from es_topiclabel.server.topic_search import TopicSearch, asking_for_topics, encode
from es_topiclabel.server.upstream import Reply, raw_path

_ITEMS_AT_ONCE = 4
_OF_THE_REPLY = ("filter_path", "pretty", "typed_keys", "rest_total_hits_as_int")


async def multi_search(request: Request, data: bytes, index: str) -> Response | None:
    if EXTENSION.encode() not in data:
        return None
    # A header line may be empty. Some engines skip an empty first line: assume what makes the lines pair up.
    lines = data.split(b"\n")
    first_body = 2 if data.startswith(b"\n") and len(lines) % 2 == 0 else 1
    asking = {at: asked for at in range(first_body, len(lines), 2) if (asked := asking_for_topics(lines[at]))}
    if not asking:
        return None
    request.scope["topiclabel.route"] = "multi_search"
    for at, (body, _) in asking.items():
        lines[at] = encode(body)
    params = dict(request.query_params)
    # The engine's filter could drop whole items, and with them the order by which they are known.
    filter_path = params.pop("filter_path", None)
    answer = await request.app.state.upstream.post(request, raw_path(request), params, b"\n".join(lines))
    if not answer.has_hits:
        return await untouched(request, answer)

    top = splicing.members(answer.body.decode(errors="surrogateescape"))
    items = list(splicing.items(top["responses"]))
    turns = asyncio.Semaphore(_ITEMS_AT_ONCE)

    async def complete(at: int) -> None:
        (body, requested), number = asking[at], (at - first_body) // 2
        if requested is not None and requested is not False and number < len(items):
            async with turns:
                items[number] = await _with_topics(request, lines[at - 1], body, requested, index, items[number])

    await asyncio.gather(*map(complete, asking))
    text = splicing.as_object(top | {"responses": splicing.as_array(items)})
    if filter_path:
        text = json_text(filtered(json.loads(text), filter_path), wants_pretty(request))
    return await reply(request, text.encode(errors="surrogateescape"), answer.status, answer.headers)


async def _with_topics(
    request: Request, header: bytes, body: dict[str, object], requested: object, index: str, item: str
) -> str:
    if '"error"' in item[:32]:
        return item
    with suppress(ValueError, KeyError):
        named = json.loads(header)["index"]
        index = named if isinstance(named, str) else ",".join(named)
    params = {name: value for name, value in request.query_params.items() if name not in _OF_THE_REPLY}

    async def post(other: Search) -> Reply:
        """As a multi-search of one, the window gets exactly what the item's header says."""
        state, lines = request.app.state, (header.strip() or b"{}") + b"\n" + encode(other.body) + b"\n"
        answer: Reply = await state.upstream.post(
            request, raw_path(request), params, lines, state.settings.max_body_bytes
        )
        return answer

    page: asyncio.Future[bytes] = asyncio.get_running_loop().create_future()
    page.set_result(item.encode(errors="surrogateescape"))
    try:
        result = await TopicSearch(request, Search({}, body), requested, index).topics(page, post)
    except OptionError as error:
        return json_text(engine_shaped(error))
    return splicing.with_topics(item, json_text(result))
