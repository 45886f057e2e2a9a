"""What a build tells of the documents that it did not learn from."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from es_topiclabel_external.material import Entry, Omission, split_path
from es_topiclabel_external.settings import Settings

LEAST_DOCUMENTS_PER_CATEGORY = 2
"""With fewer on average there is nothing to hold out, and the texts serve as descriptions."""


def are_enough(documents: Sequence[Entry], levels: int | None = None) -> bool:
    """Whether a classifier can be learnt for the categories, cut to so many levels."""
    return len(documents) >= LEAST_DOCUMENTS_PER_CATEGORY * len({one.path[:levels] for one in documents}) > 0


def notes_on(documents: Sequence[Entry], left_out: Mapping[Omission, int], settings: Settings) -> Iterator[str]:
    reasons: dict[Omission, str] = {
        "no_category": "no category, or one in a branch that is not read",
        "outside": f"a category outside {settings.under!r} ('under')",
        "no_text": f"no text in {' or '.join(map(repr, settings.text_fields))} ('text_fields')",
        "repeat": "the same text as another of the category",
        "over_cap": "a category whose sample is full ('max_per_category')",
    }
    for reason, words in reasons.items():
        if documents and (count := left_out.get(reason)):
            yield f"Left out {count:,} document{'s' * (count > 1)} with {words}."
    if documents and not are_enough(documents):
        yield _too_few(documents, settings)


def _too_few(documents: Sequence[Entry], settings: Settings) -> str:
    sizes = Counter(one.path for one in documents)
    note = (
        f"{len(documents):,} documents are too few to learn {len(sizes):,} categories from, so they only describe "
        f"the names. Learning needs {LEAST_DOCUMENTS_PER_CATEGORY} documents a category on average."
    )
    above = len(split_path(settings.under or "", settings.separator))
    for levels in range(max(map(len, sizes)) - 1, above, -1):
        if (count := len({path[:levels] for path in sizes})) > 1 and are_enough(documents, levels):
            return f"{note} With 'max_depth' {levels - above} there would be {count:,} categories."
    return note
