"""Each kind of repeated text, around model-written messages from three domains."""
# ruff: noqa: E501

import pytest

from tests.cases.checking import faults

DOMAINS = [
    {
        "boiler": "The boiler bangs at dawn|Our boiler lost pressure overnight|Who services a boiler this old|Water drips under the boiler|A pilot flame flickers inside the boiler|Replacing the boiler seems overdue",
        "parking": "Visitors take my parking space|Is parking included in the rent|The parking gate stays shut|Someone scratched my van in the parking area|Lights are dim near the parking ramp|Could we reserve parking for movers",
        "lease": "May I end my lease early|The lease names the wrong flat|Please add my partner to the lease|Does the lease allow a cat|Renewing the lease for two winters|Nobody countersigned our lease",
    },
    {
        "insulin": "Warm cupboards spoil insulin quickly|Pumps deliver insulin more evenly|Pensioners ration costly insulin|Exercise lowers the insulin dose|Inhaled insulin disappointed investors|Children learn to inject insulin",
        "asthma": "Traffic fumes worsen asthma|Swimmers rarely mention their asthma|Damp bedrooms trigger asthma at night|Farm dust protects against asthma|Steroids calm severe asthma|Thunderstorms bring asthma to clinics",
        "migraine": "Skipped meals provoke a migraine|Antibodies now prevent migraine|Bright screens prolong each migraine|Pregnancy often eases migraine|Employers underestimate migraine badly|An aura precedes the migraine",
    },
    {
        "tent": "A roomy tent for wet summers|This tent pitches within seconds|Ultralight tent with carbon poles|The tent sleeps four adults|Tunnel tent with a porch|Mesh panels keep the tent airy",
        "kettle": "Copper kettle with a whistle|The kettle boils two mugs|Gooseneck kettle for slow pouring|A cordless kettle that swivels|Glass kettle with limescale filter|Foldable kettle for hotel rooms",
        "helmet": "Vented helmet for long climbs|A helmet sized for toddlers|The helmet has a rear lamp|Matte helmet with a visor|Magnetic buckle closes the helmet|Skate helmet in neon colours",
    },
]
# For each kind and domain: the frames that the messages take in turn, and the words that must name no topic.
KINDS = {
    "headings": [
        (["Summary: {} Urgency: {x}. Tenant remarks: {y}.", "{}"], "summary|urgency|remarks"),
        (["BACKGROUND: {} METHODS: {x}. CONCLUSIONS: {y}.", "{}"], "background|methods|conclusions"),
        (["Key benefits: {}\nCare instructions: {x}\nBox contents: {y}", "{}"], "benefits|instructions|contents"),
    ],
    "slogans": [
        (["Homely Lets, your friendly landlord. {}", "Rent smarter, live happier! {}"], "homely|landlord|smarter|happier"),
        (["{} Subscribe to the Pulse Digest for weekly briefings. {x}.", "{} {y}."], "subscribe|pulse|digest|briefings"),
        (["Lowest prices guaranteed | {}", "{} Price match promise. {x}.", "{}"], "price|guaranteed|promise"),
    ],
    "mail": [
        (["Dear caretaker,\n\n{}\n\nSincerely,\nInes Varga\nFlat 4, Elm Court", "{}\n-- \nOtto Brandt\nTenants Union"], "caretaker|varga|elm|brandt|union"),
        (["{}\n\n-----Original Message-----\nFrom: Ward Desk\nSubject: Survey\nKindly rate the canteen.", "{}\n\n> Kindly describe symptoms\n> in plain language"], "ward|survey|canteen|symptoms|language"),
        (["Hello shop,\n{}\nThanks,\nPriya\n\nGet Outlook for Android", "{}\n\nRavi Menon\nPurchasing Lead, Trailco"], "priya|outlook|android|menon|purchasing|trailco"),
    ],
    "logs": [
        (["2025-03-04T08:{n}:10Z INFO [intake-worker] portal.tickets.Inbox - {}", "2025-03-04T09:{n}:55Z WARN [mailer] portal.relay.Queue - {}"], "info|warn|intake|portal|mailer"),
        (["Mar  7 11:{n}:02 wardpc triage[41{n}]: {}", "Apr 12 16:{n}:40 labhost kernel: {}"], "wardpc|triage|labhost|kernel|^mar|^apr"),
        (["[04/May/2025:10:{n}:31 +0200] [catalog] [notice] {}", "DEBUG 12:{n}:09.331 importer.feed: {}"], "catalog|notice|debug|importer"),
    ],
    "mentions": [
        (["@ElmCourtMgmt {}", "{} cc @city_housing @MayorDunn"], "elmcourt|housing|dunn|^cc"),
        (["RT @MedWire24: {}", ".@DrOkafor {} via @healthbeat"], "medwire|okafor|healthbeat|^rt"),
        (["Hey @GearBarn {}", "{} Thanks @trail_tess for the tip"], "gearbarn|tess"),
    ],
    "site names": [
        (["{} | Riverside Residents Forum", "{} | Lodger Weekly"], "riverside|forum|lodger"),
        (["Clinic Courier - {}", "{} - Remedy Post"], "courier|remedy"),
        (["{t} at Outfitly"], "outfitly"),
    ],
}  # fmt: skip
ODD_WORDS = """
amber basalt cedar dune ember fjord garnet heron indigo juniper kelp lagoon marble nettle onyx pebble quartz reed saffron
thistle umber velvet walnut yarrow zinc acorn bramble clover dahlia elder fern gorse hazel iris jasmine larch
""".split()  # noqa: SIM905


@pytest.mark.parametrize("domain", range(3))
@pytest.mark.parametrize("kind", KINDS)
def test_repeated_text_names_no_topic(topics, kind, domain):
    frames, unwanted = KINDS[kind][domain]
    messages = [message for own in DOMAINS[domain].values() for message in own.split("|")]
    texts = [
        frames[at % len(frames)].format(f"{message}.", t=message, n=10 + at, x=ODD_WORDS[at], y=ODD_WORDS[-1 - at])
        for at, message in enumerate(messages)
    ]
    wanted = [f"(?i){topic}" for topic in DOMAINS[domain]]
    assert faults(topics.cluster(texts), some_label_matches=wanted, no_label_matches=[f"(?i){unwanted}"]) == []


@pytest.mark.parametrize(
    ("frames", "wanted"),
    [
        (["{} Certificate has expired. {x}.", "{} Connection refused. {x}."], ["certificate", "connection"]),
        (["Error: disk quota exceeded. {}", "{}\nSegmentation fault"], ["quota", "segmentation"]),
        (["My Zephyr Pro arrived, {x} too. {}", "{} I like the Nimbus Mini in {x}."], ["Zephyr Pro", "Nimbus Mini"]),
    ],
)
def test_a_repeated_message_or_product_stays_a_topic(topics, frames, wanted):
    messages = [own.split("|")[0] for domain in DOMAINS for own in domain.values()]
    texts = [frames[at % 2].format(f"{message}.", x=ODD_WORDS[at]) for at, message in enumerate(messages)]
    assert faults(topics.cluster(texts), some_label_matches=[f"(?i){topic}" for topic in wanted]) == []
