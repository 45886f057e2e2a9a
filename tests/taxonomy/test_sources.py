import gzip
import json
import tarfile
from dataclasses import replace

import pandas as pd
import pytest

from es_topiclabel import InputError, OptionError
from es_topiclabel_external import Taxonomy, build_taxonomy
from tests.taxonomy.topics import EXAMPLES, UNSEEN

TREE = [
    "Food",
    "Food/Baking",
    "Food/Wine",
    "Science",
    "Science/Astronomy",
    "Sports",
    "Sports/Football",
    "Sports/Tennis",
]
SMALL_TREE = ["Food", "Food/Crème brûlée", "Food/Wine"]


def paths(taxonomy):
    return ["/".join(concept.path) for concept in taxonomy.concepts]


def concept(taxonomy, name):
    return next(one for one in taxonomy.concepts if one.name == name)


@pytest.fixture
def saved(tmp_path):
    def save(name, text, encoding="utf-8"):
        data = text.encode(encoding)
        (tmp_path / name).write_bytes(gzip.compress(data) if name.endswith(".gz") else data)
        return tmp_path / name

    return save


def test_documents_give_the_same_file_however_they_are_saved(built, taxonomy, saved):
    table = pd.DataFrame(EXAMPLES)
    spreadsheet = table.rename(columns=str.title).to_csv(sep=";", index=False, lineterminator="\r\n")
    nested = [{"meta": {"path": one["category"].replace("/", " > ")}, "body": one["text"]} for one in EXAMPLES]
    files = [
        built(table),
        built(saved("a.jsonl.gz", "\n".join(map(json.dumps, EXAMPLES)))),
        built(saved("a.json", json.dumps({"documents": EXAMPLES}))),
        built(saved("a.csv", spreadsheet, "utf-16")),
        built(nested, category_field="meta.path", text_fields="body"),
        built([{**one, "category": one["category"].split("/")} for one in EXAMPLES], list_is_path=True),
        built([{**one, "category": [one["category"], one["category"].split("/")[0]]} for one in EXAMPLES]),
        built([*EXAMPLES, {"text": "No category"}, {"category": "Sports/Tennis", "text": None, "id": 7}]),
    ]
    for file in files:
        # Only the name and the spelling of the category field may differ.
        replace(Taxonomy.load(file), category_field=Taxonomy.load(taxonomy).category_field).save(file)
        assert file.read_bytes() == taxonomy.read_bytes()


def test_a_branch_or_the_top_levels_can_be_chosen():
    assert paths(build_taxonomy(EXAMPLES)) == TREE
    assert paths(build_taxonomy(EXAMPLES, under="food")) == TREE[:3]
    top = build_taxonomy(EXAMPLES, max_depth=1)
    assert [(one.name, one.documents) for one in top.concepts] == [("Food", 20), ("Science", 10), ("Sports", 20)]


@pytest.mark.parametrize(
    ("name", "text", "description"),
    [
        ("a.csv", "path,description\nFood/Wine,From grapes\nFood/Crème brûlée,\n", "From grapes"),
        ("a.csv", "Category;Description;Owner\nFood > Wine;From grapes;x\nFood > Crème brûlée;;y\n", "From grapes"),
        ("a.csv", "Food/Wine,From grapes\nFood/Crème brûlée,A dessert\n", "From grapes"),
        ("a.csv", "path\nFood/Wine\nFood/Crème brûlée\n", ""),
        ("a.csv", "Food\nFood/Wine\nFood/Crème brûlée\n", ""),
        ("a.csv", "Food/Wine\nFood/Crème brûlée\n", ""),
        ("a.txt", "# Version 3\nFood > Wine\n\nFood > Crème brûlée\n", ""),
    ],
)
def test_a_table_of_paths(saved, name, text, description):
    taxonomy = build_taxonomy(saved(name, text))
    assert (paths(taxonomy), taxonomy.accuracy) == (SMALL_TREE, None)
    assert concept(taxonomy, "Wine").description == description


