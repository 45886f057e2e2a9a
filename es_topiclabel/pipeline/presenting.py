"""The options that change how topics are shown: `min_confidence` and `label_case`."""

from collections.abc import Sequence
from dataclasses import replace

from es_topiclabel.analysis.corpus import Corpus
from es_topiclabel.contract.methods import Group, Request
from es_topiclabel.pipeline.casing import Casing
from es_topiclabel.result import Cluster, Labeling, Result


def without_weak_topics(result: Result, least: float) -> Result:
    """They are hidden last, so that no figure and no member of the others changes."""
    new_ids: dict[str, str] = {}
    hidden: list[str] = []

    def shown(clusters: Sequence[Cluster], prefix: str) -> tuple[Cluster, ...]:
        kept = [one for one in clusters if one.confidence is None or one.confidence >= least]
        hidden.extend(str(one.key) for one in clusters if one.confidence is not None and one.confidence < least)
        new_ids.update({one.id: f"{prefix}{number}" for number, one in enumerate(kept, 1)})
        return tuple(
            replace(one, id=new_ids[one.id], clusters=shown(one.clusters, f"{new_ids[one.id]}.")) for one in kept
        )

    def renumbered(labeling: Labeling) -> Labeling:
        labels = {new_ids[old]: own for old, own in labeling.labels.items() if old in new_ids}
        confidences = {new_ids[old]: own for old, own in labeling.confidences.items() if old in new_ids}
        return Labeling(labels, labeling.measures, confidences)

    clusters = shown(result.clusters, "")
    compare = {name: renumbered(labeling) for name, labeling in result.compare.items()}
    return replace(
        result, clusters=clusters, compare=compare, topic_set=result.topic_set and result.topic_set.delete(*hidden)
    )


def in_label_case(corpus: Corpus, groups: list[Group], request: Request) -> list[Group]:
    case = request.options.label_case
    return groups if case == "original" else Casing(corpus, case).of_groups(groups)
