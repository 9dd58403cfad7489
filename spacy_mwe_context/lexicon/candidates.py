"""The candidates of a corpus, with their inflected variants grouped."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..common.hashing import POSITION_WEIGHTS, hash_words, sequence_keys
from ..languages import Habits, habits_of
from ..languages.splitting import split_expression
from ..stats.runs import is_first
from ..stats.statistics import BLOCK_ROWS, CANDIDATE_SIZES, WORD_COLUMNS, Statistics
from ..text.words import is_alphabetic, normalise

MAX_CANDIDATES = 5_000_000  # the commonest are kept, so that memory doesn't grow with the corpus
MAX_WORDS = 100_000


@dataclass(frozen=True)
class WordFacts:
    """An item a word of the candidates. Item 0 is the padding after a short candidate."""

    keys: np.ndarray
    stems: np.ndarray
    endings: np.ndarray
    counts: np.ndarray
    is_stop: np.ndarray
    is_alphabetic: np.ndarray
    is_inflected: np.ndarray

    @classmethod
    def of(cls, stats: Statistics, ids: np.ndarray, habits: Habits) -> "WordFacts":
        words = stats.vocabulary.take(ids).tolist()
        forms = [habits.base_forms(word) for word in words]
        stop_words = habits.stop_words
        columns = (
            stats["word_keys"][ids],
            hash_words(stem for _, stem in forms),
            hash_words(word[-3:] for word in words),
            stats["word_counts"][ids],
            np.array([word in stop_words for word in words]),
            np.array([is_alphabetic(word) for word in words]),
            np.array([word != lemma for word, (lemma, _) in zip(words, forms, strict=True)]),
        )
        return cls(*(np.insert(column, 0, 0) for column in columns))


class Candidates:
    """Numbers the kept rows of the statistics from 0. Variants with one stem key form a *group*."""

    def __init__(self, stats: Statistics, habits: Habits | None = None) -> None:
        """`habits` are a model's, if the keys will be compared with its own."""
        self.stats, self.habits = stats, habits or habits_of(stats.lang)
        self.rows = _commonest_rows(stats)
        self.counts = self.column("x10")
        self.sizes = self.column("x9").astype(np.int8)
        self.facts, self.words = self._words()
        keys = np.zeros(len(self.rows), np.uint64)
        for column, weight in zip(self.words.T, POSITION_WEIGHTS, strict=False):
            keys += self.facts.stems[column] * weight
        order = np.lexsort((-self.counts.astype(np.int64), keys))
        opens_group = is_first(keys[order])
        self.group_of = np.empty(len(keys), np.int32)
        self.group_of[order] = np.cumsum(opens_group, dtype=np.int32) - 1
        # An item a group, in the order of keys:
        self.commonest = order[opens_group].astype(np.int32)
        self.keys = keys[self.commonest]
        self.group_counts = self.group_sums(self.counts).astype(np.int64)

    def _words(self) -> tuple[WordFacts, np.ndarray]:
        ids = np.stack([self.column(name) for name in WORD_COLUMNS], axis=1)
        is_filled = np.arange(len(WORD_COLUMNS)) < self.sizes[:, None]
        is_used = np.zeros(len(self.stats["word_keys"]), bool)
        is_used[ids[is_filled]] = True
        numbers = np.cumsum(is_used, dtype=np.int32)
        facts = WordFacts.of(self.stats, np.flatnonzero(is_used), self.habits)
        return facts, numbers[ids] * is_filled

    def column(self, name: str, at: np.ndarray | slice = slice(None)) -> np.ndarray:
        return self.stats[name][self.rows[at]]

    def last_words(self, at: np.ndarray) -> np.ndarray:
        return self.words[at, self.sizes[at] - 1]

    def group_sums(self, values: np.ndarray) -> np.ndarray:
        return np.bincount(self.group_of, values)

    @cached_property
    def variation(self) -> np.ndarray:
        """For each group, the share of occurrences with another first word, and last word."""
        everyone = np.arange(len(self.rows))
        shares = [
            self.group_sums(self.counts * (words != words[self.commonest][self.group_of]))
            / self.group_counts
            for words in (self.words[:, 0], self.last_words(everyone))
        ]
        return np.stack(shares, axis=1, dtype=np.float32)

    @cached_property
    def is_name(self) -> np.ndarray:
        """For each group: its first and last word are mostly capitalised."""
        first = self.column("first_capitalised").astype(np.int64)
        inside_segments = self.counts - self.column("opens_segment")
        last_is = self.group_sums(self.column("last_capitalised")) > self.group_counts / 2
        is_name = last_is & (self.group_sums(first) >= self.group_sums(inside_segments) / 2)
        words = self.words[self.commonest]
        has_stop_word = self.facts.is_stop[words].any(1)
        ends_in_stop_word = self.facts.is_stop[self.last_words(self.commonest)]
        if last_is[ends_in_stop_word].sum() > ends_in_stop_word.sum() / 2:  # text in capitals
            return np.zeros(len(is_name), bool)
        # Where every noun has a capital, two with a linking word between them are no name.
        return is_name & ~has_stop_word if self.habits.nouns_have_capitals else is_name

    def word_counts(self) -> tuple[np.ndarray, np.ndarray]:
        """The stem key of each common single word, and its count in all inflections."""
        ids = np.argsort(-self.stats["word_counts"].astype(np.int64), kind="stable")[:MAX_WORDS]
        facts = WordFacts.of(self.stats, ids, self.habits)
        stems, stem_of = np.unique(facts.stems[1:], return_inverse=True)
        return stems * POSITION_WEIGHTS[0], np.bincount(stem_of, facts.counts[1:])

    def groups_with(self, keys: np.ndarray) -> np.ndarray:
        """The group with each stem key, or -1."""
        groups = np.minimum(self.keys.searchsorted(keys), len(self.keys) - 1)
        return np.where(self.keys[groups] == keys, groups, -1)

    def find_text(self, text: str) -> int | None:
        """The candidate that a user's text spells, or else the commonest of its variants."""
        # Out of its sentence, a text isn't always tokenised as it was in the corpus.
        words = split_expression(text, self.habits)
        for attempt in (words, normalise(text).split()):
            if (index := self._find(attempt)) is not None:
                return index
        if len(words) not in CANDIDATE_SIZES:
            return None
        stems = hash_words(self.habits.base_forms(word)[1] for word in words)
        group = self.groups_with(sequence_keys(stems[None]))[0]
        return int(self.commonest[group]) if group >= 0 else None

    def _find(self, words: Sequence[str]) -> int | None:
        row = self.stats.find(words)
        if row is None:
            return None
        index = int(self.rows.searchsorted(row))
        return index if index < len(self.rows) and self.rows[index] == row else None

    def blocks(self) -> Iterator[np.ndarray]:
        """The commonest variant of every group, some at a time."""
        for start in range(0, len(self.commonest), BLOCK_ROWS):
            yield self.commonest[start : start + BLOCK_ROWS]


def _commonest_rows(stats: Statistics) -> np.ndarray:
    if len(stats) <= MAX_CANDIDATES:
        return np.arange(len(stats))
    rows = counts = np.zeros(0, np.int64)
    floor = 0
    for block in stats.blocks():
        block = block[stats["x10"][block] > floor]
        rows, counts = np.append(rows, block), np.append(counts, stats["x10"][block].astype(int))
        if len(rows) > 2 * MAX_CANDIDATES:
            kept = np.sort(np.argsort(-counts, kind="stable")[:MAX_CANDIDATES])
            rows, counts = rows[kept], counts[kept]
            floor = int(counts.min())
    return np.sort(rows[np.argsort(-counts, kind="stable")[:MAX_CANDIDATES]])
