"""The option `label_case`."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from es_topiclabel.analysis.corpus import Corpus
from es_topiclabel.analysis.languages import language
from es_topiclabel.base.arrays import Mask, run_starts
from es_topiclabel.base.lazy import lazy
from es_topiclabel.contract.methods import Group, Request
from es_topiclabel.result import Label

NAME_SHARE = 0.8
"""A word is a name if running text gives it a capital at least this often."""
HEADLINE_SHARE = 0.75
"""Where this share of a field's words has capitals, they are a headline's, and tell nothing."""

_WORD = re.compile(r"\S+")


def in_label_case(corpus: Corpus, groups: list[Group], request: Request) -> list[Group]:
    case = request.options.label_case
    return groups if case == "original" else _Casing(corpus, case).of_groups(groups)


class _Casing:
    """Changes the case of ordinary words. Names, acronyms and spellings such as "iOS" stay as they are."""

    def __init__(self, corpus: Corpus, case: str) -> None:
        self._corpus, self._case, self._language = corpus, case, language(corpus.language)

    def of_groups(self, groups: Sequence[Group]) -> list[Group]:
        return [
            replace(
                group,
                labels=[replace(label, text=self._cased(label)) for label in group.labels],
                children=self.of_groups(group.children),
            )
            for group in groups
        ]

    def _cased(self, label: Label) -> str:
        # A stop word that counts as content here is part of a name: "Doctor Who".
        kept = {
            word for word in self._corpus.reader.read(label.text).words if word.lower() in self._language.stop_words
        }
        # A taxonomy's name is in sentence case, so a capital after its first word is a name's.
        if label.origin and label.origin.get("taxonomy"):
            kept |= {word for word in label.text.split()[1:] if not word.islower()}
        return _WORD.sub(
            lambda word: word[0] if word[0] in kept else self._cased_word(word[0], word.start() == 0), label.text
        )

    def _cased_word(self, word: str, is_first: bool) -> str:
        lower = self._language.lower(word).replace("'", "’" if "’" in word else "'")
        has_inner_capital = any(part[1:] != part[1:].lower() for part in word.split("-"))
        is_lone_letter = len(word) == 1 and word.isupper() and not is_first
        if has_inner_capital or is_lone_letter or (word != lower and self._is_name(word)):
            return word
        if self._case == "title":
            wants_capital = is_first or lower not in self._language.stop_words
        else:
            wants_capital = is_first and self._case == "sentence"
        return self._capitalised(lower) if wants_capital else lower

    def _capitalised(self, word: str) -> str:
        is_dotted = word[0] == "i" and self._language.code in ("tr", "az")
        return ("İ" if is_dotted else word[0].upper()) + word[1:]

    def _is_name(self, word: str) -> bool:
        if self._language.capitalises_nouns or not word.replace("-", "").isalpha():
            return True
        known = self._corpus.vocabulary.term_of_stem
        terms = [known[stem] for stem in self._corpus.stems_of(word) if stem in known]
        return any(self._is_name_term[terms])

    @lazy
    def _is_name_term(self) -> Mask:
        """Only a word within running text can tell, as any word opens a sentence with a capital."""
        corpus, tokens = self._corpus, self._corpus.tokens
        is_capitalised, is_content = tokens.is_capitalised, corpus.is_content[tokens.term]
        fields = tokens.row * len(corpus.fields) + tokens.field
        is_headline = np.bincount(fields, is_capitalised) >= HEADLINE_SHARE * np.bincount(fields, is_content)
        is_running = is_content & ~is_headline[fields]
        tells = is_running & ~(run_starts(tokens.segment) & is_capitalised)
        counts = np.bincount(tokens.term, tells, len(corpus.stems))
        capitals = np.bincount(tokens.term, tells & is_capitalised, len(corpus.stems))
        is_name: Mask = (capitals > 0) & (capitals >= NAME_SHARE * counts)
        return is_name
