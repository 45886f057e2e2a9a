import json
import subprocess
import sys

import pytest

from tests.core.snippets import about, all_labels, by_label, labels, three_topics

GERMAN_FRAMES = (
    "Der {name} und die Frage, ob man {0} mit {1} oder auch {2} noch haben kann.",
    "Wir haben für den {name} nicht nur {0}, sondern auch {1} und {2} bei uns.",
)
GERMAN_TOPICS = {
    "Kühlschrank": "Gefrierfach Kompressor Gemüsefach Strom Temperatur Dichtung Küche Eiswürfel",
    "Fahrrad": "Lenker Sattel Kette Bremse Reifen Pedale Schaltung Klingel",
}
CHINESE = {
    "电动汽车": "续航 充电 电池 补贴 销量 保养 电机 价格 安全 试驾",
    "咖啡豆": "烘焙 研磨 产地 风味 保存 香气 品种 酸度 冲泡 采摘",
}
JAPANESE = {
    "自転車": "修理 通勤 保険 盗難 駐輪 価格 整備 旅行 事故 部品",
    "温泉": "旅館 効能 予約 露天 歴史 成分 名所 宿泊 入浴 料理",
}


def german(count=10):
    return [
        GERMAN_FRAMES[at % 2].format(*(words[(at + step * (1 + at // 8)) % 8] for step in range(3)), name=name)
        for name, words in ((name, words.split()) for name, words in GERMAN_TOPICS.items())
        for at in range(count)
    ]


@pytest.mark.parametrize("language", [None, "de", "German", "de-AT"])
def test_german_is_named_by_its_nouns(topics, language):
    result = topics.cluster(german(), language=language)
    assert (result.language, labels(result)) == ("de", ["Fahrrad", "Kühlschrank"])


def test_a_mixed_list_loses_nothing_whatever_its_tags(topics):
    english = [{"text": text, "lang": ["en", None][at % 2]} for at, text in enumerate(three_topics(7))]
    tagged = [{"text": text, "lang": ["de", "German", "xx", None][at % 4]} for at, text in enumerate(german())]
    result = topics.cluster(english + tagged, language_field="lang")
    assert labels(result) == ["Fahrrad", "Kühlschrank", "espresso", "kayak", "violin"]
    assert result.unassigned == ()
    assert not {"und", "the", "auch"} & set(all_labels(result))
    assert result.warnings == ("Unknown languages in 'lang' were ignored: xx.",)


@pytest.mark.parametrize(
    ("language", "subjects", "frame"),
    [("zh", CHINESE, "{name}的{word}是我们都在说的。"), ("ja", JAPANESE, "{name}の{word}はこれでいいのです。")],
)
def test_text_without_spaces_is_segmented(topics, language, subjects, frame):
    texts = [frame.format(name=name, word=word) for name, words in subjects.items() for word in words.split()]
    result = topics.cluster(texts)
    assert (result.language, result.warnings) == (language, ())
    assert by_label(result) == dict(zip(subjects, [set(range(10)), set(range(10, 20))], strict=True))


def test_without_its_extra_chinese_is_read_by_characters():
    program = (
        "import json, sys; sys.modules['rjieba'] = None; import es_topiclabel;"
        "print(json.dumps(es_topiclabel.TopicLabeler().cluster(json.load(sys.stdin)).to_dict()))"
    )
    texts = [f"第{number}篇关于{name}的文章" for name in CHINESE for number in range(10)]
    result = json.loads(subprocess.check_output([sys.executable, "-c", program], input=json.dumps(texts), text=True))
    assert {cluster["label"] for cluster in result["clusters"]} == set(CHINESE)
    assert "install es-topiclabel[zh]" in result["warnings"][0]


@pytest.mark.parametrize(
    ("language", "label", "texts"),
    [
        ("tr", "ışık", ["IŞIK", "Işık", "ışıklar"]),
        ("tr", "İstanbul", ["istanbul", "İSTANBUL", "İstanbul'da"]),
        ("de", "Haus", ["Häuser", "Hauses", "Haus"]),
        ("fr", "école", ["l'école", "les écoles", "d’école"]),
        ("es", "canción", ["canciones", "la canción", "Canción"]),
        ("ru", "книга", ["книги", "книгой", "Книга"]),
        ("hi", "किताब", ["किताबें", "किताबों", "किताब"]),
        ("no", "bil", ["bilen", "biler", "bilene"]),
    ],
)
def test_word_forms_and_casing_follow_the_language(topics, language, label, texts):
    result = topics.measure(texts, [{"labels": [label], "documents": [0, 1, 2]}], language=language)
    assert result.measures["terms"]["coverage"] == 1


@pytest.mark.parametrize(
    ("pipeline", "language", "noun_phrase", "clause"),
    [
        (None, "en", "history of science", "provides information"),
        (None, "de", "erneuerbare Energien", "Energie sparen"),
        ("en_core_web_sm", "en", "electric vehicles", "dogs are barking"),
        ("de_core_news_sm", "de", "erneuerbare Energien", "Hunde bellen laut"),
    ],
)
def test_noun_phrases_are_told_from_clauses(topics, spacy_pipelines, pipeline, language, noun_phrase, clause):
    clusters = [{"labels": [noun_phrase, clause], "documents": [0]}]
    result = topics.measure(["text"], clusters, language=language, spacy_pipeline=pipeline)
    assert [label.measures["comprehensibility"] > 0 for label in result.clusters[0].labels] == [True, False]
    assert result.noun_phrases == (pipeline or "rule")


def test_a_pipeline_judges_the_default_labels(topics, spacy_pipelines):
    result = topics.cluster(about("solar panels", 10) + about("heat pump", 10), spacy_pipeline="en_core_web_sm")
    assert labels(result) == ["heat pump", "solar panels"]


@pytest.mark.parametrize(("text", "language"), [("味道一般", "zh"), ("배송이 늦어요", "ko"), ("温泉に行きたい", "ja")])
def test_a_short_text_is_known_by_its_script(topics, text, language):
    assert topics.cluster([text]).language == language


@pytest.mark.parametrize(
    ("package", "text", "extra"), [("kiwipiepy", "배송이 늦어요", "ko"), ("pythainlp", "กาแฟร้อน", "th")]
)
def test_a_missing_extra_is_named(package, text, extra):
    program = (
        f"import sys; sys.modules[{package!r}] = None; import es_topiclabel;"
        f"print(es_topiclabel.TopicLabeler().cluster([{text!a}]).warnings)"
    )
    assert f"install es-topiclabel[{extra}]" in subprocess.check_output([sys.executable, "-c", program], text=True)
