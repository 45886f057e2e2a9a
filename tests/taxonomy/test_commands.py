import json

import pytest

from tests.support.engine import temporary_index
from tests.taxonomy.topics import EXAMPLES, UNSEEN, grouped


@pytest.fixture
def run(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda line: cli(*line.split())


def test_build_show_and_use(run, tmp_path):
    marked = [{**one, "category": one["category"].replace("Science", "[bold]\x1b[31mScience")} for one in EXAMPLES]
    (tmp_path / "examples.json").write_text(json.dumps(marked))
    (tmp_path / "hits.json").write_text(json.dumps(grouped(UNSEEN["Wine"], UNSEEN["Tennis"])))
    assert "Held-out accuracy" in run("taxonomy build examples.json --out my.taxonomy --classifier svm").out

    shown = run("taxonomy show my.taxonomy").out
    assert "── Wine  10 documents, " in shown
    assert "[bold]Science" in shown
    assert "Wine" not in run("taxonomy show my.taxonomy --depth 1").out
    summary = json.loads(run("taxonomy show my.taxonomy --json").out)
    assert (summary["built_with"]["classifier"], summary["concepts"][2]["path"]) == ("svm", ["Food", "Wine"])
    assert "Food > Wine" in run("cluster hits.json --group-by group --taxonomy my.taxonomy").out


def test_the_general_taxonomy_can_be_shown(run):
    assert "── tennis" in run("taxonomy show general").out.lower()


def test_build_from_an_index(run, tmp_path, engine_url, built):
    documents = [{"section": one["category"], "body": one["text"]} for one in EXAMPLES]
    taxonomy = built(documents, category_field="section", text_fields="body")
    with temporary_index(engine_url, documents) as index:
        run(f"taxonomy build {engine_url} --index {index} --category-field section --text-fields title,body --out it")
    assert (tmp_path / "it").read_bytes() == taxonomy.read_bytes()


def test_a_build_says_how_deep_its_documents_suffice(run, tmp_path):
    deep = [{**one, "category": f"{one['category']}/Shelf {at}"} for at, one in enumerate(EXAMPLES)]
    (tmp_path / "deep.json").write_text(json.dumps(deep))
    said = " ".join(run("taxonomy build deep.json --out it").err.split())
    assert "too few to learn 50 categories" in said
    assert "With 'max_depth' 2 there would be 5 categories" in said


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("build paths.txt --out paths.txt", "would be overwritten"),
        ("build paths.txt --out absent/out", "a folder that exists"),
        ("show paths.txt", "no built taxonomy"),
    ],
)
def test_a_mistake_is_one_line_and_loses_nothing(run, tmp_path, line, message):
    (tmp_path / "paths.txt").write_text("Food/Wine\nFood/Baking\n")
    outcome = run(f"taxonomy {line}")
    assert (outcome.status, outcome.err.count("\n")) == (1, 1)
    assert message in outcome.err
    assert (tmp_path / "paths.txt").read_text() == "Food/Wine\nFood/Baking\n"
