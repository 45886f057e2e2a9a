"""Whatever the engine does with the searches that we add, the user gets their page."""

import json
import threading

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support import shop
from tests.support.engine import temporary_index
from tests.support.server import Server
from tests.support.stand_in import Answer, stand_in

JSON = {"Content-Type": "application/json"}
PAGE = {"size": 6, "sort": ["number"], "query": shop.QUERY}


@pytest.fixture(scope="module")
def front(engine_url):
    with stand_in(engine_url) as front:
        yield front


@pytest.fixture(scope="module")
def server(front):
    with Server("--upstream", front.url, "--timeout-ms", 50_000) as server:
        yield server


@pytest.fixture(autouse=True)
def _sound_engine(front):
    front.edit = lambda body, answer: answer
    front.bodies.clear()


def send(server, index, endpoint, body):
    data = body if endpoint == "_search" else b"{}\n" + body + b"\n"
    return server.request("POST", f"/{index}/{endpoint}", body=data, headers=JSON)


def search(server, index, endpoint, **options):
    reply = send(server, index, endpoint, json.dumps(PAGE | {"ext": {"topiclabel": options}}).encode())
    assert reply.status == 200
    return reply.json().get("responses", [reply.json()])[0]


def kind_of(body):
    return "count" if b'"aggs"' in body else "window" if b"track_total_hits" in body else "page"


values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(["hits", "error", "a"]), inner),
    max_leaves=5,
)
noise = st.binary(max_size=4) | st.sampled_from([b"/* note */", b"\xc0\xaf", b"[" * 2000, b'"', b"}"])


def cut(answer, share, is_announced):
    kept = int(share * len(answer.body))
    return Answer(answer.body[:kept], 200, 0 if is_announced else len(answer.body) - kept)


def with_noise(answer, share, extra):
    at = int(share * len(answer.body))
    return Answer(answer.body[:at] + extra + answer.body[at:])


def with_value(answer, turns, value):
    """Another value stands at the place that `turns` lead to."""
    holder, key = (root := [json.loads(answer.body)]), 0
    for turn in turns:
        if isinstance(inner := holder[key], dict | list) and inner:
            holder, key = inner, list(inner if isinstance(inner, dict) else range(len(inner)))[~turn % len(inner)]
    holder[key] = value
    return Answer(json.dumps(root[0]).encode())


damages = st.one_of(
    st.tuples(st.just(cut), st.floats(0, 1), st.booleans()),
    st.tuples(st.just(with_noise), st.floats(0, 1), noise),
    st.tuples(st.just(with_value), st.lists(st.integers(0, 4), max_size=8), values),
    st.tuples(
        st.just(lambda _, status, value: Answer(json.dumps(value).encode(), status)), st.integers(400, 599), values
    ),
)


@settings(max_examples=100, derandomize=True, deadline=None)
@given(
    st.sampled_from(["_search", "_msearch"]), st.dictionaries(st.sampled_from(["window", "count"]), damages, min_size=1)
)
def test_damaged_replies_never_cost_the_page(server, front, shop_index, endpoint, broken):
    pages = []

    def edit(body, answer):
        if kind_of(body) == "page":
            pages.append(json.loads(answer.body))
        damage, *how = broken.get(kind_of(body), [lambda whole: whole])
        return damage(answer, *how)

    front.edit = edit
    reply = search(server, shop_index, endpoint, window=18, count_all=True)
    result = reply.pop("ext")["topiclabel"]
    assert [reply] == pages[0].get("responses", pages)
    assert result["warnings"] or not result["partial"]


@pytest.mark.parametrize("endpoint", ["_search", "_msearch"])
@pytest.mark.parametrize(
    "rest",
    [b' /* a "} note */', b',"deep":' + b'{"a":' * 994 + b"{}" + b"}" * 994, b',"odd":"\xc0\xaf"'],
    ids=["comment", "deep", "overlong UTF-8"],
)
def test_a_source_that_only_the_engine_can_read(server, engine_url, endpoint, rest):
    source = b'{"body":"sea kayak","number":%d%s}' % (2**62 + 12, rest)
    mappings = {"properties": {"deep": {"enabled": False}}}
    with temporary_index(engine_url, shop.products(12), mappings=mappings) as name:
        indexed = server.request("POST", f"/{name}/_doc?refresh=true", body=source, headers=JSON)
        assert indexed.status == 201, indexed.data
        beyond = send(server, name, endpoint, b'{"sort":["number"],"ext":{"topiclabel":{}}}')
        within = send(server, name, endpoint, b'{"size":20,"ext":{"topiclabel":{}}}')
    reply = beyond.json().get("responses", [beyond.json()])[0]
    assert len(reply["hits"]["hits"]) == 10
    # Newer Pythons read deeper JSON.
    assert (len(shop.members(result := reply["ext"]["topiclabel"])), len(result["warnings"])) in [(10, 1), (13, 0)]
    assert b"deep" in rest or not result["warnings"]
    assert within.status == 200
    assert source in within.data
    assert b'"ext":{"topiclabel":{' in within.data


@pytest.mark.parametrize("endpoint", ["_search", "_msearch"])
@pytest.mark.parametrize("hanging", ["window", "count"])
def test_a_search_of_ours_that_hangs_is_given_up(server, front, shop_index, endpoint, hanging):
    answered = threading.Event()
    front.edit = lambda body, answer: (kind_of(body) == hanging and answered.wait(90), answer)[1]
    try:
        reply = search(server, shop_index, endpoint, window=18, count_all=True, timeout_ms=2000)
    finally:
        answered.set()
    assert len(reply["hits"]["hits"]) == 6
    assert "did not answer within timeout_ms" in " ".join(reply["ext"]["topiclabel"]["warnings"])


def test_the_budget_starts_when_the_page_is_there(server, front, shop_index):
    front.edit = lambda body, answer: (threading.Event().wait(2.5), answer)[1]
    assert not search(server, shop_index, "_search", window=18, timeout_ms=2000)["ext"]["topiclabel"]["partial"]


@pytest.mark.parametrize("endpoint", ["_search", "_msearch"])
@pytest.mark.parametrize("options", [b"{}", b"false"])
def test_the_users_bytes_go_on_as_they_came(server, front, shop_index, endpoint, options):
    query = b'"query" : {"query_string":{"query":1.10,"default_field":"body"}} /* \xc3\xa9 */'
    assert send(server, shop_index, endpoint, b'{ "ext":{"topiclabel":%s}, %s}' % (options, query)).status == 200
    bodies = [body.removeprefix(b"{}\n").rstrip() for body in front.bodies]
    assert b"{ %s}" % query in bodies
    assert [b'"query":1.10,' in body for body in bodies] == [True] * (2 if options == b"{}" else 1)


def test_a_deep_plain_search_may_hold_our_name(server, front, shop_index):
    body = b'{"query":{"match":{"body":"topiclabel"}},"aggs":{"a":{"max":{"field":"number"},"meta":{"a":%s}}}}'
    reply = send(server, shop_index, "_search", body := body % (b"[" * 300 + b"]" * 300))
    assert (reply.status, front.bodies) == (200, [body])
