import base64
import csv
import json
import os
import pty
import re
import socket
import ssl
import subprocess
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
import urllib3

from es_topiclabel import Options, TopicLabeler
from tests.files.texts import DOCUMENTS
from tests.support.certificates import self_signed
from tests.support.shim import elasticsearch_shim
from tests.workbench.serving import COMMAND

TWO_TOPICS = [list(range(6)), list(range(6, 12))]
BASIC = "Basic " + base64.b64encode(b"ann:secret").decode()


@pytest.fixture
def write(tmp_path):
    def write(content, name="hits.json"):
        (tmp_path / name).write_text(content if isinstance(content, str) else json.dumps(content), encoding="utf-8")
        return tmp_path / name

    return write


def groups(result):
    return sorted([member["position"] for member in cluster["documents"]] for cluster in result["clusters"])


def size(result):
    return len({position for group in groups(result) for position in group}) + len(result["unassigned"])


def test_json_is_the_librarys_result(cli, write):
    flags = ["--fields", "title^2,text", "--labeler", "wcc", "--params", "wcc.k=2", "--weights", '{"coverage": 3}']
    options = {"fields": ["title^2", "text"], "labeler": "wcc", "params": {"k": 2}, "weights": {"coverage": 3}}
    printed = cli("cluster", write(DOCUMENTS), "--json", *flags).json()
    assert groups(printed) == TWO_TOPICS
    assert printed | {"took_ms": 0} == TopicLabeler().cluster(DOCUMENTS, **options).to_dict() | {"took_ms": 0}


def test_a_saved_response_on_standard_input(cli):
    hits = [{"_index": "shop", "_id": str(number), "_source": source} for number, source in enumerate(DOCUMENTS)]
    result = cli("cluster", "--json", stdin=json.dumps({"hits": {"hits": hits}}).encode("utf-16")).json()
    assert groups(result) == TWO_TOPICS
    assert result["clusters"][0]["documents"][0]["index"] == "shop"


def test_a_sheet_from_windows_gives_the_same_topics(cli, write):
    rows = ["Shop export", "", "TITLE;TEXT", *(f"{each['title']};{each['text']}" for each in DOCUMENTS)]
    saved = cli("cluster", write("\ufeff" + "\r\n".join(rows), "a.csv"), "--json", "--fields", "title,text").json()
    assert saved["clusters"] == cli("cluster", write(DOCUMENTS), "--json", "--fields", "title,text").json()["clusters"]


def test_every_option_has_a_flag(cli):
    flags = set(re.findall(r"--[a-z-]+", re.sub(r"\x1b\[[\d;]*m", "", cli("search", "--help").out)))
    assert flags >= {f"--{name.replace('_', '-')}" for name in Options.model_fields}


def test_help_lists_choices_and_only_the_flags_that_apply(cli, monkeypatch):
    monkeypatch.setenv("COLUMNS", "300")
    shown = re.sub(r"\x1b\[[\d;]*m|[│\s]+", " ", cli("cluster", "--help").out)
    assert "original, sentence, title, lower" in shown
    assert not re.search("window|selected|topic-aggs|count-all|by-relevance", shown)


def test_the_tree_shows_each_level_and_ends_in_the_facet_and_the_next_step(cli):
    result = cli("demo", "--depth", "2", "--json").json()
    tree, figures = cli("demo", "--depth", "2").out, result["measures"]
    assert any(cluster["clusters"] for cluster in result["clusters"])
    for cluster in result["clusters"]:
        confidence = f"{cluster['confidence']:.2f}"
        assert re.search(rf"^{re.escape(cluster['label'])} +{cluster['size']} +{confidence}", tree, re.MULTILINE)
        for child in cluster["clusters"]:
            assert f"─ {child['label']} " in tree
    *_, facet, _, step = tree.splitlines()
    assert facet.startswith("Quality {quality:.2f} of 1: mean confidence {confidence:.2f}".format_map(figures["facet"]))
    assert step.startswith("Next: es-topiclabel cluster")
    assert "ndcg" not in tree
    assert re.search(rf"ndcg +{figures['phrases']['ndcg']:.2f}", cli("demo", "--depth", "2", "--show-measures").out)


