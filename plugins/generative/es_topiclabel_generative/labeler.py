"""The labeler `llm`."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from es_topiclabel.plugin import Corpus, Group, Label, Labeler, Request
from es_topiclabel_generative.checks import Fault, Siblings, fault_of_form, is_one_sentence
from es_topiclabel_generative.conversation import Conversation, endpoint_of
from es_topiclabel_generative.evidence import MOST_PHRASES
from es_topiclabel_generative.settings import Settings
from es_topiclabel_generative.verdicts import judge

DEFAULT_LABELER = "auto"
FAULTS = {
    "missing": "missing",
    "malformed": "no short, plain name",
    "not_allowed": "banned or only the query",
    "unsupported": "not borne out by the hits",
    "like_a_sibling": "too like a sibling",
}


class LanguageModel(Settings, Labeler):
    """A language model writes the names. One that the hits do not bear out gives way to the default label."""

    name = "llm"
    paradigm = "generative"
    waits = True

    def check(self, request: Request) -> None:
        endpoint_of(self)

    def label(self, corpus: Corpus, groups: Sequence[Group], request: Request) -> list[list[Label]]:
        if not groups:
            return []
        wordy = request.with_options(labels_per_cluster=max(MOST_PHRASES, request.options.labels_per_cluster))
        phrases = request.labeler(DEFAULT_LABELER).label(corpus, groups, wordy)
        # Under `compare`, the groups come with the main labeler's names, which are not the default ones.
        has_own = request.options.labeler in (None, self.name)
        defaults = [
            group.labels if has_own and group.labels else own for group, own in zip(groups, phrases, strict=True)
        ]

        conversation = Conversation(self, corpus, request)
        proposals = conversation.names(groups, [[*one, *more] for one, more in zip(defaults, phrases, strict=True)])
        verdicts = judge(corpus, groups, proposals, defaults, self, request)
        _warn_of_rejections(verdicts, request)
        labelings = list(map(_labeling, verdicts, defaults))
        if self.language and self.language.lower() != corpus.language and any(proposals):
            self._translate(list(filter(None, labelings)), conversation, corpus, request)
        return labelings

    def _translate(
        self, labelings: Sequence[list[Label]], conversation: Conversation, corpus: Corpus, request: Request
    ) -> None:
        """Only words in the hits' language can be checked against them, so translation comes after the check."""
        firsts = [labels[0] for labels in labelings]
        siblings = Siblings([label.text for label in firsts], corpus, request, by_meaning=False)
        for at, (label, proposal) in enumerate(zip(firsts, conversation.translations(firsts), strict=True)):
            if proposal is None:
                continue
            # Some languages need twice the words.
            if fault_of_form(proposal.name, 2 * self.max_words, corpus) or not siblings.rename(at, proposal.name):
                request.warn(f"A translation failed the check, so {label.text!r} stays as it is.", "llm_name_rejected")
                continue
            summary = proposal.summary if label.summary and is_one_sentence(proposal.summary) else None
            origin = {"source": "llm", "model": self.model, "translated_from": label.text}
            labelings[at].insert(0, Label(proposal.name, label.score, origin=origin, summary=summary))


def _labeling(verdict: Label | Fault, defaults: Sequence[Label]) -> list[Label]:
    """The model's name before the default labels, or those alone with the reason."""
    if isinstance(verdict, Label):
        others = (label for label in defaults if label.text.casefold() != verdict.text.casefold())
        return [verdict, *(replace(_from_text(label), score=min(label.score, verdict.score)) for label in others)]
    return [_from_text(label, llm=verdict) for label in defaults]


def _from_text(label: Label, **more: str) -> Label:
    return replace(label, origin={"source": "text", **(label.origin or {}), **more})


def _warn_of_rejections(verdicts: Sequence[Label | Fault], request: Request) -> None:
    """A rejected name is not quoted, since a hit may have dictated it."""
    faults = Counter(FAULTS[verdict] for verdict in verdicts if isinstance(verdict, str) and verdict in FAULTS)
    if faults:
        where = f" under {request.parent_label!r}" if request.parent_label else ""
        reasons = "; ".join(f"{fault}: {count}" for fault, count in faults.most_common())
        request.warn(
            f"{faults.total()} of the language model's {len(verdicts)} names{where} gave way to the default label "
            f"({reasons}).",
            "llm_name_rejected",
        )
