"""A vector for each common word, from the words that stand beside it in the corpus."""

import numpy as np
from scipy import sparse
from sklearn.utils.extmath import randomized_svd

from ..stats.statistics import Statistics

MOST_CORPUS_WORDS = 30_000
CONTEXT_WORDS = 5_000


def commonest_words(stats: Statistics) -> np.ndarray:
    return np.argsort(-stats["word_counts"].astype(np.int64), kind="stable")[:MOST_CORPUS_WORDS]


def context_vectors(stats: Statistics, width: int) -> tuple[np.ndarray, np.ndarray]:
    """Keys of common words, and unit vectors: the SVD of their positive PMI with neighbours."""
    ids = commonest_words(stats)
    ranks = np.full(len(stats["word_keys"]), len(ids), np.int32)
    ranks[ids] = np.arange(len(ids))
    parts = []
    for rows in stats.blocks():
        rows = rows[stats["x9"][rows] == 2]
        left, right = ranks[stats["word1"][rows]], ranks[stats["word2"][rows]]
        keep = (np.maximum(left, right) < len(ids)) & (np.minimum(left, right) < CONTEXT_WORDS)
        parts.append((left[keep], right[keep], stats["x10"][rows[keep]]))
    left, right, together = map(np.concatenate, zip(*parts, strict=True))
    counts = stats["word_counts"][ids].astype(float)
    pmi = np.log(together / counts[left] / counts[right] * stats.word_count)
    pairs = sparse.csr_array((np.maximum(pmi + 1, 0), (left, right)), (len(ids), len(ids)))
    contexts = sparse.hstack([pairs[:, :CONTEXT_WORDS], pairs.T[:, :CONTEXT_WORDS]], format="csr")
    lengths = np.sqrt(contexts.multiply(contexts).sum(1))
    contexts = sparse.diags_array(1 / np.maximum(lengths, 1)) @ contexts
    directions, strengths, _ = randomized_svd(contexts, width, random_state=0)
    vectors = directions * np.sqrt(strengths)
    vectors /= np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-6)
    return stats["word_keys"][ids], np.pad(vectors, ((0, 0), (0, width - vectors.shape[1])))