def test_compared_labelers_stand_side_by_side(cli, write):
    arguments = "cluster", write(DOCUMENTS), "--compare", "wcc", "--show-measures"
    result, tree = cli(*arguments, "--json").json(), cli(*arguments).out
    assert re.search(
        rf"{result['clusters'][0]['label']} .* {result['compare']['wcc']['clusters'][0]['label']} \d", tree
    )
    assert re.search(r"Label measures +auto +wcc", tree)


@pytest.mark.parametrize("is_kept", [False, True])
def test_labelers_are_ranked_by_their_facets_whatever_is_hidden(cli, write, is_kept):
    named = ["--labeler", "wcc"]
    if is_kept:
        named = ["--topics", write(cli("demo", "--keep-topics", "--json").json()["topic_set"])]

    def ranking(*flags):
        tree = cli("demo", *named, "--compare", "auto,wcc,noun_phrases", *flags).out
        return re.findall(r"^(\w+) +Quality (\S+) of 1: mean confidence (\S+),", tree, re.MULTILINE)

    assert sorted(name for name, *_ in ranking() if name != "shown") == ["auto", "noun_phrases", "wcc"]
    assert (qualities := [quality for _, quality, _ in ranking()]) == sorted(qualities, reverse=True)
    assert ranking("--min-confidence", 0.7) == ranking()


def test_no_measures_and_examples(cli, write):
    tree = cli("cluster", write(DOCUMENTS), "--no-measures", "--examples", 2).out
    assert "Quality" not in tree
    assert tree.count("Crossing open water in a sea kayak") == 2


def test_synonyms_from_a_rule_or_a_solr_file(cli, write):
    arguments = "cluster", write(DOCUMENTS), "--json", "--labeler", "wcc", "--synonyms"
    from_file = cli(*arguments, write("# Boats\r\n\r\nkayak, espresso\r\n", "synonyms.txt")).json()["clusters"]
    assert from_file == cli(*arguments, "kayak, espresso").json()["clusters"]
    assert from_file != cli(*arguments[:-1]).json()["clusters"]


@pytest.mark.parametrize(("query", "senses"), [("mercury", 6), ("java", 3), ("bass", 3)])
def test_the_demo_finds_the_senses_of_its_queries(cli, query, senses):
    result = cli("demo", query, "--json").json()
    assert senses - 1 <= len(result["clusters"]) <= senses + 3
    assert query not in [cluster["label"].lower() for cluster in result["clusters"]]


def test_a_search_in_a_file(cli, write):
    file = write(DOCUMENTS)
    assert size(cli("search", file, "kayaks", "--json").json()) == 6
    assert "in the top 4 of 6 hits" in cli("search", file, "sea", "kayak", "--window", 4).out
    assert cli("search", file, "zebra")[:2] == (0, "No hits.\n")


def test_a_search_in_an_engine(cli, engine_url, sample_index, write):
    by_words = cli("search", engine_url, "java", "--index", sample_index, "--json").json()
    assert size(by_words) >= 25
    assert by_words["clusters"][0]["documents"][0]["index"] == sample_index
    body = write({"query": {"multi_match": {"query": "java"}}, "from": 5})
    by_body = cli("search", f"{engine_url}/{sample_index}", "--body", body, "--json").json()
    assert sorted(each["label"] for each in by_body["clusters"]) == sorted(
        each["label"] for each in by_words["clusters"]
    )
    tree = cli("search", engine_url, "mercury", "--index", sample_index, "--window", 40, "--count-all", "--examples", 1)
    assert re.search(r"in the top 40 of 6\d hits.*All matches.*Mercury", tree.out, re.DOTALL)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--user", "ann"], "needs a password"),
        (["--index", "no-such-index"], "no such index"),
        (["--fields", "titel"], "Did you mean 'title'"),
    ],
)
def test_a_mistake_in_a_search(cli, engine_url, sample_index, arguments, message):
    status, out, err = cli("search", engine_url, "--index", sample_index, *arguments)
    assert (status, out, err.count("\n")) == (1, "", 1)
    assert message in err


