"""How well clusters are named with and without a taxonomy.

python -m benchmarks.taxonomy_naming DOCUMENTS IPTC SUITE...
"""

import argparse
import tempfile
from pathlib import Path

from benchmarks.doc_tables import markdown, show
from es_topiclabel import TopicLabeler
from es_topiclabel.evaluation.contenders import Contender
from es_topiclabel.evaluation.suites import Reading, read_suite
from es_topiclabel.evaluation.summary import summarise
from es_topiclabel_external import build_taxonomy

OPTIONS = {"fields": ["title", "text"], "labels_per_cluster": 3}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("documents", type=Path, help="documents with a 'category' and a 'text'")
    parser.add_argument("iptc", help="IPTC's Media Topics as JSON")
    parser.add_argument("suites", nargs="+", help="judged lists; the first is also named in its true groups")
    arguments = parser.parse_args()

    suites, topics = [read_suite(path, Reading()) for path in arguments.suites], TopicLabeler()
    with tempfile.TemporaryDirectory() as folder:
        learnt, names = f"{folder}/learnt", f"{folder}/names"
        build_taxonomy(arguments.documents).save(learnt)
        build_taxonomy(arguments.iptc).save(names)
        taxonomies = {"`general`": "general", f"From `{arguments.documents.name}`": learnt, "IPTC Media Topics": names}
        choices = [("None", None, "auto"), ("None", None, "wcc")]
        choices += [(title, path, labeler) for title, path in taxonomies.items() for labeler in ("auto", "external")]
        contenders = [
            Contender(f"{title} {labeler}", {**OPTIONS, "taxonomy": path, "labeler": labeler})
            for title, path, labeler in choices
        ]
        columns = summarise(topics, suites[:1], contenders, given=True)["suites"]
        columns += summarise(topics, suites, contenders)["suites"]
    rows = [
        [title, f"`{labeler}`", *(column["methods"][at]["figures"]["naming"] for column in columns)]
        for at, (title, _, labeler) in enumerate(choices)
    ]
    headings = ["Taxonomy", "Labeler", f"`{suites[0].name}`, true groups", *(f"`{suite.name}`" for suite in suites)]
    show({"naming": markdown(headings, rows)})


if __name__ == "__main__":
    main()
