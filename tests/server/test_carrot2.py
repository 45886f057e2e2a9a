"""Carrot2's two protocols."""

import json
import math

import pytest

from tests.support import shop
from tests.support.engine import call, temporary_index
from tests.support.server import Server

SEARCH = {"query": shop.QUERY, "size": 60}
MAPPING = {"title": ["_source.title"], "content": ["_source.body"]}
DOCUMENTS = [{"title": one["title"], "my notes^": one["body"].split(". ")} for one in shop.products(30)]


@pytest.fixture
def search(proxy, index):
    def post(target=index, **keys):
        body = {"search_request": SEARCH, "query_hint": "offer", "field_mapping": MAPPING, **keys}
        return proxy.request("POST", f"/{target}/_search_with_clusters", body)

    return post


def labels(reply):
    return [cluster["label"].lower() for cluster in reply.json()["clusters"]]


@pytest.mark.parametrize("algorithm", ["Lingo", "STC", "Bisecting K-Means", "lingo", "stc", "kmeans", "auto"])
def test_the_reply_is_the_search_with_clusters_and_info(search, each_engine_url, index, algorithm):
    reply = search(algorithm=algorithm, language="English", unknown_key=1, max_hits=None).json()
    assert list(reply)[-2:] == ["clusters", "info"]
    clusters, info = reply.pop("clusters"), reply.pop("info")
    assert shop.engine_part(reply) == shop.engine_part(call("POST", f"{each_engine_url}/{index}/_search", SEARCH))
    assert [cluster["id"] for cluster in clusters] == list(range(1, len(clusters) + 1))
    assert len(clusters) >= 3
    for cluster in clusters:
        assert list(cluster) == ["id", "score", "label", "phrases", "documents"]
        assert cluster["label"] == ", ".join(cluster["phrases"])
        assert set(cluster["documents"]) <= {hit["_id"] for hit in reply["hits"]["hits"]}
    assert all(info.pop(f"{span}-millis").isdecimal() for span in ("search", "clustering", "total"))
    assert info == {"algorithm": algorithm, "max-hits": "", "languages": "English"}


@pytest.mark.parametrize(
    ("keys", "kept"), [({"max_hits": "2"}, 2), ({"max_hits": " "}, 60), ({"include_hits": False}, 0)]
)
def test_hits_are_cut_after_clustering(search, keys, kept):
    reply = search(**keys).json()
    assert (len(reply["hits"]["hits"]), reply["hits"]["total"]["value"]) == (kept, 240)
    assert reply["clusters"] == search().json()["clusters"]


def test_a_mapped_field_that_no_hit_shows_is_named(search):
    reply = search(field_mapping=MAPPING | {"title": ["_source.titel"]}).json()
    assert reply["clusters"]
    assert reply["info"]["warnings"] == "No hit of the search shows the mapped field '_source.titel'."


def test_the_ungrouped_group_is_last_even_when_empty(search):
    reply = search(search_request={"query": {"match_none": {}}}, create_ungrouped=True).json()
    name = "Ungrouped documents"
    assert reply["clusters"] == [{"id": 1, "score": 0.0, "label": name, "phrases": [name], "other_topics": True}]
    assert reply["info"]["languages"] == ""


def test_get_with_url_parameters_and_a_type(proxy, index):
    url = (
        f"/{index}/_doc/_search_with_clusters?q=offer&size=30&field_mapping_title=_source.title,_source.body&max_hits=1"
    )
    reply = proxy.request("GET", url + "&filter_path=clusters.documents,hits.hits._id").json()
    assert (list(reply), len(reply["hits"]["hits"])) == (["hits", "clusters"], 1)
    assert len({one for cluster in reply["clusters"] for one in cluster["documents"]}) == 30


def test_highlights_fields_and_upper_case_mappings(search):
    request = SEARCH | {"_source": False, "fields": ["title"], "highlight": {"fields": {"body": {}}}}
    for mapping in ({"TITLE": "fields.title"}, {"content": ["highlight.body"]}):
        assert "kayak" in " ".join(labels(search(search_request=request, field_mapping=mapping)))


