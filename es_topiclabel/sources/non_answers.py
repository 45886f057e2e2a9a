"""Texts that say only that there is nothing to say, such as "n/a" and "no comment"."""

import re
import tomllib
import unicodedata
from functools import cache
from pathlib import Path

_LONGEST = 50
_PUNCTUATION = re.compile(r"""[\s!"'()*,\-./:;?\[\]_¡¿–—‘’“”。、।؟،]+""")
_ACCENT = re.compile("[\u0300-\u036f]")


def is_non_answer(text: str) -> bool:
    return not text or (len(text) <= _LONGEST and _pattern().fullmatch(_words(text)) is not None)


@cache
def _pattern() -> re.Pattern[str]:
    lists = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
    phrase, padding = (
        "|".join(sorted({re.escape(_words(entry)) for entry in ",".join(lists[name].values()).split(",")}))
        for name in ("phrases", "padding")
    )
    return re.compile(f"(?:(?:{padding})?(?:{phrase})(?:{phrase}|{padding}){{0,3}})?")


def _words(text: str) -> str:
    """Each word in lower case and without accents, with a space after it."""
    plain = text.lower() if text.isascii() else _ACCENT.sub("", unicodedata.normalize("NFKD", text.casefold()))
    return _PUNCTUATION.sub(" ", f"{plain} ").lstrip()
