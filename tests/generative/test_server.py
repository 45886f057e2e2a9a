"""The labeler behind `es-topiclabel serve`."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.generative.stand_in import HITS, NAMES, StandIn, naming
from tests.support.server import Server, wait_for


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    settings = tmp_path_factory.mktemp("llm") / "server.toml"
    with StandIn("served-model") as model:
        settings.write_text(
            '[defaults.params.llm]\nbase_url = "{base_url}"\nmodel = "{model}"'.format_map(model.params)
        )
        with Server("--config", settings) as server:
            yield server, model


def post(server, **options):
    options = {"fields": ["text"], "group_by": "topic", **options}
    return server.request("POST", "/_topiclabel/cluster", {"documents": HITS, **options})


def test_the_only_worker_serves_others_while_a_request_waits_for_the_model(served):
    (server, model), other_is_served = served, threading.Event()
    model.reply = lambda body: other_is_served.wait(30) and naming()(body)
    with ThreadPoolExecutor() as threads:
        waiting = threads.submit(post, server, labeler="llm", params={"max_words": 4})
        wait_for(lambda: model.bodies or waiting.done())
        assert len(post(server).json()["clusters"]) == 3
        assert not waiting.done()
        other_is_served.set()
    assert {cluster["label"] for cluster in waiting.result().json()["clusters"]} == set(NAMES.values())


@pytest.mark.parametrize("name", ["base_url", "model", "prompt", "api_key_variable", "extra_body", "max_seconds"])
def test_a_request_cannot_set_what_is_the_operators(served, name):
    server, model = served
    for params in ({name: model.params["base_url"]}, {"llm": {name: model.params["base_url"]}}):
        refusal = post(server, labeler="llm", params=params)
        assert (refusal.status, "only the server's settings" in refusal.data.decode()) == (400, True)
