"""A trained tagger: what it holds, and the scored matches that it proposes."""

from dataclasses import dataclass

import numpy as np

from ..common.hashing import Table
from ..matching.choosing import Proposals
from ..matching.items import Items
from ..matching.lexicon import Lexicon
from ..matching.trie import match
from ..matching.wordtypes import Vocabulary, WordTypes
from .features import describe
from .network import Weights, forward, item_vectors


@dataclass(frozen=True)
class Tagger:
    vocabulary: Vocabulary
    trie: Table
    usage: Table
    weights: Weights

    def propose(self, items: Items, word_types: WordTypes, lexicon: Lexicon) -> Proposals:
        matches = match(self.trie, items, word_types, with_patterns=True)
        if not len(matches):
            return Proposals.of(matches, np.zeros(0, np.float32), np.zeros(0, np.intp))
        features = describe(matches, items, word_types, lexicon, self.usage)
        vectors = item_vectors(self.weights, word_types.vectors.take(items.types, axis=0), items)
        outputs = forward(self.weights, vectors, features).outputs
        slope, offset = self.weights["calibration"]
        scores = (1 + np.tanh((slope * outputs[:, 0] + offset) / 2)) / 2
        return Proposals.of(matches, scores, outputs[:, 1:].argmax(1))
