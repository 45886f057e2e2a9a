"""The labeler `llm`."""

from collections.abc import Sequence
from dataclasses import replace

from es_topiclabel.plugin import Corpus, Group, Label, Labeler, Request
from es_topiclabel_generative.checks import Fault, judge, translated
from es_topiclabel_generative.conversation import Conversation
from es_topiclabel_generative.evidence import MOST_PHRASES
from es_topiclabel_generative.settings import DEFAULT_METHOD, Settings


class LanguageModel(Settings, Labeler):
    """A language model writes the names. One that the hits do not bear out gives way to the default label."""

    name = "llm"
    paradigm = "generative"
    waits = True

    def label(self, corpus: Corpus, groups: Sequence[Group], request: Request) -> list[list[Label]]:
        if not groups:
            return []
        wordy = request.with_options(labels_per_cluster=max(MOST_PHRASES, request.options.labels_per_cluster))
        phrases = request.labeler(DEFAULT_METHOD).label(corpus, groups, wordy)
        # Under `compare`, the groups come with the main labeler's names, which are not the default ones.
        has_own = request.options.labeler in (None, self.name)
        defaults = [
            group.labels if has_own and group.labels else own for group, own in zip(groups, phrases, strict=True)
        ]

        hints = [[*one, *more] for one, more in zip(defaults, phrases, strict=True)]
        proposals = Conversation(self, request).names(corpus, groups, hints)
        names = [labels[0].text if labels else "" for labels in defaults]
        labelings = list(map(_labeling, judge(corpus, groups, proposals, names, self, request), defaults))
        return translated(corpus, labelings, self, request) if any(proposals) else labelings


def _labeling(verdict: Label | Fault, defaults: Sequence[Label]) -> list[Label]:
    """The model's name before the default labels, or those alone with the reason."""
    if isinstance(verdict, Label):
        others = (label for label in defaults if label.text.casefold() != verdict.text.casefold())
        return [verdict, *(replace(_from_text(label), score=min(label.score, verdict.score)) for label in others)]
    return [_from_text(label, llm=verdict) for label in defaults]


def _from_text(label: Label, **more: str) -> Label:
    return replace(label, origin={"source": "text", **(label.origin or {}), **more})
