"""The first step of a request: from records to a corpus."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from es_topiclabel.analysis.analyse import analyse
from es_topiclabel.analysis.corpus import Corpus
from es_topiclabel.base.errors import InputError
from es_topiclabel.pipeline.request import RunningRequest
from es_topiclabel.pipeline.vectors import corpus_vectors
from es_topiclabel.sources.documents import read_documents
from es_topiclabel.sources.records import STRING_FIELD, Record


@dataclass(frozen=True)
class Analysis:
    """A corpus, and the way back from its rows to the caller's documents."""

    corpus: Corpus
    records: Sequence[Record]
    """In the order of the input."""
    positions: Sequence[int]
    """For each row, its place in `records`."""

    @property
    def records_by_row(self) -> list[Record]:
        return [self.records[at] for at in self.positions]


def analyse_records(records: Sequence[Record], request: RunningRequest) -> Analysis:
    options = request.options
    if options.topic_set and all(record.content.keys() == {STRING_FIELD} for record in records):
        # Plain strings have no fields, whatever the set's documents had.
        options = options.model_copy(update={"fields": (STRING_FIELD,)})
    try:
        documents = read_documents(records, options, request.warn)
    except RecursionError:
        raise InputError("A document is nested too deeply, or contains itself.") from None
    vectorise = partial(corpus_vectors, records, request, request.progress.vectors)
    corpus = analyse(documents, request.options, request.warn, vectorise)
    request.progress.language = corpus.language
    return Analysis(corpus, records, documents.positions)
