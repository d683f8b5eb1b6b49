"""The forward pass of a BERT-style encoder in NumPy, which spares users the install of PyTorch."""

import math
from collections.abc import Mapping, Sequence
from itertools import groupby
from pathlib import Path
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open

Vectors = NDArray[np.float32]

ARCHITECTURES = ("bert", "roberta", "xlm-roberta", "camembert")
_WORDS = "embeddings.word_embeddings.weight"


class Transformer:
    """Turns sequences of token ids into one vector for each token.

    ``config`` is the model's ``config.json``. Raises KeyError for a missing setting or tensor.
    """

    def __init__(self, weights: Path, config: Mapping[str, Any]) -> None:
        self._file = cast(Any, safe_open(str(weights), framework="numpy"))  # Its stubs lack types.
        names: list[str] = self._file.keys()
        words = next((name for name in names if name.endswith(_WORDS)), None)
        if words is None:
            raise KeyError(_WORDS)
        # The vocabulary is most of a multilingual model, so its rows are read as they are needed.
        self._words = self._file.get_slice(words)
        prefix = words.removesuffix(_WORDS)
        self._tensors: dict[str, Vectors] = {
            name.removeprefix(prefix): np.ascontiguousarray(self._tensor(name), np.float32)
            for name in names
            if name != words and name.startswith((f"{prefix}embeddings.", f"{prefix}encoder."))
        }
        self._layers: int = config["num_hidden_layers"]
        self._heads: int = config["num_attention_heads"]
        self._epsilon: float = config.get("layer_norm_eps", 1e-12)
        # RoBERTa counts positions from just after the padding token's id.
        self._first = 0 if config["model_type"] == "bert" else config.get("pad_token_id", 1) + 1

    def __call__(self, sequences: Sequence[Sequence[int]]) -> list[Vectors]:
        """Return each sequence's vectors. Sequences sorted by length run fastest.

        All tokens share one matrix, so there is no padding to compute or to mask.
        """
        lengths = [len(sequence) for sequence in sequences]
        positions = np.concatenate([np.arange(length) + self._first for length in lengths])
        rows = [self._words[token : token + 1] for sequence in sequences for token in sequence]
        x = np.concatenate(rows).astype(np.float32)
        x += self._tensors["embeddings.position_embeddings.weight"][positions]
        x += self._tensors["embeddings.token_type_embeddings.weight"][0]
        x = self._normalise(x, "embeddings")
        for layer in (f"encoder.layer.{number}" for number in range(self._layers)):
            attended = self._attend(x, lengths, f"{layer}.attention.self")
            x += self._linear(attended, f"{layer}.attention.output.dense")
            x = self._normalise(x, f"{layer}.attention.output")
            inner = _gelu(self._linear(x, f"{layer}.intermediate.dense"))
            x += self._linear(inner, f"{layer}.output.dense")
            x = self._normalise(x, f"{layer}.output")
        return np.split(x, np.cumsum(lengths)[:-1])

    def _tensor(self, name: str) -> Any:
        tensor = self._file.get_tensor(name)
        return tensor.T if "encoder." in name else tensor

    def _attend(self, x: Vectors, lengths: Sequence[int], name: str) -> Vectors:
        projections = [self._linear(x, f"{name}.{part}") for part in ("query", "key", "value")]
        size, start = x.shape[1] // self._heads, 0
        result = np.empty_like(x)
        for length, same in groupby(lengths):
            end = start + length * len(list(same))
            query, key, value = (
                each[start:end].reshape(-1, length, self._heads, size).swapaxes(1, 2)
                for each in projections
            )
            scores = query @ key.swapaxes(2, 3) / math.sqrt(size)
            weights = np.exp(scores - scores.max(axis=-1, keepdims=True))
            weights /= weights.sum(axis=-1, keepdims=True)
            result[start:end] = (weights @ value).swapaxes(1, 2).reshape(end - start, -1)
            start = end
        return result

    def _linear(self, x: Vectors, name: str) -> Vectors:
        result = x @ self._tensors[f"{name}.weight"]
        result += self._tensors[f"{name}.bias"]
        return result

    def _normalise(self, x: Vectors, name: str) -> Vectors:
        x -= x.mean(axis=1, keepdims=True)
        x /= np.sqrt((x * x).mean(axis=1, keepdims=True) + self._epsilon)
        x *= self._tensors[f"{name}.LayerNorm.weight"]
        x += self._tensors[f"{name}.LayerNorm.bias"]
        return x


def _gelu(x: Vectors) -> Vectors:
    """GELU by its tanh approximation, which is within 0.001 and much faster than erf."""
    gate = x * x
    gate *= 0.044715 * math.sqrt(2 / math.pi)
    gate += math.sqrt(2 / math.pi)
    gate *= x
    np.tanh(gate, out=gate)
    gate += 1
    gate *= x
    gate *= 0.5
    return gate
