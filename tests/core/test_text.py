"""How documents are read: shapes, markup, spellings and the request's dictionaries."""

from collections import Counter

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from es_topiclabel import InputError, TopicLabeler
from es_topiclabel.plugin import Clusterer
from tests.core.snippets import about, all_labels, by_label, labels, three_topics


def corpus_of(documents, **options):
    seen = []

    class Spy(Clusterer):
        name = "spy"
        paradigm = "data-centric"

        def cluster(self, corpus, request):
            seen.append(corpus)
            return []

    TopicLabeler(plugins=[Spy]).cluster(documents, algorithm="spy", **{"language": "en", **options})
    return seen[0]


def phrases_of(documents, **options):
    phrases = corpus_of(documents, **options).phrases
    occurring = phrases.frequency.nonzero()[0]
    return dict(zip(phrases.texts(occurring), phrases.frequency[occurring].tolist(), strict=True))


@pytest.mark.parametrize(
    "document",
    [
        {"a": {"b": "kayak"}},
        {"a.b": "kayak"},
        {"a": [{"b": "kayak"}, {"b": ["the", None]}]},
        {"A": {"B": "kayak"}},
        {"_id": "1", "_index": "x", "_source": {"a": {"b": "kayak"}}},
        {"_id": "1", "_index": "x", "fields": {"a": [{"b": ["kayak"]}]}},
        {"_id": "1", "_index": "x", "_source": {}, "highlight": {"a.b": ["<em>kayak</em>"]}},
    ],
)
def test_a_path_finds_text_in_any_shape(document):
    assert phrases_of([document], fields=["a.b"]) == {"kayak": 1}


@pytest.mark.parametrize(
    "document",
    [{"a": ["red", "wine"]}, {"a": "red", "b": "wine"}, {"a": "It is red. Wine is."}, {"a": "<p>red</p><p>wine</p>"}],
)
def test_no_phrase_crosses_an_element_field_or_sentence(document):
    assert len(phrases_of([document, document], fields=["*"])) == 2


def test_markup_entities_and_addresses_are_not_text():
    snippet = "<em>cold</em> brew &amp; milk&nbsp;<script>var x</script> https://example.com/menu \x1b[31m"
    assert set(phrases_of([snippet] * 2)) == {"cold", "brew", "milk", "cold brew", "brew & milk", "cold brew & milk"}


@pytest.mark.parametrize("spelling", ["Kühlschrank", "crème brûlée", "C++", "C#", "iOS", "Node.js", ".NET", "Wi-Fi"])
def test_labels_keep_their_spelling(topics, spelling):
    assert spelling in labels(topics.cluster(about("kayak", 12, spelling) + about("violin", 12)))


def test_decomposed_accents_are_the_same_word():
    assert phrases_of(["cre\u0300me", "crème"]) == {"crème": 2}


def test_word_forms_are_one_word_with_a_real_spelling(topics):
    forms = ["battery", "batteries", "Battery", "batteries"]
    texts = [text.replace("kayak", forms[at % 4]) for at, text in enumerate(about("kayak", 16))]
    assert by_label(topics.cluster(texts + about("violin", 16)))["batteries"] == set(range(16))


def test_a_banned_label_frees_its_hits_and_only_for_that_request(topics):
    texts = [f"Harbor Gazette {text}" if at % 2 else text for at, text in enumerate(three_topics())]
    before = topics.cluster(texts)
    banned = topics.cluster(texts, banned_labels=["harbor gazette"])
    assert labels(banned) == ["espresso", "kayak", "violin"]
    assert banned.unassigned == ()
    assert not any("Harbor" in label or "Gazette" in label for label in all_labels(banned))
    assert topics.cluster(texts).clusters == before.clusters


@pytest.mark.parametrize("ban", ["kayaks", "kay*", "* kayak *", "/^k.yak$/"])
def test_bans_take_word_forms_and_patterns(topics, ban):
    result = topics.cluster(three_topics(), banned_labels=[ban])
    assert "kayak" not in all_labels(result)
    assert {"espresso", "violin"} <= set(labels(result))


