"""Fit the host's confidence and the default's choice of names to blind readings, and write their weights.

    python -m scripts.fit_weights LISTS.jsonl... --readings READINGS.jsonl...

The lists are judged lists as `es-topiclabel evaluate` reads them; each file is left out in turn, for the figures. Where
a list has `"edited": true`, its topics' names count as good, and as bad on a sibling's documents. A reading is one line
of JSON: `{"list": id, "label": ..., "documents": [ids], "form": "ok", "fits": 5, "shown": 6}`. `form` is the reader's
verdict on the name alone, and `fits` how many of the `shown` documents it was true of. A finer reading adds `quality`,
from 0 (no name) to 3 (an editor's), and `fitting`, which maps the id of each document shown to true or false.
"""

import argparse
import json
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit
from sklearn.metrics import roc_auc_score

from es_topiclabel import Label, TopicLabeler
from es_topiclabel.contract.methods import Group
from es_topiclabel.measures import confidence, fitted
from es_topiclabel.pipeline.analysing import analyse_records
from es_topiclabel.sources.records import as_records
from es_topiclabel_semantic import candidates

TRUE_SHARE = 2 / 3
USEFULNESS = (0, 0, 0.4, 1)
"""Of each `quality`."""
SOUNDNESS = (0, 0.15, 0.9, 1)
WEIGHT_OF = {"fine": 0.3, "plain": 1, "edited": 6, "swapped": 2}
"""Fine readings are of all of a group's candidates, and so are many."""
TOPICS = TopicLabeler()


