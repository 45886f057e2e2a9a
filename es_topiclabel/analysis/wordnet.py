"""WordNet's database files: synonyms for the measures, and the tree of nouns for taxonomies."""

import mmap
import os
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from es_topiclabel.base.errors import InputError, OptionError

PARTS_OF_SPEECH = ("noun", "verb", "adj", "adv")
# The regular endings that WordNet's own look-up takes off, with what replaces each.
_ENDINGS = {
    "noun": "s: ses:s xes:x zes:z ches:ch shes:sh men:man ies:y",
    "verb": "s: ies:y es: ed:e ed: ing:e ing:",
    "adj": "er: est: er:e est:e",
    "adv": "",
}


class Synset(NamedTuple):
    """One meaning of a noun."""

    offset: str
    words: tuple[str, ...]
    definition: str
    hypernym: str | None
    """The offset of its first broader meaning."""
    is_attested: bool
    """Whether its first word occurs in this meaning in WordNet's tagged texts."""


class WordNet:
    """A database folder. Its index files are sorted, so a word is found without loading them."""

    def __init__(self, folder: str | os.PathLike[str]) -> None:
        self._folder = Path(folder)
        parts = [part for part in PARTS_OF_SPEECH if part == "noun" or self._file(f"index.{part}").is_file()]
        self._indexes = {part: self._map(f"index.{part}") for part in parts}
        self._irregular = {part: self._map(f"{part}.exc") for part in parts if self._file(f"{part}.exc").is_file()}

    def senses(self, text: str) -> frozenset[tuple[str, bytes]]:
        """The meanings of a word or phrase in any inflection. Synonyms share one."""
        word = "_".join(text.lower().split())
        entries = (
            (part, _find(index, form)) for part, index in self._indexes.items() for form in self._forms(word, part)
        )
        return frozenset((part, offset) for part, entry in entries for offset in _offsets(entry))

    def nouns(self) -> Iterator[Synset]:
        """Every noun meaning that is a kind of thing; single persons and places are left out."""
        with self._map("data.noun") as lines:
            for number, line in enumerate(iter(lines.readline, b""), 1):
                try:
                    # The licence stands in indented lines.
                    if line[:1].isdigit() and b" @i " not in line:
                        yield self._synset(line.decode(errors="replace"))
                except (ValueError, IndexError):
                    raise InputError(f"{self._file('data.noun')}: line {number} is damaged.") from None

    def _synset(self, line: str) -> Synset:
        head, _, gloss = line.partition("|")
        offset, _, _, word_count, *rest = head.split()
        words = rest[: 2 * int(word_count, 16) : 2]
        entry = _find(self._indexes["noun"], words[0].lower())
        senses = _offsets(entry)
        attested = senses[: int(entry[-len(senses) - 1])] if senses else []
        return Synset(
            offset=offset,
            words=tuple(word.replace("_", " ") for word in words),
            definition=gloss.partition('; "')[0].strip(),
            hypernym=rest[rest.index("@") + 1] if "@" in rest else None,
            is_attested=offset.encode() in attested,
        )

    def _forms(self, word: str, part: str) -> list[str]:
        rules = (rule.split(":") for rule in _ENDINGS[part].split())
        regular = [word.removesuffix(ending) + base for ending, base in rules if word.endswith(ending)]
        irregular = _find(self._irregular[part], word)[1:] if part in self._irregular else []
        return [word, *regular, *(base.decode(errors="replace") for base in irregular)]

    def _file(self, name: str) -> Path:
        return self._folder / name

    def _map(self, name: str) -> mmap.mmap:
        try:
            with self._file(name).open("rb") as file:
                return mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
        except (OSError, ValueError):
            raise OptionError(f"{self._folder} is no WordNet database: its {name} cannot be read.") from None


open_wordnet = lru_cache(maxsize=4)(WordNet)


def _find(lines: mmap.mmap, word: str) -> list[bytes]:
    """The fields of the line that starts with `word`, by bisection; none if there is no such line."""
    wanted = word.encode(errors="replace")
    low, high = 0, len(lines) if wanted else 0
    while low < high:
        start = lines.rfind(b"\n", 0, (low + high) // 2) + 1
        end = lines.find(b"\n", start) + 1 or len(lines)
        line = lines[start:end]
        first = line.partition(b" ")[0]
        if first == wanted:
            return line.split()
        low, high = (end, high) if first < wanted else (low, start)
    return []


def _offsets(entry: list[bytes]) -> list[bytes]:
    """An index line ends with its meanings, commonest first; its third field counts them."""
    return entry[-int(entry[2]) :] if len(entry) > 2 and entry[2].isdigit() else []