def test_a_banned_word_may_still_be_part_of_a_label(topics):
    assert "solar panels" in labels(
        topics.cluster(about("solar panels", 12) + about("violin", 12), banned_labels="solar")
    )


def test_stop_words_are_in_no_label(topics):
    assert not any("violin" in label for label in all_labels(topics.cluster(three_topics(), stop_words=["Violins"])))


@pytest.mark.parametrize(
    "synonyms", [["tv, television set"], "# Solr's file\ntelevision sets => tv", [["tv", "television set"]]]
)
def test_synonyms_count_as_one(synonyms):
    assert phrases_of(["a TV", "the television set", "one TV"], synonyms=synonyms) == {"TV": 3}


def test_prose_fields_are_found_and_reported(topics):
    extras = {"id": "x y z", "url": "https://example.com/a/b", "day": "2026-01-02", "price": 3, "colour": "red"}
    assert topics.cluster([{"page": {"body": text}, **extras} for text in three_topics()]).fields == ("page.body",)


def test_a_misspelt_field_is_named_in_a_warning(topics):
    result = topics.cluster([{"title": text} for text in three_topics()], fields=["titel"])
    assert result.warnings == ("Unknown field 'titel'. Did you mean 'title'?",)
    assert len(result.unassigned) == 60


def test_a_boost_weighs_a_field():
    corpus = corpus_of([{"title": "kayak", "text": "violin"}], fields=["title^3", "text"])
    assert corpus.tfidf[0, corpus.stems.index("kayak")] > 2 * corpus.tfidf[0, corpus.stems.index("violin")]


def test_long_text_is_cut_with_a_warning_and_the_title_kept(topics):
    documents = [{"body": "word " * 10_000, "title": text} for text in three_topics(4)]
    warnings = topics.cluster(documents, fields=["body", "title"]).warnings
    assert warnings == ("The text of 12 of 12 documents was cut to 10,000 characters.",)
    assert "kayak" in corpus_of(documents, fields=["body", "title"]).stems


@pytest.mark.parametrize(
    ("documents", "cause"), [("one text", "not one str"), ([1], "Document 0"), (["a"] * 50_001, "limit is 50,000")]
)
def test_what_is_no_list_of_documents_is_refused(topics, documents, cause):
    with pytest.raises(InputError, match=cause):
        topics.cluster(documents)


def test_the_corpus_is_read_only():
    corpus = corpus_of(three_topics())
    for array in (
        corpus.tokens.term,
        corpus.tfidf.data,
        corpus.phrases.presence.data,
        corpus.vectors,
        corpus.may_label,
    ):
        with pytest.raises(ValueError, match="read-only"):
            array[0] = 0


@given(st.lists(st.lists(st.sampled_from(["oak", "elm", "fir", "of", "."]), max_size=14), min_size=1, max_size=6))
def test_phrases_are_those_that_plain_counting_finds(documents):
    texts = ["oak", *map(" ".join, documents)]
    runs = Counter(
        tuple(words[start:end])
        for words in (part.split() for text in texts for part in text.split("."))
        for start in range(len(words))
        for end in range(start + 1, min(start + 5, len(words)) + 1)
    )
    expected = {
        " ".join(run): n for run, n in runs.items() if "of" not in (run[0], run[-1]) and (n > 1 or len(run) == 1)
    }
    assert phrases_of(texts) == expected


@pytest.mark.parametrize("blank", [None, float("nan"), pd.NA, pd.NaT])
def test_an_empty_cell_is_no_text_and_no_group(topics, blank):
    assert phrases_of([blank, {"text": blank}, {"text": np.array(["kayak"])}]) == {"kayak": 1}
    assert topics.cluster([{"text": "kayak", "shelf": blank}], group_by="shelf").clusters == ()


def marked(kind, texts, **options):
    """The phrases of two copies of the texts for which a mask of `Phrases` holds."""
    phrases = corpus_of(texts * 2, **options).phrases
    return set(phrases.texts((getattr(phrases, kind) & (phrases.frequency > 0)).nonzero()[0]))