def read_lines(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


class Case:
    """A list with its readings. Each has `rows`, its `kind`, and the chance that it is `good`."""

    def __init__(self, case, readings, suite, embedder="static"):
        options = {"query": case["query"], "language": case["language"], "fields": ["title", "text"]}
        options, readings = options | {"embedder": embedder}, list(readings)
        self.suite, self.request = suite, TOPICS.planner.plan(options).start()
        analysis = analyse_records(as_records(case["documents"]), self.request)
        self.corpus, self.support = analysis.corpus, self.request.support(analysis.corpus)
        self.row_of = {case["documents"][at]["id"]: row for row, at in enumerate(analysis.positions)}
        for one in readings:
            is_sound = SOUNDNESS[one["quality"]] if "quality" in one else one["form"] == "ok"
            is_true = one["fits"] >= TRUE_SHARE * one["shown"]
            one.update(kind="fine" if "quality" in one else "plain", good=float(is_sound * is_true))
        topics = case["topics"] if case.get("edited") else []
        for topic, sibling in zip(topics, topics[1:] + topics[:1], strict=True):
            readings.append({"label": topic["name"], "documents": topic["documents"], "kind": "edited", "good": 1})
            readings.append({"label": sibling["name"], "documents": topic["documents"], "kind": "swapped", "good": 0})
        self.readings = [one for one in readings if self.corpus.allows(one["label"])]
        for one in self.readings:
            one["rows"] = np.array(sorted(map(self.row_of.get, one["documents"])))
        self.fine = [one for one in self.readings if one["kind"] == "fine"]

    def support_examples(self):
        useful = [one for one in self.fine if one["quality"] > 1]
        signals = self.support.signals([one["label"] for one in useful]) if useful else {}
        for at, one in enumerate(useful):
            for id, fits in one["fitting"].items():
                yield {"support": {name: own[at, self.row_of[id]] for name, own in signals.items()}}, fits, 1

    def confidence_examples(self):
        groups = [Group(one["rows"], [Label(one["label"])]) for one in self.readings]
        models = confidence.signals(self.corpus, self.support, groups)
        for at, one in enumerate(self.readings):
            own = {
                model: {name: np.broadcast_to(values, len(groups))[at] for name, values in signals.items()}
                for model, signals in models.items()
            }
            known = self.corpus.vocabulary.term_of_stem.keys() & self.corpus.stems_of(one["label"])
            if known or self.support.has_name_vectors:
                yield own, one["good"], WEIGHT_OF[one["kind"]]

    def name_examples(self):
        by_group = defaultdict(dict)
        for one in self.fine:
            by_group[tuple(one["rows"])][self.corpus.stems_of(one["label"])] = (
                USEFULNESS[one["quality"]] * one["fits"] / one["shown"]
            )
        if by_group:
            groups, worths = list(map(np.array, by_group)), list(by_group.values())
            shared = replace(
                candidates.Shared.nothing(self.corpus, self.request), mixedness=int(not self.corpus.query_stems)
            )
            names = candidates.Names(self.corpus, self.request, shared, broader_names=True, for_given=True)
            found = names.candidates(groups)
            for at, label in enumerate(names.labels(found.name, [groups[group] for group in found.group], found.fit)):
                if (worth := worths[found.group[at]].get(self.corpus.stems_of(label.text))) is not None:
                    yield {"name": {name: values[at] for name, values in found.signals.items()}}, worth, 1


def fit(examples, suites, with_bias=True):
    """Logistic models whose product is the target. Prints the AUC with each suite left out in turn."""
    signals, targets, weights = zip(*examples, strict=True)
    targets, weights, suites = np.array(targets, float), np.array(weights, float), np.array(suites)
    bias = {"bias": 1} if with_bias else {}
    columns = list(dict.fromkeys((model, name) for one in signals for model in one for name in bias | one[model]))
    table = np.array([[(bias | one[model]).get(name, 0) for model, name in columns] for one in signals], float)
    owners = np.array([[model == own for own, _ in columns] for model in signals[0]], float)

    def chances(values):
        return expit(table @ (owners * values).T)

    def loss(values, counts):
        parts = chances(values)
        whole = parts.prod(axis=1).clip(1e-9, 1 - 1e-9)
        slopes = counts * (whole - targets) / (1 - whole)
        value = -counts @ (targets * np.log(whole) + (1 - targets) * np.log(1 - whole))
        return value + 0.3 * values @ values, ((slopes * (1 - parts.T)) @ table * owners).sum(axis=0) + 0.6 * values

    best, held_out = minimize(loss, np.zeros(len(columns)), (weights,), "L-BFGS-B", jac=True).x, np.zeros(len(table))
    for suite in set(suites):
        values = minimize(loss, best, (weights * (suites != suite),), "L-BFGS-B", jac=True).x
        held_out[suites == suite] = chances(values).prod(axis=1)[suites == suite]
    auc = roc_auc_score(targets > 0.5, held_out, sample_weight=weights)
    print(f"{' and '.join(signals[0])}: AUC {auc:.3f} on {len(table):,} examples, each suite left out in turn")
    return {
        model: {name: value for (own, name), value in zip(columns, best.round(2), strict=True) if own == model}
        for model in signals[0]
    }


def fit_on(cases, examples_of, **settings):
    pairs = [(example, case.suite) for case in cases for example in examples_of(case)]
    return fit(*zip(*pairs, strict=True), **settings)


def write(module, models):
    """The fitted tables are the last ones of the weights beside the module."""
    path = Path(module.__file__).with_name("weights.toml")
    head = path.read_text(encoding="utf-8").partition(f"[{next(iter(models))}]")[0]
    tables = (
        "".join([f"[{model}]\n", *(f"{name} = {value}\n" for name, value in own.items())])
        for model, own in models.items()
    )
    path.write_text(head + "\n".join(tables), encoding="utf-8")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("lists", nargs="+", type=Path)
    parser.add_argument("--readings", nargs="+", type=Path, required=True)
    args = parser.parse_args()
    readings = defaultdict(list)
    for reading in (line for path in args.readings for line in read_lines(path)):
        readings[reading["list"]].append(reading)
    lists = [(case, readings[case["id"]], path.stem) for path in args.lists for case in read_lines(path)]
    lists = [one for one in lists if one[1] or one[0].get("edited")]
    cases = [Case(*one) for one in lists]
    models = fit_on(cases, Case.support_examples)
    fitted.weights().update(models)
    models |= fit_on(cases, Case.confidence_examples)
    write(fitted, models | fit_on([Case(*one, embedder="none") for one in lists], Case.confidence_examples))
    # A longer shortlist takes in more of the names that were read.
    candidates.SHORTLIST["phrases"] *= 2
    write(candidates, fit_on(cases, Case.name_examples, with_bias=False))


if __name__ == "__main__":
    main()
