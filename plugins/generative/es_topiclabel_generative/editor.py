"""The algorithm `llm`."""

import logging
from collections.abc import Sequence
from typing import Annotated

import numpy as np
from pydantic import Field

from es_topiclabel.plugin import Clusterer, Corpus, Group, Ints, Label, OperatorOnly, Request, membership
from es_topiclabel_generative.checks import judge, picks_out, translated
from es_topiclabel_generative.conversation import Conversation
from es_topiclabel_generative.evidence import SHORTEST_EXCERPT, varied_sample
from es_topiclabel_generative.questions import Proposal
from es_topiclabel_generative.settings import DEFAULT_METHOD, Settings

PROMPT = (
    "You are the editor of a search page. Read all the numbered hits, which are cut short, and write the facet that "
    "stands beside them: topics that tell a reader at a glance what the hits are about, and narrow them down. "
    "Leave out what all hits share (the query, the parent topic), and name how they differ, as this reader would want "
    "to choose among them. "
    "A name is a natural, whole noun phrase in sentence case, best of 1 to 4 words, that makes sense without the hits. "
    "It is true of every hit of its topic, and as specific as is true. It may include a word of the query. "
    "Topics differ clearly in meaning, and are about equally fine. None is a catch-all such as 'Other' or 'General "
    "issues', none joins unrelated things, and none holds most of the hits: divide such a topic. "
    "Together they should cover most hits, but leave out a hit that fits no name."
)
USUAL_TOPICS, TOPICS_OF_A_COLLECTION = 10, 20
LONG_LIST = 1000
NAME_WEIGHT = 0.1
"""Of a name's support for an unseen row, beside the row's likeness to the model's examples."""


class Editor(Settings, Clusterer):
    """A language model reads the hits and writes the whole facet. A topic that the hits do not bear out is dropped."""

    name = "llm"
    paradigm = "generative"

    prompt: Annotated[str, OperatorOnly] = Field(PROMPT, min_length=1)
    """What the model is told about a good facet. The rules for number, length, language and JSON are added to it."""
    max_prompt_tokens: Annotated[int, OperatorOnly] = Field(12_000, ge=500)
    """About how many tokens a call sends at most."""
    max_calls: Annotated[int, OperatorOnly] = Field(30, ge=1)
    """The most calls that write topics. With a `depth` above 1, the largest topics of a level get them first."""
    min_support: float = Field(0.1, ge=0, le=1)
    """The least `confidence` of a name. With its cues, it must also tell the topic's hits from the others."""
    hits_per_call: int = Field(200, ge=5, le=1000)
    """The most hits that the model reads at once. Of a longer list it reads a varied sample."""

    def cluster(self, corpus: Corpus, request: Request) -> Sequence[Group]:
        # The host asks again inside each topic that came undivided.
        if request.parent_label is None and (topics := self._tree(corpus, request)):
            return topics
        return request.clusterer(DEFAULT_METHOD).cluster(corpus, request)

    def _tree(self, corpus: Corpus, request: Request) -> list[Group]:
        conversation, options = Conversation(self, request), request.options
        most = options.max_clusters or (TOPICS_OF_A_COLLECTION if len(corpus) > LONG_LIST else USUAL_TOPICS)
        if options.depth > 1 or len(corpus) > LONG_LIST:
            calls = min(1 + sum(most * USUAL_TOPICS**level for level in range(options.depth - 1)), self.max_calls)
            message = "Calls to the language model: up to %s, with up to %s prompt tokens."
            logging.getLogger("es_topiclabel").warning(message, calls, f"{calls * self.max_prompt_tokens:,}")
        count = min(self.hits_per_call, self.max_prompt_tokens // (2 * SHORTEST_EXCERPT))
        top: list[Group] = []
        # For each list to divide: its rows, its name, and where its topics go.
        level: list[tuple[Ints, str | None, list[Group]]] = [(np.arange(len(corpus)), None, top)]
        calls_left = self.max_calls
        for _ in range(options.depth):
            level = sorted(level, key=lambda one: -len(one[0]))[:calls_left]
            calls_left -= len(level)
            lists = [corpus.subset(rows, [name]) if name else corpus for rows, name, _ in level]
            samples = [varied_sample(own, count, request) for own in lists]
            answers = conversation.facets(lists, samples, [name for _, name, _ in level], most)
            above, level, most = level, [], options.max_clusters or USUAL_TOPICS
            for (rows, _, family), own, sample, proposals in zip(above, lists, samples, answers, strict=True):
                for members, labels, cues in self._topics(own, sample, proposals, request) if proposals else ():
                    children: list[Group] = []
                    family.append(Group(rows[members], labels, children=children, is_seed=True, cues=cues))
                    if len(members) >= USUAL_TOPICS:
                        level.append((rows[members], labels[-1].text, children))
        return top

    def _topics(
        self, corpus: Corpus, sample: Ints, proposals: Sequence[Proposal], request: Request
    ) -> list[tuple[Ints, list[Label], list[str]]]:
        """The rows, labels and cues of those that pass the check, the largest first."""
        homes = np.full(len(corpus), -1)
        for at, proposal in reversed(list(enumerate(proposals))):
            is_member = np.isin(np.arange(len(sample)) + 1, proposal.hits)
            if picks_out([proposal.name, *proposal.cues], is_member, sample, corpus, request):
                homes[sample[is_member]] = at
        homes = _grown(corpus, homes, sample, [proposal.name for proposal in proposals], request)
        groups = [Group(np.flatnonzero(homes == at)) for at in range(len(proposals))]
        verdicts = judge(corpus, groups, proposals, None, self, request)
        kept = [at for at, verdict in enumerate(verdicts) if isinstance(verdict, Label)]
        labelings = translated(corpus, [[one] for one in verdicts if isinstance(one, Label)], self, request)
        topics = [(groups[at].rows, labels, proposals[at].cues) for at, labels in zip(kept, labelings, strict=True)]
        return sorted(topics, key=lambda topic: -len(topic[0]))


def _grown(corpus: Corpus, homes: Ints, sample: Ints, names: Sequence[str], request: Request) -> Ints:
    """Each row's topic, or -1. Of the rows that the model did not see, as large a share gets one as of the sample."""
    support = request.support(corpus)
    unseen = np.setdiff1d(corpus.originals[corpus.has_text], sample)
    if len(unseen):
        examples = membership([np.flatnonzero(homes == at) for at in range(len(names))], len(corpus)).toarray()
        fit = (support.affinity(examples) + NAME_WEIGHT * support.evidence(names).support)[:, unseen].round(4)
        fit[~examples.any(axis=1)] = -np.inf
        placed = (-fit.max(axis=0)).argsort(kind="stable")[: round(len(unseen) * (homes[sample] >= 0).mean())]
        homes[unseen[placed]] = fit.argmax(axis=0)[placed]
    return homes[corpus.originals]
