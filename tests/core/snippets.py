"""Model-written snippets on a few plainly separate topics."""

import random

TOPICS = {
    "solar panels": "roof sunlight inverter photovoltaic kilowatt installer shade silicon grid daylight",
    "heat pump": "radiator compressor refrigerant boiler winter thermostat insulation underfloor heating efficiency",
    "espresso": "grinder crema barista roast portafilter beans tamper milk cup aroma",
    "kayak": "paddle river rapids cockpit lake helmet estuary rudder capsize shore",
    "violin": "bow strings rosin concerto orchestra luthier vibrato sonata fingerboard recital",
    "football": "goal striker league penalty midfield keeper stadium referee offside transfer",
    "tennis": "racket serve court volley deuce backhand umpire tiebreak baseline lob",
    "baking": "oven flour dough yeast butter sugar pastry loaf whisk crust",
}
FRAMES = (
    "The {name} and the {0}: on {1} with a {2}.",
    "About {0} for {name}, from the {1} to the {2}.",
    "Why {name}? The {0}, its {1} and some {2}.",
    "A {0} or a {1} in {name} without the {2}.",
)
STRAYS = [
    "Medieval tax records were unearthed in a monastery cellar.",
    "Penguins huddle against the Antarctic blizzard.",
    "A mortgage broker must disclose every fee.",
    "Quantum cryptography relies on entangled photons.",
    "Knitting socks takes five needles and patience.",
]


def about(name, count, spelling=None, frames=FRAMES):
    """Different snippets that each mention the topic by name."""
    chance, words = random.Random(name), TOPICS[name].split()
    return [frames[at % len(frames)].format(*chance.sample(words, 3), name=spelling or name) for at in range(count)]


def three_topics(count=20):
    return about("espresso", count) + about("kayak", count) + about("violin", count)


def labels(result):
    return sorted(cluster.label for cluster in result.clusters)


def all_labels(result):
    return [label.text for cluster in result.clusters for label in cluster.labels]


def positions(cluster):
    return {member.position for member in cluster.documents}


def by_label(result):
    return {cluster.label: positions(cluster) for cluster in result.clusters}
