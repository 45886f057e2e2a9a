"""The calls for one family of groups, each within the token budget."""

from collections.abc import Callable, Mapping, Sequence
from itertools import pairwise
from math import ceil
from typing import TYPE_CHECKING, Any

from es_topiclabel.plugin import Corpus, Group, Label, OptionError, Request
from es_topiclabel_generative.evidence import evidence_of, excerpt, tokens_in
from es_topiclabel_generative.questions import Proposal, Question
from es_topiclabel_generative.settings import Settings

if TYPE_CHECKING:
    from es_topiclabel_generative.endpoint import Endpoint

CONTEXT_TOKENS = 40
"""Of the query, and of the parent's name."""
LEAST_TOKENS_PER_GROUP = 70
"""A family whose groups would get fewer is divided among several calls."""
MOST_GROUPS_PER_CALL = 50

Describe = Callable[[int, int], Mapping[str, Any]]
"""What to send of the group at a place, in so many tokens."""


def endpoint_of(settings: Settings) -> "Endpoint":
    if not (settings.base_url and settings.model):
        raise OptionError(
            "The labeler 'llm' needs the parameters 'base_url' and 'model', as in "
            '{"base_url": "http://localhost:8000/v1", "model": "..."}. On a server, the operator sets them.'
        )
    try:
        from es_topiclabel_generative.endpoint import Endpoint
    except ModuleNotFoundError:
        raise OptionError("The labeler 'llm' needs: pip install 'es-topiclabel[llm]'") from None
    return Endpoint(settings.base_url, settings.model, settings.api_key_variable, settings.extra_body)


class Conversation:
    """Each method gives a proposal for each group; `None`, with a warning, where a call failed."""

    def __init__(self, settings: Settings, corpus: Corpus, request: Request) -> None:
        self._settings, self._corpus, self._request = settings, corpus, request
        context = {"query": request.options.query, "parent topic": request.parent_label}
        self._context = {key: excerpt(text, CONTEXT_TOKENS) for key, text in context.items() if text}

    def names(self, groups: Sequence[Group], phrases: Sequence[Sequence[Label]]) -> list[Proposal | None]:
        settings = self._settings
        instructions = f"{settings.prompt} A name has at most {settings.max_words} words."
        if settings.summary:
            instructions += " A summary is one sentence on what the group's hits have in common."
        instructions += f" Write in the language of the hits ({self._corpus.language})."

        def describe(at: int, tokens: int) -> Mapping[str, Any]:
            return evidence_of(self._corpus, groups[at], phrases[at], settings.hits_per_cluster, tokens)

        return self._ask(instructions, describe, len(groups), "the default labels are shown")

    def translations(self, labels: Sequence[Label]) -> list[Proposal | None]:
        """The model sees no hit here, so none can dictate a translation."""
        instructions = (
            f"You translate the topics of a search page into this language: {self._settings.language}. "
            "Keep names short, and proper names as they are. An empty text stays empty."
        )

        def describe(at: int, tokens: int) -> Mapping[str, Any]:
            return {"name": labels[at].text} | ({"summary": labels[at].summary or ""} if self._settings.summary else {})

        return self._ask(instructions, describe, len(labels), "the labels are not translated")

    def _ask(self, instructions: str, describe: Describe, count: int, otherwise: str) -> list[Proposal | None]:
        def question(groups: Sequence[Mapping[str, Any]]) -> Question:
            return Question(instructions, self._context, groups, self._settings.summary)

        overhead = sum(tokens_in(message["content"]) for message in question([]).body()["messages"])
        room = max(self._settings.max_prompt_tokens - overhead, LEAST_TOKENS_PER_GROUP)
        calls = ceil(count / min(room // LEAST_TOKENS_PER_GROUP, MOST_GROUPS_PER_CALL))
        batches = [range(*bounds) for bounds in pairwise(count * call // calls for call in range(calls + 1))]
        questions = [question([describe(at, room // len(batch)) for at in batch]) for batch in batches]

        proposals: list[Proposal | None] = []
        answers = endpoint_of(self._settings).ask(questions, self._settings.max_seconds, self._request)
        for batch, answer in zip(batches, answers, strict=True):
            if isinstance(answer, Exception):
                self._request.warn(f"The language model {answer}, so {otherwise}.", "llm_failed")
                proposals += [None] * len(batch)
            else:
                proposals += answer
        return proposals