def test_languages_and_sites(search, each_engine_url):
    english = {"text": "The green tea is brewed", "language": "English", "url": "https://tea.example/a"}
    german = {"text": "Der Kühlschrank ist leise", "language": "de", "url": "https://kalt.example/b"}
    mapping = {"content": "_source.text", "language": "_source.language", "url": "_source.url"}
    with temporary_index(each_engine_url, [english, german] * 5) as name:
        assert search(name, search_request={}, field_mapping=mapping).json()["info"]["languages"] == "English, German"
        by_url = search(name, search_request={}, field_mapping=mapping, algorithm="byurl")
    assert sorted(labels(by_url)) == ["kalt.example", "tea.example"]


@pytest.mark.parametrize(
    "keys",
    [
        {"attributes": {"desiredClusterCount": 2}},
        {"attributes": {"maxClusters": 2.0}, "algorithm": "STC"},
        {"attributes": {"clusterCount": 2, "maxIterations": 999}, "algorithm": "Bisecting K-Means"},
        {
            "attributes": {
                "maxClusters": 2,
                "mergeThreshold": 1,
                "maxBaseClusters": 5000,
                "ignoreWordIfInHigherDocsPercent": 0.5,
            },
            "algorithm": "STC",
        },
        {
            "attributes": {
                "desiredClusterCount": 2,
                "matrixReducer": {"factorizationFactory": {"@type": "PartialSingularValueDecompositionFactory"}},
            }
        },
        {
            "attributes": {
                "LingoClusteringAlgorithm.desiredClusterCountBase": "2",
                "LingoClusteringAlgorithm.scoreWeight": "0.5",
            }
        },
    ],
)
def test_counts_are_limits(search, keys):
    reply = search(**keys)
    assert len(labels(reply)) == 2
    assert "warnings" not in reply.json()["info"]


@pytest.mark.parametrize(
    "dictionaries",
    [
        {"labelFilters": [{"glob": ["* kayak *"]}]},
        {"labelFilters": [{"glob": ["? KAYAK", "kayak", "kayak +"]}]},
        {"labelFilters": [{"regexp": ["(?i)kay.k"]}]},
        {"wordFilters": [{"exact": ["kayak"]}]},
    ],
)
def test_dictionaries(search, dictionaries):
    assert "kayak" in " ".join(labels(search()))
    assert "kayak" not in " ".join(labels(search(attributes={"dictionaries": dictionaries})))


def test_score_weight_orders_the_clusters(search):
    for weight, key in ((0, lambda one: len(one["documents"])), (1, lambda one: one["score"])):
        clusters = search(attributes={"scoreWeight": weight}).json()["clusters"]
        assert clusters == sorted(clusters, key=key, reverse=True)


def test_an_attribute_without_effect_is_reported(search):
    reply = search(attributes={"matrixBuilder": {"maximumMatrixSize": 9000, "boostFields": ["title"]}})
    assert reply.json()["info"]["warnings"] == "These attributes have no effect: matrixBuilder.maximumMatrixSize."
    assert "maximumMatrixSize" in reply.headers["Warning"]


@pytest.mark.parametrize(
    ("keys", "reason"),
    [
        ({"query_hint": None}, "'query_hint' is required"),
        ({"field_mapping": {"heading": ["_source.title"]}}, "must map"),
        ({"field_mapping": {"title": ["title"]}}, "must start with"),
        ({"algorithm": "LINGO"}, "No such algorithm: LINGO"),
        ({"max_hits": "many"}, "max_hits"),
        ({"max_hits": -1}, "max_hits"),
        ({"language": "Klingon"}, "Unknown language"),
        ({"attributes": {"desiredClusterCont": 5}}, "Did you mean 'desiredClusterCount'"),
        ({"attributes": {"desiredClusterCount": 1}}, "from 2 to 100"),
        ({"attributes": {"desiredClusterCount": 5}, "algorithm": "STC"}, "Unrecognized extra attributes"),
        ({"attributes": {"dictionaries": {"labelFilters": [{"glob": ["*"]}]}}}, "only wildcards"),
        ({"search_request": {"query": {"nonsense": {}}}}, "unknown query"),
    ],
)
def test_mistakes_are_a_400(search, keys, reason):
    reply = search(**keys)
    assert reply.status == 400
    assert reason in reply.json()["error"]["reason"]


