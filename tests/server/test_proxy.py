"""Through the proxy, a real engine's replies stay its own."""

import gzip
import json
from urllib.parse import quote, urlencode

import pytest
import urllib3

from tests.support import shop
from tests.support.clients import first_calls
from tests.support.engine import call, is_elasticsearch, temporary_index
from tests.support.shop import QUERY, TOPICS, engine_part

JSON = {"Content-Type": "application/json"}
NDJSON = {"Content-Type": "application/x-ndjson"}


def asking(body=None, **options):
    return {**(body or {}), "ext": {"topiclabel": options}}


def lines(*values):
    return "".join(f"{'' if value is None else json.dumps(value)}\n" for value in values)


@pytest.mark.parametrize("name", shop.VARIED_SEARCHES)
def test_a_search_is_the_engines_own_apart_from_our_key(proxy, each_engine_url, index, name):
    body, params = shop.VARIED_SEARCHES[name]
    path = f"/{index}/_search?{urlencode(params)}"
    expected = engine_part(call("POST", each_engine_url + path, body))
    plain, reply = call("POST", proxy.url + path, body), call("POST", proxy.url + path, asking(body, count_all=True))
    assert engine_part(plain) == engine_part(reply) == expected
    assert "ext" not in plain
    result = reply["ext"]["topiclabel"]
    assert (result["warnings"], shop.members(result)) == ([], set(range(100)))
    assert shop.topics_found(result) == set(TOPICS)
    assert all("count" in cluster for cluster in result["clusters"])


@pytest.mark.parametrize(
    ("method", "path", "body"),
    [
        ("GET", "/", None),
        ("HEAD", "/INDEX", None),
        ("HEAD", "/missing", None),
        ("GET", "/INDEX/", None),
        ("GET", "/INDEX/_doc/1?format=yaml", None),
        ("GET", "/INDEX/_doc/a%2Fb%20c", None),
        ("GET", "/_cat/indices/INDEX?h=index,docs.count", None),
        ("GET", "/INDEX/_count", json.dumps({"query": QUERY})),
        ("GET", "/%3Cmissing-%7Bnow%2Fd%7D%3E/_search", "{}"),
        (
            "GET",
            "/INDEX/_search?filter_path=hits&source_content_type=application/json&source=" + quote('{"size":1}'),
            None,
        ),
        ("POST", "/INDEX/_search?filter_path=hits", '{"query": {"match": {"body": "topiclabel"}}}'),
        ("POST", "/INDEX/_search", '{"ext": {"topiclabel": '),
        ("POST", "/INDEX/_search?filter_path=hits", '{"size": 1 /* a comment */}'),
        ("OPTIONS", "/INDEX/_count", None),
        ("DELETE", "/INDEX/_search", None),
    ],
)
def test_other_requests_pass_byte_for_byte(proxy, each_engine_url, index, method, path, body):
    ours, theirs = (
        urllib3.request(method, url + path.replace("INDEX", index), body=body, headers=JSON if body else {})
        for url in (proxy.url, each_engine_url)
    )
    assert (ours.status, ours.data) == (theirs.status, theirs.data)
    if method == "HEAD":  # Elasticsearch says how it would frame the body that it does not send.
        theirs.headers.discard("Transfer-Encoding")
    assert ours.headers == theirs.headers


@pytest.mark.parametrize("path", ["/%3Cmissing-%7Bnow%2Fd%7D%3E/_search", "/_search?nonsense=1", "/_search?from=10001"])
def test_the_engines_errors_come_back_as_they_are(proxy, each_engine_url, index, path):
    path = path if "missing" in path else f"/{index}{path}"
    ours, theirs = proxy.request("POST", path, asking()), urllib3.request("POST", each_engine_url + path, json={})
    assert (ours.status, ours.data) == (theirs.status, theirs.data)
    assert ours.status >= 400


