"""What an evaluation's figures come to: one sentence on which method to use."""

from collections.abc import Mapping, Sequence
from statistics import fmean

from es_topiclabel.evaluation.contenders import Contender

DEFAULT = "auto"
LUMP_SHARE, LUMP_ARI = 0.5, 0.2
NOTICEABLE = 0.02
"""A smaller lead is no reason to leave the default."""
CHANCE = 0.05

Row = Mapping[str, float | None]


def lumps_together(figures: Row) -> bool:
    """Whether one cluster holds most documents, whatever their topic. B-cubed and the measures reward that."""
    ari, largest = figures.get("ari"), figures.get("largest") or 0
    return ari is not None and ari < LUMP_ARI and largest > LUMP_SHARE


def advice(contenders: Sequence[Contender], figures: Mapping[str, Row], *, given: bool) -> str:
    """By ARI and naming, which neither one giant cluster nor many small ones can win."""
    criteria = {"naming": "naming"} if given else {"ari": "ARI", "naming": "naming"}
    if not any("naming" in row for row in figures.values()):
        criteria = {"keyword_precision@1": "keyword precision"}
    merits = {
        name: fmean(row.get(key) or 0 for key in criteria)
        for name, row in figures.items()
        if row and not lumps_together(row)
    }
    if max(merits.values(), default=0) < CHANCE:
        return (
            "No method comes near these judgments: check the fields that were read, "
            "and if the topics are broad categories, build a taxonomy from them."
        )
    flags = {one.name: _flags(one) for one in contenders}
    best = max(merits, key=merits.__getitem__)
    default = next((name for name in merits if not flags[name]), None)

    def scores(name: str) -> str:
        return ", ".join(f"{words} {figures[name].get(key) or 0:.2f}" for key, words in criteria.items())

    if len(figures) == 1:
        return f"Only {best} was run ({scores(best)}); name more with --methods to compare."
    if default and merits[best] - merits[default] < NOTICEABLE:
        return f"Keep the default: no other method is clearly better on these lists ({scores(default)})."
    against = f"; the default has {scores(default)}" if default else ""
    return f"Use {flags[best]}: it does best on these lists ({scores(best)}{against})."


def _flags(contender: Contender) -> str:
    """What chooses it on the command line; nothing for the default."""
    options = contender.options
    algorithm, labeler = options.get("algorithm", DEFAULT), options.get("labeler")
    flags = [] if algorithm == DEFAULT else [f"--algorithm {algorithm}"]
    if labeler and (flags or labeler != DEFAULT):
        flags.append(f"--labeler {labeler}")
    return " ".join(flags)
