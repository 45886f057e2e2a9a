"""Which of a family's proposed names are shown, and in which language."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from es_topiclabel.plugin import Corpus, Group, Label, Request
from es_topiclabel_generative import checks
from es_topiclabel_generative.checks import Fault
from es_topiclabel_generative.conversation import Conversation
from es_topiclabel_generative.questions import Proposal
from es_topiclabel_generative.settings import Settings

LEAST_FOR_A_QUOTE = 0.3
"""The confidence that the words which only one hit has need by themselves."""
FAULTS = {
    "missing": "missing",
    "malformed": "no short, plain name",
    "not_allowed": "banned or only the query",
    "unsupported": "not borne out by the hits",
    "like_a_sibling": "too like a sibling",
}


def judge(
    corpus: Corpus,
    groups: Sequence[Group],
    proposals: Sequence[Proposal | None],
    defaults: Sequence[str] | None,
    settings: Settings,
    request: Request,
) -> list[Label | Fault]:
    """For each group, the model's name with its confidence as the score, or why it has none.

    `defaults` are the names that the groups have otherwise, if any.
    """
    names = [proposal.name if proposal else "" for proposal in proposals]
    faults = [checks.fault_of_form(name, settings.max_words, corpus) for name in names]
    shown = list(defaults or [""] * len(groups))
    proposed = [old if fault else new for old, new, fault in zip(shown, names, faults, strict=True)]
    quotes = [checks.words_of_one_hit(name, corpus, group) for name, group in zip(proposed, groups, strict=True)]
    confidence, to_beat, of_quote = (_confidences(corpus, groups, own, request) for own in (proposed, shown, quotes))
    verdicts: dict[int, Label | Fault] = {}
    for at in sorted(range(len(groups)), key=lambda at: -confidence[at]):
        name, least = names[at], max(settings.min_support, to_beat[at] - settings.tolerance)
        is_weak = confidence[at] < least or (quotes[at] and of_quote[at] < LEAST_FOR_A_QUOTE)
        if (proposal := proposals[at]) is None:
            verdicts[at] = "no_answer"
        elif fault := faults[at]:
            verdicts[at] = fault
        elif not len(groups[at].rows) or (is_weak and name.casefold() != shown[at].casefold()):
            verdicts[at] = "unsupported"
        elif not checks.rename(shown, at, name, corpus):
            verdicts[at] = "like_a_sibling"
        else:
            summary = _summary(proposal.summary, corpus, groups[at], request) if settings.summary else None
            origin = {"source": "llm", "model": settings.model}
            verdicts[at] = Label(name, confidence[at], origin=origin, summary=summary)

    # A rejected name is not quoted, since a hit may have dictated it.
    if counts := Counter(FAULTS[one] for one in verdicts.values() if isinstance(one, str) and one in FAULTS):
        where = f" under {request.parent_label!r}" if request.parent_label else ""
        fate = "gave way to the default label" if defaults else "were dropped"
        reasons = "; ".join(f"{fault}: {count}" for fault, count in counts.most_common())
        message = f"{counts.total()} of the language model's {len(groups)} names{where} {fate} ({reasons})."
        request.warn(message, "llm_name_rejected")
    return [verdicts[at] for at in range(len(groups))]


def translated(corpus: Corpus, labelings: list[list[Label]], settings: Settings, request: Request) -> list[list[Label]]:
    """Only words in the hits' language can be checked against them, so translation comes after the check."""
    named = list(filter(None, labelings))
    if not named or (settings.language or corpus.language).lower() == corpus.language:
        return labelings
    shown = [labels[0].text for labels in named]
    for at, proposal in enumerate(Conversation(settings, request).translations([labels[0] for labels in named])):
        if proposal is None:
            continue
        label, name = named[at][0], proposal.name
        # Some languages need twice the words.
        if checks.fault_of_form(name, 2 * settings.max_words, corpus) or not checks.rename(shown, at, name, corpus):
            request.warn(f"A translation failed the check, so {label.text!r} stays as it is.", "llm_name_rejected")
            continue
        summary = proposal.summary if label.summary and checks.is_one_sentence(proposal.summary) else None
        origin = {"source": "llm", "model": settings.model, "translated_from": label.text}
        named[at].insert(0, Label(name, label.score, origin=origin, summary=summary))
    return labelings


def _confidences(corpus: Corpus, groups: Sequence[Group], names: Sequence[str], request: Request) -> list[float]:
    """The host's confidence in one name for each group; 0 where either is empty."""
    pairs = enumerate(zip(groups, names, strict=True))
    named = {at: replace(group, labels=[Label(name)]) for at, (group, name) in pairs if name and len(group.rows)}
    values = np.zeros(len(groups))
    values[list(named)] = np.nan_to_num(request.confidence(corpus, list(named.values()))) if named else 0
    return list(map(float, values))


def _summary(summary: str, corpus: Corpus, group: Group, request: Request) -> str | None:
    if checks.is_one_sentence(summary) and checks.is_supported_summary(summary, corpus, group):
        return summary
    request.warn("A summary that was not one plain sentence on its hits is left out.", "llm_summary_rejected")
    return None
