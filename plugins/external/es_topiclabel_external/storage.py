"""The file: a zip archive of one JSON header and NumPy arrays. docs/taxonomies.md describes it."""

import io
import os
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Literal

import numpy as np
import orjson
from numpy.typing import NDArray
from pydantic import BaseModel

from es_topiclabel.plugin import InputError, Ints, Sparse, replacing
from es_topiclabel_external.category_field import CategoryField
from es_topiclabel_external.knowledge import Classifier, Forks, Knowledge, Linear, Profiles, Vocabulary
from es_topiclabel_external.taxonomy import Concept, Taxonomy

FORMAT = "es-topiclabel taxonomy"
VERSION = 1
HEADER = "taxonomy.json"
MAX_UNPACKED_BYTES = 2**30


class _BuiltWith(BaseModel, extra="allow"):
    embedder: str
    languages: list[str]


class _Voting(BaseModel, allow_inf_nan=False):
    word_trust: float
    by_presence: bool


class _Header(BaseModel, allow_inf_nan=False):
    version: Literal[1]
    accuracy: float | None
    held_out: int
    built_with: _BuiltWith
    classifier: _Voting | None
    concepts: list[Concept]
    stems: list[str]
    category_field: CategoryField | None = None


def save(taxonomy: Taxonomy, path: str | os.PathLike[str]) -> None:
    try:
        with replacing(path) as file, zipfile.ZipFile(file, "w") as archive:
            for name, data in _members(taxonomy):
                # ZipInfo has a fixed date: the same taxonomy gives the same bytes.
                archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED, 1)
    except OSError as error:
        raise InputError(f"Cannot write {os.fspath(path)}: {error.strerror}.") from None


def load(path: str | os.PathLike[str]) -> Taxonomy:
    try:
        data = Path(path).open("rb")  # noqa: SIM115
    except OSError as error:
        raise InputError(f"Cannot read the taxonomy {os.fspath(path)}: {error.strerror}.") from None
    try:
        with data, zipfile.ZipFile(data) as archive:
            return _read(archive)
    except InputError as error:
        raise InputError(f"The taxonomy {os.fspath(path)} {error}") from None
    except Exception:  # Damage can surface as any error of zipfile, zlib, JSON, pydantic or NumPy.
        advice = "Make one with `es-topiclabel taxonomy build`."
        raise InputError(f"{os.fspath(path)} is damaged, or is no built taxonomy. {advice}") from None


def _members(taxonomy: Taxonomy) -> Iterator[tuple[str, bytes]]:
    knowledge, classifier = taxonomy.knowledge, taxonomy.knowledge.classifier
    header = {
        "format": FORMAT,
        "version": VERSION,
        "accuracy": taxonomy.accuracy,
        "held_out": taxonomy.held_out,
        "built_with": taxonomy.built_with,
        "classifier": classifier and {"word_trust": classifier.word_trust, "by_presence": classifier.by_presence},
        "concepts": list(map(tuple, taxonomy.concepts)),
        "stems": list(knowledge.vocabulary.term_of_stem),
        "category_field": taxonomy.category_field and taxonomy.category_field.model_dump(),
    }
    yield HEADER, orjson.dumps(header)
    parts: dict[str, Any] = {
        "categories": knowledge.categories,
        "rarity": knowledge.vocabulary.idf,
        "profiles/words": knowledge.profiles.words,
        "profiles/vectors": knowledge.profiles.vectors,
        "profiles/cohesion": knowledge.profiles.cohesion,
    }
    if classifier:
        parts["classifier/forks"], parts["classifier/routes"] = classifier.forks.starts, classifier.forks.routes
        parts["classifier/words"], parts["classifier/vectors"] = classifier.words, classifier.vectors
    for name, part in parts.items():
        yield from _array_members(name, part)


def _array_members(name: str, part: Any) -> Iterator[tuple[str, bytes]]:
    if isinstance(part, np.ndarray):
        buffer = io.BytesIO()
        np.save(buffer, np.ascontiguousarray(part, "<f4" if part.dtype.kind == "f" else "<i4"), allow_pickle=False)
        yield f"{name}.npy", buffer.getvalue()
    elif part is not None:
        for attribute in ("weights", "bias") if isinstance(part, Linear) else ("data", "indices", "indptr"):
            yield from _array_members(f"{name}/{attribute}", getattr(part, attribute))


