"""Hashtags as the words that they stand for."""

import re

_HASHTAG = re.compile(r"#(?<![\w#]#)([^\W\d_]\w{2,})")
_WORD_BORDER = re.compile(r"_+|(?<=[a-z]{2})(?=[A-Z][a-z]|\d)|(?<=[A-Z]{2})(?=[A-Z][a-z]{2})")
_WORD = re.compile(r"\w+")


def spell_out_hashtags(columns: list[list[str]]) -> list[list[str]]:
    """A tag is spelt as the list spells it elsewhere, so "#worldcup" is "World Cup" and "#YouTube" stays whole."""
    tags = [tag for column in columns for text in column if "#" in text for tag in _HASHTAG.findall(text)]
    if not tags:
        return columns
    spellings = {_closed(tag): spelt for tag in tags if (spelt := _WORD_BORDER.sub(" ", tag)) != tag}
    wanted = set(map(_closed, tags))
    openings = {tag[:length] for tag in wanted for length in range(1, min(len(tag), 30) + 1)}
    words = _WORD.findall(_HASHTAG.sub("_", " _ ".join(text for column in columns for text in column)))
    for at in [at for at, word in enumerate(words) if word.lower() in openings]:
        for length in (1, 2, 3):
            if (closed := "".join(words[at : at + length]).lower()) in wanted:
                spellings[closed] = " ".join(words[at : at + length])

    def spell_out(tag: re.Match[str]) -> str:
        # Tags in a row are a list, and no phrase.
        is_listed = tag.string.startswith(("#", " #"), tag.end())
        return spellings.get(_closed(tag[1]), tag[1]) + "," * is_listed

    return [[_HASHTAG.sub(spell_out, text) for text in column] for column in columns]


def _closed(tag: str) -> str:
    return tag.replace("_", "").lower()
