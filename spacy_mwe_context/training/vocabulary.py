"""Learning the tagger's vocabulary: usual parts of speech, and vectors from corpus contexts."""

from collections import Counter, defaultdict
from collections.abc import Mapping

import numpy as np
from scipy import sparse
from sklearn.utils.extmath import randomized_svd

from ..common.hashing import Table, hash_words, short_keys
from ..languages import Habits
from ..matching.wordtypes import CLASSES, Vocabulary, class_clues
from ..stats.statistics import Statistics

MOST_CORPUS_WORDS = 30_000
MOST_TRAINING_WORDS = 25_000
CONTEXT_WORDS = 5_000
RARE = 10  # the endings of words this rare tell the class of unseen ones
FEWEST_WORDS_WITH_ENDING = 3


def learn_vocabulary(
    tagged_words: Mapping[tuple[str, str], int], habits: Habits, stats: Statistics | None
) -> Vocabulary:
    counts: Counter[str] = Counter()
    for (spelling, _), count in tagged_words.items():
        counts[habits.normalise(spelling)] += count
    keys = hash_words(word for word, count in counts.most_common(MOST_TRAINING_WORDS) if count > 1)
    if stats:
        keys = np.append(keys, stats["word_keys"][_commonest_words(stats)])
    stop_words = short_keys(hash_words(sorted(habits.stop_words)))
    return Vocabulary(
        Table.from_rows(short_keys(keys)), _classes(tagged_words, counts, habits), stop_words
    )


def _classes(
    tagged_words: Mapping[tuple[str, str], int], counts: Mapping[str, int], habits: Habits
) -> Table:
    votes: dict[str, Counter[int]] = defaultdict(Counter)
    for (spelling, tag), count in tagged_words.items():
        if tag and tag in CLASSES:
            word, *endings = class_clues(habits.normalise(spelling))
            # Any word can be part of a name, so its lower-case uses have more say.
            votes[word][CLASSES.index(tag)] += count * (5 if spelling == word else 1)
            for ending in endings if spelling == word and counts[word] <= RARE else ():
                votes[ending][CLASSES.index(tag)] += 1
    usual = {
        clue: tally.most_common(1)[0][0]
        for clue, tally in votes.items()
        if clue in counts or tally.total() >= FEWEST_WORDS_WITH_ENDING
    }
    indices = np.array(list(usual.values()), np.uint8)
    return Table.from_rows(short_keys(hash_words(usual)), index=indices)


def _commonest_words(stats: Statistics) -> np.ndarray:
    return np.argsort(-stats["word_counts"].astype(np.int64), kind="stable")[:MOST_CORPUS_WORDS]


def context_vectors(stats: Statistics, width: int) -> tuple[np.ndarray, np.ndarray]:
    """Keys of common words, and unit vectors: the SVD of their positive PMI with neighbours."""
    ids = _commonest_words(stats)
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
