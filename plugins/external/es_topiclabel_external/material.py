"""What a source yields, and the bounded sample of it that a taxonomy is learnt from."""

import heapq
from collections import Counter
from collections.abc import Iterable, Mapping
from hashlib import blake2b
from typing import Literal, NamedTuple

from es_topiclabel.plugin import InputError

Path = tuple[str, ...]

MAX_CONCEPTS = 100_000
MAX_DEPTH = 30
MAX_NAME_CHARACTERS = 200
MAX_CATEGORIES = 2_000
MAX_DOCUMENTS = 100_000
MAX_TEXT_CHARACTERS = 4_000
MAX_FILTER_VALUES = 1_000


class Entry(NamedTuple):
    """A category, with one of its documents or with what is known of it."""

    path: Path
    text: str = ""
    id: str = ""
    description: str = ""
    stored: tuple[str, ...] = ()
    """What the category field holds for it, letter for letter: one value, or with `list_is_path` one for each step."""


Omission = Literal["no_category", "outside", "no_text", "repeat", "over_cap"]


class LeftOut(NamedTuple):
    """Documents that a source does not yield."""

    reason: Omission
    documents: int


def split_path(path: str, separator: str | None) -> Path:
    return tidy(path.split(separator or (">" if ">" in path else "/")))


def tidy(names: Iterable[str]) -> Path:
    """Without stray white space, empty names, or what UTF-8 cannot hold."""
    spaced = (" ".join(encodable(name).split()) for name in names)
    return tuple(name[:MAX_NAME_CHARACTERS] for name in spaced if name)


def encodable(text: str) -> str:
    return text.encode(errors="replace").decode()


def is_below(path: Path, ancestor: Path) -> bool:
    return len(path) > len(ancestor) and path[: len(ancestor)] == ancestor


def unrelated(weights: Mapping[Path, float]) -> set[Path]:
    """A category is never shown beside those below it. The side with more weight stays; in a tie, the deeper one."""
    kept: set[Path] = set()
    for path in sorted(weights, key=len, reverse=True):
        below = {other for other in kept if is_below(other, path)}
        if not below or weights[path] > sum(weights[other] for other in below):
            kept = kept - below | {path}
    return kept


class Material:
    """Keeps each category's texts with the highest hashes: a fair sample, without repeats, in any order of input."""

    def __init__(self, under: Path, max_depth: int | None, max_per_category: int) -> None:
        self.concepts: dict[Path, Entry] = {}
        self.stored: dict[Path, set[tuple[str, ...]]] = {}
        """For each category, the distinct values of `Entry.stored`, those of deeper levels included."""
        self.left_out: Counter[Omission] = Counter()
        self._under = tuple(name.casefold() for name in under)
        self._depth = min(len(under) + (max_depth or MAX_DEPTH), MAX_DEPTH)
        self._cap = max_per_category
        self._samples: dict[Path, list[tuple[bytes, str]]] = {}
        self._document_count = 0

    def add(self, entry: Entry | LeftOut) -> None:
        if isinstance(entry, LeftOut):
            self.left_out[entry.reason] += entry.documents
        elif entry.path and tuple(name.casefold() for name in entry.path[: len(self._under)]) == self._under:
            self._add_entry(entry)
        elif entry.text:
            self.left_out["outside" if entry.path else "no_category"] += 1

    def documents(self) -> list[Entry]:
        """In the order of their hashes, which mixes the categories as a result list would."""
        keyed = sorted((key, path, text) for path, sample in self._samples.items() for key, text in sample)
        return [Entry(path, text) for _, path, text in keyed]

    def _add_entry(self, entry: Entry) -> None:
        path = entry.path[: self._depth]
        self._add_concept(path)
        if entry.stored and len(stored := self.stored.setdefault(path, set())) <= MAX_FILTER_VALUES:
            stored.add(entry.stored)
        known = self.concepts[path]
        if path == entry.path and (entry.id or entry.description) and not (known.id or known.description):
            self.concepts[path] = entry._replace(text="", description=entry.description[:MAX_TEXT_CHARACTERS])
        if text := entry.text.strip()[:MAX_TEXT_CHARACTERS]:
            self._add_text(path, text)
        elif entry.stored:
            self.left_out["no_text"] += 1

    def _add_concept(self, path: Path) -> None:
        while path and path not in self.concepts:
            self.concepts[path] = Entry(path)
            path = path[:-1]
        if len(self.concepts) > MAX_CONCEPTS:
            raise InputError(f"The source has more than {MAX_CONCEPTS:,} concepts. Set 'max_depth' or 'under'.")

    def _add_text(self, path: Path, text: str) -> None:
        sample = self._samples.setdefault(path, [])
        if len(self._samples) > MAX_CATEGORIES:
            raise InputError(f"More than {MAX_CATEGORIES:,} categories have documents. Set 'max_depth' or 'under'.")
        keyed = blake2b(text.encode(errors="replace"), digest_size=8).digest(), text
        if sample and keyed >= sample[0] and keyed in sample:
            self.left_out["repeat"] += 1
            return
        heapq.heappush(sample, keyed)
        self._document_count += 1
        self._trim([sample])
        while self._document_count > MAX_DOCUMENTS:
            self._cap = max(map(len, self._samples.values())) - 1
            self._trim(self._samples.values())

    def _trim(self, samples: Iterable[list[tuple[bytes, str]]]) -> None:
        for sample in samples:
            if len(sample) > self._cap:
                heapq.heappop(sample)
                self._document_count -= 1
                self.left_out["over_cap"] += 1