@pytest.fixture(scope="module")
def dcs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("templates")
    (folder / "01 - few.json").write_text(
        '{"algorithm": "STC", "language": "English", /* two */ "parameters": {"maxClusters": 2}}'
    )
    with Server("--templates", folder) as server:
        yield server


def test_lists(dcs):
    assert dcs.request("GET", "/_algorithms").json() == {"algorithms": ["Lingo", "STC", "Bisecting K-Means"]}
    reply = dcs.request("GET", "/service/list/")
    assert reply.headers["Access-Control-Allow-Origin"] == "*"
    assert list(reply.json()["algorithms"]) == ["Bisecting K-Means", "Lingo", "STC"]
    assert {"English", "German", "Turkish"} <= set(reply.json()["algorithms"]["STC"])
    assert list(reply.json()["templates"]) == ["frontend-default", "lingo", "stc", "bkmeans", "few"]
    assert reply.json()["templates"]["few"] == {"language": "English", "algorithm": "STC"}


@pytest.mark.parametrize("template", ["frontend-default", "stc", "bkmeans"])
def test_dcs_clusters_every_field(dcs, template):
    body = json.dumps({"documents": DOCUMENTS, "parameters": {"queryHint": "offer"}})
    reply = dcs.request("POST", f"/service/cluster?template={template}&serviceInfo", body=body)
    assert "Warning" not in reply.headers
    assert list(reply.json()["serviceInfo"]) == ["clusteringTimeMillis", "requestHandlingTimeMillis"]
    clusters = reply.json()["clusters"]
    assert all(list(cluster) == ["labels", "documents", "clusters", "score"] for cluster in clusters)
    assert all(len({position % 3 for position in cluster["documents"]}) == 1 for cluster in clusters)


def test_dcs_passes_over_text_after_the_object(dcs):
    body = json.dumps({"documents": DOCUMENTS})
    plain, trailed = (
        dcs.request("POST", "/service/cluster?template=stc", body=body + tail) for tail in ("", '\n}" end')
    )
    assert trailed.json() == plain.json()
    assert plain.json()["clusters"]


def test_a_request_overrides_its_template(dcs):
    def clusters(**body):
        reply = dcs.request("POST", "/service/cluster?template=few&serviceInfo=1", body).json()
        assert list(reply) == ["clusters"]
        return len(reply["clusters"])

    assert (clusters(), clusters(documents=DOCUMENTS)) == (0, 2)
    assert clusters(documents=DOCUMENTS, parameters={"maxClusters": 1}) == 1


@pytest.mark.parametrize(
    ("query", "body", "message"),
    [
        ("template=none", {}, "Template not available: none"),
        ("", {"docs": []}, "Could not parse request body."),
        ("template=stc", {"documents": [{"year": 1999}]}, "Could not parse request body."),
        ("", {}, "Algorithm must not be empty."),
        ("", {"algorithm": "Magic"}, "Algorithm not available: Magic"),
        ("", {"algorithm": "STC", "parameters": {"a": 1, "b": 2}}, "Unrecognized extra attributes with keys: a, b"),
        (
            "template=stc",
            {"parameters": {"maxClusters": math.pi}},
            "The attribute 'maxClusters' must be a whole number",
        ),
        ("", {"algorithm": "STC"}, "Clustering language must not be empty."),
        ("template=stc", {"language": "Klingon"}, "Language not available: Klingon"),
    ],
)
def test_dcs_errors(dcs, query, body, message):
    reply = dcs.request("POST", f"/service/cluster?{query}", body)
    assert (reply.status, reply.json()["type"]) == (400, "BAD_REQUEST")
    assert reply.json()["message"].startswith(message)


def test_a_search_too_large_to_parse_is_passed_on(search):
    large = {"bool": {"must": shop.QUERY, "must_not": [{"terms": {"number": [-1] * 60_000}}] * 4}}
    assert labels(search(search_request=SEARCH | {"query": large})) == labels(search())
