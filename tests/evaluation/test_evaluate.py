"""`es-topiclabel evaluate`, as a user runs it."""

import json
from pathlib import Path

import numpy as np
import pytest

from es_topiclabel import TopicLabeler
from es_topiclabel.cli import app
from es_topiclabel.plugin import Clusterer, Group, Label, Labeler
from tests.methods.lists import THREE_TOPICS, installed

DOCUMENTS = [{"text": one["text"], "category": one["topic"]} for one in THREE_TOPICS]
DRUGS = {
    "id": "drugs",
    "query": "medicine",
    "language": "en",
    "documents": [{"id": n, "text": text} for n, text in enumerate(["antibiotic"] * 4 + ["vaccine"] * 2 + ["moon"])],
    "topics": [{"name": "Antibiotics in medicine", "documents": [0, 1, 2]}, {"name": "Jabs", "documents": [3, 4, 5]}],
}


class Fixed(Labeler):
    name, paradigm = "fixed", "keyword"

    def label(self, corpus, groups, request):
        texts = ("Infections", "Antibiotics", "Technology", "<img src=x> Web site")
        return [list(map(Label, texts)) for _ in groups]


class Broken(Fixed):
    name = "broken"

    def label(self, corpus, groups, request):
        raise RuntimeError("out of ideas")


class Silent(Fixed):
    name = "silent"

    def label(self, corpus, groups, request):
        return [[] for _ in groups]


class Lump(Clusterer):
    name, paradigm = "lump", "data-centric"

    def cluster(self, corpus, request):
        return [Group(np.arange(len(corpus)), [Label("kayak")])]


