"""The terms of a corpus, at any count, and what the text shows of how each is used."""

from collections.abc import Iterator

import numpy as np

from ..common.hashing import POSITION_WEIGHTS, Table, sequence_keys
from ..stats.runs import Rows, merge
from ..stats.scanning import stretches
from ..stats.statistics import BLOCK_ROWS
from .phrases import LONGEST_TERM, Passage
from .words import NOUN, VERB, Words

# Each counts the occurrences of which something is true.
TALLIES = (
    "count",
    "documents",  # the first in its document
    "phrase",  # a noun phrase
    "whole",  # and no part of a longer one
    "modifier",  # hyphenated, and an adjective or right before a noun
    "verbal",  # starts with a verb
    "name",
    "capitalised",  # its last word is
    "shouted",
)
NEIGHBOUR_BITS = 64


class Terms:
    """The arrays have an item a term, in the order of their stem keys."""

    def __init__(self, words: Words, other_keys: np.ndarray, min_words: int, most: int) -> None:
        """Has the `most` commonest noun phrases, and those of `other_keys` that occur."""
        self.lexis = words
        keys = np.union1d(_phrase_keys(words, min_words, most), other_keys)
        self.tallies = {name: np.zeros(len(keys), np.uint32) for name in TALLIES}
        self.words = np.full((len(keys), LONGEST_TERM), words.nothing, np.int32)
        # For each side, a bit for each word that stood there. Equal words have the same bit.
        self._neighbours = np.zeros((2, len(keys)), np.uint64)
        table = Table.from_rows(keys)
        for stretch in stretches(words.stats):
            self._add(Passage(stretch, words), table)
        del table
        occurs = self.tallies["count"] > 0
        self.keys, self.words = keys[occurs], self.words[occurs]
        self._neighbours = self._neighbours[:, occurs]
        for name in TALLIES:
            self.tallies[name] = self.tallies[name][occurs]
        self.counts = self.tallies["count"]
        self.sizes = (self.words != words.nothing).sum(1, dtype=np.int8)

    def __len__(self) -> int:
        return len(self.keys)

    def blocks(self) -> Iterator[np.ndarray]:
        yield from np.array_split(np.arange(len(self)), 1 + len(self) // BLOCK_ROWS)

    def share(self, tally: str, at: np.ndarray) -> np.ndarray:
        return self.tallies[tally][at] / self.counts[at]

    def last_words(self, at: np.ndarray) -> np.ndarray:
        return self.words[at, self.sizes[at] - 1]

    def inner_keys(self, at: np.ndarray, size: int) -> np.ndarray:
        """For terms of this size, the keys of all the shorter sequences within each."""
        stems = self.lexis.stems[self.words[at]]
        parts = [(start, start + n) for n in range(1, size) for start in range(size - n + 1)]
        return np.stack([sequence_keys(stems[:, start:end]) for start, end in parts], axis=1)

    def variety(self, at: np.ndarray) -> np.ndarray:
        """1 if its neighbours differ each time, and near 0 if one side always has the same word."""
        seen = np.bitwise_count(self._neighbours[:, at]).min(0)
        at_best = NEIGHBOUR_BITS * (1 - (1 - 1 / NEIGHBOUR_BITS) ** self.counts[at])
        return np.minimum(seen / at_best, 1)

    def _add(self, passage: Passage, table: Table) -> None:
        documents = passage.stretch.documents_at(np.arange(len(passage.words)))
        documents -= passage.stretch.first_document
        before, after = _neighbour_bits(passage, self.lexis)
        for size, rows, places in self.lexis.occurrences(passage.words, table, LONGEST_TERM):
            if not len(rows):
                continue
            order = np.sort(rows << 32 | places)
            rows, places = order >> 32, order & 0xFFFFFFFF
            is_first = np.diff(rows, prepend=-1) != 0
            firsts = np.flatnonzero(is_first)
            terms = rows[firsts]
            facts = _facts(passage, places, size)
            facts["documents"] = is_first | (np.diff(documents[places], prepend=-1) != 0)
            for name, is_true in facts.items():
                self.tallies[name][terms] += np.add.reduceat(is_true, firsts, dtype=np.uint32)
            for side, bits in enumerate((before[places], after[places + size - 1])):
                self._neighbours[side, terms] |= np.bitwise_or.reduceat(bits, firsts)
            self.words[terms, :size] = passage.words[places[firsts, None] + np.arange(size)]


def _facts(passage: Passage, places: np.ndarray, size: int) -> dict[str, np.ndarray]:
    is_phrase, lasts = passage.is_phrase(places, size), places + size - 1
    is_compound = passage.compounds[places] == size
    precedes_noun = (passage.parts[lasts + 1] == NOUN) & (not passage.habits.head_comes_first)
    return {
        "count": np.ones(len(places), bool),
        "phrase": is_phrase,
        "whole": is_phrase & passage.is_whole(places, size),
        "modifier": is_compound & (precedes_noun | ~is_phrase),
        "verbal": passage.parts[lasts if passage.habits.verb_comes_last else places] == VERB,
        "name": passage.looks_like_name(places, size),
        "capitalised": passage.has_capital[lasts] & ~passage.opens_segment[lasts],
        "shouted": passage.is_shouted[places],
    }


def _neighbour_bits(passage: Passage, words: Words) -> tuple[np.ndarray, np.ndarray]:
    """The bit of the word before each place, and after it. Punctuation is passed over."""
    layout = passage.stretch.layout
    stems = words.stems[passage.words[layout.places]]
    bits = np.uint64(1) << stems % np.uint64(NEIGHBOUR_BITS)
    return layout.spread(np.roll(bits, 1)), layout.spread(np.roll(bits, -1))


def _phrase_keys(words: Words, min_words: int, most: int) -> np.ndarray:
    found: Rows = {"key": np.zeros(0, np.uint64), "count": np.zeros(0, np.int64)}
    waiting: list[Rows] = []
    for stretch in stretches(words.stats):
        keys, counts = np.unique(
            _keys_in(Passage(stretch, words), words, min_words), False, False, True
        )
        waiting.append({"key": keys, "count": counts})
        if sum(len(part["key"]) for part in waiting) > most // 2:
            found, waiting = _commonest([found, *waiting], most), []
    return _commonest([found, *waiting], most)["key"]


def _commonest(parts: list[Rows], most: int) -> Rows:
    rows = merge(parts, rows_in_memory=2 * most)
    if len(rows["key"]) <= most:
        return rows
    kept = np.argsort(-rows["count"], kind="stable")[:most]
    return {name: column[kept] for name, column in rows.items()}


def _keys_in(passage: Passage, words: Words, min_words: int) -> np.ndarray:
    starts = np.flatnonzero((passage.phrases > 0) | (passage.compounds > 0))
    running, found = np.zeros(len(starts), np.uint64), []
    for size in range(1, LONGEST_TERM + 1):
        stems = words.stems[passage.words.take(starts + size - 1, mode="clip")]
        running += stems * POSITION_WEIGHTS[size - 1]
        is_term = passage.is_phrase(starts, size) | (passage.compounds[starts] == size)
        found.append(running[is_term & (size >= min_words)])
    return np.concatenate(found)
