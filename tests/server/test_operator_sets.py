"""Of the operator's topic sets, a caller gets labels, keys and what their own search yields."""

import json
import os
import signal

import pytest

from tests.support import shop
from tests.support.server import Server, wait_for
from tests.support.stand_in import Answer, stand_in

SECRET = "hushword"
BODY = {"query": shop.QUERY, "sort": ["number"]}
ALL = {"filter_query": {"query": {"match_all": {}}}}
EVERYTHING = {"keep_topics": True, "count_all": True, "compare": ["wcc"], "overview": True}


def topic(key, word, index):
    return {
        "key": key,
        "label": key.title(),
        "words": {word: 1, f"{SECRET}{key}": 1},
        "summary": SECRET,
        "origin": {"file": SECRET},
        "examples": [SECRET],
        "count": 987654,
        "hits": [{"index": index, "ids": [f"{SECRET}-{key}"]}],
    }


@pytest.fixture(scope="module")
def front(engine_url):
    with stand_in(engine_url) as front:
        yield front


@pytest.fixture(scope="module")
def server(front, shop_index, tmp_path_factory):
    folder = tmp_path_factory.mktemp("sets")
    topics = [topic("boats", "kayak", shop_index), topic("music", "violin", shop_index)]
    stored = {"format": "es-topiclabel topics", "version": 1, "fields": ["body"], "topics": topics}
    (file := folder / "shop.topics").write_text(json.dumps(stored))
    by_index = {"inline": {"topics": stored}, "by-path": {"topics": str(file)}}
    flags = ("--upstream", front.url, "--topic-set", f"shop={file}", "--timeout-ms", 50_000)
    with Server(*flags, env={"ES_TOPICLABEL_INDICES": json.dumps(by_index)}) as server:
        file.unlink()
        yield server


@pytest.fixture(autouse=True)
def _sound_engine(front):
    front.edit = lambda body, answer: answer


def told(server, method, path, value=None, **more):
    reply = server.request(method, path, value, **more)
    for secret in (SECRET, "987654"):
        assert secret not in f"{reply.data}{reply.headers}"
    return reply.json()


@pytest.fixture(params=["_search", "_msearch"])
def search(request, server, shop_index):
    def send(body=BODY, **options):
        text = json.dumps(body | {"ext": {"topiclabel": {"topics": "shop"} | options}})
        text = text if request.param == "_search" else f"{{}}\n{text}\n"
        path, headers = f"/{shop_index}/{request.param}", {"Content-Type": "application/json"}
        reply = told(server, "POST", path, body=text, headers=headers)
        return reply.get("responses", [reply])[0]

    return send


def test_a_facet_shows_nothing_else_and_its_clicks_work(search):
    first = search(**EVERYTHING)["ext"]["topiclabel"]
    counts = {"Boats": 80, "Music": 80}
    assert ({one["label"]: one["count"] for one in first["clusters"]}, first["other"]["count"]) == (counts, 80)
    for topics in ("shop", first["topic_set"]):
        click = search(topics=topics, selected=["boats"], **EVERYTHING)
        assert click["hits"]["total"]["value"] == 80
        assert {hit["_source"]["topic"] for hit in click["hits"]["hits"]} == {"kayak"}
        assert {one["label"]: one["count"] for one in click["ext"]["topiclabel"]["clusters"]} == counts


def test_an_outline_cannot_be_edited_into_a_set_that_counts_wrongly(server, search):
    outline = search(keep_topics=True)["ext"]["topiclabel"]["topic_set"]
    edit = told(server, "POST", "/_topiclabel/workbench/edit", {"topics": outline, "delete": "music"})
    edited = search(topics=outline | {"topics": outline["topics"][:1]})
    assert all("operator can edit" in reply["error"]["reason"] for reply in (edit, edited))


@pytest.mark.parametrize("more", [{"profile": True}, {"search_pipeline": {"request_processors": [ALL]}}])
def test_the_engine_is_not_asked_to_show_a_clicks_query(search, more):
    assert "could show" in search(BODY | more, selected=["boats"])["error"]["reason"]


@pytest.mark.parametrize("selected", [[], ["boats"]])
@pytest.mark.parametrize("fault", ["refusal", "shard"])
def test_the_engines_reasons_may_quote_a_query(search, front, fault, selected):
    def quoting(body, answer):
        if SECRET.encode() not in body:
            return answer
        whole, cause = json.loads(answer.body), {"type": "query_shard_exception", "reason": SECRET}
        one = whole.get("responses", [whole])[0]
        if fault == "shard":
            one["_shards"] |= {"failed": 1, "failures": [{"reason": cause}]}
        else:
            one.clear()
            one |= {"error": {"root_cause": [cause], **cause}, "status": 400}
        return Answer(json.dumps(whole).encode(), whole.get("status", 200))

    front.edit = quoting
    assert "withheld" in json.dumps(search(selected=selected, count_all=True))


def test_posted_documents_learn_nothing_by_claiming_an_id(server, shop_index):
    claimed = {"_index": shop_index, "_id": f"{SECRET}-boats", "_source": {"body": "green tea"}}
    body = {"documents": [claimed], "topics": "shop"}
    assert server.request("POST", "/_topiclabel/cluster", body).json()["clusters"] == []


@pytest.mark.parametrize("index", ["inline", "by-path"])
def test_sets_in_default_options_and_the_workbenchs_routes(server, index):
    name = told(server, "GET", f"/_topiclabel/workbench/defaults?index={index}")["defaults"]["topics"]
    assert name in told(server, "GET", "/_topiclabel/plugins")["topic_sets"]
    body = {"documents": shop.products(30), "topics": name}
    posted = told(server, "POST", "/_topiclabel/cluster", body | {"keep_topics": True})
    assert {one["key"] for one in posted["topic_set"]["topics"]} == {"boats", "music"}
    assert told(server, "POST", "/_topiclabel/workbench/discover", body)["topics"]["topics"]


def test_a_new_worker_has_the_sets_that_were_read_at_the_start(server, search):
    """Their file has gone since."""
    before = server.worker_pids()
    os.kill(before[-1], signal.SIGKILL)
    wait_for(lambda: server.worker_pids() != before)
    assert search(selected=["boats"])["hits"]["total"]["value"] == 80
