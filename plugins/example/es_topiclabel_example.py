"""An example plugin: one labeler, with a parameter and a measure of its own."""

from collections.abc import Sequence

from pydantic import Field

from es_topiclabel.plugin import Corpus, Group, Label, Labeler, Register, Request, hookimpl, sum_rows, top


class Exclusive(Labeler):
    """Names a cluster by the phrases that many of its documents have, and few others."""

    name = "exclusive"
    paradigm = "data-centric"

    strictness: float = Field(1, ge=0, le=10)
    """How much it counts against a phrase that other documents have it too."""

    def label(self, corpus: Corpus, groups: Sequence[Group], request: Request) -> list[list[Label]]:
        phrases = corpus.phrases
        labelings = []
        for group in groups:
            inside = sum_rows(phrases.presence, [group.rows])[0]
            exclusivity = inside / phrases.document_frequency.clip(min=1)
            scores = inside / len(group.rows) * exclusivity**self.strictness * phrases.completeness * corpus.may_label
            best = top(scores, request.options.labels_per_cluster)
            labelings.append(
                [Label(phrases.text(at, group.rows), scores[at], {"exclusivity": exclusivity[at]}) for at in best]
            )
        return labelings


@hookimpl
def register_methods(register: Register) -> None:
    register(Exclusive)