def test_options_in_the_body_count(cli, engine_url, sample_index):
    body = json.dumps({"ext": {"topiclabel": {"window": 110}}})
    assert "top 110 of" in cli("search", engine_url, "--index", sample_index, "--body", body, "--examples", 200).out


def test_certificates(cli, engine_url, sample_index, tmp_path):
    certificate, key, context = self_signed(tmp_path)
    with elasticsearch_shim(engine_url, tls=context) as url:
        search = "search", url, "java", "--index", sample_index
        assert "is not trusted" in cli(*search).err
        assert cli(*search, "--insecure").status == 0
        context.load_verify_locations(certificate)
        context.verify_mode = ssl.CERT_REQUIRED
        assert cli(*search, "--ca-certs", certificate, "--client-cert", certificate, "--client-key", key).status == 0


def test_an_unreachable_engine(cli):
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        status, _, err = cli("search", f"127.0.0.1:{reserved.getsockname()[1]}", "tea")
    assert status == 1
    assert re.fullmatch(r"Error: Cannot reach http://127.0.0.1:\d+: Connection refused.\n", err)


@pytest.mark.parametrize(
    ("flags", "header"),
    [
        (["--user", "ann:secret"], BASIC),
        (["--user", "ann"], BASIC),
        (["--api-key", "secret"], "ApiKey secret"),
        (["--bearer-token", "secret"], "Bearer secret"),
    ],
)
def test_credentials_are_sent_and_a_refusal_does_not_repeat_them(cli, monkeypatch, flags, header):
    seen = []

    class Refuser(BaseHTTPRequestHandler):
        def do_POST(self):
            seen.append(self.headers["authorization"])
            self.rfile.read(int(self.headers["content-length"]))
            self.send_response_only(401)
            self.end_headers()

    if flags == ["--user", "ann"]:
        monkeypatch.setenv("ES_TOPICLABEL_PASSWORD", "secret")
    with HTTPServer(("127.0.0.1", 0), Refuser) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        status, _, err = cli("search", f"http://127.0.0.1:{server.server_port}", "tea", *flags)
        server.shutdown()
    assert (status, set(seen)) == (1, {header})
    assert "refused the login" in err
    assert "secret" not in err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("cluster gone.json", "gone.json: No such file"),
        ("cluster FILE --fields titel", "Unknown field 'titel'. Did you mean 'title'?"),
        ("cluster FILE --group-by shelve", "Did you mean 'shelf'?"),
        ("cluster FILE --algorithm kmean", "Did you mean 'kmeans'?"),
        ("cluster FILE --depth 0", "Invalid option 'depth'"),
        ("cluster FILE --params k", "write KEY=VALUE"),
        ("cluster FILE --synonyms gone.txt", "gone.txt: No such file"),
        ("cluster FILE --html gone/page.html", "gone/page.html cannot be written"),
        ("cluster FILE --html out --csv out", "both name out"),
        ("cluster FILE --vector-field vector", "Unknown field 'vector'"),
        ("cluster FILE --csv FILE", "would be overwritten"),
        ("cluster", "standard input: it holds no documents"),
        ("search FILE tea --index shop", "Only an engine takes --index"),
        ("search FILE tea --body {}", "not both"),
        ("demo zebra", "Try: mercury"),
    ],
)
def test_a_mistake_gets_one_line(cli, write, arguments, message):
    file = write(DOCUMENTS)
    status, out, err = cli(*(file if argument == "FILE" else argument for argument in arguments.split()))
    assert (status, out, err.count("\n")) == (1, "", 1)
    assert message in err


def test_a_file_without_text(cli, write):
    assert "Name one with --fields" in cli("cluster", write([{"price": 1}, {"price": 2}])).err


