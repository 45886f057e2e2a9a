"""Says `assign` in words, which an engine can run: a document belongs if its words for a topic outweigh the rest."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from operator import itemgetter

import numpy as np

from es_topiclabel.analysis.corpus import Corpus
from es_topiclabel.analysis.space import Space
from es_topiclabel.base.arrays import Floats, Ints, Mask, Sparse, membership, presence, ranges, top, unit_rows
from es_topiclabel.contract.methods import Embedder, Group
from es_topiclabel.topics import TopicSet
from es_topiclabel.topics.assigning import weighted_words
from es_topiclabel.topics.parts import HEAVIEST_BAND, Word

FEWEST_WORDS, MOST_WORDS, WORDS_IN_ALL = 60, 500, 20_000
ROWS_PER_WORD = 25
"""The more documents a set is learnt from, the more of their words are worth a place in the query."""
RIVAL_SHARE = 0.25
"""Of what a word says for another topic, how much it says against this one."""
ORIGIN_PULL = 0.3
"""About how much of a word's length it adds to that of a document."""
FEWEST_TO_TRAIN, STEPS, SHARPNESS, STIFFNESS, MOMENTUM = 500, 40, 25, 0.3, 0.9
LIGHTEST, LIGHTEST_TRAINED = 0.3, 0.1
"""Of the bar, or of a heaviest word below it. A lighter word costs the engine more than it tells."""
BAND_FOR, BAND_AGAINST = (1.25, 0.2), (2, 0.4)
"""A band's words count once between them. These limit the ratio of their weights, and the share of rows with any."""
ROUNDING = 0.99
ENOUGH = 0.33
"""The sum of `words` that a topic without a learnt rule needs."""
DECIDING = 10_000
"""A word that decides outweighs all others, and a rival's all that do not decide."""
MOST_RIVALS = 60


