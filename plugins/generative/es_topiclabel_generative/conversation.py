"""The calls for one family of groups or one level of topics, each within the token budget."""

from collections.abc import Callable, Mapping, Sequence
from itertools import pairwise
from math import ceil
from typing import Any

from es_topiclabel.plugin import Corpus, Group, Ints, Label, Request
from es_topiclabel_generative.evidence import LONGEST_EXCERPT, evidence_of, excerpt, tokens_in
from es_topiclabel_generative.questions import MOST_CUES, Proposal, Question, numbered
from es_topiclabel_generative.settings import Settings

CONTEXT_TOKENS = 40
"""Of the query, and of the parent's name."""
TOKENS_AROUND_A_HIT = 4
LEAST_TOKENS_PER_GROUP = 70
"""A family whose groups would get fewer is divided among several calls."""
MOST_GROUPS_PER_CALL = 50

Describe = Callable[[int, int], Mapping[str, Any]]
"""What to send of the group at a place, in so many tokens."""


class Conversation:
    """Where a call failed, a method gives `None` and a warning."""

    def __init__(self, settings: Settings, request: Request) -> None:
        self._settings, self._request = settings, request

    def facets(
        self, lists: Sequence[Corpus], samples: Sequence[Ints], parents: Sequence[str | None], most: int
    ) -> list[Sequence[Proposal] | None]:
        """For each list, the topics that the model finds in its sample."""
        questions = []
        for corpus, sample, parent in zip(lists, samples, parents, strict=True):
            fewest = max(self._request.options.min_cluster_size * len(sample) // len(corpus), 2 + (len(sample) >= 30))
            instructions = (
                f"{self._instructions(corpus)} Write as many topics as the hits call for, up to {most}, each of at "
                f'least {fewest} hits. Under "cues", give up to {MOST_CUES} words or short phrases that point to this '
                'topic and to no other, as hits would write them. Under "hits", give the numbers of all its hits. '
                "A hit belongs to one topic at most."
            )
            context = self._context(parent)
            tokens = min(self._room(instructions, context) // len(sample) - TOKENS_AROUND_A_HIT, LONGEST_EXCERPT)
            hits = numbered([excerpt(corpus.texts[row], max(tokens, 1)) for row in sample])
            questions.append(Question(instructions, {**context, "hits": hits}, self._settings.summary, most))
        return self._ask(questions, "the default topics are shown")

    def names(
        self, corpus: Corpus, groups: Sequence[Group], phrases: Sequence[Sequence[Label]]
    ) -> list[Proposal | None]:
        def describe(at: int, tokens: int) -> Mapping[str, Any]:
            return evidence_of(corpus, groups[at], phrases[at], self._settings.hits_per_cluster, tokens)

        return self._ask_of_groups(self._instructions(corpus), describe, len(groups), "the default labels are shown")

    def translations(self, labels: Sequence[Label]) -> list[Proposal | None]:
        """The model sees no hit here, so none can dictate a translation."""
        instructions = (
            f"You translate the topics of a search page into this language: {self._settings.language}. "
            "Keep names short, and proper names as they are. An empty text stays empty."
        )

        def describe(at: int, tokens: int) -> Mapping[str, Any]:
            return {"name": labels[at].text} | ({"summary": labels[at].summary or ""} if self._settings.summary else {})

        return self._ask_of_groups(instructions, describe, len(labels), "the labels are not translated")

    def _instructions(self, corpus: Corpus) -> str:
        settings = self._settings
        summary = " A summary is one sentence on what the hits under a name have in common." * settings.summary
        return (
            f"{settings.prompt} A name has at most {settings.max_words} words.{summary} "
            f"Write in the language of the hits ({corpus.language})."
        )

    def _context(self, parent: str | None) -> dict[str, str]:
        context = {"query": self._request.options.query, "parent topic": parent}
        return {key: excerpt(text, CONTEXT_TOKENS) for key, text in context.items() if text}

    def _room(self, instructions: str, context: Mapping[str, str]) -> int:
        messages = Question(instructions, {**context, "hits": {}}, self._settings.summary).body()["messages"]
        return self._settings.max_prompt_tokens - sum(tokens_in(message["content"]) for message in messages)

    def _ask_of_groups(
        self, instructions: str, describe: Describe, count: int, otherwise: str
    ) -> list[Proposal | None]:
        context = self._context(self._request.parent_label)
        room = max(self._room(instructions, context), LEAST_TOKENS_PER_GROUP)
        calls = ceil(count / min(room // LEAST_TOKENS_PER_GROUP, MOST_GROUPS_PER_CALL))
        batches = [range(*bounds) for bounds in pairwise(count * call // calls for call in range(calls + 1))]
        groups = [numbered([describe(at, room // len(batch)) for at in batch]) for batch in batches]
        questions = [Question(instructions, {**context, "groups": own}, self._settings.summary) for own in groups]
        answers = zip(batches, self._ask(questions, otherwise), strict=True)
        return [answer[at] if answer else None for batch, answer in answers for at in range(len(batch))]

    def _ask(self, questions: Sequence[Question], otherwise: str) -> list[Sequence[Proposal] | None]:
        answers = self._settings.endpoint().ask(questions, self._request)
        for failure in (answer for answer in answers if isinstance(answer, Exception)):
            self._request.warn(f"The language model {failure}, so {otherwise}.", "llm_failed")
        return [None if isinstance(answer, Exception) else answer for answer in answers]
