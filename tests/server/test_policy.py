"""What only the operator may set is decided for each method on its own."""

from typing import Annotated

import pytest
from pydantic import BaseModel, Field

from es_topiclabel import OptionError, TopicLabeler
from es_topiclabel.plugin import Clusterer, Labeler, OperatorOnly
from es_topiclabel.server import Settings
from es_topiclabel.server.policy import Policy


class Endpoint(BaseModel):
    url: Annotated[str, OperatorOnly] = Field("", validation_alias="address")
    retries: int = 0


class Harmless(Labeler):
    name = "harmless"
    paradigm = "data-centric"
    model: str = "small"
    url: str = ""

    def label(self, corpus, groups, request):
        return [[] for _ in groups]


class Guarded(Harmless):
    name = "guarded"
    model: Annotated[str, OperatorOnly] = "small"
    endpoint: Endpoint = Endpoint()


class Namesake(Clusterer):
    """Its parameters are filed under the same name as the guarded labeler's."""

    name = "guarded"
    paradigm = "data-centric"
    model: str = "small"

    def cluster(self, corpus, request):
        return []


def policy(**settings):
    return Policy(Settings(**settings), TopicLabeler(plugins=[Harmless, Guarded, Namesake]))


@pytest.mark.parametrize(
    "options",
    [
        {"labeler": "harmless", "params": {"model": "large"}},
        {"labeler": "harmless", "params": {"harmless": {"model": "large"}}},
        {"labeler": "guarded", "params": {"url": "a", "endpoint": {"retries": 2}}},
    ],
)
def test_another_methods_mark_refuses_nothing(options):
    assert policy().admit(options)["params"] == options["params"]


@pytest.mark.parametrize(
    "options",
    [
        {"labeler": "guarded", "params": {"model": "large"}},
        {"labeler": "harmless", "compare": ["guarded"], "params": {"model": "large"}},
        {"labeler": "external", "params": {"fallback": "guarded", "guarded": {"model": "large"}}},
        {"algorithm": "guarded", "labeler": "external", "params": {"fallback": "guarded", "model": "large"}},
        {"labeler": "guarded", "params": {"endpoint": {"address": "elsewhere"}}},
        {"params": {"minilm": {"model": "large"}}},
        {"params": {"model": "large"}},
    ],
)
def test_there_is_no_way_round_a_mark(options):
    with pytest.raises(OptionError, match="only the server's settings"):
        policy().admit(options)


def test_a_bare_parameter_does_not_reach_a_method_that_the_operator_chose():
    with pytest.raises(OptionError, match="only the server's settings"):
        policy(indices={"shop": {"labeler": "guarded"}}).admit({"params": {"model": "large"}}, "shop")


@pytest.mark.parametrize("options", [{"params": None}, {"params": {"guarded": {}}}, {"wordnet": None}])
def test_a_null_does_not_erase_the_operators_choice(options):
    defaults = {"wordnet": "words", "params": {"guarded": {"model": "ours"}}}
    assert policy(defaults=defaults).admit(options).items() >= defaults.items()


def test_the_offer_and_the_defaults_show_what_a_request_may_send():
    defaults = {
        "window": 30,
        "wordnet": "words",
        "taxonomy": "general",
        "params": {"guarded": {"model": "a", "url": "b"}},
    }
    ours = policy(defaults=defaults)
    shown = {"window": 30, "taxonomy": "general", "params": {"guarded": {"url": "b"}}}
    assert ours.defaults(None) == (shown, ["model", "wordnet"])
    assert ours.admit(shown) == ours.admit({})
    offered = {
        one["name"]: one["params"]["properties"] for plugin in ours.offer()["plugins"] for one in plugin["methods"]
    }
    assert ["model" in offered[name] for name in ("harmless", "guarded", "minilm")] == [True, False, False]
