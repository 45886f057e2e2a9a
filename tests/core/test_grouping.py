"""What users expect of the default algorithm and labeler."""

import json
import os
import random
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st

from es_topiclabel.sources import sample
from es_topiclabel.sources.files import read_records
from tests.core.snippets import STRAYS, TOPICS, about, all_labels, by_label, labels, positions, three_topics


def by_id(result):
    return [(cluster.label, sorted(member.id for member in cluster.documents)) for cluster in result.clusters]


def test_separate_topics_are_found_and_named(topics):
    found = by_label(topics.cluster(three_topics()))
    assert found == {"espresso": set(range(20)), "kayak": set(range(20, 40)), "violin": set(range(40, 60))}


def test_the_order_of_the_input_changes_nothing(topics):
    documents = [{"id": at, "text": text} for at, text in enumerate(three_topics() + STRAYS)]
    expected = topics.cluster(documents)
    for seed in range(5):
        shuffled = topics.cluster(random.Random(seed).sample(documents, len(documents)))
        assert (by_id(shuffled), shuffled.measures) == (by_id(expected), expected.measures)


def test_processes_agree_whatever_their_hash_seed():
    program = (
        "import json, sys, es_topiclabel;"
        "print(json.dumps(es_topiclabel.TopicLabeler().cluster(json.load(sys.stdin)).to_dict()['clusters']))"
    )
    texts = json.dumps(three_topics() + STRAYS)
    first, second = (
        subprocess.check_output([sys.executable, "-c", program], input=texts, text=True, env=os.environ | seed)
        for seed in ({"PYTHONHASHSEED": "1"}, {"PYTHONHASHSEED": "2"})
    )
    assert first == second
    assert len(json.loads(first)) == 3


def test_threads_share_one_labeler(topics):
    lists = [about(name, 12) + about("violin", 12) for name in TOPICS if name != "violin"] * 3
    with ThreadPoolExecutor(6) as pool:
        assert list(pool.map(lambda texts: by_label(topics.cluster(texts)), lists)) == [
            by_label(topics.cluster(texts)) for texts in lists
        ]


def test_only_unrelated_hits_are_left_over(topics):
    result = topics.cluster(three_topics() + STRAYS)
    assert [member.position for member in result.unassigned] == [60, 61, 62, 63, 64]


def test_assign_all_leaves_nothing_over(topics):
    result = topics.cluster([*three_topics(), *STRAYS, ""], assign_all=True)
    assert result.unassigned == ()
    assert labels(result) == ["espresso", "kayak", "violin"]


def test_a_hit_on_two_topics_is_in_one_of_them(topics):
    both = "Solar panels that run a heat pump"
    result = topics.cluster([*about("solar panels", 10), *about("heat pump", 10), both])
    assert labels(result) == ["heat pump", "solar panels"]
    assert sorted(cluster.size for cluster in result.clusters) == [10, 11]


@pytest.mark.parametrize("options", [{}, {"depth": 2}, {"embedder": "none"}, {"fields": ["title^3", "text"]}], ids=str)
def test_a_result_shows_what_its_set_assigns(topics, options):
    pages = list(read_records(sample.PATH))
    found = topics.cluster(pages, keep_topics=True, **options)
    again = topics.cluster(pages, topics=found.topic_set.to_dict())
    first, second = ({(one.key, at) for one in result.clusters for at in positions(one)} for result in (found, again))
    assert len(first) > len(pages) / 2
    # A set reads each document alone, and so does not know the compounds of the list.
    assert len(first ^ second) <= 0.03 * len(first)


def test_five_and_five_hits_are_two_topics(topics):
    assert labels(topics.cluster(about("espresso", 5) + about("kayak", 5))) == ["espresso", "kayak"]


@pytest.mark.parametrize("count", [0, 1, 2, 3, 10])
def test_tiny_lists_lose_no_hit(topics, count):
    result = topics.cluster(about("espresso", count))
    seen = {member.position for member in result.unassigned}.union(*map(positions, result.clusters))
    assert seen == set(range(count))


@pytest.mark.parametrize(("names", "each"), [(2, 8), (4, 25), (8, 15), (8, 150)])
def test_the_number_of_clusters_follows_the_data(topics, names, each):
    chosen = list(TOPICS)[:names]
    found = labels(topics.cluster([text for name in chosen for text in about(name, each)]))
    assert sorted(map(str.lower, found)) == sorted(chosen)


@pytest.mark.parametrize("each", [12, 50])
def test_max_clusters_is_a_true_limit(topics, each):
    assert len(topics.cluster([text for name in TOPICS for text in about(name, each)], max_clusters=5).clusters) == 5


def test_min_cluster_size_drops_small_topics(topics):
    assert labels(topics.cluster(about("espresso", 20) + about("kayak", 6), min_cluster_size=10)) == ["espresso"]


def test_blank_text_stays_unassigned(topics):
    result = topics.cluster([*about("espresso", 10), *about("kayak", 10), "", None, "the of", "!!!"])
    assert [member.position for member in result.unassigned] == [20, 21, 22, 23]
    assert labels(result) == ["espresso", "kayak"]


def test_a_footer_is_no_topic_and_copies_stay_together(topics):
    footer = " Copyright 2026 Northwind Publishing Group. Reproduction is strictly forbidden."
    texts = [text + footer if at % 3 else text for at, text in enumerate(three_topics())]
    result = topics.cluster(texts + [texts[1]] * 7)
    assert labels(result) == ["espresso", "kayak", "violin"]
    assert not {"copyright", "northwind", "reproduction"} & set(" ".join(all_labels(result)).lower().split())
    assert {1, *range(60, 67)} <= by_label(result)["espresso"]