def test_bulk_is_streamed_in_chunks_and_gzip(proxy, each_engine_url):
    bulk = lines(*[{"index": {}}, {"text": "word " * 200, "ext": {"topiclabel": 1}}] * 1000).encode()
    with temporary_index(each_engine_url, []) as name:
        for body, more in (
            (bulk, {}),
            (iter([bulk[:9], bulk[9:]]), {}),
            (gzip.compress(bulk), {"Content-Encoding": "gzip"}),
        ):
            reply = proxy.request("POST", f"/{name}/_bulk?refresh=true", body=body, headers=NDJSON | more)
            assert reply.json()["errors"] is False
        assert call("GET", f"{each_engine_url}/{name}/_count")["count"] == 3000
        assert len(proxy.request("GET", f"/{name}/_search?size=3000").json()["hits"]["hits"]) == 3000


@pytest.mark.parametrize("body", [{"query": QUERY}, asking({"query": QUERY})])
def test_gzip_both_ways(proxy, index, body):
    headers = JSON | {"Content-Encoding": "gzip", "Accept-Encoding": "zstd, br, gzip"}
    reply = proxy.request("POST", f"/{index}/_search", body=gzip.compress(json.dumps(body).encode()), headers=headers)
    assert reply.headers["Content-Encoding"] == "gzip"
    assert (len(reply.json()["hits"]["hits"]), "ext" in reply.json()) == (10, "ext" in body)


def test_a_scroll_loses_no_hit(proxy, index):
    reply, seen = call("POST", f"{proxy.url}/{index}/_search?scroll=10s", asking({"size": 70})), []
    assert reply["ext"]["topiclabel"]["clusters"]
    while reply["hits"]["hits"]:
        seen += [hit["_id"] for hit in reply["hits"]["hits"]]
        reply = call("POST", f"{proxy.url}/_search/scroll", {"scroll": "10s", "scroll_id": reply["_scroll_id"]})
    assert sorted(map(int, seen)) == list(range(240))


def test_paging_through_a_point_in_time(proxy, index):
    opened = proxy.request("POST", f"/{index}/_search/point_in_time?keep_alive=30s").json()
    pit = opened.get("pit_id") or call("POST", f"{proxy.url}/{index}/_pit?keep_alive=30s")["id"]
    body, seen = {"size": 90, "sort": ["number"], "pit": {"id": pit}}, []
    while hits := (reply := call("POST", f"{proxy.url}/_search", asking(body, count_all=True)))["hits"]["hits"]:
        assert shop.topics_found(reply["ext"]["topiclabel"]) == set(TOPICS)
        assert not reply["ext"]["topiclabel"]["warnings"]
        seen += [hit["sort"][0] - 2**62 for hit in hits]
        body |= {"search_after": hits[-1]["sort"], "pit": {"id": reply["pit_id"]}}
    assert seen == list(range(240))


def test_values_keep_their_spelling(proxy, each_engine_url):
    source = '{"price":19.90,"huge":123456789012345678901234567890,"half":"\\ud83d cut","ext":"pdf"}'
    with temporary_index(each_engine_url, [], mappings={"dynamic": False}) as name:
        proxy.request("PUT", f"/{name}/_doc/1?refresh=true", body=source, headers=JSON)
        single = proxy.request("POST", f"/{name}/_search", asking())
        multi = proxy.request("POST", f"/{name}/_msearch", body=lines({}, asking()), headers=NDJSON)
    assert source.encode() in single.data
    assert source.encode() in multi.data
    assert len(single.json()["ext"]["topiclabel"]["unassigned"]) == 1


def test_a_date_math_index_and_get_with_a_body(proxy, index):
    reply = proxy.request("GET", f"/{quote(f'<{index}*{{now/d{{-}}}}>', safe='')},{index}/_search?pretty", asking())
    assert shop.topics_found(reply.json()["ext"]["topiclabel"]) == set(TOPICS)


def test_another_format_gets_the_hits_and_a_warning(proxy, index):
    reply = proxy.request("POST", f"/{index}/_search?format=yaml", asking())
    assert reply.data.startswith(b"---")
    assert "JSON replies only" in reply.headers["Warning"]


