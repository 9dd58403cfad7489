"""A kernel on the text of contexts, as an explicit feature map, so that the SVM stays linear.

Each side of a candidate has a vector of the square roots of its contexts' shares. The dot product
of two such vectors is the Hellinger kernel of the two distributions. The first and the last word
add vectors of the contexts that they have anywhere in the corpus.
"""

from functools import cached_property

import numpy as np
from scipy import sparse
from sklearn.preprocessing import normalize

from ..common.hashing import Table, mix
from ..stats.scanning import Stretch, stretches
from ..stats.statistics import CANDIDATE_SIZES
from .candidates import Candidates
from .occurrences import occurrences
from .vectors import context_vectors

# The length of each part's vector, beside standardised numbers and facts of length 1.
CONTEXT_LENGTHS = {"tokens before it": 2, "tokens after it": 2, "prefixes": 1, "suffixes": 1}
WORD_VECTOR_LENGTH = 1.5
WORD_VECTOR_WIDTH = 32
CONTEXT_BITS = 16
SAMPLED_OCCURRENCES = 64  # of one candidate, on average, at most

Parts = dict[str, np.ndarray | sparse.csr_array]  # each has a row a candidate


class Kernel:
    def __init__(self, candidates: Candidates) -> None:
        self.candidates = candidates

    def word_parts(self, at: np.ndarray) -> Parts:
        edges = {"first": self.candidates.words[at, 0], "last": self.candidates.last_words(at)}
        return {f"contexts of its {edge} word": self._vectors[w] for edge, w in edges.items()}

    def context_parts(self, at: np.ndarray) -> Parts:
        """With its inflections among the candidates' words. This reads the whole text."""
        candidates, facts = self.candidates, self.candidates.facts
        groups, row_of = np.unique(candidates.group_of[at], return_inverse=True)
        wanted = Table.from_rows(candidates.keys[groups])
        chances = SAMPLED_OCCURRENCES / candidates.group_counts[groups]
        stem_of = Table.from_rows(facts.keys, stem=facts.stems)
        owners, contexts = [], []
        for number, stretch in enumerate(stretches(candidates.stats)):
            stems = np.append(stem_of["stem"][stem_of.find(stretch.shard.keys)], np.uint64(0))
            lots = np.random.default_rng(number).random(len(stretch.spelling_at), np.float32)
            found = occurrences(stems[stretch.spelling_at], wanted, CANDIDATE_SIZES)
            for size, rows, places in found:
                is_drawn = lots[places] < chances[rows]
                owners.append(rows[is_drawn].astype(np.int32))
                contexts.append(_contexts(stretch, places[is_drawn], size))
        rows, shape = np.concatenate(owners), (len(groups), 2**CONTEXT_BITS)
        parts: Parts = {}
        for (name, length), columns in zip(
            CONTEXT_LENGTHS.items(), np.hstack(contexts), strict=True
        ):
            counts = sparse.csr_array((np.ones(len(rows), np.float32), (rows, columns)), shape)
            parts[name] = length * normalize(counts.sqrt())[row_of]
        return parts

    @cached_property
    def _vectors(self) -> np.ndarray:
        keys, vectors = context_vectors(self.candidates.stats, WORD_VECTOR_WIDTH)
        table = Table.from_rows(keys, vectors=(WORD_VECTOR_LENGTH * vectors).astype(np.float32))
        return table["vectors"][table.find(self.candidates.facts.keys)]


def _contexts(stretch: Stretch, places: np.ndarray, size: int) -> np.ndarray:
    """A row of columns for each of the `CONTEXT_LENGTHS`. A token may be punctuation."""
    shard, ends = stretch.shard, places + size
    firsts, afters = stretch.token_at[places], stretch.token_at[ends - 1] + 1
    is_edge = np.append(shard.starts, True)
    before, after = stretch.prefix_sizes(places), stretch.suffix_sizes(ends)
    keys = (
        shard.keys[shard.tokens[firsts - 1]] * ~is_edge[firsts],
        shard.keys[shard.tokens.take(afters, mode="clip")] * ~is_edge[afters],
        stretch.keys(places - before, before),
        stretch.keys(ends, after),
    )
    return (mix(np.stack(keys)) >> np.uint64(64 - CONTEXT_BITS)).astype(np.uint16)
