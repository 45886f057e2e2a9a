"""Tables with a vector for each word piece. A text's vector is the sum of its pieces'."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import lru_cache
from importlib.metadata import distribution
from itertools import accumulate, pairwise
from pathlib import Path
from typing import cast

import numpy as np

from es_topiclabel.plugin import Floats, Matrix, OptionError
from es_topiclabel_semantic.model_files import load_tokenizer, model_file

REMEMBERED_TEXTS, LONGEST_REMEMBERED = 50_000, 60


class PieceVectors(ABC):
    table: Floats

    def counts(self, texts: Sequence[str]) -> Matrix:
        """Texts × pieces."""
        pieces = self.split(texts)
        numbers = np.frombuffer(b"".join(pieces), np.int32)
        bounds = np.fromiter(accumulate(map(len, pieces), initial=0), np.int32) // numbers.itemsize
        return Matrix(np.ones(len(numbers), np.float32), numbers, bounds, (len(texts), len(self.table)))

    @abstractmethod
    def split(self, texts: Sequence[str]) -> list[bytes]:
        """Each text's pieces, as packed 32-bit numbers."""


class WordLlama(PieceVectors):
    """The files are read in place, as importing wordllama reconfigures the application's logging."""

    SEPARATOR = "|"

    def __init__(self) -> None:
        from safetensors.numpy import load_file

        folder = Path(str(distribution("wordllama").locate_file("wordllama")))
        # Word by word, the pieces are the same and come in half the time.
        by_word = {"type": "Metaspace", "replacement": "▁", "prepend_scheme": "always", "split": True}
        tokenizer_file = folder / "tokenizers/l2_supercat_tokenizer_config.json"
        self._tokenizer = load_tokenizer(tokenizer_file, normalizer=None, pre_tokenizer=by_word)
        self._known: dict[str, bytes] = {}
        [self._separator] = self._tokenizer.encode(self.SEPARATOR, add_special_tokens=False).ids
        self.table = load_file(folder / "weights/l2_supercat_256.safetensors")["embedding.weight"].astype(np.float32)

    def split(self, texts: Sequence[str]) -> list[bytes]:
        """Those of short texts are remembered, as most words and names come again in the next request."""
        if len(self._known) > REMEMBERED_TEXTS:
            self._known = {}
        known = self._known
        found = list(map(known.get, texts))
        if new := [text for text, pieces in zip(texts, found, strict=True) if pieces is None]:
            split = self._split_new(new)
            known.update(pair for pair in zip(new, split, strict=True) if len(pair[0]) <= LONGEST_REMEMBERED)
            take = iter(split).__next__
            return [take() if pieces is None else pieces for pieces in found]
        return cast(list[bytes], found)

    def _split_new(self, texts: Sequence[str]) -> list[bytes]:
        # One string goes through the tokenizer faster than a batch.
        joined = f" {self.SEPARATOR} ".join([*(text.replace(self.SEPARATOR, " ") for text in texts), ""])
        joined = " ".join(joined.replace("’", "'").split())
        pieces = np.array(self._tokenizer.encode(joined, add_special_tokens=False).ids, dtype=np.int32)
        packed, size = pieces.tobytes(), pieces.itemsize
        ends = (size * (pieces == self._separator).nonzero()[0]).tolist()
        return [packed[before + size : end] for before, end in pairwise([-size, *ends])]


class Model2Vec(PieceVectors):
    def __init__(self, model: str) -> None:
        from safetensors.numpy import load_file

        self._tokenizer = load_tokenizer(model_file(model, "tokenizer.json"), truncation=None)
        tensors = load_file(model_file(model, "model.safetensors"))
        if "embeddings" not in tensors:
            raise OptionError(f"{model!r} is no Model2Vec model. For a sentence model, use the embedder 'minilm'.")
        # In a model with a quantised vocabulary, pieces share vectors and have weights of their own.
        self.table = tensors["embeddings"].astype(np.float32)[tensors.get("mapping", slice(None))]
        if "weights" in tensors:
            self.table *= tensors["weights"][:, None]

    def split(self, texts: Sequence[str]) -> list[bytes]:
        encodings = self._tokenizer.encode_batch(list(texts), add_special_tokens=False)
        return [np.array(encoding.ids, np.int32).tobytes() for encoding in encodings]


@lru_cache(maxsize=3)
def piece_vectors(model: str | None) -> PieceVectors:
    return WordLlama() if model is None else Model2Vec(model)
