"""The language of each document."""

from collections import Counter
from collections.abc import Sequence

import pycld2

from es_topiclabel.analysis.languages import DEFAULT_LANGUAGE, find_language, language

SAMPLE_CHARACTERS = 400
MINORITY_SHARE = 0.04
"""Short texts are misjudged now and then, so a detected language must be this common in the list to be believed."""


def fill_languages(texts: Sequence[str], declared: Sequence[str | None]) -> list[str]:
    """Keep the declared languages and detect the others."""
    found = [code or _detect(text[:SAMPLE_CHARACTERS]) for text, code in zip(texts, declared, strict=True)]
    counts = Counter(filter(None, found))
    enough = max(2, MINORITY_SHARE * len(texts))
    believed = [code for code, count in counts.most_common() if count >= enough or code in declared]
    if not believed:
        believed = [_detect(" ".join(text[:SAMPLE_CHARACTERS] for text in texts[:100])) or DEFAULT_LANGUAGE]
    return [code if code in believed else _likeliest(text, believed) for text, code in zip(texts, found, strict=True)]


def _detect(text: str) -> str | None:
    printable = text if text.isprintable() else "".join(char if char.isprintable() else " " for char in text)
    is_reliable, _, guesses = pycld2.detect(printable, isPlainText=True)
    code = find_language(guesses[0][1]) if is_reliable else None
    if code is None or code == DEFAULT_LANGUAGE:
        return code
    # A borrowed word or two ("espresso", "crème brûlée") does not make a text foreign.
    own, english = _stop_words_in(text, code), _stop_words_in(text, DEFAULT_LANGUAGE)
    return None if english > own or (not own and text.isascii()) else code


def _stop_words_in(text: str, code: str) -> int:
    return len(language(code).stop_words.intersection(text[:SAMPLE_CHARACTERS].lower().split()))


def _likeliest(text: str, codes: list[str]) -> str:
    """Among the list's languages, the one whose stop words the text uses most; the commonest on a tie."""
    return max(codes, key=lambda code: _stop_words_in(text, code))
