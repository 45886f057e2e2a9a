"""The option `ignore_values_of`: values, such as brands, that are cut out of the text."""

import re
from collections import defaultdict
from collections.abc import Iterable

from es_topiclabel.analysis.frames import BREAK
from es_topiclabel.analysis.segmenters import UNSPACED

_WORD = re.compile(rf"[{UNSPACED}]|[^\W_{UNSPACED}]+")


class IgnoredValues:
    """A value is found as whole words, in any case and with any punctuation between them."""

    def __init__(self, values: Iterable[str]) -> None:
        self._values = {tuple(word.casefold() for word in _WORD.findall(value)) for value in values} - {()}
        self._lengths_by_first_word: dict[str, set[int]] = defaultdict(set)
        for value in self._values:
            self._lengths_by_first_word[value[0]].add(len(value))

    def __bool__(self) -> bool:
        return bool(self._values)

    def remove(self, text: str) -> str:
        matches = list(_WORD.finditer(text))
        words = tuple(match[0].casefold() for match in matches)
        kept, resume = [], 0
        for at, word in enumerate(words):
            ahead = (words[at : at + length] for length in self._lengths_by_first_word.get(word, ()))
            if length := max((len(run) for run in ahead if run in self._values), default=0):
                kept.append(text[resume : matches[at].start()])
                resume = max(resume, matches[at + length - 1].end())
        return BREAK.join([*kept, text[resume:]])
