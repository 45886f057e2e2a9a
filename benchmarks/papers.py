"""The labeling experiments of Stein and Meyer zu Eissen, and of Hoppe, beside their published figures.

python -m benchmarks.papers ABSTRACTS DIRECTORY_LISTS [--write]
"""

import argparse
from collections.abc import Sequence
from statistics import fmean
from typing import Any

from benchmarks.doc_tables import markdown, publish
from es_topiclabel import Cluster, TopicLabeler
from es_topiclabel.evaluation.contenders import choose_contenders
from es_topiclabel.evaluation.suites import Reading, Suite, read_suite
from es_topiclabel.evaluation.summary import Summary, summarise
from es_topiclabel.options import PHRASE_MEASURES
from es_topiclabel.plugin import Corpus, analyse_texts

DRAWS, DRAW_SIZE, TERMS = 30, 80, 4
CURVE = (1, 2, 4, 8, 12, 20)
TERM_MEASURES = ("uniqueness", "coverage", "expressiveness", "discrimination")
TABLE_1 = {
    "WCC": ((0.96, 0.78, 0.74, 0.98, 0.87), [("wcc", {"k": 1}), ("wcc", {"k": 2})]),
    "Popescul": ((1.00, 0.60, 0.47, 1.00, 0.77), [("chi2", {}), ("fpw", {})]),
    "RSP": ((1.00, 0.51, 0.61, 0.89, 0.75), [("rsp", {})]),
}
PRECISION_AND_NDCG = {
    "kmeans+noun_phrases": (0.40, 0.74),
    "kmeans+fpw": (0.20, 0.64),
    "descriptive_kmeans": (0.61, 0.82),
    "topical_kmeans": (0.55, 0.84),
}
PARADIGMS = {
    "Keyword": ((0.79, 0.66, 0.37, 1.00, 0.94, 0.99), ["kmeans+noun_phrases", "kmeans+rsp"]),
    "Data-centric": ((0.39, 0.59, 0.63, 1.00, 0.97, 1.00), ["kmeans+fpw", "kmeans+wcc"]),
    "Description-aware": ((0.73, 0.70, 0.89, 0.68, 1.00, 0.99), ["stc"]),
    "Description-centric": ((0.91, 0.64, 0.91, 0.44, 1.00, 1.00), ["lingo", "descriptive_kmeans", "topical_kmeans"]),
}
OTHER_METHODS = ["kmeans+chi2", "kmeans+informativeness", "frequent_terms", "subsumption"]
CORRELATIONS = ((0.72, 3.28), (0.90, 6.70), (0.93, 8.46), (0.96, 11.71), (0.97, 13.99))

topics = TopicLabeler()


def evaluated(suite: Suite, methods: Sequence[str], **options: Any) -> Summary:
    return summarise(topics, [suite], choose_contenders(topics, methods, options))


def first_terms(cluster: Cluster, english: Corpus) -> list[str]:
    """RSP's labels are strings of several words, and the experiment allows four terms."""
    words: dict[tuple[str, ...], str] = {}
    for word in " ".join(label.text for label in cluster.labels).split():
        if stems := english.stems_of(word):
            words.setdefault(stems, word)
    return list(words.values())[:TERMS]


def table_1(abstracts: Suite) -> str:
    [(english, _)] = analyse_texts([""], language="en")

    def measures(documents: Sequence[Any], labeler: str, params: dict[str, int]) -> list[Any]:
        result = topics.cluster(documents, algorithm="kmeans", labeler=labeler, params=params, labels_per_cluster=TERMS)
        labeling = [{**cluster.to_dict(), "labels": first_terms(cluster, english)} for cluster in result.clusters]
        terms = topics.measure(documents, labeling).measures["terms"]
        return [terms[name] for name in TERM_MEASURES]

    rows: list[list[object]] = []
    for name, (published, ours) in TABLE_1.items():
        rows.append([f"*{name}, published*", *published])
        for labeler, params in ours:
            draws = [measures(case.documents, labeler, params) for case in abstracts.cases]
            means = [fmean(column) for column in zip(*draws, strict=True)]
            rows.append([f"`{labeler}`" + "".join(f", {key} = {params[key]}" for key in params), *means, fmean(means)])
    return markdown(["Labeler", *TERM_MEASURES, "mean"], rows)


def keyword_curves(abstracts: Suite) -> str:
    summary = evaluated(abstracts, ["wcc", "chi2", "fpw", "rsp"], algorithm="kmeans", labels_per_cluster=max(CURVE))
    rows = [
        [kind.capitalize(), f"`{method['name']}`", *(method["figures"][f"keyword_{kind}@{n}"] for n in CURVE)]
        for kind in ("precision", "recall")
        for method in summary["methods"]
    ]
    return markdown(["", "Terms:", *CURVE], rows, digits=3)


def hoppes_tables(directory: Suite) -> dict[str, str]:
    summary = evaluated(directory, [*(name for _, names in PARADIGMS.values() for name in names), *OTHER_METHODS])
    figures = {method["name"]: method["figures"] for method in summary["methods"]}
    precision = [
        [f"`{name}`", published[0], figures[name]["precision@1"], published[1], figures[name]["ndcg@1"]]
        for name, published in PRECISION_AND_NDCG.items()
    ]
    paradigms = []
    for paradigm, (published, names) in PARADIGMS.items():
        ours = [fmean(figures[name][f"phrases.{measure}"] for name in names) for measure in PHRASE_MEASURES]
        paradigms += [[f"*{paradigm}, published*", *published], [", ".join(f"`{name}`" for name in names), *ours]]
    correlations = []
    for at, (published, test) in enumerate(zip(CORRELATIONS, summary["correlation"], strict=True)):
        over_topics = [method["correlation"][at]["r"] for method in summary["methods"]]
        correlations.append(
            [test["n"], *published, test["r"], test["t"], f"{min(over_topics):.2f} to {max(over_topics):.2f}"]
        )
    return {
        "precision": markdown(
            ["Method", "P@1, published", "P@1, ours", "NDCG@1, published", "NDCG@1, ours"], precision
        ),
        "paradigms": markdown(["Paradigm", *(name.replace("_", " ") for name in PHRASE_MEASURES)], paradigms),
        "correlation": markdown(
            ["N", "r, published", "t, published", "r over methods", "t over methods", "r over topics"], correlations
        ),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("abstracts", help="documents with a 'keywords' field")
    parser.add_argument("directory_lists", help="judged lists whose topics are directory categories")
    parser.add_argument("--write", action="store_true", help="also put the tables into docs/papers.md")
    arguments = parser.parse_args()
    abstracts = read_suite(arguments.abstracts, Reading(sample=DRAW_SIZE, draws=DRAWS))
    tables = {"table 1": table_1(abstracts), "keywords": keyword_curves(abstracts)}
    publish(tables | hoppes_tables(read_suite(arguments.directory_lists, Reading())), "papers.md", arguments.write)


if __name__ == "__main__":
    main()
