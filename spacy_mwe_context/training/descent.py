"""Gradient descent on the network's weights, a chunk of sentences a step."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.special import expit, softmax
from thinc.api import Adam

from ..matching.wordtypes import WordTypes
from ..tagger.features import FACT_BITS, NUMBERS, SLOTS
from ..tagger.network import Activations, Weights, forward, item_vectors
from ..text.sentence import KINDS
from .course import Lesson

WIDTH = 32
HIDDEN = 64
DEEPER = 32
WORD_DROPOUT = 0.05
KIND_LOSS = 0.3
WEIGHT_DECAY = 0.1


@dataclass(frozen=True)
class Rates:
    layers: float
    embeddings: float
    facts: float
    dropout: float


class Descent:
    """Adam for the layers, and Adagrad for the two tables, of which a step touches few rows."""

    def __init__(self, embeddings: np.ndarray, rates: Rates) -> None:
        self.rates = rates
        self.random = np.random.default_rng(0)
        layers = {
            "words": (len(SLOTS) * WIDTH, HIDDEN),
            "numbers": (NUMBERS, HIDDEN),
            "deeper": (HIDDEN, DEEPER),
            "outputs": (DEEPER, 1 + len(KINDS)),
        }
        weights = {
            name: self.random.normal(0, shape[0] ** -0.5, shape) for name, shape in layers.items()
        }
        weights |= {"hidden bias": np.zeros(HIDDEN), "deeper bias": np.zeros(DEEPER)}
        weights |= {"outputs bias": np.append(-2.0, np.zeros(len(KINDS)))}
        weights |= {"embeddings": embeddings, "facts": np.zeros(2**FACT_BITS)}
        self.weights: Weights = {name: array.astype(np.float32) for name, array in weights.items()}
        self.squares = {
            "embeddings": np.full(len(embeddings), 1e-2, np.float32),
            "facts": np.full(2**FACT_BITS, 0.5, np.float32),
        }
        self.adam = Adam(rates.layers, L2=WEIGHT_DECAY, grad_clip=0, use_averages=False)

    def step(self, lesson: Lesson, word_types: WordTypes, pace: float) -> None:
        """`pace`, from 0 to 1, scales the learning rates."""
        items, features, kinds = lesson.items, lesson.features, lesson.kinds
        weights, count, dropout = self.weights, len(kinds), self.rates.dropout
        rows = word_types.embedding_rows[items.types]
        rows[self.random.random(len(rows)) < WORD_DROPOUT, :2] = 0
        vectors = item_vectors(weights, weights["embeddings"].take(rows.T, axis=0).sum(0), items)
        kept = (self.random.random((count, HIDDEN), np.float32) > dropout) / np.float32(1 - dropout)
        layers = forward(weights, vectors, features, kept)

        d_outputs = np.zeros_like(layers.outputs)
        d_outputs[:, 0] = np.nan_to_num(expit(layers.outputs[:, 0]) - lesson.targets)
        named = np.flatnonzero(kinds >= 0)
        d_outputs[named, 1:] = KIND_LOSS * softmax(layers.outputs[named, 1:], axis=1)
        d_outputs[named, 1 + kinds[named]] -= KIND_LOSS
        d_words = self._update_layers(layers, kept, d_outputs, pace)

        d_vectors = _sums_by(features.slots.reshape(-1, 1), d_words.reshape(-1, WIDTH), len(items))
        rows = np.column_stack(
            [rows, items.hyphens, *([items.syntax.tags] if items.syntax else [])]
        )
        self._update_table("embeddings", rows, d_vectors, pace * self.rates.embeddings)
        self._update_table("facts", features.facts.T, d_outputs[:, :1], pace * self.rates.facts)

    def _update_layers(
        self, layers: Activations, kept: np.ndarray, d_outputs: np.ndarray, pace: float
    ) -> np.ndarray:
        weights = self.weights
        d_deeper = d_outputs @ weights["outputs"].T * (layers.deeper > 0)
        d_hidden = d_deeper @ weights["deeper"].T * (layers.hidden > 0) * kept
        d_words = d_hidden @ weights["words"].T
        gradients = {
            "outputs": layers.deeper.T @ d_outputs,
            "deeper": layers.hidden.T @ d_deeper,
            "words": layers.words.T @ d_hidden,
            "numbers": layers.numbers.T @ d_hidden,
            "outputs bias": d_outputs.sum(0),
            "deeper bias": d_deeper.sum(0),
            "hidden bias": d_hidden.sum(0),
        }
        self.adam.learn_rate = pace * self.rates.layers
        for name, gradient in gradients.items():
            weights[name], _ = self.adam((0, name), weights[name], gradient)  # type: ignore[arg-type, assignment]
        return d_words

    def _update_table(self, name: str, rows: np.ndarray, gradient: np.ndarray, rate: float) -> None:
        used, numbers = np.unique(rows, return_inverse=True)
        sums = _sums_by(numbers.reshape(rows.shape), gradient, len(used))
        sums[used == 0] = 0  # row 0 stands for nothing, and stays zero
        self.squares[name][used] += (sums**2).mean(1)
        table = self.weights[name].reshape(len(self.squares[name]), -1)
        table[used] -= rate * sums / np.sqrt(self.squares[name][used])[:, None]


def _sums_by(groups: np.ndarray, values: np.ndarray, length: int) -> np.ndarray:
    """Adds each row of `values` to all the groups in its row of `groups`."""
    starts = np.arange(0, groups.size + 1, groups.shape[1])
    membership = (np.ones(groups.size, np.float32), groups.ravel(), starts)
    return sparse.csc_array(membership, (length, len(groups))) @ values
