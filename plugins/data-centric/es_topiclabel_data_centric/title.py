"""Names from the structure of documents: their titles and keywords."""

import html
import re
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from pydantic import Field

from es_topiclabel.plugin import Corpus, Floats, Group, Label, Labeler, Request, top, unit_rows
from es_topiclabel_data_centric.partition import group_sums

LONGEST_VALUE = 500
_TAG = re.compile(r"</?[a-zA-Z][^<>]*>")
_TITLE_BREAK = re.compile(r"\s[-–—·»/]+\s|[|\n()\[\]：。]|[:.?!…]+(?:\s|$)")
_KEYWORD_BREAK = re.compile(r"[,;|\n]")


class Title(Labeler):
    """Takes names from the titles and keywords of a cluster's most central documents."""

    name = "title"
    paradigm = "structure-based"

    title_fields: list[str] = Field(["title", "headline", "subject", "name"], max_length=20)
    """Where titles stand. The opening of its text stands in for a document that has none."""
    keyword_fields: list[str] = Field(["keywords", "tags"], max_length=20)
    """Where keywords stand, as lists or parted by commas or semicolons."""
    central_documents: int = Field(5, ge=1, le=100)
    """How many documents of each cluster are asked."""
    max_words: int = Field(8, ge=1, le=50)
    """A longer title is cut."""

    def needed_fields(self, request: Request) -> list[str]:
        return _spellings([*self.title_fields, *self.keyword_fields])

    def label(self, corpus: Corpus, groups: Sequence[Group], request: Request) -> list[list[Label]]:
        titles, keywords = _values(corpus, self.title_fields), _values(corpus, self.keyword_fields)
        term_of_stem = {stem: term for term, stem in enumerate(corpus.stems)}
        labelings = []
        for group, total in zip(groups, group_sums(corpus.tfidf, groups), strict=True):
            [centroid] = unit_rows(total[None])
            central = group.rows[top((corpus.tfidf @ centroid)[group.rows], self.central_documents)].tolist()
            votes: dict[tuple[str, ...], list[str]] = {}
            for row in central:
                for name in self._names(titles[row] or [corpus.texts[row]], keywords[row]):
                    if corpus.allows(name):
                        votes.setdefault(corpus.stems_of(name), []).append(name)
            labels = [
                Label(names[0], (len(names) / len(central) + _cosine(stems, centroid, term_of_stem)) / 2)
                for stems, names in votes.items()
            ]
            labelings.append(sorted(labels, key=lambda label: -label.score)[: request.options.labels_per_cluster])
        return labelings

    def _names(self, titles: Sequence[str], keywords: Sequence[str]) -> list[str]:
        """What one document offers: its keywords, and the first parts of its title ("Puma | Big Cats")."""
        pieces = [*_pieces(keywords, _KEYWORD_BREAK), *list(_pieces(titles, _TITLE_BREAK))[:3]]
        return list(dict.fromkeys(" ".join(piece.split()[: self.max_words]).strip(",;") for piece in pieces))


def _spellings(fields: Sequence[str]) -> list[str]:
    """The fields, also under the names that a spreadsheet would give them."""
    return list(dict.fromkeys(path for field in fields for path in (field, field.capitalize(), field.upper())))


def _values(corpus: Corpus, fields: Sequence[str]) -> list[list[str]]:
    """For each row, the texts in these fields."""
    found: list[list[Any]] = [[] for _ in range(len(corpus))]
    for path in _spellings(fields):
        for own, values in zip(found, corpus.values(path), strict=True):
            own += [value for value in values if isinstance(value, str) and value.strip()]
    return found


def _pieces(texts: Sequence[str], breaks: re.Pattern[str]) -> Iterator[str]:
    for text in texts:
        yield from filter(str.strip, breaks.split(html.unescape(_TAG.sub("", text[:LONGEST_VALUE]))))


def _cosine(stems: Sequence[str], centroid: Floats, term_of_stem: dict[str, int]) -> float:
    return float(
        centroid[[term_of_stem[stem] for stem in dict.fromkeys(stems) if stem in term_of_stem]].sum()
        / np.sqrt(len(stems))
    )
