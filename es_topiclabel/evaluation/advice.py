"""What an evaluation's figures come to: the order of the methods, and which one to use."""

from collections.abc import Mapping, Sequence

from es_topiclabel.evaluation.contenders import DEFAULT, Contender

LUMP_SHARE, LUMP_ARI = 0.5, 0.2
NOTICEABLE = 0.02
"""A smaller lead is no reason to leave the default."""
CHANCE = 0.05

Row = Mapping[str, float | None]


def lumps_together(figures: Row) -> bool:
    """Whether one cluster holds most documents, whatever their topic. B-cubed and the measures reward that."""
    ari, largest = figures.get("ari"), figures.get("largest") or 0
    return ari is not None and ari < LUMP_ARI and largest > LUMP_SHARE


def ranking(figures: Mapping[str, Row]) -> list[str]:
    """The methods that ran, the best first."""
    merits = {name: (row.get("quality") or 0, row.get("confidence") or 0) for name, row in figures.items() if row}
    return sorted(merits, key=merits.__getitem__, reverse=True)


def advice(contenders: Sequence[Contender], figures: Mapping[str, Row], *, given: bool) -> str:
    flags, ranked = {one.name: _flags(one) for one in contenders}, ranking(figures)
    quality = {name: figures[name].get("quality") or 0 for name in ranked}
    best, default = next(iter(ranked), ""), next((name for name in ranked if not flags[name]), None)
    if not any(quality.values()):
        verdict = "No method has a facet quality above 0."
    elif len(contenders) == 1:
        verdict = f"Only {best} was run (quality {quality[best]:.2f}); name more with --methods to compare."
    elif default and quality[best] - quality[default] < NOTICEABLE:
        verdict = f"Keep the default: no other method is clearly better (quality {quality[default]:.2f})."
    else:
        verdict = f"Use {flags[best]}: it has the best facets on these lists (quality {quality[best]:.2f})."
    return verdict + _against_judgments({name: figures[name] for name in ranked}, given)


def _against_judgments(figures: Mapping[str, Row], given: bool) -> str:
    """By ARI and naming, which neither one giant cluster nor many small ones can win."""
    known = {key for row in figures.values() for key in row}
    keys = ["keyword_precision@1"] if "naming" not in known else ["naming"] if given else ["ari", "naming"]
    if keys[0] not in known:
        return ""
    merits = {name: sum(row.get(key) or 0 for key in keys) for name, row in figures.items() if not lumps_together(row)}
    if max(merits.values(), default=0) < CHANCE * len(keys):
        return " No method comes near your judgments: check the fields, or build a taxonomy from your categories."
    best = max(merits, key=merits.__getitem__)
    scores = ", ".join(f"{key} {figures[best].get(key) or 0:.2f}" for key in keys)
    return f" Nearest to your judgments is {best} ({scores})."


def _flags(contender: Contender) -> str:
    """What chooses it on the command line; nothing for the default."""
    algorithm, labeler = contender.options.get("algorithm", DEFAULT), contender.options.get("labeler")
    flags = [] if algorithm == DEFAULT else [f"--algorithm {algorithm}"]
    if labeler and (flags or labeler != DEFAULT):
        flags.append(f"--labeler {labeler}")
    return " ".join(flags)
