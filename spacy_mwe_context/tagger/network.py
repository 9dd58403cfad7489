"""The small network that scores a match and names its kind."""

from dataclasses import dataclass

import numpy as np

from ..matching.items import Items
from .features import Features

Weights = dict[str, np.ndarray]


@dataclass(frozen=True)
class Activations:
    words: np.ndarray
    numbers: np.ndarray
    hidden: np.ndarray
    deeper: np.ndarray
    outputs: np.ndarray  # log odds of being an expression, then a logit for each kind


def item_vectors(weights: Weights, type_vectors: np.ndarray, items: Items) -> np.ndarray:
    """Adds to each item's vector, in place, those of its hyphens and tags."""
    hyphenated = np.flatnonzero(items.hyphens)
    type_vectors[hyphenated] += weights["embeddings"][items.hyphens[hyphenated]]
    if items.syntax:
        type_vectors += weights["embeddings"].take(items.syntax.tags.T, axis=0).sum(0, np.float32)
    return type_vectors


def forward(
    weights: Weights, vectors: np.ndarray, features: Features, kept: np.ndarray | None = None
) -> Activations:
    """`kept` is the dropout mask of the first hidden layer, in training."""
    words = vectors.take(features.slots, axis=0).reshape(len(features.slots), -1)
    numbers = np.multiply(features.numbers, np.float32(1 / 255), order="C")
    hidden = words @ weights["words"]
    hidden += numbers @ weights["numbers"]
    hidden += weights["hidden bias"]
    np.maximum(hidden, 0, out=hidden)
    if kept is not None:
        hidden *= kept
    deeper = np.maximum(hidden @ weights["deeper"] + weights["deeper bias"], 0)
    outputs = deeper @ weights["outputs"] + weights["outputs bias"]
    outputs[:, 0] += weights["facts"].take(features.facts).sum(0, np.float32)
    return Activations(words, numbers, hidden, deeper, outputs)