def test_even_a_bug_gives_no_traceback(cli, write, monkeypatch):
    monkeypatch.setattr(TopicLabeler, "cluster", lambda *_, **__: 1 / 0)
    assert cli("cluster", write(DOCUMENTS)).err.startswith("Error: Unexpected ZeroDivisionError")


@pytest.mark.parametrize("flags", [["--examples", 9], ["--json"]])
def test_text_cannot_command_the_terminal(cli, write, flags):
    odd = "[bold]:smile:[/red]\x1b]0;title\x07\x9b2J\u202e"
    documents = [each | {"title": odd, "shelf": odd + each["shelf"]} for each in DOCUMENTS]
    status, out, _ = cli("cluster", write(documents), "--group-by", "shelf", *flags)
    assert status == 0
    assert "[bold]:smile:[/red]" in out
    assert out.replace("\n", "").isprintable()


def test_the_sheet_has_every_hit_and_no_formula(cli, write, tmp_path):
    documents = [*DOCUMENTS, {"id": "@x", "title": "=1+1", "text": None}]
    result = cli("cluster", write(documents), "--csv", tmp_path / "topics.csv", "--json").json()
    rows = list(csv.DictReader((tmp_path / "topics.csv").read_text("utf-8-sig").splitlines()))
    assert [row["position"] for row in rows] == list(map(str, range(13)))
    assert {row["label"] for row in rows[:12]} == {cluster["label"] for cluster in result["clusters"]}
    assert (rows[12]["id"], rows[12]["title"], rows[12]["label"]) == ("'@x", "'=1+1", "")


def test_plugins_and_version(cli):
    assert cli("plugins", "--json").json() == TopicLabeler().plugins()
    assert re.search(r"labeler +wcc", cli("plugins").out)
    assert re.fullmatch(r"es-topiclabel \d+\.\d+\S* \((compiled|plain Python)\)\n", cli("--version").out)


def test_progress_shows_on_a_terminal_and_any_locale_will_do(write):
    file = write([each | {"title": each["title"] + " 咖啡"} for each in DOCUMENTS])
    screen, terminal = pty.openpty()
    environment = os.environ | {"TERM": "xterm", "PYTHONIOENCODING": "ascii"}
    command = [*COMMAND, "cluster", file, "--examples", "1"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=terminal, env=environment) as process:
        os.close(terminal)
        shown = b""
        with suppress(OSError):
            while chunk := os.read(screen, 4096):
                shown += chunk
        assert b"2 topics in 12 hits" in process.stdout.read()
    os.close(screen)
    assert process.returncode == 0
    assert b"Clustering 12 documents" in shown


def test_a_body_whose_ranker_allows_ten_hits(cli, engine_url, sample_index, tmp_path):
    """The stand-in refuses as Elasticsearch does, and answers with the retriever's one query."""

    class Ranker(BaseHTTPRequestHandler):
        def do_POST(self):
            body = json.loads(self.rfile.read(int(self.headers["content-length"])))
            query = body.pop("retriever")["rrf"]["retrievers"][0]["standard"]
            status, reply = 400, {"error": {"reason": "[rrf] requires [rank_window_size: 10] be at least [size]"}}
            if 0 < body.get("size", 10) <= 10:
                status, reply = 200, urllib3.request("POST", engine_url + self.path, json=body | query).json()
            self.send_response_only(status)
            self.send_header("content-type", "application/json")
            self.end_headers()
            self.wfile.write(json.dumps(reply).encode())

    body = json.dumps({"retriever": {"rrf": {"retrievers": [{"standard": {"query": {"match": {"text": "java"}}}}]}}})
    with HTTPServer(("127.0.0.1", 0), Ranker) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        search = "search", f"http://127.0.0.1:{server.server_port}", "--index", sample_index, "--body", body
        outcomes = [cli(*search), cli(*search, "--table", tmp_path / "out.jsonl")]
        server.shutdown()
    assert all("in the top 10 of" in out and "rank_window_size" in err for _, out, err in outcomes)
    assert len((tmp_path / "out.jsonl").read_text().splitlines()) == 10
