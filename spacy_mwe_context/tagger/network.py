"""The small network that scores a match and names its kind."""

from dataclasses import dataclass

import numpy as np

from ..matching.items import Items

Weights = dict[str, np.ndarray]


@dataclass(frozen=True)
class Features:
    """A row a match, but a column a match in `facts`."""

    slots: np.ndarray  # positions of items
    numbers: np.ndarray  # bytes
    facts: np.ndarray


def item_vectors(weights: Weights, type_vectors: np.ndarray, items: Items) -> np.ndarray:
    """Adds to each item's vector, in place, those of its hyphens and tags."""
    hyphenated = np.flatnonzero(items.hyphens)
    type_vectors[hyphenated] += weights["embeddings"][items.hyphens[hyphenated]]
    if items.syntax:
        type_vectors += weights["embeddings"].take(items.syntax.tags.T, axis=0).sum(0, np.float32)
    return type_vectors


def inputs_of(vectors: np.ndarray, features: Features) -> tuple[np.ndarray, np.ndarray]:
    """The vectors of each match's slots, side by side, and its numbers from 0 to 1."""
    words = vectors.take(features.slots, axis=0).reshape(len(features.slots), -1)
    return words, np.multiply(features.numbers, np.float32(1 / 255), order="C")


def forward(weights: Weights, vectors: np.ndarray, features: Features) -> np.ndarray:
    """For each match, the log odds of being an expression, and then a logit for each kind."""
    words, numbers = inputs_of(vectors, features)
    hidden = words @ weights["words"]
    hidden += numbers @ weights["numbers"]
    hidden += weights["hidden bias"]
    np.maximum(hidden, 0, out=hidden)
    deeper = np.maximum(hidden @ weights["deeper"] + weights["deeper bias"], 0)
    outputs = deeper @ weights["outputs"] + weights["outputs bias"]
    outputs[:, 0] += weights["facts"].take(features.facts).sum(0, np.float32)
    return outputs