@pytest.fixture
def evaluate(cli, tmp_path, monkeypatch):
    """Runs the command on a file of these records, or of this CSV text."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(app, "TopicLabeler", lambda: TopicLabeler(plugins=[Fixed, Broken, Silent, Lump]))

    def run(records, *flags):
        is_sheet = isinstance(records, str)
        file = Path("judged.csv" if is_sheet else "judged.jsonl")
        file.write_text(records if is_sheet else "\n".join(map(json.dumps, records)))
        return cli("evaluate", file, *flags)

    return run


def figures(outcome):
    return {method["name"]: method["figures"] for method in outcome.json()["methods"]}


def test_figures_of_a_list_worked_out_on_paper(evaluate):
    found = figures(evaluate([DRUGS], "--methods", "stc", "--json"))["stc"]
    precision, recall = (3 * 3 / 4 + 1 / 4 + 2) / 6, (3 + 1 / 3 + 2 * 2 / 3) / 6
    expected = {"grouping": 2 / (1 / precision + 1 / recall), "naming": 6 / 7 / 2, "covered": 6 / 7, "clusters": 2}
    expected |= {"precision@1": 1 / 2, "precision@2": 1 / 4, "match@5": 1 / 2, "mrr": 1 / 2, "terms.uniqueness": 1}
    assert {name: found[name] for name in expected} == pytest.approx(expected, abs=1e-5)
    assert found["ndcg@1"] == pytest.approx(found["phrases.ndcg"], abs=1e-5)
    assert found["ndcg@2"] == pytest.approx(found["ndcg@1"] / (1 + 1 / 1.5849625), abs=1e-5)
    assert found["ms"] > 0


def test_judged_lists_inside_an_object(evaluate):
    assert evaluate([{"lists": [DRUGS, DRUGS]}], "--methods", "stc", "--json").json()["suites"][0]["lists"] == 2


def test_given_groups_score_the_labels_alone(evaluate):
    found = figures(evaluate([DRUGS], "--given", "--methods", "fixed", "--json"))["fixed"]
    assert [found[f"precision@{n}"] for n in (1, 2, 3, 4)] == pytest.approx([0, 1 / 4, 1 / 6, 1 / 8], abs=1e-5)
    assert (found["grouping"], found["naming"], found["mrr"]) == (1, 0, 1 / 4)


def test_a_labeler_earns_nothing_for_the_default_labels(evaluate):
    found = figures(evaluate(DOCUMENTS, "--given", "--methods", "silent,wcc", "--json"))
    assert (found["silent"]["naming"], found["wcc"]["naming"]) == (0, 1)


def test_keyword_precision_and_recall_by_number_of_terms(evaluate):
    records = [{"text": "plum plum plum kiwi kiwi fig", "keywords": words} for words in ("Plums; fig jam", ["tart"])]
    found = figures(evaluate(records, "--methods", "kmeans+wcc", "--json"))["kmeans+wcc"]
    assert [found[f"keyword_precision@{n}"] for n in (1, 2, 3)] == pytest.approx([1, 1 / 2, 2 / 3], abs=1e-5)
    assert [found[f"keyword_recall@{n}"] for n in (1, 2, 3)] == [1 / 4, 1 / 4, 2 / 4]
    assert "grouping" not in found


def test_by_default_every_method_that_can_run_does(evaluate):
    summary = evaluate(DOCUMENTS, "--json").json()
    assert [method["name"] for method in summary["methods"]] == [*installed("algorithm"), "lump"]
    assert summary["correlation"][0]["pairs"] == len(summary["methods"])
    assert list(figures(evaluate(DOCUMENTS, "--given", "--json"))) == [
        *installed("labeler"),
        "fixed",
        "broken",
        "silent",
    ]
    assert list(figures(evaluate(DOCUMENTS, "--algorithm", "stc", "--labeler", "wcc", "--json"))) == ["stc+wcc"]


def test_the_output_says_what_was_scored_and_ends_in_what_to_use(evaluate):
    said = " ".join(evaluate(DOCUMENTS, "--methods", "stc,kmeans+fixed", "--max-clusters", "3")[1].split())
    assert said.startswith("judged: 60 documents in 1 list, read from the field text. Only the first 3 clusters")
    for explained in ("Adjusted Rand index", "Mean reciprocal rank", "confidence The mean chance"):
        assert explained in said
    assert "NDCG" not in said
    assert "Use --algorithm stc: it has the best facets" in said
    assert said.endswith("Nearest to your judgments is stc (ari 1.00, naming 1.00).")


SEARCH = {"hits": {"hits": [{"_id": str(at), "_source": {"text": one["text"]}} for at, one in enumerate(DOCUMENTS)]}}
TEXTS = [one["text"] for one in DOCUMENTS]


@pytest.mark.parametrize(
    ("records", "lists"),
    [
        ([{"text": text} for text in TEXTS], 1),
        ([SEARCH], 1),
        ([{"query": "sea", "documents": TEXTS}] * 2, 2),
    ],
    ids=["documents", "a search", "lists"],
)
def test_own_searches_are_ranked_without_judgments(evaluate, records, lists):
    flags = ["--methods", "fixed,wcc,silent", "--json"]
    summary = evaluate(records, *flags, "--html", "report.html").json()
    assert (summary["suites"][0]["lists"], summary["suites"][0]["documents"]) == (lists, 60 * lists)
    assert summary["ranking"] == ["wcc", "fixed", "silent"]
    assert summary["advice"].startswith("Use --labeler wcc")
    assert "judgments" not in summary["advice"]


def test_the_first_figures_are_the_facets_whatever_is_hidden(evaluate):
    for name, found in figures(
        evaluate(DOCUMENTS, "--methods", "fixed,wcc", "--min-confidence", 0.7, "--json")
    ).items():
        facet = TopicLabeler(plugins=[Fixed]).cluster(TEXTS, labeler=name).measures["facet"]
        assert (found["quality"], found["confidence"]) == (facet["quality"], facet["confidence"])


@pytest.mark.parametrize(
    ("flags", "advice"),
    [
        (["--given", "--methods", "fixed,auto"], "Keep the default"),
        (["--given", "--methods", "fixed,wcc"], "Use --labeler wcc"),
        (["--given", "--methods", "fixed,silent"], "No method comes near"),
        (["--methods", "lump"], "No method comes near"),
        (["--methods", "stc"], "Only stc was run"),
    ],
)
def test_the_advice(evaluate, flags, advice):
    assert advice in evaluate(DOCUMENTS, *flags, "--json").json()["advice"]


def test_one_giant_cluster_wins_nothing(evaluate, page):
    flags = ["--methods", "lump,kmeans,bisecting_kmeans", "--params", "clusters=15", "--html", "report.html", "--json"]
    found = figures(evaluate(DOCUMENTS, *flags))
    assert found["lump"]["grouping"] > found["kmeans"]["grouping"]
    page.goto(Path("report.html").resolve().as_uri())
    assert page.get_by_text("lump lumps 100% of the documents into one cluster").is_visible()
    assert page.get_by_role("row", name="lump").locator(".best").count() == 0 < page.locator(".best").count()
    assert page.get_by_text("Adjusted Rand index").is_visible()
    assert "kmeans: it has the best facets" in page.locator(".advice").inner_text()


def test_no_method_sees_the_answers(evaluate):
    secret = {"meta": {"Section": "secret big cats"}, "keywords": "secret big cats"}
    records = [{"_source": {"text": f"{word} story", **secret}} for word in ("lion", "tiger")]
    summary = evaluate(records, "--category-field", "meta.section", "--given", "--json").json()
    assert summary["suites"][0]["example"]["topics"] == [{"label": "secret big cats", "size": 2}]
    assert "secret" not in json.dumps(summary["suites"][0]["example"]["clusters"])


def test_a_spreadsheet_or_an_envelope_scores_as_the_clean_file(evaluate):
    sheet = "Text;Category\n" + "".join(f"{one['text']}; {one['category']} \n" for one in DOCUMENTS)
    for records in (DOCUMENTS, sheet, [{"documents": DOCUMENTS}]):
        found = figures(evaluate(records, "--methods", "stc", "--max-clusters", "3", "--json"))["stc"]
        assert (found["grouping"], found["ari"], found["naming"]) == (1, 1, 1)


def test_draws_repeat_with_their_seed(evaluate):
    def draw(seed):
        flags = ["--methods", "kmeans", "--sample", "20", "--draws", "3", "--seed", seed, "--json"]
        [suite] = evaluate(DOCUMENTS, *flags).json()["suites"]
        assert (suite["lists"], suite["documents"]) == (3, 60)
        return suite["example"]

    assert draw(1) == draw(1) != draw(2)


def test_a_parameter_goes_to_the_methods_that_have_it(evaluate):
    found = figures(evaluate(DOCUMENTS, "--methods", "stc,kmeans", "--params", "clusters=2", "--json"))
    assert found["kmeans"]["clusters"] == 2 < found["stc"]["clusters"]


def test_a_failing_method_is_named_and_the_rest_are_scored(evaluate):
    status, out, err = evaluate(DOCUMENTS, "--methods", "stc+broken,lingo", "--show-measures")
    assert status == 0
    assert "stc+broken is left out. The labeler 'broken' failed: RuntimeError: out of ideas" in err
    assert "broken" not in out
    for expected in ("lingo", "grouping", "P@1", "M@5", "NDCG@3", "expressiveness", "comprehensibility"):
        assert expected in out


@pytest.mark.parametrize(
    ("records", "flags", "message"),
    [
        (DOCUMENTS, ["--category-field", "categry"], "Did you mean 'category'?"),
        (DOCUMENTS, ["--fields", "txt"], "Did you mean 'text'?"),
        (DOCUMENTS, ["--methods", "lingoo"], "Did you mean 'lingo'?"),
        (DOCUMENTS, ["--methods", "stc+wc"], "Did you mean 'wcc'?"),
        (DOCUMENTS, ["--methods", "stc", "--params", "k=2"], "parameter of stc"),
        (DOCUMENTS, ["--methods", "broken"], "out of ideas"),
        (DOCUMENTS, ["--html", "judged.jsonl"], "would be overwritten"),
        (DOCUMENTS, ["--html", "absent/report.html"], "cannot be written"),
        ([DRUGS], ["--sample", "3"], "already holds lists"),
        ([{"text": "Plums", "keywords": "plum"}], ["--given"], "needs true topics"),
        (
            [DRUGS, {**DRUGS, "topics": [{"name": "Lost", "documents": [99]}]}],
            [],
            "list 2: the topic 'Lost' names '99'",
        ),
        ([{**DRUGS, "topics": [{"documents": [1]}]}], [], "list 1, at topics.0.name"),
    ],
)
def test_a_mistake_is_named(evaluate, records, flags, message):
    status, out, err = evaluate(records, *flags)
    assert (status, out) == (1, "")
    assert message in err


def test_the_report_shows_the_figures_and_keeps_labels_as_text(evaluate, page):
    name = "<script>document.title = 'taken'</script> kayak"
    records = [{**one, "category": one["category"].replace("kayak", name), "keywords": "tide"} for one in DOCUMENTS]
    found = figures(evaluate(records, "--methods", "stc,lingo,kmeans+fixed,broken", "--html", "report.html", "--json"))
    page.goto(Path("report.html").resolve().as_uri())

    assert page.title() == "Evaluation of judged"
    assert page.get_by_text(name).is_visible()
    assert page.get_by_text("out of ideas").is_visible()
    row = page.get_by_role("table", name="Overview").get_by_role("row", name="lingo")
    assert row.get_by_role("cell").first.inner_text() == f"{found['lingo']['quality']:.3f}"
    for title in ("Precision@N", "Match@N", "NDCG@N", "Keyword precision", "Keyword recall"):
        assert page.get_by_role("img", name=title).locator("circle").count() == 3 * 5
    page.set_viewport_size({"width": 380, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") <= 380
