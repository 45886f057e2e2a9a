"""Fit the weights of `confidence` to blind readings, and write them to es_topiclabel/measures/weights.toml.

    python -m scripts.fit_weights LISTS.jsonl... --readings READINGS.jsonl...

The lists are judged lists as `es-topiclabel evaluate` reads them. A reading is one line of JSON:
`{"list": id, "label": ..., "documents": [ids], "form": "ok", "fits": 5, "shown": 6}`. `form` is the reader's verdict on
the name alone, and `fits` how many of the `shown` documents it was true of; `shown_documents` may say which those were.
"""

import argparse
import json
from collections import defaultdict
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score

from es_topiclabel import Label, TopicLabeler
from es_topiclabel.contract.methods import Group
from es_topiclabel.measures import confidence, fitted
from es_topiclabel.pipeline.analysing import analyse_records
from es_topiclabel.sources.records import as_records

TRUE_SHARE = 2 / 3
TOPICS = TopicLabeler()


def read_lines(paths):
    return [json.loads(line) for path in paths for line in path.read_text(encoding="utf-8").splitlines()]


def analysed(case, documents):
    """A list's corpus and request, and the row of each document's id."""
    options = {"query": case["query"], "language": case["language"], "fields": ["title", "text"]}
    request = TOPICS.planner.plan(options).start()
    analysis = analyse_records(as_records(documents), request)
    return analysis.corpus, request, {documents[at]["id"]: row for row, at in enumerate(analysis.positions)}


def as_table(signals, shape):
    return np.stack([np.broadcast_to(signal, shape) for signal in signals.values()], axis=-1).astype(float)


def fit_support(lists):
    """Readers count the documents that fit and do not say which, so the mean support is fitted to that share."""
    tables, counts = [], []
    for corpus, request, row_of, readings in lists:
        signals, mention = request.support(corpus).signals([reading["label"] for reading in readings])
        for table, reading in zip(as_table(signals, mention.shape), readings, strict=True):
            if reading["form"] == "ok":
                tables.append(table[[row_of[one] for one in reading.get("shown_documents", reading["documents"])]])
                counts.append((reading["fits"], reading["shown"] - reading["fits"], len(tables[-1])))
    fits, misses, sizes = np.array(counts).T
    owners = np.arange(len(sizes)).repeat(sizes)
    table = np.column_stack([np.ones(len(owners)), np.concatenate(tables)])

    def loss(weights):
        support = expit(table @ weights)
        mean = np.bincount(owners, support) / sizes
        slope = ((misses / (1 - mean) - fits / mean) / sizes)[owners] * support * (1 - support)
        return weights @ weights / 2 - fits @ np.log(mean) - misses @ np.log(1 - mean), table.T @ slope + weights

    return dict(zip(["bias", *signals], minimize(loss, np.zeros(table.shape[1]), jac=True).x, strict=True))


def fit_confidence(lists):
    """The models of form and of truth. Prints how well they do on the lists that they were not fitted to."""
    tables, readings = defaultdict(list), []
    for corpus, request, row_of, own in lists:
        groups = [Group(np.array([row_of[one] for one in item["documents"]]), [Label(item["label"])]) for item in own]
        signals = dict(zip(("form", "truth"), confidence.signals(corpus, request.support(corpus), groups), strict=True))
        for model, values in signals.items():
            tables[model].append(as_table(values, len(groups)))
        readings += own
    folds = np.arange(len(lists)).repeat([len(one[-1]) for one in lists]) % 5
    form, truth = (np.concatenate(tables[model]) for model in ("form", "truth"))
    is_sound = np.array([reading["form"] == "ok" for reading in readings])
    is_true = np.array([reading["fits"] >= TRUE_SHARE * reading["shown"] for reading in readings])

    def fit(used):
        return {
            "form": LogisticRegression(C=3, max_iter=1000).fit(form[used], is_sound[used]),
            "truth": LogisticRegression(C=3, max_iter=1000).fit(truth[used & is_sound], is_true[used & is_sound]),
        }

    held_out = np.zeros(len(readings))
    for fold in range(5):
        models, left = fit(folds != fold), folds == fold
        held_out[left] = (
            models["form"].predict_proba(form[left])[:, 1] * models["truth"].predict_proba(truth[left])[:, 1]
        )
    is_good = is_sound & is_true
    print(f"{len(readings)} readings; AUC {roc_auc_score(is_good, held_out):.3f}", end="; ")
    print(f"good from 0.8 on: {is_good[held_out >= 0.8].mean():.2f}")
    return {
        name: dict(zip(["bias", *signals[name]], [*model.intercept_, *model.coef_[0]], strict=True))
        for name, model in fit(folds >= 0).items()
    }


def write_weights(path, heading, models):
    lines = [f"# {heading}"]
    for model, weights in models.items():
        lines += ["", f"[{model}]", *(f"{name} = {weight:.2f}" for name, weight in weights.items())]
    path.write_text("\n".join(lines) + "\n", encoding="utf-8")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("lists", nargs="+", type=Path)
    parser.add_argument("--readings", nargs="+", type=Path, required=True)
    arguments = parser.parse_args()
    readings = defaultdict(list)
    for reading in read_lines(arguments.readings):
        readings[reading["list"]].append(reading)
    cases = [case for case in read_lines(arguments.lists) if case["id"] in readings]
    lists = [(*analysed(case, case["documents"]), readings[case["id"]]) for case in cases]
    models = fitted.weights()
    # The confidence is fitted on top of the new support.
    models["support"] = fit_support(lists)
    models.update(fit_confidence(lists))
    heading = "Log odds, fitted to blind readings by `python -m scripts.fit_weights`."
    write_weights(Path(fitted.__file__).with_name("weights.toml"), heading, models)


if __name__ == "__main__":
    main()