def test_copies_alone_make_no_topic(topics):
    assert labels(topics.cluster(three_topics() + STRAYS[:1] * 8)) == ["espresso", "kayak", "violin"]


def test_a_list_of_nothing_but_copies_is_grouped_by_them(topics):
    assert labels(topics.cluster(["espresso machine"] * 5 + ["kayak paddle"] * 5)) == [
        "espresso machine",
        "kayak paddle",
    ]


def test_a_site_name_is_no_label(topics):
    titled = [{"title": f"{text[:-1]} - Harbor Gazette" if at < 20 else text} for at, text in enumerate(three_topics())]
    assert not any("Gazette" in label or "Harbor" in label for label in all_labels(topics.cluster(titled)))


def test_lists_of_features_are_no_footer(topics):
    chance = random.Random(1)
    names = ["espresso", "kayak", "violin"]
    texts = [
        f"Offer {n}. {name}, {', '.join(chance.sample(TOPICS[name].split(), 5))}." for name in names for n in range(20)
    ]
    assert labels(topics.cluster(texts)) == names


def test_groups_that_share_a_word_get_different_labels(topics):
    texts = about("kayak", 15, "bicycle pump") + about("baking", 15, "insulin pump")
    assert labels(topics.cluster(texts)) == ["bicycle pump", "insulin pump"]


def test_the_query_is_no_label_but_may_be_part_of_one(topics):
    texts = about("kayak", 15, "Mercury Poisoning") + about("violin", 15, "Mercury")
    result = topics.cluster(texts, query="mercury")
    assert "Mercury Poisoning" in labels(result)
    assert "Mercury" not in all_labels(result)


def test_a_label_is_no_fragment_and_no_filler(topics):
    texts = [f"Information: {text}" for text in about("kayak", 15, "Grand Canyon Expedition")] + about("violin", 15)
    assert labels(topics.cluster(texts)) == ["Grand Canyon Expedition", "violin"]


def test_a_title_that_runs_into_its_text_makes_no_label(topics):
    pages = [f"Kayaks Rental kayak {text}" for text in STRAYS[:4]]
    documents = [{"text": text, "kind": text in pages} for text in pages + about("violin", 15)]
    assert "Kayaks Rental kayak" not in all_labels(topics.cluster(documents, group_by="kind"))


def test_clean_topics_measure_better_than_random_words(topics):
    chance, words = random.Random(0), " ".join([*TOPICS.values(), *STRAYS]).split()
    clean, noise = (
        topics.cluster(three_topics()),
        topics.cluster([" ".join(chance.sample(words, 8)) for _ in range(60)]),
    )
    assert clean.measures["facet"]["quality"] > noise.measures["facet"]["quality"]
    assert min(cluster.confidence for cluster in clean.clusters) > noise.measures["facet"]["confidence"]


def test_group_by_keeps_the_groups_and_names_them(topics):
    documents = [{"text": text, "shelf": "abc"[at // 10]} for at, text in enumerate(three_topics(10))]
    result = topics.cluster([*documents, {"text": "", "shelf": "d"}, {"text": "No shelf at all"}], group_by="shelf")
    assert [(cluster.group, cluster.label, cluster.size) for cluster in result.clusters] == [
        ("a", "espresso", 10),
        ("b", "kayak", 10),
        ("c", "violin", 10),
        ("d", "d", 1),
    ]
    assert [member.position for member in result.unassigned] == [31]
    assert result.clusters[0].labels[0].measures["discrimination"] == 1


words = st.sampled_from(
    ["the", "of", "pump", "pumps", "Kayak", "C++", "42", "<b>", "&amp;", "é", "电动", ".", "\n", "|"]
)


@given(st.lists(st.lists(words, max_size=8).map(" ".join) | st.text(max_size=20), max_size=25), st.booleans())
def test_any_text_gives_a_sound_result(topics, texts, assign_all):
    result = topics.cluster(texts, depth=2, assign_all=assign_all)
    assigned, left = set().union(*map(positions, result.clusters)), {member.position for member in result.unassigned}
    assert assigned | left == set(range(len(texts)))
    assert not assigned & left
    assert len(set(labels(result))) == len(result.clusters)
    json.dumps(result.to_dict(), allow_nan=False)


@pytest.mark.parametrize("names", [["espresso", "kayak"], ["电动汽车", "咖啡豆"]])
def test_texts_from_a_template_are_grouped_by_their_subject(topics, names):
    frames = ["Cheap {} deals at the market", "Repair your {} with simple tools", "{} history in northern Europe"]
    frames += ["{}: winter survey of buyers", "Children love the {}"]
    if not names[0].isascii():
        frames = ["我喜欢{}的价格", "购买{}的方法", "进口{}的质量", "国产{}的评测", "今年{}的趋势"]
    assert labels(topics.cluster([frame.format(name) for name in names for frame in frames])) == sorted(names)


def test_a_number_of_labels_that_is_asked_for_is_filled_up(topics):
    result = topics.cluster(about("espresso", 4) + about("kayak", 4), labels_per_cluster=6)
    assert [len(cluster.labels) for cluster in result.clusters] == [6, 6]
