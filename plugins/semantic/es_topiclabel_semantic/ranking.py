"""The order of topics."""

from collections.abc import Sequence

from es_topiclabel.plugin import Group
from es_topiclabel_semantic.weights import WEIGHTS


def ranked(groups: Sequence[Group]) -> list[Group]:
    """A large topic is of no use unless its name can be trusted, so confidence weighs more than size."""
    return sorted(
        groups, key=lambda group: -len(group.rows) * (group.score or 0) ** WEIGHTS["topics"]["trust_in_ranking"]
    )
