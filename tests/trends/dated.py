"""A year of model-written tickets in which one theme is new, one grows and one fades, and a set that names them."""

import random

from es_topiclabel import TopicSet
from tests.collection.tickets import RARE, TOPICS, tickets

THEMES = TOPICS | RARE
A_MONTH = {
    "password reset": [20] * 12,
    "late delivery": [20] * 12,
    "invoice refund": [20] * 12,
    "printer jam": [20] * 6 + [3] * 6,
    "wifi router": [5] * 9 + [20] * 3,
    "aquarium pump": [0] * 11 + [15],
}
TRENDS = dict.fromkeys(THEMES, "steady") | {"printer jam": "fading", "wifi router": "growing", "aquarium pump": "new"}
MONTHS = [f"2025-{month:02}" for month in range(1, 13)]

_TOPICS = [
    {"key": name.split()[0], "label": name, "words": dict.fromkeys(words.split(), 1)} for name, words in THEMES.items()
]
SET = TopicSet.from_dict({"format": "es-topiclabel topics", "version": 1, "fields": ["text"], "topics": _TOPICS})


def year():
    rng = random.Random(0)
    return [
        ticket | {"created": f"{month}-{rng.randint(1, 28):02}"}
        for name, counts in A_MONTH.items()
        for month, count in zip(MONTHS, counts, strict=True)
        for ticket in tickets(count, {name: THEMES[name]}, seed=month)
    ]


def by_label(found, what):
    return {topic["label"]: topic[what] for topic in found["topics"]}
