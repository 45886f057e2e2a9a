"""The language of each document."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cache
from typing import Any

from es_topiclabel.analysis.languages import DEFAULT_LANGUAGE, find_language, language, word_table
from es_topiclabel.analysis.segmenters import HANGUL, THAI

SAMPLE_CHARACTERS = 200
SAMPLE_DOCUMENTS = 50
"""The model reads this many documents to learn the list's languages. Stop words then tell which the others have."""
SHORT_CHARACTERS = 60
"""A shorter text is too short to tell, and is read together with the others in its script."""
MINORITY_SHARE = 0.04
"""Short texts are misjudged now and then, so a detected language must be this common in the list to be believed."""
PLAINLY_ENGLISH = 0.8

_SCRIPTS = {"ja": "\u3041-\u30fa", "ko": HANGUL, "th": THAI, "zh": "\u3400-\u9fff"}
_OWN_SCRIPT = re.compile(f"[{''.join(_SCRIPTS.values())}]")
_FOREIGN_LETTER = re.compile(r"[^\W\x00-\x7f]")
_FOREIGN_WORDS, _ROMANISED_HINDI, _SHARED_WORDS = (
    frozenset(word_table("telltales")[key].split()) for key in ("foreign", "romanised_hindi", "shared")
)


def fill_languages(texts: Sequence[str], declared: Sequence[str | None]) -> list[str]:
    """Keep the declared languages and detect the others."""
    samples = [text[:SAMPLE_CHARACTERS].lower() for text in texts]
    found = [code or _evident_language(sample) for sample, code in zip(samples, declared, strict=True)]
    counts: Counter[str] = Counter(filter(None, found))
    if counts["ja"] > counts["zh"]:
        # A short Japanese text may have no kana.
        found = [given or ("ja" if code == "zh" else code) for code, given in zip(found, declared, strict=True)]
        counts = Counter(filter(None, found))

    enough = max(2, MINORITY_SHARE * len(texts))
    doubtful = [row for row, code in enumerate(found) if not code and _may_be_foreign(samples[row])]
    if (plain := found.count(None) - len(doubtful)) > len(doubtful):
        # Titles and names have no stop words, and show no sign of another language.
        counts[DEFAULT_LANGUAGE] += plain
    pooled: dict[int, str | None] = {}
    # In a list that is plainly English, a few names such as "La Plata" are not worth loading the model.
    is_english = counts[DEFAULT_LANGUAGE] >= PLAINLY_ENGLISH * len(texts)
    suspects = [row for row in doubtful if not is_english or _foreign_signs(samples[row]) > 1]
    if suspects and len(suspects) >= min(enough, len(texts)):
        step = -(-len(doubtful) // SAMPLE_DOCUMENTS)
        pooled = _pooled({row: text for row, text in enumerate(samples) if not found[row]})
        detected = {row: _detect(samples[row]) for row in doubtful[::step]}
        for row, code in detected.items():
            if shared := pooled.get(row):
                detected[row] = _likeliest(samples[row], [shared, code or shared])
        votes = Counter(filter(None, detected.values()))
        counts.update({code: count * step for code, count in votes.items() if count > 1})
        found = [code or detected.get(row) for row, code in enumerate(found)]

    believed = [code for code, count in counts.most_common() if count >= enough or code in declared]
    if not believed:
        whole = " ".join(samples[:100])
        is_foreign = 2 * len(doubtful) > len(texts)
        believed = [(_detect(whole) if is_foreign else _evident_language(whole)) or DEFAULT_LANGUAGE]
    return [
        code if code in believed else _likeliest(samples[row], believed, pooled.get(row))
        for row, code in enumerate(found)
    ]


def _pooled(samples: dict[int, str]) -> dict[int, str | None]:
    """For each short text, the language of all those in its script."""
    by_script = defaultdict(list)
    for row, sample in samples.items():
        if len(sample) < SHORT_CHARACTERS:
            by_script[unicodedata.name(max(filter(str.isalpha, sample), default="a"), "")[:4]].append(row)
    codes = {script: _detect(" ".join(map(samples.__getitem__, rows[:200]))) for script, rows in by_script.items()}
    return {row: codes[script] for script, rows in by_script.items() for row in rows}


def _evident_language(sample: str) -> str | None:
    """By its script, or English by its stop words. Most lists need no more, and the model takes a second to load."""
    if not sample.isascii() and 10 * len(_OWN_SCRIPT.findall(sample)) > len(sample):
        return next(code for code, letters in _SCRIPTS.items() if re.search(f"[{letters}]", sample))
    words = set(in_order := sample.split())
    english = len((language(DEFAULT_LANGUAGE).stop_words & words) - _SHARED_WORDS)
    foreign = len(_FOREIGN_WORDS & words) + (0 if sample.isascii() else len(_FOREIGN_LETTER.findall(sample)) / 2)
    # As a first word, "hai" is an Indonesian greeting or an Italian verb.
    if len(_ROMANISED_HINDI.intersection(in_order[1:])) > min(english + foreign, 1):
        return "hi-latn"
    return DEFAULT_LANGUAGE if english > 1 + 2 * foreign or (english and not foreign) else None


def _may_be_foreign(sample: str) -> bool:
    return bool(_FOREIGN_LETTER.search(sample)) or not _FOREIGN_WORDS.isdisjoint(sample.split())


def _foreign_signs(sample: str) -> int:
    """Foreign words and letters, less English stop words."""
    words = set(sample.split())
    english = (language(DEFAULT_LANGUAGE).stop_words & words) - _SHARED_WORDS
    return len(_FOREIGN_WORDS & words) + len(_FOREIGN_LETTER.findall(sample)) - len(english)


def _detect(sample: str) -> str | None:
    code = find_language(_model().classify(sample)[0])
    if code is None or code == DEFAULT_LANGUAGE:
        return code
    # A borrowed word or two ("espresso", "crème brûlée") does not make a text foreign.
    own, english = _stop_words_in(sample, code), _stop_words_in(sample, DEFAULT_LANGUAGE)
    return None if english > own or (not own and sample.isascii()) else code


@cache
def _model() -> Any:
    """Our own copy, as a user's program may have restricted the library's shared one to some languages."""
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE)


def _stop_words_in(sample: str, code: str) -> int:
    return len(language(code).stop_words.intersection(language(code).lower(sample).split()))


def _likeliest(sample: str, codes: list[str], pooled: str | None = None) -> str:
    """Among the list's languages, the one whose stop words the text uses most; on a tie `pooled`, or the first."""
    return codes[0] if len(codes) == 1 else max(codes, key=lambda code: (_stop_words_in(sample, code), code == pooled))