@pytest.mark.parametrize(("value", "wanted"), [(True, True), ({}, True), (False, False), (None, False)])
def test_switching_on_and_off(proxy, index, value, wanted):
    assert ("ext" in call("POST", f"{proxy.url}/{index}/_search", {"ext": {"topiclabel": value}})) == wanted


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ({"windw": 5}, "Did you mean 'window'"),
        ({"window": 10_001}, "Invalid option 'window'"),
        ({"algorithm": "kmean"}, "Did you mean 'kmeans'"),
        ({"banned_labels": ["/(/"]}, "invalid RE2"),
        ("yes", "must be a JSON object"),
    ],
)
def test_a_wrong_option_is_a_400_in_the_engines_shape(proxy, index, options, reason):
    reply = proxy.request("POST", f"/{index}/_search", {"ext": {"topiclabel": options}})
    assert reply.status == reply.json()["status"] == 400
    assert reason in reply.json()["error"]["root_cause"][0]["reason"]


def test_a_window_beyond_the_indexs_limit_is_no_400(proxy, each_engine_url):
    with temporary_index(each_engine_url, shop.products(60), settings={"max_result_window": 30}) as name:
        single = call("POST", f"{proxy.url}/{name}/_search", asking())
        multi = proxy.request("POST", f"/{name}/_msearch", body=lines({}, asking()), headers=NDJSON).json()
    for reply in (single, *multi["responses"]):
        assert len(shop.members(reply["ext"]["topiclabel"])) == 30


@pytest.mark.parametrize("start", ["", "\n"])
def test_msearch_items_succeed_and_fail_alone(proxy, each_engine_url, index, start):
    def send(url, mark):
        items = [{}, mark({"size": 1}), None, mark({"size": 2}, window=30), {"index": index}, {"size": 3}]
        items += [{"index": "missing"}, mark({}), {}, mark({}, algorithm="nonsense")]
        # OpenSearch passes over a blank first line, and Elasticsearch takes it for the first header.
        body = start + lines(*items[bool(start) and is_elasticsearch(each_engine_url) :])
        return urllib3.request("POST", f"{url}/{index}/_msearch", body=body, headers=NDJSON)

    ours, theirs = send(proxy.url, asking), send(each_engine_url, lambda body, **_: body)
    assert ours.status == theirs.status == 200
    *items, wrong = ours.json()["responses"]
    assert list(map(engine_part, items)) == list(map(engine_part, theirs.json()["responses"][:-1]))
    assert [len(shop.members(item["ext"]["topiclabel"])) if "ext" in item else None for item in items] == [
        100,
        30,
        None,
        None,
    ]
    assert (wrong["status"], wrong["error"]["type"]) == (400, "illegal_argument_exception")


def test_msearch_with_filter_path(proxy, index):
    body = lines({}, {"size": 0}, {}, asking({"size": 1}))
    path = f"/{index}/_msearch?filter_path=responses.hits.hits._id,responses.ext.*.language"
    assert proxy.request("POST", path, body=body, headers=NDJSON).json() == {
        "responses": [{"hits": {"hits": [{"_id": "0"}]}, "ext": {"topiclabel": {"language": "en"}}}]
    }


def test_long_documents_are_cut_and_the_reply_says_so(proxy, each_engine_url):
    documents = [{"body": product["body"] * 600} for product in shop.products(60)]
    with temporary_index(each_engine_url, documents) as name:
        result = call("POST", f"{proxy.url}/{name}/_search", asking({"size": 0}, timeout_ms=50_000))["ext"][
            "topiclabel"
        ]
    assert "was cut" in result["warnings"][0]
    assert shop.topics_found(result) == set(TOPICS)


def test_opensearch_py(proxy, index):
    assert first_calls("proxy", proxy.url, index) == [(3, set(shop.TOPICS))] * 3


def test_the_media_type_may_be_in_any_case(proxy, index):
    headers = {"Content-Type": "Application/JSON"}
    reply = proxy.request("POST", f"/{index}/_search", {"ext": {"topiclabel": {}}}, headers=headers)
    assert reply.json()["ext"]["topiclabel"]["clusters"]