def _read(archive: zipfile.ZipFile) -> Taxonomy:
    if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
        raise InputError(f"unpacks to more than the limit of {MAX_UNPACKED_BYTES // 2**20:,} MB.")
    values = orjson.loads(archive.read(HEADER))
    _require(values["format"] == FORMAT)
    if values["version"] > VERSION:
        raise InputError(
            f"has the newer format {values['version']}; this release reads {VERSION}. Upgrade es-topiclabel."
        )
    header = _Header.model_validate(values)
    paths = {concept.path for concept in header.concepts}
    _require(all(len(path) == 1 or path[:-1] in paths for path in paths) and () not in paths)
    knowledge = _Arrays(archive).knowledge(header)
    built_with = header.built_with.model_dump()
    return Taxonomy(
        tuple(header.concepts), header.accuracy, header.held_out, built_with, knowledge, header.category_field
    )


class _Arrays:
    """Reads each array against the shape that the others imply, so a loaded taxonomy cannot fail on its own data."""

    def __init__(self, archive: zipfile.ZipFile) -> None:
        self._archive = archive

    def knowledge(self, header: _Header) -> Knowledge:
        categories = self._places("categories", len(header.concepts))
        terms, count = len(header.stems) + 1, len(categories)
        profiles = Profiles(
            self._of_words("profiles/words", terms, count),
            self._of_vectors("profiles/vectors", count),
            self._array("profiles/cohesion", "f", count),
        )
        classifier = None
        if header.classifier:
            choices = len(self._array("classifier/words/bias", "f", None))
            forks = Forks(self._places("classifier/forks", choices), self._sparse("classifier/routes", count, choices))
            words, vectors = (
                self._of_words("classifier/words", terms, choices),
                self._of_vectors("classifier/vectors", count),
            )
            _require(forks.starts[0] == 0 and _width(vectors) == _width(profiles.vectors))
            classifier = Classifier(forks, words, vectors, **header.classifier.model_dump())
        vocabulary = Vocabulary({stem: at for at, stem in enumerate(header.stems)}, self._array("rarity", "f", terms))
        _require(count > 1 and bool((vocabulary.idf > 0).all()))
        return Knowledge(categories, vocabulary, profiles, classifier)

    def _of_words(self, name: str, terms: int, count: int) -> Linear:
        return Linear(self._sparse(f"{name}/weights", terms, count), self._array(f"{name}/bias", "f", count))

    def _of_vectors(self, name: str, count: int) -> Linear | None:
        if f"{name}/weights.npy" not in self._archive.namelist():
            return None
        return Linear(self._array(f"{name}/weights", "f", None, count), self._array(f"{name}/bias", "f", count))

    def _sparse(self, name: str, *shape: int) -> Sparse:
        parts = (
            self._array(f"{name}/{part}", kind, None)
            for part, kind in (("data", "f"), ("indices", "i"), ("indptr", "i"))
        )
        matrix = Sparse(tuple(parts), shape=shape)
        matrix.check_format(full_check=True)
        return matrix

    def _places(self, name: str, count: int) -> Ints:
        places = self._array(name, "i", None)
        _require(0 <= places[0] <= places[-1] < count and bool((np.diff(places) > 0).all()))
        return places

    def _array(self, name: str, kind: str, *shape: int | None) -> NDArray[Any]:
        array: NDArray[Any] = np.load(io.BytesIO(self._archive.read(f"{name}.npy")), allow_pickle=False)
        _require(all(wanted in (None, length) for wanted, length in zip(shape, array.shape, strict=True)))
        _require(array.dtype.kind == kind and bool(np.isfinite(array).all()))
        return array


def _width(vectors: Linear | None) -> int:
    return len(vectors.weights) if vectors else 0


def _require(condition: bool) -> None:
    if not condition:
        raise ValueError("The parts of the file do not fit together.")