@pytest.mark.parametrize(
    ("text", "report"),
    [
        ("my card declined twice this morning", "card declined"),
        ("how do I reset password", "reset password"),
        ("reset my password", "reset my password"),
        ("the mug is not dishwasher safe", "not dishwasher safe"),
        ("app not working", "app not working"),
        ("the editor crashes", "editor crashes"),
    ],
)
def test_what_people_report_or_ask_is_a_report(text, report):
    assert report in marked("is_report", [text])


@pytest.mark.parametrize(
    ("texts", "label"),
    [
        (["Connection timed out on login", "VPN connection timed out", "Why connection timed out"], "timed out"),
        (["Staff cannot log in from home", "I cannot log in", "We cannot log in at all"], "cannot log in"),
        (["Card declined in Spain", "My card declined in a shop", "Card declined in 2024"], "declined"),
    ],
)
def test_a_report_keeps_the_particle_of_its_verb(topics, texts, label):
    assert any(one.endswith(label) for one in labels(topics.cluster(texts + about("violin", 12))))


@pytest.mark.parametrize("text", ["the prime minister", "the company announced", "the bank raised the rate"])
def test_other_phrases_are_no_report(text):
    assert marked("is_report", [text]) == set()


@pytest.mark.parametrize(
    ("language", "text", "noun_phrases"),
    [
        ("en", "environmental, interactive, explain, plum", {"plum"}),
        ("en", "I want to book a flight", {"flight"}),
        ("en", "caching works in Hibernate", {"works", "Hibernate"}),
        ("en", "what is my routing number", {"number", "routing number"}),
        ("de", "aus rechtlichen Gründen", set()),
        ("tr", "yazılım satışı", {"yazılım", "yazılım satışı"}),
        ("zh", "酒店，不错，买", {"酒店"}),
        ("fr", "il a été arrêté contre le mur", {"mur"}),
    ],
)
def test_adjectives_verbs_and_dependent_forms_are_no_names(language, text, noun_phrases):
    assert {
        phrase for phrase in marked("is_noun_phrase", [text], language=language) if "caching" not in phrase
    } == noun_phrases


def test_days_and_opinions_are_filler():
    assert marked("is_filler", ["Tuesday, October, said, awful, kayak"]) == {"Tuesday", "October", "said", "awful"}


def test_a_group_that_denies_a_phrase_is_not_named_by_it():
    corpus = corpus_of(
        [f"{thing} is {verdict} dishwasher safe" for verdict in ("not", "very") for thing in ("mug", "lid")]
    )
    phrases = corpus.phrases
    phrase = next(at for at in (phrases.length == 2).nonzero()[0] if phrases.text(at) == "dishwasher safe")
    denying = np.flatnonzero(["not" in text for text in corpus.texts])
    assert phrases.text(phrase, denying) == "not dishwasher safe"


@pytest.mark.parametrize("algorithm", ["auto", "lingo", "stc", "kmeans"])
def test_ignored_values_shape_no_group_and_are_no_label(topics, algorithm):
    brands = ["Nord-Volt", "Amp & Co"]
    documents = [
        {"text": f"{brands[at % 2].upper()} {text}", "brand": brands[at % 2] if at < 2 else None}
        for at, text in enumerate(three_topics())
    ]
    result = topics.cluster(documents, fields=["text"], ignore_values_of=["brand"], algorithm=algorithm)
    without_brands = topics.cluster(three_topics(), algorithm=algorithm)
    assert by_label(result) == by_label(without_brands)
    assert not corpus_of(documents, fields=["text"], ignore_values_of=["brand"]).allows("nord volt chargers")


def test_a_long_chain_of_synonym_lines_is_one_term():
    synonyms = [f"w{number}, w{number + 1}" for number in range(9_999)]
    assert phrases_of(["w0", "w0", "w9999"], synonyms=synonyms) == {"w0": 3}
