"""Which of a family's proposed names are shown."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from es_topiclabel.plugin import Corpus, Group, Label, Request
from es_topiclabel_generative import checks
from es_topiclabel_generative.checks import Fault
from es_topiclabel_generative.questions import Proposal
from es_topiclabel_generative.settings import Settings


def judge(
    corpus: Corpus,
    groups: Sequence[Group],
    proposals: Sequence[Proposal | None],
    defaults: Sequence[Sequence[Label]],
    settings: Settings,
    request: Request,
) -> list[Label | Fault]:
    """For each group, the model's name with its confidence as the score, or why it has none."""
    verdicts: list[Label | Fault] = []
    for group, proposal in zip(groups, proposals, strict=True):
        if proposal is None:
            verdicts.append("no_answer")
        elif fault := checks.fault_of_form(proposal.name, settings.max_words, corpus):
            verdicts.append(fault)
        elif checks.quotes_a_single_hit(proposal.name, corpus, group):
            verdicts.append("unsupported")
        else:
            verdicts.append(Label(proposal.name, summary=proposal.summary))
    candidates = {at: verdict for at, verdict in enumerate(verdicts) if isinstance(verdict, Label)}
    if not candidates:
        return verdicts

    default_names = [labels[0].text if labels else "" for labels in defaults]
    names = [candidates[at].text if at in candidates else name for at, name in enumerate(default_names)]
    confidence, to_beat = (_confidences(corpus, groups, texts, request) for texts in (names, default_names))
    siblings = checks.Siblings(default_names, corpus, request)
    for at in sorted(candidates, key=lambda at: -confidence[at]):
        is_default = names[at].casefold() == default_names[at].casefold()
        if not is_default and confidence[at] < max(settings.min_support, to_beat[at] - settings.tolerance):
            verdicts[at] = "unsupported"
        elif not siblings.rename(at, names[at]):
            verdicts[at] = "like_a_sibling"
        else:
            summary = _summary(candidates[at], corpus, groups[at], request) if settings.summary else None
            origin = {"source": "llm", "model": settings.model}
            verdicts[at] = Label(names[at], confidence[at], origin=origin, summary=summary)
    return verdicts


def _confidences(corpus: Corpus, groups: Sequence[Group], names: Sequence[str], request: Request) -> list[float]:
    """The host's confidence in one name for each group; 0 for an empty one."""
    named = [replace(group, labels=[Label(name)]) for group, name in zip(groups, names, strict=True) if name]
    values = iter(np.nan_to_num(request.confidence(corpus, named)) if named else ())
    return [float(next(values)) if name else 0.0 for name in names]


def _summary(candidate: Label, corpus: Corpus, group: Group, request: Request) -> str | None:
    summary = candidate.summary or ""
    if checks.is_one_sentence(summary) and checks.is_supported_summary(summary, corpus, group):
        return summary
    request.warn("A summary that was not one plain sentence on its hits is left out.", "llm_summary_rejected")
    return None
