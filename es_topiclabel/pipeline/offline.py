"""Reading and analysing documents outside a request, for plugins that learn from them beforehand."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from itertools import islice
from typing import Any

from es_topiclabel.analysis.corpus import Corpus
from es_topiclabel.analysis.dictionary import Dictionary
from es_topiclabel.analysis.tokens import tokenise
from es_topiclabel.analysis.traits import CONTENT, has
from es_topiclabel.base.arrays import Ints
from es_topiclabel.contract.support import Subject
from es_topiclabel.options import Options
from es_topiclabel.pipeline.analysing import analyse_records
from es_topiclabel.pipeline.plan import Planner
from es_topiclabel.pipeline.registry import Registry
from es_topiclabel.sources.records import as_records

BATCH_SIZE = 1_000


def analyse_texts(
    texts: Iterable[str], *, plugins: Iterable[object] = (), **options: Any
) -> Iterator[tuple[Corpus, list[int]]]:
    """Batch by batch, the corpus that a request with these options would see, and each row's place in `texts`."""
    plan = Planner(plugins, {}).plan({**options, "fields": "text"})
    remaining, done = iter(texts), 0
    while batch := list(islice(remaining, BATCH_SIZE)):
        analysis = analyse_records(as_records(batch), plan.start())
        yield analysis.corpus, [done + position for position in analysis.positions]
        done += len(batch)


def content_stems(texts: Sequence[str], language: str) -> tuple[Ints, Ints, Mapping[str, int]]:
    """For each content word of many short texts, its text and the number of its stem; and each stem's number."""
    tokens, vocabulary = tokenise([texts], [language] * len(texts), {language: Dictionary(language, Options(), ())})
    is_content = has(tokens.traits, CONTENT)
    return tokens.row[is_content], tokens.term[is_content], vocabulary.term_of_stem


@cache
def general_subjects(language: str = "en") -> tuple[Subject, ...]:
    """The subjects of the general taxonomy that have a name in this language. There may be none."""
    taxonomy = Registry().general_taxonomy
    return tuple(taxonomy.subjects(language)) if taxonomy else ()


def field_values(document: Mapping[str, Any], path: str) -> list[Any]:
    """The values at a dotted path of a dict or an engine hit; failing that, at the same path in another case."""
    [record] = as_records([document])
    return record.values(path) or [
        value for found, value in record.paths() if found.lower() == path.lower() and value is not None
    ]
