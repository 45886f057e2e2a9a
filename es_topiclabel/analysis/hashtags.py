"""Hashtags as the words that they stand for."""

import re
from collections.abc import Iterator

from es_topiclabel.analysis.words import LONGEST_WORD

_HASHTAG = re.compile(r"#(?<![\w#]#)([^\W\d_]\w{2,})")
_WORD_BORDER = re.compile(r"_+|(?<=[a-z]{2})(?=[A-Z][a-z]|\d)|(?<=[A-Z]{2})(?=[A-Z][a-z]{2})")
_WORD = re.compile(r"\w+")
_SHARE_OF_TAGGED = 0.03
"""With fewer tags for each document, it does not pay to search the text for their spellings."""


def spell_out_hashtags(columns: list[list[str]]) -> list[list[str]]:
    """A tag is spelt as the list spells it elsewhere, so "#worldcup" is "World Cup" and "#YouTube" stays whole."""
    tags = [tag for column in columns for text in column if "#" in text for tag in _HASHTAG.findall(text)]
    if not tags:
        return columns
    spellings = {_closed(tag): spelt for tag in tags if (spelt := _WORD_BORDER.sub(" ", tag)) != tag}
    if len(tags) >= _SHARE_OF_TAGGED * len(columns[0]):
        spellings.update(_spellings_in_text(set(map(_closed, tags)), columns))

    def spell_out(tag: re.Match[str]) -> str:
        # Tags in a row are a list, and no phrase.
        is_listed = tag.string.startswith(("#", " #"), tag.end())
        return spellings.get(_closed(tag[1]), tag[1]) + "," * is_listed

    return [[_HASHTAG.sub(spell_out, text) if "#" in text else text for text in column] for column in columns]


def _spellings_in_text(tags: set[str], columns: list[list[str]]) -> Iterator[tuple[str, str]]:
    """Each run of up to three words outside the tags that spells one of them."""
    openings = {tag[:length] for tag in tags for length in range(1, min(len(tag), LONGEST_WORD) + 1)}
    words = _WORD.findall(_HASHTAG.sub("_", " _ ".join(text for column in columns for text in column)))
    for at in [at for at, word in enumerate(words) if word.lower() in openings]:
        for run in (words[at : at + length] for length in (1, 2, 3)):
            if (closed := "".join(run).lower()) in tags:
                yield closed, " ".join(run)


def _closed(tag: str) -> str:
    return tag.replace("_", "").lower()
