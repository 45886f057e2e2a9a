"""Documents in, corpus out."""

from collections import Counter
from collections.abc import Callable, Sequence

from es_topiclabel.analysis.bans import Bans
from es_topiclabel.analysis.context import read_in_context
from es_topiclabel.analysis.corpus import Corpus
from es_topiclabel.analysis.detection import fill_languages
from es_topiclabel.analysis.dictionary import Dictionary
from es_topiclabel.analysis.hashtags import spell_out_hashtags
from es_topiclabel.analysis.ignored_values import IgnoredValues
from es_topiclabel.analysis.languages import DEFAULT_LANGUAGE, find_language, require_language
from es_topiclabel.analysis.markup import plain_text
from es_topiclabel.analysis.pairs import Pairs, find_pairs
from es_topiclabel.analysis.reader import Reader
from es_topiclabel.analysis.segmenters import lacks_extra
from es_topiclabel.analysis.tokens import tokenise
from es_topiclabel.base.arrays import Floats
from es_topiclabel.base.errors import Warn
from es_topiclabel.options import Options
from es_topiclabel.sources.documents import Documents
from es_topiclabel.sources.fields import resolve_field
from es_topiclabel.sources.non_answers import is_non_answer
from es_topiclabel.sources.records import Record


def analyse(documents: Documents, options: Options, warn: Warn, vectorise: Callable[[Corpus], Floats | None]) -> Corpus:
    # With a topic set, a document must be read alike in every batch, so nothing is learnt from the list.
    learns_from_list = options.topics is None
    ignored = IgnoredValues(_values(documents.records, options.ignore_values_of, warn))
    columns = [
        ["" if is_non_answer(text) else text for text in map(plain_text, column)] for column in documents.columns
    ]
    if learns_from_list:
        columns = spell_out_hashtags(columns)
    if ignored:
        columns = [list(map(ignored.remove, column)) for column in columns]
    texts = tuple(map("\n".join, zip(*columns, strict=True))) or ("",) * len(documents.records)
    asked = require_language(options.language) if options.language else None
    languages = _languages(documents.records, texts, asked, options.language_field, warn)
    codes = [code for code, _ in Counter(languages).most_common()] or [asked or DEFAULT_LANGUAGE]
    for code in filter(lacks_extra, codes):
        advice = f"For words, install es-topiclabel[{code}]."
        warn(f"Text in {code!r} was split without a dictionary. {advice}", "missing_extra")

    bans = Bans(options.banned_labels, ignored)
    dictionaries = {code: Dictionary(code, options, bans.phrases) for code in codes}
    tokens, vocabulary = tokenise(columns, languages, dictionaries)
    query = spell_out_hashtags([[plain_text(options.query or "")]])[0][0]
    pairs = Pairs()
    if learns_from_list:
        tokens, vocabulary, pairs = find_pairs(tokens, vocabulary, dictionaries[codes[0]])
    tokens = read_in_context(tokens)
    reader = Reader(dictionaries, vocabulary.term_of_stem, pairs, bans, options.spacy_pipeline)
    return Corpus(
        texts=texts,
        languages=tuple(languages),
        language=codes[0],
        fields=tuple(documents.boosts),
        tokens=tokens,
        boosts=tuple(documents.boosts.values()),
        vocabulary=vocabulary,
        reader=reader,
        _records=documents.records,
        query_stems=reader.query_stems(query),
        _vectorise=vectorise,
        _learns_from_list=learns_from_list,
    )


def _values(records: Sequence[Record], fields: Sequence[str], warn: Warn) -> set[str]:
    paths = [path for field in fields for path in resolve_field(records, field, warn)]
    return {plain_text(str(value)) for path in paths for record in records for value in record.values(path)}


def _languages(
    records: Sequence[Record], texts: Sequence[str], asked: str | None, field: str | None, warn: Warn
) -> list[str]:
    """A document's own tag comes first, then the request's language, then detection."""
    paths = resolve_field(records, field, warn) if field else []
    if asked and not paths:
        return [asked] * len(records)
    tags = [next((str(tag) for path in paths for tag in record.values(path)), "") for record in records]
    if strange := sorted(tag for tag in set(tags) if tag and not find_language(tag)):
        listed = ", ".join(f"{tag:.20}" for tag in strange[:5])
        warn(f"Unknown languages in {field!r} were ignored: {listed}.", "unknown_language")
    return fill_languages(texts, [find_language(tag) or asked for tag in tags])
