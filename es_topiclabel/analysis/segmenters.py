"""Word breaking for Chinese, Japanese, Korean and Thai, each by the libraries of its extra."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from functools import cache
from importlib.util import find_spec
from itertools import accumulate, pairwise
from threading import Lock
from typing import Any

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
_OTHER_WIDTH = re.compile("[０-９Ａ-Ｚａ-ｚ\uff66-\uff9f]+")
_INFLECTED = ("動詞", "形容詞", "助動詞")
_JAPANESE_NEGATIONS = ("ない", "無い", "ず")
_JAPANESE_ENDINGS = ("て", "で", "ば", "は", "も", "居る", "おる", "有る", "無い", "仕舞う", "呉れる", "貰う", "難い")
_KOREAN_NOUN_TAGS = ("NNG", "NNP", "XPN", "XSN", "SL", "SH", "SN")
_KOREAN_GRAMMAR_SUFFIXES = ("들", "님", "적")


def lacks_extra(language: str) -> bool:
    return not all(map(find_spec, _EXTRAS.get(language, ())))


def with_spaces(text: str, language: str) -> str:
    """The text with spaces between its words."""
    if language not in _RUNS:
        return text
    segment = _segmenter(language)
    text = _OTHER_WIDTH.sub(lambda run: unicodedata.normalize("NFKC", run[0]), text)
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
        return {"zh": _chinese, "ja": lambda: _japanese, "ko": _korean, "th": _thai}[language]()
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


@cache
def _sudachi() -> tuple[Any, Lock]:
    from sudachipy import Dictionary

    return Dictionary().tokenizer(), Lock()


def _morphemes(run: str) -> list[tuple[str, str, str]]:
    """Each as written, in its standard form, and its part of speech."""
    tokenizer, lock = _sudachi()
    with lock:
        return [(one.surface(), one.normalized_form(), one.part_of_speech()[0]) for one in tokenizer.tokenize(run)]


def _japanese(run: str) -> list[str]:
    """A verb or adjective is one word with all its endings, so that no phrase stops amid them."""
    words, inflects = [""], False
    for written, form, part in _morphemes(run):
        if inflects and (part == "助動詞" or form in _JAPANESE_ENDINGS):
            words[-1] += written
        else:
            words.append(written)
            inflects = part in _INFLECTED
    return words


def japanese_base_forms(text: str) -> str:
    """Each word in its standard spelling and without its endings, but for a negation: 入りません is 入るない."""

    def base_form(word: re.Match[str]) -> str:
        _, forms, parts = zip(*_morphemes(word[0]), strict=True)
        is_denied = any(form in _JAPANESE_NEGATIONS for form in forms[1:])
        return str(forms[0] + "ない" * is_denied if parts[0] in _INFLECTED else "".join(forms)).replace(" ", "")

    return text if lacks_extra("ja") else re.sub(_RUNS["ja"], base_form, text)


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
