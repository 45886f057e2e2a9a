"""The file: a zip archive of one JSON header and NumPy arrays. docs/taxonomies.md describes it."""

import os
import zipfile
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any, BinaryIO, TypeVar

import numpy as np
import orjson

from es_topiclabel.plugin import InputError, Ints, Sparse, replacing
from es_topiclabel_external.knowledge import Classifier, Forks, Knowledge, Linear, Profiles, Vocabulary

FORMAT = "es-topiclabel taxonomy"
VERSION = 1
HEADER = "taxonomy.json"
MAX_UNPACKED_BYTES = 2**30
_CSR = {"data": "f", "indices": "i", "indptr": "i"}

T = TypeVar("T")


def save(path: str | os.PathLike[str], about: Mapping[str, Any], knowledge: Knowledge) -> None:
    classifier = knowledge.classifier
    voting = classifier and {"word_trust": classifier.word_trust, "by_presence": classifier.by_presence}
    stems = list(knowledge.vocabulary.term_of_stem)
    header = {"format": FORMAT, "version": VERSION, **about, "classifier": voting, "stems": stems}
    parts: dict[str, Any] = {
        "categories": knowledge.categories,
        "rarity": knowledge.vocabulary.idf,
        "profiles": knowledge.profiles,
    }
    if classifier:
        parts["classifier/forks"], parts["classifier/routes"] = classifier.forks.starts, classifier.forks.routes
        parts["classifier/words"], parts["classifier/vectors"] = classifier.words, classifier.vectors
    try:
        with replacing(path) as file, zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            # Unlike `writestr`, `open` gives a fixed date: the same taxonomy gives the same bytes.
            with archive.open(HEADER, "w") as member:
                member.write(orjson.dumps(header))
            for name, array in _arrays(parts):
                with archive.open(f"{name}.npy", "w") as member:
                    np.save(member, np.ascontiguousarray(array, f"<{array.dtype.kind}4"))
    except OSError as error:
        raise InputError(f"Cannot write {os.fspath(path)}: {error.strerror}.") from None


def _arrays(parts: Mapping[str, Any]) -> Iterator[tuple[str, Any]]:
    for name, part in parts.items():
        if isinstance(part, np.ndarray):
            yield name, part
        elif part is not None:
            inner = getattr(part, "__dataclass_fields__", _CSR)
            yield from _arrays({f"{name}/{key}": getattr(part, key) for key in inner})


def load(path: str | os.PathLike[str], kind: Callable[..., T]) -> T:
    """`kind` gets the header's keys and the `knowledge`. Whatever it raises counts as damage."""
    try:
        file = Path(path).open("rb")  # noqa: SIM115
    except OSError as error:
        raise InputError(f"Cannot read the taxonomy {os.fspath(path)}: {error.strerror}.") from None
    try:
        with file:
            reader = _Reader(file)
            return kind(**reader.header, knowledge=reader.knowledge())
    except InputError as error:
        raise InputError(f"The taxonomy {os.fspath(path)} {error}") from None
    except Exception:  # Damage can surface as any error of zipfile, zlib, JSON, pydantic or NumPy.
        advice = "Make one with `es-topiclabel taxonomy build`."
        raise InputError(f"{os.fspath(path)} is damaged, or is no built taxonomy. {advice}") from None


class _Reader:
    """Each axis has a name, and one length in all arrays. So a loaded taxonomy cannot fail on its own data."""

    def __init__(self, file: BinaryIO) -> None:
        self._members = np.load(file, allow_pickle=False)
        if sum(member.file_size for member in self._members.zip.infolist()) > MAX_UNPACKED_BYTES:
            raise InputError(f"unpacks to more than the limit of {MAX_UNPACKED_BYTES // 2**20:,} MB.")
        self.header = orjson.loads(self._members[HEADER])
        require(self.header["format"] == FORMAT)
        if (version := self.header["version"]) > VERSION:
            raise InputError(f"has the newer format {version}; this release reads {VERSION}. Upgrade es-topiclabel.")
        self._lengths = {"terms": len(self.header["stems"]) + 1, "concepts": len(self.header["concepts"])}

    def knowledge(self) -> Knowledge:
        categories = self._places("categories", "categories", "concepts")
        idf = self._array("rarity", "f", "terms")
        require(len(categories) > 1 and bool((idf > 0).all()))
        cohesion = self._array("profiles/cohesion", "f", "categories")
        profiles = Profiles(*self._scores("profiles", "categories"), cohesion)
        classifier = None
        if voting := self.header["classifier"]:
            words, vectors = self._scores("classifier", "choices")
            routes = self._sparse("classifier/routes", "categories", "choices")
            forks = Forks(self._places("classifier/forks", "forks", "choices"), routes)
            require(forks.starts[0] == 0 and bool(vectors) == bool(profiles.vectors))
            classifier = Classifier(forks, words, vectors, float(voting["word_trust"]), bool(voting["by_presence"]))
        vocabulary = Vocabulary({stem: at for at, stem in enumerate(self.header["stems"])}, idf)
        return Knowledge(categories, vocabulary, profiles, classifier)

    def _scores(self, name: str, columns: str) -> tuple[Linear, Linear | None]:
        """By words, and by vectors."""
        bias = self._array(f"{name}/words/bias", "f", columns)
        words = Linear(self._sparse(f"{name}/words/weights", "terms", columns), bias)
        if f"{name}/vectors/weights" not in self._members:
            return words, None
        weights = self._array(f"{name}/vectors/weights", "f", "dimensions", "categories")
        return words, Linear(weights, self._array(f"{name}/vectors/bias", "f", "categories"))

    def _sparse(self, name: str, rows: str, columns: str) -> Sparse:
        parts = tuple(self._array(f"{name}/{part}", kind, f"{name}/{part}") for part, kind in _CSR.items())
        matrix = Sparse(parts, shape=(self._lengths[rows], self._lengths[columns]))
        matrix.check_format(full_check=True)
        return matrix

    def _places(self, name: str, axis: str, among: str) -> Ints:
        places: Ints = self._array(name, "i", axis)
        require(0 <= places[0] <= places[-1] < self._lengths[among] and bool((np.diff(places) > 0).all()))
        return places

    def _array(self, name: str, kind: str, *axes: str) -> Any:
        array = self._members[name]
        require(array.shape == tuple(map(self._lengths.setdefault, axes, array.shape)) and array.ndim == len(axes))
        require(array.dtype.kind == kind and bool(np.isfinite(array).all()))
        return array


def require(condition: bool) -> None:
    if not condition:
        raise ValueError("The parts of the taxonomy do not fit together.")
