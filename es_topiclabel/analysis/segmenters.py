"""Word breaking for Chinese, Japanese, Korean and Thai, each by the libraries of its extra."""

import re
from collections.abc import Callable, Iterable
from functools import cache
from importlib.util import find_spec
from itertools import accumulate, pairwise
from threading import Lock

Segmenter = Callable[[str], Iterable[str]]

HAN_AND_KANA, THAI, HANGUL = "\u3005\u3040-\u30ff\u3400-\u9fff", "\u0e01-\u0e4e", "\uac00-\ud7a3"
UNSPACED = HAN_AND_KANA + THAI
_EXTRAS = {"zh": ("rjieba", "opencc"), "ja": ("sudachipy",), "ko": ("kiwipiepy",), "th": ("pythainlp",)}
_RUNS = {
    "zh": f"[{HAN_AND_KANA}]{{1,2000}}",
    "ja": f"[{HAN_AND_KANA}]{{1,2000}}",
    "ko": f"(?<![a-zA-Z0-9])[a-zA-Z0-9]{{0,30}}[{HANGUL}][{HANGUL}a-zA-Z0-9 ]{{0,2000}}",
    "th": f"[{THAI}]{{1,2000}}",
}
_KOREAN_NOUN_TAGS = ("NNG", "NNP", "XPN", "XSN", "SL", "SH", "SN")
_KOREAN_GRAMMAR_SUFFIXES = ("들", "님", "적")


def lacks_extra(language: str) -> bool:
    return not all(map(find_spec, _EXTRAS.get(language, ())))


def with_spaces(text: str, language: str) -> str:
    """The text with spaces between its words."""
    if language not in _RUNS:
        return text
    segment = _segmenter(language)
    return re.sub(_RUNS[language], lambda run: f" {' '.join(segment(run[0]))} ", text)


@cache
def simplifier() -> Callable[[str], str]:
    """Traditional Chinese characters to simplified ones, which the dictionary and the word lists are written in."""
    if not find_spec("opencc"):
        return str
    from opencc import OpenCC

    convert: Callable[[str], str] = OpenCC("t2s").convert
    return convert


def chinese_tag(word: str) -> str:
    """jieba's part of speech for a word. Without jieba, every word is a noun."""
    try:
        import rjieba
    except ImportError:
        return "n"
    return str(rjieba.tag(word)[-1][1])


@cache
def _segmenter(language: str) -> Segmenter:
    if find_spec(_EXTRAS[language][0]):
        return {"zh": _chinese, "ja": _japanese, "ko": _korean, "th": _thai}[language]()
    # Where each character is a word, the phrase finder joins those that recur together.
    return list if language in ("zh", "ja") else str.split


def _chinese() -> Segmenter:
    import rjieba

    simplify = simplifier()

    def segment(run: str) -> list[str]:
        simplified = simplify(run)
        words = rjieba.cut(simplified if len(simplified) == len(run) else run)
        return [run[start:end] for start, end in pairwise(accumulate(map(len, words), initial=0))]

    return segment


def _japanese() -> Segmenter:
    from sudachipy import Dictionary

    tokenizer, lock = Dictionary().tokenizer(), Lock()

    def segment(run: str) -> list[str]:
        with lock:
            return [morpheme.surface() for morpheme in tokenizer.tokenize(run)]

    return segment


def _korean() -> Segmenter:
    from kiwipiepy import Kiwi

    kiwi, lock = Kiwi(load_multi_dict=False, load_typo_dict=False), Lock()

    def segment(run: str) -> list[str]:
        """Only the nouns, spaced as written. A particle, verb or ending parts two phrases, as a comma does."""
        with lock:
            morphemes = kiwi.tokenize(run)
        pieces, end = [], 0
        for morpheme in morphemes:
            is_noun = morpheme.tag in _KOREAN_NOUN_TAGS and morpheme.form not in _KOREAN_GRAMMAR_SUFFIXES
            pieces += [" " * (morpheme.start > end), morpheme.form if is_noun else " , "]
            end = morpheme.start + morpheme.len
        return "".join(pieces).split()

    return segment


def _thai() -> Segmenter:
    from pythainlp.tokenize import word_tokenize

    segment: Segmenter = word_tokenize
    return segment
