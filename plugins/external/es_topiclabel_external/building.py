"""From a source to a taxonomy."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from typing import Any

import numpy as np

from es_topiclabel.plugin import InputError
from es_topiclabel.plugin.commands import progress
from es_topiclabel_external.category_field import CategoryField
from es_topiclabel_external.knowledge import Knowledge
from es_topiclabel_external.learning import profiles
from es_topiclabel_external.learning.examples import Analysed, analyse
from es_topiclabel_external.learning.training import Examples, train
from es_topiclabel_external.material import Entry, Material, Path, split_path
from es_topiclabel_external.notes import are_enough, notes_on
from es_topiclabel_external.settings import Settings
from es_topiclabel_external.sources import read_source
from es_topiclabel_external.taxonomy import Concept, Taxonomy

Stage = Callable[[str, int | None], AbstractContextManager[Callable[[int], None]]]


def build(source: Any, settings: Settings, show_progress: bool) -> Taxonomy:
    stage: Stage = progress if show_progress else lambda *_: nullcontext(lambda _: None)
    entries, depth = read_source(source, settings)
    material = Material(split_path(settings.under or "", settings.separator), depth, settings.max_per_category)
    with stage("Reading", None) as advance:
        for entry in entries:
            material.add(entry)
            advance(1)
    documents = material.documents()
    if are_enough(documents):
        categories = _at_least_two(sorted({document.path for document in documents}), settings)
        taxonomy = _from_documents(material.concepts, categories, documents, settings, stage)
    else:
        taxonomy = _from_names(material.concepts, documents, settings, stage)
    field = CategoryField.of(material.stored, settings) if documents and material.stored else None
    return replace(taxonomy, category_field=field, notes=tuple(notes_on(documents, material.left_out, settings)))


def _from_documents(
    known: Mapping[Path, Entry], categories: list[Path], documents: list[Entry], settings: Settings, stage: Stage
) -> Taxonomy:
    # A category's own name is one more example of it.
    named = [Entry(path, f"{path[-1]}\n{known[path].description}") for path in categories]
    analysed = _analysed([entry.text for entry in documents + named], settings, stage)
    number = {path: at for at, path in enumerate(categories)}
    examples = Examples(analysed.words, analysed.vectors, np.array([number[entry.path] for entry in documents + named]))
    with stage("Learning", None) as advance:
        trained = train(examples, np.arange(len(examples.categories)) < len(documents), categories, settings, advance)

    trials = [(categories[truth], categories[verdict]) for truth, verdict in zip(*trained[1:], strict=True)]
    sizes, tried = _subtree_counts(entry.path for entry in documents), _subtree_counts(truth for truth, _ in trials)
    right = Counter(step for truth, verdict in trials for step in _steps(truth) if verdict[: len(step)] == step)
    paths = sorted(sizes)
    place = {path: at for at, path in enumerate(paths)}
    places = np.array([place[path] for path in categories])
    return Taxonomy(
        concepts=tuple(_concept(known[at], sizes[at], right[at] / tried[at] if tried[at] else None) for at in paths),
        accuracy=round(float(np.mean(trained.truths == trained.verdicts)), 4),
        held_out=len(trials),
        built_with=_built_with(analysed, settings, "classifier", "selection", "features"),
        knowledge=Knowledge(places, analysed.vocabulary, profiles.of_documents(*examples), trained.classifier),
    )


def _from_names(known: Mapping[Path, Entry], documents: list[Entry], settings: Settings, stage: Stage) -> Taxonomy:
    paths = _at_least_two(sorted(known), settings)
    descriptions = {path: known[path].description for path in paths}
    for document in documents:
        descriptions[document.path] += f"\n{document.text}"
    analysed = _analysed([*(path[-1] for path in paths), *descriptions.values()], settings, stage)
    return Taxonomy(
        concepts=tuple(_concept(known[path], 0, None) for path in paths),
        accuracy=None,
        held_out=0,
        built_with=_built_with(analysed, settings),
        knowledge=Knowledge(
            np.arange(len(paths)), analysed.vocabulary, profiles.of_names(analysed.words, analysed.vectors), None
        ),
    )


def _analysed(texts: Sequence[str], settings: Settings, stage: Stage) -> Analysed:
    with stage("Analysing", len(texts)) as advance:
        return analyse(texts, settings, advance)


def _at_least_two(paths: list[Path], settings: Settings) -> list[Path]:
    if len(paths) < 2:
        limits = [f"{name} {value!r}" for name in ("under", "language") if (value := getattr(settings, name))]
        within = f" with {' and '.join(limits)}" if limits else ""
        raise InputError(f"A taxonomy needs at least two categories; the source has {len(paths)}{within}.")
    return paths


def _concept(entry: Entry, documents: int, accuracy: float | None) -> Concept:
    rounded = None if accuracy is None else round(accuracy, 4)
    return Concept(entry.id or "/".join(entry.path), entry.path, entry.description, documents, rounded)


def _built_with(analysed: Analysed, settings: Settings, *names: str) -> dict[str, Any]:
    embedder = "none" if analysed.vectors is None else settings.embedder
    built_with: dict[str, Any] = {"embedder": embedder, "languages": list(analysed.languages)}
    if embedder == "minilm" and analysed.languages[0] != "en":
        built_with["multilingual"] = True
    return built_with | {key: getattr(settings, key) for key in names}


def _subtree_counts(paths: Iterable[Path]) -> Counter[Path]:
    return Counter(step for path in paths for step in _steps(path))


def _steps(path: Path) -> list[Path]:
    return [path[: length + 1] for length in range(len(path))]