SKOS = """
@prefix skos: <http://www.w3.org/2004/02/skos/core#> .
@prefix xl: <http://www.w3.org/2008/05/skos-xl#> .
@prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix : <urn:example:> .
:scheme a skos:ConceptScheme ; skos:prefLabel "Menu"@en .
:food skos:prefLabel "Food"@en-GB, "Essen"@de ; skos:narrower :custard .
:drink skos:prefLabel "Drink"@en ; skos:broader :food ; owl:deprecated true .
:wine skos:prefLabel "Wine"@en, "Wein"@de ; skos:broader :drink ; skos:definition "From grapes"@en .
:custard xl:prefLabel [ xl:literalForm "Crème brûlée" ] .
"""


@pytest.mark.parametrize(("name", "syntax"), [("a.ttl", "turtle"), ("a.rdf", "xml"), ("a.nt.gz", "nt")])
def test_skos(saved, name, syntax):
    from rdflib import Graph

    file = saved(name, Graph().parse(data=SKOS).serialize(format=syntax))
    taxonomy = build_taxonomy(file)
    assert paths(taxonomy) == SMALL_TREE
    assert concept(taxonomy, "Wine")[:3] == ("urn:example:wine", ("Food", "Wine"), "From grapes")
    assert "Essen/Wein" in paths(build_taxonomy(file, language="de"))


def test_a_cycle_in_skos_is_cut(saved):
    assert paths(build_taxonomy(saved("a.ttl", SKOS + ":food skos:broader :custard ."))) == [
        "Crème brûlée",
        "Crème brûlée/Food",
        "Crème brûlée/Food/Wine",
    ]


def test_skos_prefers_a_parent_in_the_file_and_the_asked_region_and_reads_xl_synonyms(saved):
    turtle = """
        @prefix skos: <http://www.w3.org/2004/02/skos/core#> . @prefix xl: <http://www.w3.org/2008/05/skos-xl#> .
        <urn:z:transport> skos:prefLabel "Transporte"@pt .
        <urn:z:bus> skos:prefLabel "Autocarro"@pt-PT, "Ônibus"@pt-BR ; skos:broader <urn:a:absent>, <urn:z:transport> ;
            xl:altLabel [ xl:literalForm "Coletivo"@pt-BR ] ."""
    taxonomy = build_taxonomy(saved("a.ttl", turtle), language="pt-BR")
    assert paths(taxonomy) == ["Transporte", "Transporte/Ônibus"]
    assert concept(taxonomy, "Ônibus").description == "Coletivo"
    assert "Transporte/Autocarro" in paths(build_taxonomy(saved("a.ttl", turtle), language="pt-PT"))


def test_a_build_says_why_it_left_documents_out():
    documents = [*EXAMPLES, EXAMPLES[0], {"text": "No shelf"}, {"category": "Sports/Golf", "text": ""}]
    assert build_taxonomy(documents, under="Sports").notes == (
        "Left out 1 document with no category, or one in a branch that is not read.",
        "Left out 30 documents with a category outside 'Sports' ('under').",
        "Left out 1 document with no text in 'text' ('text_fields').",
        "Left out 1 document with the same text as another of the category.",
    )
    assert build_taxonomy(EXAMPLES).notes == build_taxonomy(["Food/Wine", "Food/Baking"]).notes == ()


