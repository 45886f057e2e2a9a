"""Model-written support tickets on plainly separate topics, in any number."""

import random
from collections import Counter, defaultdict

TOPICS = {
    "password reset": "login account locked credentials authentication username forgot signin token expired",
    "late delivery": "parcel courier tracking shipment warehouse package delayed driver postage arrival",
    "invoice refund": "payment charged billing receipt credit card bank overcharged amount tax",
    "printer jam": "paper toner cartridge tray ink pages scanner duplex roller smudge",
    "wifi router": "network signal wireless ethernet modem antenna bandwidth firmware internet cable",
}
RARE = {"aquarium pump": "fish tank filter algae gravel coral bubbles reef goldfish water"}


def tickets(count, topics=TOPICS, seed=0):
    rng, names = random.Random(seed), list(topics)
    return [
        {"text": f"{name.capitalize()}: the {' and '.join(rng.sample(topics[name].split(), 5))}.", "kind": name}
        for name in (names[number % len(names)] for number in range(count))
    ]


def purity(documents, field):
    """The share of the documents whose value in `field` mostly stands for their own kind."""
    kinds = defaultdict(Counter)
    for document in documents:
        kinds[document[field]][document["kind"]] += 1
    return sum(max(counts.values()) for counts in kinds.values()) / len(documents)
