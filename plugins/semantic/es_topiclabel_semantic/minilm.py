"""Sentence models."""

import json
from collections.abc import Callable, Sequence
from functools import lru_cache
from importlib.util import find_spec
from typing import Annotated, Any, Self

import numpy as np
from pydantic import Field

from es_topiclabel.plugin import Embedder, Floats, Ints, Mask, OperatorOnly, OptionError, Request
from es_topiclabel_semantic.bert import Bert
from es_topiclabel_semantic.model_files import load_tokenizer, model_file, truncation

ENGLISH_MODEL = "Xenova/all-MiniLM-L6-v2"
MULTILINGUAL_MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
BATCH = 16

Encoder = Callable[[Ints, Mask], Floats]
"""From padded pieces, and where they are text, to a vector for each place."""


class MiniLm(Embedder):
    """A sentence model, English or multilingual as the list needs: better groups, at some milliseconds a document."""

    name = "minilm"
    synonym_likeness = 0.8

    model: Annotated[str, OperatorOnly] = ENGLISH_MODEL
    """A model on the Hugging Face hub, or a folder. Its output is averaged. The default is for English lists only."""
    weights_file: Annotated[str, OperatorOnly] = "onnx/model_quantized.onnx"
    """The weights within the model: an ONNX file, or the safetensors of a BERT."""
    max_tokens: int = Field(128, ge=8, le=512)
    """How much of each text the model reads."""

    def check(self, request: Request) -> None:
        if find_spec("onnxruntime") is None:
            raise OptionError("The embedder 'minilm' needs an extra: install es-topiclabel[minilm].")

    def for_language(self, language: str) -> Self:
        if self.understands(language):
            return self
        return self.model_copy(update={"model": MULTILINGUAL_MODEL, "weights_file": "model.safetensors"})

    def understands(self, language: str) -> bool:
        return language == "en" or self.model != ENGLISH_MODEL

    def embed(self, texts: Sequence[str]) -> Floats:
        tokenizer, encoder = _load(self.model, self.weights_file, self.max_tokens)
        pieces = [encoding.ids for encoding in tokenizer.encode_batch(list(texts))]
        # A quantised model takes its scale from the whole batch, so a text must go alone to have one vector.
        size = 1 if "quant" in self.weights_file else BATCH
        # Texts of one length share a batch, so little of it is padding.
        order = np.argsort([len(ids) for ids in pieces], kind="stable")
        batches = [
            _mean_output(encoder, [pieces[at] for at in order[start : start + size]])
            for start in range(0, len(order), size)
        ]
        return np.concatenate(batches)[order.argsort()] if batches else np.zeros((0, 1), dtype=np.float32)


def _mean_output(encoder: Encoder, pieces: list[list[int]]) -> Floats:
    lengths = np.array([len(ids) for ids in pieces])
    is_text = np.arange(lengths.max()) < lengths[:, None]
    padded = np.zeros(is_text.shape, dtype=np.int64)
    padded[is_text] = np.concatenate(pieces)
    means: Floats = (encoder(padded, is_text) * is_text[:, :, None]).sum(axis=1) / lengths[:, None].astype(np.float32)
    return means


@lru_cache(maxsize=2)
def _load(model: str, weights_file: str, max_tokens: int) -> tuple[Any, Encoder]:
    tokenizer = load_tokenizer(model_file(model, "tokenizer.json"), truncation=truncation(max_tokens))
    return tokenizer, (_bert if weights_file.endswith(".safetensors") else _onnx)(model, weights_file)


def _onnx(model: str, weights_file: str) -> Encoder:
    from onnxruntime import InferenceSession

    runtime = InferenceSession(model_file(model, weights_file), providers=["CPUExecutionProvider"])

    def encode(pieces: Ints, is_text: Mask) -> Floats:
        inputs = {"input_ids": pieces, "attention_mask": is_text.astype(np.int64), "token_type_ids": 0 * pieces}
        output: Floats = runtime.run(None, {wanted.name: inputs[wanted.name] for wanted in runtime.get_inputs()})[0]
        return output

    return encode


def _bert(model: str, weights_file: str) -> Encoder:
    config = json.loads(model_file(model, "config.json").read_bytes())
    if config.get("model_type") != "bert":
        raise OptionError(f"The model {model!r} is no BERT: set 'weights_file' to its ONNX weights.")
    return Bert(
        model_file(model, weights_file),
        layers=config["num_hidden_layers"],
        heads=config["num_attention_heads"],
        epsilon=config["layer_norm_eps"],
    )
