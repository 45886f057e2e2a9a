"""From a source to a taxonomy."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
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
from es_topiclabel_external.material import Entry, Material, Omission, Path, split_path
from es_topiclabel_external.settings import Settings
from es_topiclabel_external.sources import read_source
from es_topiclabel_external.taxonomy import Concept, Taxonomy

Stage = Callable[[str, int | None], AbstractContextManager[Callable[[int], None]]]
LEAST_DOCUMENTS_PER_CATEGORY = 2
"""With fewer on average there is nothing to hold out, and the texts serve as descriptions."""


def build(source: Any, settings: Settings, show_progress: bool) -> Taxonomy:
    stage: Stage = progress if show_progress else lambda *_: nullcontext(lambda _: None)
    entries, depth = read_source(source, settings)
    material = Material(split_path(settings.under or "", settings.separator), depth, settings.max_per_category)
    with stage("Reading", None) as advance:
        for entry in entries:
            material.add(entry)
            advance(1)
    documents = material.documents()
    if _are_enough(documents):
        categories = _at_least_two(sorted({document.path for document in documents}), settings)
        taxonomy = _from_documents(material.concepts, categories, documents, settings, stage)
    else:
        taxonomy = _from_names(material.concepts, documents, settings, stage)
    field = CategoryField.of(material.stored, settings) if documents and material.stored else None
    return replace(taxonomy, category_field=field, notes=tuple(_notes_on(documents, material.left_out, settings)))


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


def _are_enough(documents: Sequence[Entry], levels: int | None = None) -> bool:
    """Whether a classifier can be learnt for the categories, cut to so many levels."""
    return len(documents) >= LEAST_DOCUMENTS_PER_CATEGORY * len({one.path[:levels] for one in documents}) > 0


def _notes_on(documents: Sequence[Entry], left_out: Mapping[Omission, int], settings: Settings) -> Iterator[str]:
    """What a build tells of the documents that it did not learn from."""
    reasons: dict[Omission, str] = {
        "no_category": "no category, or one in a branch that is not read",
        "outside": f"a category outside {settings.under!r} ('under')",
        "no_text": f"no text in {' or '.join(map(repr, settings.text_fields))} ('text_fields')",
        "repeat": "the same text as another of the category",
        "over_cap": "a category whose sample is full ('max_per_category')",
    }
    for reason, words in reasons.items():
        if documents and (count := left_out.get(reason)):
            yield f"Left out {count:,} document{'s' * (count > 1)} with {words}."
    if documents and not _are_enough(documents):
        yield _too_few(documents, settings)


def _too_few(documents: Sequence[Entry], settings: Settings) -> str:
    sizes = Counter(one.path for one in documents)
    note = (
        f"{len(documents):,} documents are too few to learn {len(sizes):,} categories from, so they only describe "
        f"the names. Learning needs {LEAST_DOCUMENTS_PER_CATEGORY} documents a category on average."
    )
    above = len(split_path(settings.under or "", settings.separator))
    for levels in range(max(map(len, sizes)) - 1, above, -1):
        if (count := len({path[:levels] for path in sizes})) > 1 and _are_enough(documents, levels):
            return f"{note} With 'max_depth' {levels - above} there would be {count:,} categories."
    return note
