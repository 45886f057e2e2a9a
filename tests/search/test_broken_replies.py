"""Whatever becomes of our own searches, the user gets the engine's page."""

import asyncio
import copy
import json
import threading

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support import shop

JUNK = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(["hits", "buckets", "x"]), inner),
    max_leaves=3,
)
OPTIONS = {"count_all": True, "window": 15, "fields": "body"}


class Replay:
    """Answers the page, the window and the count in turn. A reply that is a function is called."""

    def __init__(self, replies):
        self.replies = iter(replies)

    def perform_request(self, *_, **__):
        reply = next(self.replies, ConnectionError("reset"))
        if isinstance(reply, Exception):
            raise reply
        return reply() if callable(reply) else reply


@pytest.fixture(scope="module")
def replies(topics, client, index):
    recorded = []

    class Recorder:
        def perform_request(self, *args, **keywords):
            recorded.append(client.perform_request(*args, **keywords))
            return recorded[-1]

    topics.search(Recorder(), index=index, **OPTIONS)
    return recorded


def broken(value, data):
    if isinstance(value, dict | list) and value and data.draw(st.integers(0, 5)):
        key = data.draw(st.sampled_from(list(value) if isinstance(value, dict) else range(len(value))))
        if data.draw(st.integers(0, 5)):
            value[key] = broken(value[key], data)
        else:
            del value[key]
        return value
    return data.draw(JUNK)


@settings(max_examples=120)
@given(data=st.data())
def test_a_broken_window_or_count_never_costs_the_page(topics, replies, data):
    changed, at = copy.deepcopy(replies), data.draw(st.sampled_from([1, 2]))
    changed[at] = broken(changed[at], data)
    reply = topics.search(Replay(changed), **OPTIONS)
    assert shop.engine_part(reply) == shop.engine_part(replies[0])
    result = json.loads(json.dumps(reply["ext"]["topiclabel"]))
    assert len(result["warnings"]) == len(result["warning_codes"])
    assert {"count" in cluster for cluster in result["clusters"]} <= {"other" in result}
    assert "other" in result or result["partial"]


@pytest.mark.parametrize(("answered", "code"), [(1, "window_cut"), (2, "counting_failed")])
def test_a_search_that_hangs_is_given_up(topics, replies, answered, code):
    class AsyncReplay(Replay):
        async def perform_request(self, *_, **__):
            return next(self.replies, None) or await asyncio.Event().wait()

    over = threading.Event()
    try:
        waited = topics.search(Replay([*replies[:answered], over.wait, over.wait]), timeout_ms=700, **OPTIONS)
    finally:
        over.set()
    awaited = asyncio.run(topics.asearch(AsyncReplay(replies[:answered]), timeout_ms=700, **OPTIONS))
    for reply in (waited, awaited):
        assert reply["hits"] == replies[0]["hits"]
        result = reply["ext"]["topiclabel"]
        assert "within timeout_ms" in result["warnings"][result["warning_codes"].index(code)]


def test_a_page_that_stands_in_for_a_failed_window_is_the_last_try(topics, replies):
    result = topics.search(Replay(replies[:1]), fields="bdy", window=10)["ext"]["topiclabel"]
    assert result["warning_codes"] == ["unknown_field", "window_cut"]
