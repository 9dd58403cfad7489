"""Counting the n-grams of a block of text, one size after another, and the two filters.

An n-gram's key is exact: the number of its first n-1 words, and the number of its last word.
An n-gram with a part that was seen once is itself seen once, so it is never stored.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from .numbering import Numbering
from .runs import distinct, group, pair_keys, save_run, sums
from .shards import Shard
from .statistics import SIZES
from .strings import Strings, offsets_of

CAPITALISED, FOLLOWS_HYPHEN, OPENS_SEGMENT = 1, 2, 4


@dataclass(frozen=True)
class Level:
    """The finished counts of one size."""

    folder: Path  # has a folder for each block
    numbering: Numbering

    def in_block(self, block: int) -> "Ngrams":
        folder = self.folder / str(block)
        is_start = np.unpackbits(np.load(folder / "starts.npy")).view(bool)
        rows = np.load(folder / "rows.npy")
        return Ngrams(
            len(is_start), np.flatnonzero(is_start), rows, *self.numbering.answers_for(block)
        )


@dataclass(frozen=True)
class Ngrams:
    """The stored n-grams of one size in one block."""

    length: int  # of the block, in places
    # An item an occurrence:
    places: np.ndarray
    rows: np.ndarray
    # An item a row, which is a distinct n-gram:
    numbers: np.ndarray
    counts: np.ndarray

    def by_place(self, values: np.ndarray, empty: int) -> np.ndarray:
        """From a value a row to the value of the n-gram that starts at each place."""
        spread = np.full(self.length, empty, values.dtype)
        spread[self.places] = values[self.rows]
        return spread


def count_words(folder: Path, shard_paths: Sequence[Path]) -> dict:
    shards = [Shard.load(path) for path in shard_paths]
    firsts = offsets_of([len(shard.spellings) for shard in shards])
    rows_of_places, flags, segment_lengths = [], [], []
    for shard, first in zip(shards, firsts, strict=False):
        layout = shard.layout()
        tokens = shard.tokens[layout.positions].astype(np.int32)
        rows_of_places.append(layout.spread(tokens + np.int32(first), empty=-1))
        word_flags = (
            CAPITALISED * shard.capitalised[tokens]
            + FOLLOWS_HYPHEN * layout.follows_hyphen
            + OPENS_SEGMENT * layout.opens_segment
        )
        flags.append(layout.spread(word_flags.astype(np.uint8)))
        segment_lengths.append(np.diff(np.flatnonzero(layout.opens_segment), append=len(tokens)))

    spelling_at = np.concatenate(rows_of_places)
    is_word = spelling_at >= 0
    spelling_counts = np.bincount(spelling_at[is_word], minlength=firsts[-1])
    used = np.flatnonzero(spelling_counts)
    keys = np.concatenate([shard.keys for shard in shards])[used]
    subkeys = np.concatenate([shard.subkeys for shard in shards])[used]
    kept, groups = group({"key": keys, "subkey": subkeys})
    counts = sums(groups, spelling_counts[used], len(kept))
    save_run(folder / "run", keys[kept], subkey=subkeys[kept], count=counts)
    spellings = Strings.joined([shard.spellings for shard in shards]).take(used[kept])
    np.save(folder / "run" / "text.npy", spellings.data)
    np.save(folder / "run" / "offsets.npy", spellings.offsets)

    row_of_spelling = np.zeros(firsts[-1], np.int32)
    row_of_spelling[used] = groups
    _save_occurrences(folder, is_word, row_of_spelling[spelling_at[is_word]])
    np.save(folder / "flags.npy", np.concatenate(flags))
    lengths = np.concatenate(segment_lengths)
    return {
        "stored": int(counts.sum()),
        "tokens": [int(np.maximum(lengths - size + 1, 0).sum()) for size in SIZES],
        "places": [len(shard_flags) for shard_flags in flags],
    }


def count_longer(folder: Path, block: int, size: int, words: Level, shorter: Level) -> dict:
    unigrams = words.in_block(block)
    word_at = unigrams.by_place(unigrams.numbers, -1)
    parts = shorter.in_block(block) if size > 2 else None
    part_at = parts.by_place(parts.numbers, -1) if parts else word_at
    is_start = part_at >= 0
    is_start[:-1] &= part_at[1:] >= 0
    places = np.flatnonzero(is_start)
    last_words = word_at[places + size - 1]
    keys, rows = distinct(pair_keys(part_at[places], last_words, words.numbering.size))
    save_run(folder / "run", keys, count=np.bincount(rows, minlength=len(keys)))
    _save_occurrences(folder, is_start, rows)
    return {"stored": len(places)}


def _save_occurrences(folder: Path, is_start: np.ndarray, rows: np.ndarray) -> None:
    np.save(folder / "starts.npy", np.packbits(is_start))
    np.save(folder / "rows.npy", rows)


def filter_ngrams(
    folder: Path, block: int, levels: Sequence[Level], thresholds: Sequence[int]
) -> None:
    """Writes a run of the frequent n-grams of each size, with a count of 1 if significant."""
    longer_count_at = None
    for size in reversed(SIZES):
        ngrams = levels[size - 1].in_block(block)
        is_frequent = ngrams.counts >= thresholds[size - 1]
        is_significant = is_frequent.copy()
        if longer_count_at is not None and size > 1:
            # A longer n-gram with the same count covers every occurrence, so any one will tell.
            around = np.maximum(longer_count_at[ngrams.places], longer_count_at[ngrams.places - 1])
            is_significant[ngrams.rows[around == ngrams.counts[ngrams.rows]]] = False
        save_run(folder / str(size), ngrams.numbers[is_frequent], count=is_significant[is_frequent])
        longer_count_at = ngrams.by_place(ngrams.counts * is_frequent, 0)
