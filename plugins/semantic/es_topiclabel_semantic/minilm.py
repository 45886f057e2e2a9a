"""Sentence models on onnxruntime."""

from collections.abc import Sequence
from functools import lru_cache
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated, Any

import numpy as np
from pydantic import Field

from es_topiclabel.plugin import Embedder, Floats, OperatorOnly, OptionError, Request

ENGLISH_MODEL = "Xenova/all-MiniLM-L6-v2"
BATCH = 16


class MiniLm(Embedder):
    """A sentence model, by default all-MiniLM-L6-v2: better groups, at some milliseconds a document."""

    name = "minilm"
    synonym_likeness = 0.8

    model: Annotated[str, OperatorOnly] = ENGLISH_MODEL
    """A model on the Hugging Face hub, or a folder, with `tokenizer.json` and ONNX weights. Its output is averaged."""
    weights_file: Annotated[str, OperatorOnly] = "onnx/model_quantized.onnx"
    """The ONNX file within the model."""
    max_tokens: int = Field(128, ge=8, le=512)
    """How much of each text the model reads."""

    def check(self, request: Request) -> None:
        if find_spec("onnxruntime") is None:
            raise OptionError("The embedder 'minilm' needs an extra: install es-topiclabel[minilm].")

    def embed(self, texts: Sequence[str]) -> Floats:
        tokenizer, session = _load(self.model, self.weights_file, self.max_tokens)
        pieces = [encoding.ids for encoding in tokenizer.encode_batch(list(texts))]
        # Texts of one length share a batch, so little of it is padding.
        order = np.argsort([len(ids) for ids in pieces], kind="stable")
        batches = [
            _mean_output(session, [pieces[at] for at in order[start : start + BATCH]])
            for start in range(0, len(order), BATCH)
        ]
        return np.concatenate(batches)[order.argsort()] if batches else np.zeros((0, 1), dtype=np.float32)


def _mean_output(session: Any, pieces: list[list[int]]) -> Floats:
    lengths = np.array([len(ids) for ids in pieces])
    is_text = np.arange(lengths.max()) < lengths[:, None]
    ids = np.zeros(is_text.shape, dtype=np.int64)
    ids[is_text] = np.concatenate(pieces)
    inputs = {"input_ids": ids, "attention_mask": is_text.astype(np.int64), "token_type_ids": np.zeros_like(ids)}
    output = session.run(None, {wanted.name: inputs[wanted.name] for wanted in session.get_inputs()})[0]
    means: Floats = (output * is_text[:, :, None]).sum(axis=1) / lengths[:, None].astype(np.float32)
    return means


@lru_cache(maxsize=2)
def _load(model: str, weights_file: str, max_tokens: int) -> tuple[Any, Any]:
    from onnxruntime import InferenceSession
    from tokenizers import Tokenizer, Truncation

    tokenizer = Tokenizer.from_file(_model_file(model, "tokenizer.json"))
    tokenizer.padding, tokenizer.truncation = None, Truncation(max_tokens)
    return tokenizer.compile(), InferenceSession(_model_file(model, weights_file), providers=["CPUExecutionProvider"])


def _model_file(model: str, name: str) -> str:
    from huggingface_hub import hf_hub_download

    if Path(model).is_dir():
        if not Path(model, name).is_file():
            raise OptionError(f"The model folder {model!r} has no {name}.")
        return str(Path(model, name))
    try:
        return str(hf_hub_download(model, name))
    except Exception as error:
        raise OptionError(f"Cannot get {name} of the model {model!r} ({type(error).__name__}).") from error
