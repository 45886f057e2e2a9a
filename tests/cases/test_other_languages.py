"""Negations, spellings, lone verbs and short texts, in many languages. All texts are model-written."""

import re
import tomllib
from pathlib import Path

import pytest

from tests.cases.checking import faults

CASES = tomllib.loads(Path(__file__).with_name("other_languages.toml").read_text(encoding="utf-8"))
TWO_TOPICS = {"together": [range(4), range(4, 8)], "apart": [[0, 4]]}


def two_lists(case):
    """Each case has two frames, and four words for each."""
    words = case["words"].split("|")
    return [case["frames"][at // 4].format(word) for at, word in enumerate(words)]


@pytest.mark.parametrize("language", CASES["denials"])
def test_a_label_keeps_its_negation(topics, language):
    case = CASES["denials"][language]
    result = topics.cluster(two_lists(case), language=language)
    assert faults(result, **TWO_TOPICS) == []
    assert all(re.search(case["negation"], cluster.label, re.IGNORECASE) for cluster in result.clusters)


@pytest.mark.parametrize("language", CASES["verbs"])
def test_a_lone_verb_is_named_by_its_noun(topics, language):
    case = CASES["verbs"][language]
    result = topics.cluster(two_lists(case), language=language)
    assert faults(result, some_label_matches=case["labels"], **TWO_TOPICS) == []


@pytest.mark.parametrize(
    ("language", "spellings"), [(code, words.split()) for code, own in CASES["spellings"].items() for words in own]
)
def test_spellings_of_a_word_are_one(topics, language, spellings):
    cluster = {"labels": spellings[:1], "documents": list(range(len(spellings)))}
    assert topics.measure(spellings, [cluster], language=language).measures["terms"]["coverage"] == 1


@pytest.mark.parametrize("language", CASES["short"])
def test_short_texts_are_read_as_if_their_language_were_given(topics, language):
    texts = CASES["short"][language].split("|")
    detected, given = topics.cluster(texts), topics.cluster(texts, language=language)
    assert (detected.language, detected.clusters) == (language, given.clusters)


def test_short_texts_in_two_scripts_keep_their_languages(topics):
    result = topics.cluster(f"{CASES['short']['ru']}|{CASES['short']['el']}".split("|"))
    assert faults(result, together=[range(at, at + 4) for at in range(0, 16, 4)], min_clusters=4) == []


def test_an_indonesian_greeting_is_not_taken_for_hindi(topics):
    texts = ["Hai paket saya belum sampai", "Hai kak saldo saya hilang", "Hai tolong kirim barang saya"]
    assert topics.cluster([*texts, "Barang yang dikirim rusak", "Saya minta uang untuk ongkos"]).language == "id"
