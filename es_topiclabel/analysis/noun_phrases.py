"""Whether a label is a noun phrase: by a cheap rule, or by a spaCy pipeline."""

from collections.abc import Callable, Sequence
from functools import lru_cache, reduce
from operator import and_
from threading import Lock

from es_topiclabel.analysis.traits import NOMINAL, NOUN
from es_topiclabel.base.errors import OptionError

Judge = Callable[[Sequence[str]], list[bool]]

_HEADS = frozenset({"NOUN", "PROPN", "NUM", "X"})
_CLAUSE_WORDS = frozenset({"AUX", "SCONJ", "PRON", "INTJ"})


def by_rule(traits: Sequence[int]) -> bool:
    """No verb or loose stop word, and a last word that can be a noun."""
    return bool(traits and traits[-1] & NOUN and reduce(and_, traits) & NOMINAL)


@lru_cache(maxsize=4)
def pipeline_judge(name: str) -> Judge:
    """Tags the labels alone, which is thirty times cheaper than tagging the documents."""
    import spacy
    from spacy.tokens import Doc

    try:
        pipeline = spacy.load(name, exclude=["parser", "ner", "lemmatizer"])
    except (OSError, ValueError, AttributeError):
        raise OptionError(f"No spaCy pipeline {name!r} is installed. Try: python -m spacy download {name}") from None
    lock = Lock()

    def is_noun_phrase(words: Doc) -> bool:
        if not words or (words[-1].pos_ not in _HEADS and words[-1].tag_ != "VBG"):
            return False
        is_clause = any(word.pos_ in _CLAUSE_WORDS or _is_predicate(word.pos_, str(word.morph)) for word in words)
        return not is_clause and words[0].pos_ not in ("ADP", "CCONJ")

    def judge(labels: Sequence[str]) -> list[bool]:
        with lock:
            return [is_noun_phrase(words) for words in pipeline.pipe(labels)]

    return judge


def _is_predicate(part_of_speech: str, morphology: str) -> bool:
    """A participle may modify a noun ("used cars"); any other verb makes a clause."""
    return part_of_speech == "VERB" and "VerbForm=Part" not in morphology
