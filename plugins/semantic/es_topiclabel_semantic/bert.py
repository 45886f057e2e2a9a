"""A BERT encoder in NumPy, for sentence models that are published without ONNX weights."""

from pathlib import Path

import numpy as np

from es_topiclabel.plugin import Floats, Ints, Mask


class Bert:
    def __init__(self, weights_file: Path, *, layers: int, heads: int, epsilon: float) -> None:
        from safetensors.numpy import load_file

        self._weights = load_file(weights_file)
        self._layers, self._heads, self._epsilon = layers, heads, epsilon

    def __call__(self, pieces: Ints, is_text: Mask) -> Floats:
        """Texts × places × dimensions."""
        from scipy.special import ndtr

        words, places, types = (
            self._weights[f"embeddings.{kind}_embeddings.weight"] for kind in ("word", "position", "token_type")
        )
        states = self._normalised(words[pieces] + places[: pieces.shape[1]] + types[0], "embeddings")
        for number in range(self._layers):
            layer = f"encoder.layer.{number}"
            attended = self._linear(self._attention(states, is_text, layer), f"{layer}.attention.output.dense")
            states = self._normalised(states + attended, f"{layer}.attention.output")
            inner = self._linear(states, f"{layer}.intermediate.dense")
            gelu = inner * ndtr(inner)
            states = self._normalised(states + self._linear(gelu, f"{layer}.output.dense"), f"{layer}.output")
        return states

    def _attention(self, states: Floats, is_text: Mask, layer: str) -> Floats:
        from scipy.special import softmax

        by_head = (*is_text.shape, self._heads, -1)
        queries, keys, values = (
            self._linear(states, f"{layer}.attention.self.{part}").reshape(by_head).swapaxes(1, 2)
            for part in ("query", "key", "value")
        )
        scores = np.where(is_text[:, None, None], queries @ keys.mT / keys.shape[-1] ** 0.5, -np.inf)
        mixed: Floats = softmax(scores, axis=-1) @ values
        return mixed.swapaxes(1, 2).reshape(states.shape)

    def _linear(self, states: Floats, name: str) -> Floats:
        rows = states.reshape(-1, states.shape[-1])
        product: Floats = rows @ self._weights[f"{name}.weight"].T + self._weights[f"{name}.bias"]
        return product.reshape(*states.shape[:-1], -1)

    def _normalised(self, states: Floats, name: str) -> Floats:
        mean, variance = states.mean(axis=-1, keepdims=True), states.var(axis=-1, keepdims=True)
        scale, shift = (self._weights[f"{name}.LayerNorm.{part}"] for part in ("weight", "bias"))
        normalised: Floats = (states - mean) / np.sqrt(variance + self._epsilon) * scale + shift
        return normalised
