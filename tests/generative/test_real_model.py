"""Against llama.cpp with a model that is too small to name well."""

import pytest

from es_topiclabel import OptionError
from tests.generative.stand_in import HITS, topics
from tests.support.language_model import MODEL, llama_server

KEY = "test-key"


@pytest.fixture(scope="module")
def options(network):
    with llama_server(KEY) as url:
        params = {"base_url": url, "model": MODEL, "hits_per_cluster": 2, "max_seconds": 600}
        yield {"group_by": "topic", "labeler": "llm", "params": params}


def test_the_answer_follows_the_schema_and_every_shown_name_passed_the_check(options, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    result = topics.cluster(HITS, **options)
    assert "llm_failed" not in result.warning_codes
    assert result.usage["prompt_tokens"] > result.usage["completion_tokens"] > 0
    assert result.usage["llm_calls"] == 1
    for cluster, default in zip(result.clusters, topics.cluster(HITS, group_by="topic").clusters, strict=True):
        origin = cluster.labels[0].origin
        if origin["source"] == "llm":
            assert cluster.label == default.label or cluster.labels[0].score >= 0.3
        else:
            assert cluster.label == default.label
    assert topics.cluster(HITS, **options).usage == {"llm_cached_answers": 1}


def test_it_writes_a_facet_in_one_call_or_the_default_comes(options, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    result = topics.cluster(HITS, algorithm="llm", max_clusters=3, params=options["params"] | {"hits_per_call": 12})
    assert (result.usage["llm_calls"], "llm_failed" in result.warning_codes) == (1, False)
    sources = {(cluster.labels[0].origin or {}).get("source") for cluster in result.clusters}
    assert sources == {"llm"} or (sources and "llm_name_rejected" in result.warning_codes)


def test_a_wrong_key_is_an_error(options, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "another-key")
    with pytest.raises(OptionError, match="refused the key"):
        topics.cluster(HITS, **options)
