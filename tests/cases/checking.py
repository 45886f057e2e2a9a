"""What a case expects of a result. The keys are those of `expect` in the JSON files."""

import re


def faults(result, some_label_matches=(), no_label_matches=(), together=(), apart=(), min_clusters=0, max_clusters=99):
    labels = [cluster.label for cluster in result.clusters]
    groups = [{member.position for member in cluster.documents} for cluster in result.clusters]
    found = [f"no label matches {wanted}" for wanted in some_label_matches if not _matching(wanted, labels)]
    found += [f"unwanted label {label}" for unwanted in no_label_matches for label in _matching(unwanted, labels)]
    found += [f"{own} are not together" for own in together if not any(group.issuperset(own) for group in groups)]
    found += [f"{pair} share a topic" for pair in apart if any(group.issuperset(pair) for group in groups)]
    if not min_clusters <= len(groups) <= max_clusters:
        found.append(f"{len(groups)} topics")
    return [f"{fault} among {labels}" for fault in found]


def _matching(pattern, labels):
    return [label for label in labels if re.search(pattern, label)]
