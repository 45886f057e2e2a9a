"""The measures as docs/measures.md words them. Documents and labels are tuples of words."""

from itertools import combinations, pairwise, permutations
from statistics import fmean


def mean(values):
    defined = [value for value in values if value is not None]
    return fmean(defined) if defined else None


def one_minus(value):
    return None if value is None else 1 - value


def term_measures(documents, clusters):
    """Each cluster is its labels and its positions."""
    parts = [
        ({word for label in labels for word in label}, [documents[at] for at in members])
        for labels, members in clusters
    ]

    def burden(term, terms, document):
        others = sum(word not in terms for word in document)
        return others / (document.count(term) or 0.5) / len(set(document))

    def rate(term, members):
        return mean(document.count(term) for document in members)

    def least_ratio(own, other):
        return min((rate(term, other[1]) / rate(term, own[1]) for term in own[0] if rate(term, own[1])), default=None)

    return {
        "uniqueness": one_minus(mean(len(a & b) / len(a | b) for (a, _), (b, _) in combinations(parts, 2))),
        "coverage": mean(mean(len(terms & set(one)) / len(terms) for one in members) for terms, members in parts),
        "expressiveness": one_minus(
            mean(min(mean(burden(term, terms, one) for one in members) for term in terms) for terms, members in parts)
        ),
        "discrimination": one_minus(mean(least_ratio(own, other) for own, other in permutations(parts, 2))),
        "contiguity": mean(
            mean(any(a != b and {a, b} <= terms for a, b in pairwise(one)) for one in members)
            for terms, members in parts
        ),
    }


def phrase_measures(documents, clusters, at, label):
    labels, members = clusters[at]
    others = clusters[:at] + clusters[at + 1 :]

    def runs(document):
        return [document[start:end] for start in range(len(document)) for end in range(start + 1, len(document) + 1)]

    def having(phrase, positions):
        return {position for position in positions if phrase in runs(documents[position])}

    own = having(label, members)
    uniqueness = one_minus(mean((label in theirs) / len(labels) for theirs, _ in others))
    if not own:
        return {"coverage": None, "discrimination": None, "minimal_overlap": None, "uniqueness": uniqueness}
    everywhere = [run for document in documents for run in runs(document)]
    candidates = {run for run in everywhere if len(run) == 1 or (everywhere.count(run) > 1 and len(run) <= 5)}
    rivals = [count for phrase in candidates - set(labels) if (count := len(having(phrase, members)))]
    return {
        "coverage": 1 - (mean(rivals) or 0) / len(own),
        "discrimination": one_minus(
            mean(len(members) / len(theirs) * len(having(label, theirs)) / len(own) for _, theirs in others)
        ),
        "minimal_overlap": one_minus(
            mean(len(having(label, theirs) & own) / len(having(label, theirs) | own) for _, theirs in others)
        ),
        "uniqueness": uniqueness,
    }
