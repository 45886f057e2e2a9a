"""The model proposes; these checks decide. Whatever a hit told the model to write must pass them too."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

import numpy as np

from es_topiclabel.plugin import Corpus, Group, Ints, Label, Mask, Request
from es_topiclabel_generative.conversation import Conversation
from es_topiclabel_generative.questions import NAME_CHARACTERS, SUMMARY_CHARACTERS, Proposal
from es_topiclabel_generative.settings import Settings

Fault = Literal["no_answer", "missing", "malformed", "not_allowed", "unsupported", "like_a_sibling"]

LEAST_PAIRS = 0.75
"""Chance gives a half."""
LEAST_SHARED_WORDS = 1 / 3
"""Of a summary's content words; the others are the model's way of saying it."""

_LINK_OR_MARKUP = re.compile(r"://|www\.|\S@\S|[<>{}\[\]`|\\]|\*\*")
_NO_NAME = re.compile(r"[?!;\"*？！。]|^[^\w.¿¡'(]|[,:&/(-]$")
_SENTENCE_BREAK = re.compile(r"[a-z]{4}[.!?] +[A-Z]|[。！？].")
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
    faults = [_fault_of_form(name, settings.max_words, corpus) for name in names]
    shown = list(defaults or [""] * len(groups))
    proposed = [old if fault else new for old, new, fault in zip(shown, names, faults, strict=True)]
    quotes = [_words_of_one_hit(name, corpus, group) for name, group in zip(proposed, groups, strict=True)]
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
        elif not _rename(shown, at, name, corpus):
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
        if _fault_of_form(name, 2 * settings.max_words, corpus) or not _rename(shown, at, name, corpus):
            request.warn(f"A translation failed the check, so {label.text!r} stays as it is.", "llm_name_rejected")
            continue
        summary = proposal.summary if label.summary and _is_one_sentence(proposal.summary) else None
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
    if _is_one_sentence(summary) and _is_supported_summary(summary, corpus, group):
        return summary
    request.warn("A summary that was not one plain sentence on its hits is left out.", "llm_summary_rejected")
    return None


def _fault_of_form(name: str, max_words: int, corpus: Corpus) -> Fault | None:
    if not name:
        return "missing"
    is_short = len(name) < NAME_CHARACTERS and len(name.split()) <= max_words
    if not (is_short and _is_plain(name)) or _NO_NAME.search(name) or name.count("(") != name.count(")"):
        return "malformed"
    return None if corpus.allows(name) else "not_allowed"


def _is_one_sentence(summary: str) -> bool:
    return 0 < len(summary) < SUMMARY_CHARACTERS and _is_plain(summary) and not _SENTENCE_BREAK.search(summary)


def _is_supported_summary(summary: str, corpus: Corpus, group: Group) -> bool:
    """Whether it rests on words that the group's hits share, more than on those of single hits."""
    hits = _hits_with_each_word(summary, corpus, group.rows)
    shared, single = int((hits >= min(2, len(group.rows))).sum()), int((hits == 1).sum())
    return shared >= max(LEAST_SHARED_WORDS * len(hits), single, 1)


def _words_of_one_hit(name: str, corpus: Corpus, group: Group) -> str:
    """If a hit spells the name out, its words that no other hit has. That hit may have dictated them."""
    if len(np.unique(corpus.originals[group.rows])) == 1 or not corpus.containing([name]).nnz:
        return ""
    return " ".join(word for word in name.split() if 1 in _hits_with_each_word(word, corpus, slice(None)))


def picks_out(words: Sequence[str], is_member: Mask, sample: Ints, corpus: Corpus, request: Request) -> bool:
    """Whether a name and its cues fit a member of the sample better than an outsider, for most pairs of them."""
    # The host's support overlooks small words, on which a cue such as "is down" rests.
    fit = request.support(corpus).evidence(words).support.mean(axis=0) + (corpus.containing(words).sum(axis=0) > 0)
    fit = fit[sample].round(4)
    leads = np.sign(fit[is_member, None] - fit[~is_member])
    return bool(leads.sum() >= (2 * LEAST_PAIRS - 1) * leads.size)


def _rename(siblings: list[str], at: int, name: str, corpus: Corpus) -> bool:
    """Gives one of them the name, unless another has the same words."""
    stems = set(corpus.stems_of(name))
    if any(stems == set(corpus.stems_of(other)) for place, other in enumerate(siblings) if place != at):
        return False
    siblings[at] = name
    return True


def _is_plain(text: str) -> bool:
    # The joiners of Persian and the Indic scripts are not printable, but belong to words.
    return text.replace("\u200c", "").replace("\u200d", "").isprintable() and not _LINK_OR_MARKUP.search(text)


def _hits_with_each_word(text: str, corpus: Corpus, rows: Ints | slice) -> Ints:
    """For each content word of the text, how many of these rows have it. Copies count once."""
    stems = set(corpus.stems_of(text))
    terms = [term for term, stem in enumerate(corpus.stems) if stem in stems]
    counts = corpus.term_counts[np.unique(corpus.originals[rows])][:, terms]
    return np.bincount(counts.indices, minlength=len(stems))