def learnt_rules(
    corpus: Corpus, groups: Sequence[Group], are_rivals: Mask, space: Space, embedder: Embedder | None
) -> Iterator[list[tuple[Ints, float]]]:
    """For each group, bands of terms with their weight. The groups have the rows that `assign` gives them."""
    has, count = presence(space.words).tocsc(), len(corpus)
    frequency, gains = np.diff(has.indptr), _gains(corpus, groups, space, embedder)
    # What was searched for tells no match from another.
    gains[np.isin(corpus.stems, list(corpus.query_stems)) & (frequency > 0.9 * count)] = 0
    most = min(max(count // ROWS_PER_WORD, FEWEST_WORDS), MOST_WORDS, WORDS_IN_ALL // len(groups))
    use, is_trained = np.sqrt(frequency), count >= FEWEST_TO_TRAIN
    telling = top(gains.max(axis=1) * use, 2 * most)
    for at, group in enumerate(groups):
        assert group.profile
        terms, needed = np.union1d(top(gains[:, at] * use, 3 * most), telling), max(group.profile.min_similarity, 0.05)
        weights = gains[terms, at] - RIVAL_SHARE * gains[terms][:, are_rivals[at]].max(axis=1, initial=0)
        weights = (_trained(has[:, terms].tocsr(), group.rows, weights, needed) if is_trained else weights) / needed
        is_heavy = np.abs(weights) >= (LIGHTEST_TRAINED if is_trained else LIGHTEST) * weights.max(initial=0).clip(
            max=1
        )
        kept = top(np.maximum(weights, -weights / 2) * use[terms] * is_heavy, most)
        kept = kept[weights[kept].argsort(kind="stable")]
        terms, weights = terms[kept], weights[kept]
        if not (len(group.rows) and (weights > 0).any()):
            yield []
            continue
        starts = _band_starts(weights, (frequency[terms] / count).clip(0.01))
        sizes = np.diff([*starts, len(terms)])
        levels, meets = np.add.reduceat(weights, starts) / sizes, np.zeros((count, len(starts)), bool)
        rows = has.indices[ranges(has.indptr[terms], frequency[terms])]
        meets[rows, np.arange(len(starts)).repeat(sizes).repeat(frequency[terms])] = True
        sums = meets @ levels.clip(0) / np.exp(meets @ np.log1p(-levels.clip(max=0)))
        # At this sum it selects as many documents as the topic has, so the wrong ones make up for the missed ones.
        sums, size = np.append(-np.sort(-sums), 0), len(group.rows)
        even = sums[size - 1 : size + 1].mean()
        # Few rows give an unsure sum, so the topic's own bar has a say, as long as most of them pass.
        enough = even if is_trained else min((even + 1) / 2, sums[size * 4 // 5])
        levels[levels > 0] /= max(ROUNDING * enough, 0.05)
        levels = levels.clip(-HEAVIEST_BAND, HEAVIEST_BAND)
        yield list(zip(np.split(terms, starts[1:]), levels.round(2).tolist(), strict=True))[::-1]


def _gains(corpus: Corpus, groups: Sequence[Group], space: Space, embedder: Embedder | None) -> Floats:
    """Terms × groups: what a word adds to the similarity of a typical document."""
    profiles, words = [group.profile for group in groups if group.profile], space.words
    frequency = np.bincount(words.indices, minlength=words.shape[1])
    gains = np.zeros((words.shape[1], len(groups)), np.float32)
    for at, profile in enumerate(profiles):
        gains[profile.terms, at] = (1 - space.vector_share) * profile.weights
    if len(space.origin):
        if embedder and embedder.is_static:
            spellings = np.zeros(words.shape[1], int)
            spellings[corpus.tokens.term] = corpus.tokens.word
            vectors = embedder.embed([corpus.words[at] for at in spellings.tolist()])
            vectors = vectors - ORIGIN_PULL * np.outer(np.linalg.norm(vectors, axis=1), space.origin)
        else:
            vectors = (presence(words).T @ space.points) / (frequency[:, None] + 1)
        typical = np.sqrt(np.mean(words.power(2) @ np.vecdot(vectors, vectors))) or 1
        gains += space.vector_share / typical * (vectors @ unit_rows(np.array([one.centre for one in profiles])).T)
    gains *= (words.sum(axis=0) / frequency.clip(1))[:, None]
    return gains.round(4)


def _trained(has: Sparse, members: Ints, first: Floats, needed: float) -> Floats:
    """Logistic regression that starts from the `first` weights, and is drawn back to them."""
    rows = np.union1d(members, (has @ first.clip(0) > needed / 3).nonzero()[0])
    has, wanted = has[rows], np.isin(rows, members)
    by_term, weights, bias = has.T, SHARPNESS * first, -SHARPNESS * needed
    steps, speed = 1 / (by_term @ (has.sum(axis=1) + 1) / 4 + STIFFNESS), 0 * first
    for _ in range(STEPS if len(rows) else 0):
        ahead = weights + MOMENTUM * speed
        errors = (1 + np.tanh((has @ ahead + bias) / 2)) / 2 - wanted
        speed = MOMENTUM * speed - steps * (by_term @ errors + STIFFNESS * (ahead - SHARPNESS * first))
        weights, bias = weights + speed, bias - 4 * errors.mean()
    return weights / SHARPNESS


def _band_starts(rising: Floats, shares: Floats) -> list[int]:
    starts, first, filled = [], np.inf, 0.0
    for at, (weight, share) in enumerate(zip(rising.tolist(), shares.tolist(), strict=True)):
        width, room = BAND_FOR if weight > 0 else BAND_AGAINST
        if (filled := filled + share) > room or not 1 / width < weight / first < width:
            starts.append(at)
            first, filled = weight, share
    return starts


def rules_of(topic_set: TopicSet) -> list[list[Word]]:
    """The bands of each entry. Where none were learnt, or a person has changed the topic since, its words stand in."""
    entries, rules = topic_set.entries, [entry.learnt_bands() for entry in topic_set.entries]
    decides = np.array([entry.is_written or 1 in entry.words.values() for entry in entries], dtype=bool)
    if None not in rules and not decides.any():
        return [rule or [] for rule in rules]
    most, completed = min(2 * FEWEST_WORDS, WORDS_IN_ALL // len(entries)), []
    ranked = (sorted(own, key=lambda word: -word[1]) for own in weighted_words(topic_set, topic_set.language))
    words = [[word for at, word in enumerate(own) if at < most or word[1] == 1] for own in ranked]
    for entry, rule, own, is_rival in zip(entries, rules, words, rivals_in(topic_set), strict=True):
        rivals = (is_rival & (decides | (rule is None))).nonzero()[0]
        theirs = _by_form(word for at in rivals if len(rivals) <= MOST_RIVALS for word in words[at])
        here, needed = _by_form(own), max(entry.min_weight or max(ENOUGH, entry.min_similarity or 0), 0.01)
        against = sorted(
            (-DECIDING / 100 if weight == 1 else round(4 * (here.get(form, 0) - weight)) / 8 / needed, form)
            for form, weight in theirs.items()
            if weight > here.get(form, 0) and (weight == 1 or rule is None)
        )
        bands: list[Word] = [(forms, DECIDING) for forms, weight in own if weight == 1]
        bands += rule or [(forms, part / needed) for forms, part in own if theirs.get(forms[0].lower(), 0) <= part < 1]
        bands += [([form for _, form in band], weight) for weight, band in groupby(against[: 4 * most], itemgetter(0))]
        completed.append(bands)
    return completed


def _by_form(words: Iterable[Word]) -> dict[str, float]:
    """The heaviest weight of each."""
    return {form.lower(): weight for forms, weight in sorted(words, key=itemgetter(1)) for form in forms}


def rivals_in(topic_set: TopicSet) -> Mask:
    """Entries × entries: whether a document of the one cannot be in the other."""
    deleted = [[at] for at, entry in enumerate(topic_set.entries) if entry.deleted]
    within = membership(list(map(np.array, [*topic_set.parts().values(), *deleted])), len(topic_set.entries))
    shared = within.transposed() @ within
    are_rivals: Mask = (shared < shared.diagonal()) & (shared < shared.diagonal()[:, None])
    return are_rivals