def test_iptc(saved):
    concepts = [
        {"uri": "urn:1", "qcode": "x:1", "prefLabel": {"en-US": "Food"}},
        {"uri": "urn:2", "prefLabel": {"en-GB": "Wine"}, "definition": {"en-GB": "From grapes"}, "broader": ["urn:1"]},
        {"uri": "urn:3", "prefLabel": {"en-US": "Crème brûlée"}, "broader": ["x:1"]},
        {"uri": "urn:4", "prefLabel": {"en-US": "Mead"}, "broader": ["urn:1"], "retired": "2020-01-01"},
        {"uri": "urn:5", "prefLabel": {}, "broader": ["urn:1"]},
    ]
    taxonomy = build_taxonomy(saved("a.json", json.dumps({"hasTopConcept": ["urn:1"], "conceptSet": concepts})))
    assert paths(taxonomy) == SMALL_TREE
    assert concept(taxonomy, "Wine")[:3] == ("urn:2", ("Food", "Wine"), "From grapes")


@pytest.mark.parametrize("file_name", ["content.rdf.u8", "content.rdf.u8.gz", "dump.xml"])
def test_dmoz(saved, name, built, file_name):
    pages = [*EXAMPLES, {"category": "World/Deutsch", "text": "Ein Verzeichnis"}]
    elements = [
        f'<ExternalPage about="http://example.com/?a&b">\n<d:Title>Q &amp; A \x01</d:Title>\n'
        f"<d:Description>{one['text']}</d:Description>\n<topic>Top/{one['category']}/B/Deep_Down</topic>\n</ExternalPage>"
        for one in pages
    ]
    topic = '<Topic r:id="Top/Food/Wine">\n<catid>77</catid>\n</Topic>\n'
    file = saved(file_name, f'<RDF xmlns="http://dmoz.org/rdf/">\n{topic}{"".join(elements * 40)}</RDF>')
    assert paths(build_taxonomy(file)) == TREE
    assert "Food/Wine/Deep Down" in paths(build_taxonomy(file, under="Food"))
    assert name(UNSEEN["Wine"], taxonomy=built(file))[0].origin["concept"] == "77"


def test_curlie(saved, tmp_path_factory):
    sites = "".join(f"http://example.com\tA site\t{one['text']}\t{TREE.index(one['category'])}\n" for one in EXAMPLES)
    saved("rdf-Top-c.tsv", sites)
    folder = saved("rdf-Top-s.tsv", "".join(f"{at}\t{path}\t10\tAbout it\t\t\n" for at, path in enumerate(TREE))).parent
    archive = tmp_path_factory.mktemp("packed") / "curlie-rdf-all.tar.gz"
    with tarfile.open(archive, "w:gz") as packed:
        packed.add(folder, "curlie-rdf")
    for source in (folder, archive):
        taxonomy = build_taxonomy(source)
        assert paths(taxonomy) == TREE
        assert concept(taxonomy, "Wine")[:4] == ("2", ("Food", "Wine"), "About it", 10)


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.jsonl", '{"section": "A", "text": "b"}\n{"section": "B", "text": "c"}', "'category_field'.*'section'"),
        ("a.jsonl", '{"category": "A", "body": "b"}\n{"category": "B", "body": "c"}', "'text_fields'.*'body'"),
        ("a.csv", "category,text\nA,one thing\nA,another thing\n", "at least two categories"),
        ("a.txt", "1\n2\n", "no words"),
        ("a.ttl", "not turtle", "cannot be read as RDF"),
        ("a.ttl", "<urn:a> <urn:b> <urn:c> .", "no SKOS concept"),
        ("a.json", '{"conceptSet": [1]}', "'conceptSet' must list"),
        ("a.tar", "not an archive", "a.tar: "),
    ],
)
def test_a_bad_source_is_explained(saved, name, text, message):
    with pytest.raises(InputError, match=message):
        build_taxonomy(saved(name, text))


@pytest.mark.parametrize("name", ["a.csv", "a.ttl", "a.rdf", "a.rdf.u8", "a.tar.gz"])
def test_a_missing_source_is_explained(tmp_path, name):
    with pytest.raises(InputError, match="No such file"):
        build_taxonomy(tmp_path / name)


def test_an_index_needs_an_engine():
    with pytest.raises(OptionError, match="needs an engine"):
        build_taxonomy(EXAMPLES, index="pages")
