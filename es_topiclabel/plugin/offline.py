"""Reading and analysing documents outside a request, for plugins that learn from them beforehand."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from typing import Any

from es_topiclabel.analysis.corpus import Corpus
from es_topiclabel.options import Options
from es_topiclabel.sources.records import as_records

BATCH_SIZE = 1_000


def analyse_texts(texts: Iterable[str], **options: Any) -> Iterator[tuple[Corpus, list[int]]]:
    """Batch by batch, the corpus that a request with these options would see, and each row's place in `texts`."""
    # The pipeline imports this package.
    from es_topiclabel.pipeline.plan import make_plan
    from es_topiclabel.pipeline.run import read_corpus
    from es_topiclabel.registry import Registry

    plan = make_plan(Options.parse({**options, "fields": "text"}), Registry())
    remaining, done = iter(texts), 0
    while batch := list(islice(remaining, BATCH_SIZE)):
        documents, corpus = read_corpus(as_records(batch), plan.start())
        yield corpus, [done + position for position in documents.positions]
        done += len(batch)


def field_values(document: Mapping[str, Any], path: str) -> list[Any]:
    """The values at a dotted path of a dict or an engine hit; failing that, at the same path in another case."""
    [record] = as_records([document])
    return record.values(path) or [
        value for found, value in record.paths() if found.lower() == path.lower() and value is not None
    ]
