"""Tables with a vector for each word piece. A text's vector is the sum of its pieces'."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import lru_cache
from importlib.metadata import distribution
from itertools import chain
from pathlib import Path

import numpy as np

from es_topiclabel.plugin import Floats, Ints, Matrix, OptionError
from es_topiclabel_semantic.model_files import load_tokenizer, model_file


class PieceVectors(ABC):
    table: Floats

    def counts(self, texts: Sequence[str]) -> Matrix:
        """Texts × pieces."""
        pieces, bounds = self.split(texts)
        ones = np.ones(len(pieces), dtype=np.float32)
        return Matrix(ones, pieces, bounds.astype(np.int32), (len(texts), len(self.table)))

    @abstractmethod
    def split(self, texts: Sequence[str]) -> tuple[Ints, Ints]:
        """The pieces of all texts in one array, and the bounds between the texts."""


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
        [self._separator] = self._tokenizer.encode(self.SEPARATOR, add_special_tokens=False).ids
        self.table = load_file(folder / "weights/l2_supercat_256.safetensors")["embedding.weight"].astype(np.float32)

    def split(self, texts: Sequence[str]) -> tuple[Ints, Ints]:
        # One string goes through the tokenizer faster than a batch.
        if (joined := "\n".join([*texts, ""])).count("\n") > len(texts):
            return self.split([text.replace("\n", " ") for text in texts])
        joined = joined.replace(self.SEPARATOR, " ").replace("\n", f" {self.SEPARATOR} ").replace("’", "'")
        joined = " ".join(joined.split())
        pieces = np.array(self._tokenizer.encode(joined, add_special_tokens=False).ids, dtype=np.int32)
        is_separator = pieces == self._separator
        return pieces[~is_separator], np.append(0, is_separator.nonzero()[0] - np.arange(len(texts)))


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

    def split(self, texts: Sequence[str]) -> tuple[Ints, Ints]:
        pieces = [encoding.ids for encoding in self._tokenizer.encode_batch(list(texts), add_special_tokens=False)]
        return np.fromiter(chain.from_iterable(pieces), np.int32), np.cumsum([0, *map(len, pieces)])


@lru_cache(maxsize=3)
def piece_vectors(model: str | None) -> PieceVectors:
    return WordLlama() if model is None else Model2Vec(model)
