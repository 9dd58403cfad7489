"""Gradient descent on the network's weights, a chunk of sentences a step."""

from collections.abc import Callable
from copy import deepcopy
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse
from scipy.special import expit, softmax
from thinc.api import Adam, Linear, Model, Relu, chain

from ..matching.wordtypes import WordTypes
from ..tagger.facts import FACT_BITS
from ..tagger.network import Weights, inputs_of, item_vectors
from ..tagger.numbers import NAMES
from ..tagger.view import SLOTS
from ..text.sentence import KINDS
from .course import Lesson

VECTOR_WIDTH = 32
HIDDEN_WIDTH = 64
DEEPER_WIDTH = 32
FIRST_LOG_ODDS = -2.0  # most matches are no expression
WORD_DROPOUT = 0.05
KIND_LOSS = 0.3  # beside 1 for whether a match is an expression
WEIGHT_DECAY = 0.1
# Adagrad starts from these sums of squares, which damp a row's first steps.
FIRST_SQUARES = {"embeddings": 0.01, "facts": 0.5}

_WORD_INPUTS = len(SLOTS) * VECTOR_WIDTH


@dataclass(frozen=True)
class Rates:
    layers: float
    embeddings: float
    facts: float
    dropout: float


class Descent:
    """thinc's Adam for the layers. Adagrad for the tables, of which a step touches few rows."""

    def __init__(self, embeddings: np.ndarray, rates: Rates) -> None:
        self.rates = rates
        self.random = np.random.default_rng(0)
        self._tables = {
            "embeddings": embeddings.astype(np.float32),
            "facts": np.zeros(2**FACT_BITS, np.float32),
        }
        self._squares = {
            n: np.full(len(t), FIRST_SQUARES[n], np.float32) for n, t in self._tables.items()
        }
        self._layers: list[Any] = [
            Relu(HIDDEN_WIDTH, _WORD_INPUTS + len(NAMES)),
            Relu(DEEPER_WIDTH, HIDDEN_WIDTH),
            Linear(1 + len(KINDS), DEEPER_WIDTH),
        ]
        for layer in self._layers:
            outputs, inputs = layer.get_dim("nO"), layer.get_dim("nI")
            weights = self.random.normal(0, inputs**-0.5, (outputs, inputs))
            layer.set_param("W", weights.astype(np.float32))
            layer.set_param("b", np.zeros(outputs, np.float32))
        self._layers[-1].get_param("b")[0] = FIRST_LOG_ODDS
        self._connect()

    def _connect(self) -> None:
        hidden, deeper, outputs = self._layers
        # thinc's own dropout draws from numpy's global generator, which is the application's.
        self.network: Model[Any, Any] = chain(
            hidden, Model("dropout", self._dropout), deeper, outputs
        )
        self._adam = Adam(self.rates.layers, L2=WEIGHT_DECAY, grad_clip=0, use_averages=False)

    def _dropout(self, _: Model, values: np.ndarray, is_train: bool) -> tuple[np.ndarray, Callable]:
        rate = self.rates.dropout * is_train
        kept = (self.random.random(values.shape, np.float32) >= rate) / np.float32(1 - rate)
        return values * kept, lambda gradient: gradient * kept

    def fork(self) -> "Descent":
        """Another that goes on from the same weights."""
        other = Descent(self._tables["embeddings"], self.rates)
        other._tables, other._squares = deepcopy((self._tables, self._squares))
        other._layers = [layer.copy() for layer in self._layers]
        other._connect()
        return other

    @property
    def weights(self) -> Weights:
        """As `tagger.network.forward` takes them."""
        first, deeper, outputs = (
            np.array(layer.get_param("W").T, order="C") for layer in self._layers
        )
        names = ("hidden bias", "deeper bias", "outputs bias")
        biases = {
            n: np.array(layer.get_param("b")) for n, layer in zip(names, self._layers, strict=True)
        }
        layers = {"words": first[:_WORD_INPUTS], "numbers": first[_WORD_INPUTS:]}
        return self._tables | layers | biases | {"deeper": deeper, "outputs": outputs}

    def step(self, lesson: Lesson, word_types: WordTypes, pace: float) -> None:
        """`pace`, from 0 to 1, scales the learning rates."""
        items, features, kinds = lesson.items, lesson.features, lesson.kinds
        rows = word_types.embedding_rows[items.types]
        rows[self.random.random(len(rows)) < WORD_DROPOUT, :2] = 0
        vectors = self._tables["embeddings"].take(rows.T, axis=0).sum(0)
        vectors = item_vectors(self._tables, vectors, items)
        outputs, backward = self.network.begin_update(np.hstack(inputs_of(vectors, features)))

        d_outputs = np.zeros_like(outputs)
        odds = outputs[:, 0] + self._tables["facts"].take(features.facts).sum(0)
        d_outputs[:, 0] = expit(odds) - lesson.targets
        named = np.flatnonzero(kinds >= 0)
        d_outputs[named, 1:] = KIND_LOSS * softmax(outputs[named, 1:], axis=1)
        d_outputs[named, 1 + kinds[named]] -= KIND_LOSS
        d_words = backward(d_outputs)[:, :_WORD_INPUTS].reshape(-1, VECTOR_WIDTH)
        self._adam.learn_rate = pace * self.rates.layers
        self.network.finish_update(self._adam)

        d_vectors = _sums_by(features.slots.reshape(-1, 1), d_words, len(items))
        rows = np.column_stack(
            [rows, items.hyphens, *([items.syntax.tags] if items.syntax else [])]
        )
        self._update_table("embeddings", rows, d_vectors, pace * self.rates.embeddings)
        self._update_table("facts", features.facts.T, d_outputs[:, :1], pace * self.rates.facts)

    def _update_table(self, name: str, rows: np.ndarray, gradient: np.ndarray, rate: float) -> None:
        used, numbers = np.unique(rows, return_inverse=True)
        sums = _sums_by(numbers.reshape(rows.shape), gradient, len(used))
        sums[used == 0] = 0  # row 0 stands for nothing, and stays zero
        self._squares[name][used] += (sums**2).mean(1)
        table = self._tables[name].reshape(len(self._squares[name]), -1)
        table[used] -= rate * sums / np.sqrt(self._squares[name][used])[:, None]


def _sums_by(groups: np.ndarray, values: np.ndarray, length: int) -> np.ndarray:
    """Adds each row of `values` to all the groups in its row of `groups`."""
    starts = np.arange(0, groups.size + 1, groups.shape[1])
    membership = (np.ones(groups.size, np.float32), groups.ravel(), starts)
    return sparse.csc_array(membership, (length, len(groups))) @ values
