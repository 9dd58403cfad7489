"""Prefixes, suffixes and circumfixes, and from them the columns of the candidates' table.

A *context id* names a significant n-gram of any size, or the boundary marker, which is 0.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

import numpy as np

from ..common.storage import narrowest
from .ngrams import CAPITALISED, FOLLOWS_HYPHEN, OPENS_SEGMENT, Level
from .numbering import Numbering
from .runs import (
    KeyRange,
    Rows,
    concatenate,
    distinct,
    is_first,
    merge,
    pair_keys,
    read_range,
    save_run,
    sort,
    sums,
)
from .statistics import CANDIDATE_SIZES, COLUMNS, SIZES, WORD_COLUMNS

# Every other column is a sum over the blocks.
_MAXIMA = {*WORD_COLUMNS, "x9", "x10", "head", "tail", "extended_left", "extended_right"}


@dataclass(frozen=True)
class Significant:
    """The outcome of counting and filtering. Each sequence has an item a size."""

    levels: Sequence[Level]
    thresholds: Sequence[int]
    numberings: Sequence[Numbering]

    def first_id(self, size: int) -> int:
        return 1 + sum(numbering.size for numbering in self.numberings[: size - 1])

    @property
    def context_ids(self) -> int:
        return self.first_id(len(SIZES) + 1)

    @property
    def candidates(self) -> int:
        return self.first_id(CANDIDATE_SIZES.stop) - self.first_id(CANDIDATE_SIZES.start)


def find_contexts(folder: Path, block: int, significant: Significant) -> None:
    ids_at, counts_at = {}, {}
    for size in SIZES:
        ngrams = significant.levels[size - 1].in_block(block)
        numbers, _ = significant.numberings[size - 1].answers_for(block)
        ids = np.zeros(len(ngrams.counts), np.uint32)
        is_frequent = ngrams.counts >= significant.thresholds[size - 1]
        ids[is_frequent] = np.where(numbers >= 0, numbers + significant.first_id(size), 0)
        ids_at[size] = ngrams.by_place(ids, 0)
        if size <= CANDIDATE_SIZES.stop:
            counts_at[size] = ngrams.by_place(narrowest(ngrams.counts), 0)
        if size == 1:
            word_at = ngrams.by_place(ngrams.numbers.astype(np.uint32), 0)
    flags = np.load(significant.levels[0].folder / str(block) / "flags.npy")
    marks = sum((ids_at[size] > 0).astype(np.uint8) << (size - 1) for size in SIZES)
    np.save(folder / "marks.npy", np.asarray(marks)[: len(flags)])

    prefix_at, suffix_at = _longest_neighbours(ids_at)
    occurrences, tallies = [], []
    for size in CANDIDATE_SIZES:
        places = np.flatnonzero(ids_at[size])
        candidates = ids_at[size][places] - np.uint32(significant.first_id(CANDIDATE_SIZES.start))
        found = {
            "infix": candidates,
            "prefix": prefix_at[places],
            "suffix": suffix_at[places + size],
        }
        occurrences.append(found)
        tallies.append(_tallies(size, places, found, counts_at, word_at, flags))
    del ids_at, counts_at
    save_run(folder / "tallies", **concatenate(tallies))
    _save_context_runs(folder, concatenate(occurrences), significant.context_ids)


def _longest_neighbours(ids_at: dict[int, np.ndarray]) -> tuple[np.ndarray, np.ndarray]:
    """For each place, the longest significant n-gram that ends before it, and that starts at it."""
    ending_before, starting_at = np.zeros((2, len(ids_at[1])), np.uint32)
    for size, ids in ids_at.items():
        # Ids grow with size, so the greatest is the longest.
        np.maximum(starting_at, ids, out=starting_at)
        np.maximum(ending_before[size:], ids[:-size], out=ending_before[size:])
    return ending_before, starting_at


def _tallies(
    size: int,
    places: np.ndarray,
    found: Rows,
    counts_at: dict[int, np.ndarray],
    word_at: np.ndarray,
    flags: np.ndarray,
) -> Rows:
    """The columns that one block can fill in for its candidates of one size."""
    order, keys = sort(found["infix"].astype(np.uint64))
    starts = np.flatnonzero(is_first(keys))
    places = places[order]
    example = places[starts]
    has_prefix, has_suffix = found["prefix"][order] > 0, found["suffix"][order] > 0
    first_flags, last_flags = flags[places], flags[places + size - 1]
    occurrences_with = {
        "x1": has_prefix,
        "x3": has_suffix,
        "x5": has_prefix | has_suffix,
        "opens_segment": first_flags & OPENS_SEGMENT > 0,
        "first_capitalised": first_flags & (CAPITALISED | OPENS_SEGMENT) == CAPITALISED,
        "last_capitalised": last_flags & CAPITALISED > 0,
        "hyphenated": last_flags & FOLLOWS_HYPHEN > 0,
    }
    columns = {
        name: np.diff(
            np.cumsum(marked, dtype=np.int32)[np.append(starts, len(keys))[1:] - 1], prepend=0
        )
        for name, marked in occurrences_with.items()
    }
    columns |= {
        "x9": np.full(len(starts), size),
        "x10": counts_at[size][example],
        "head": counts_at[size - 1][example],
        "tail": counts_at[size - 1][example + 1],
        "extended_left": np.maximum.reduceat(counts_at[size + 1][places - 1], starts),
        "extended_right": np.maximum.reduceat(counts_at[size + 1][places], starts),
    }
    for index, name in enumerate(WORD_COLUMNS):
        columns[name] = word_at[example + index] if index < size else np.zeros_like(example)
    return {"key": keys[starts]} | {name: narrowest(column) for name, column in columns.items()}


def _save_context_runs(folder: Path, found: Rows, context_ids: int) -> None:
    for side in ("prefix", "suffix"):
        keys = np.sort(pair_keys(found["infix"], found[side], context_ids))
        save_run(folder / side, keys[is_first(keys)])
    order, keys = sort(pair_keys(found["prefix"], found["suffix"], context_ids))
    save_run(folder / "circumfix", keys, subkey=found["infix"][order])


def total_circumfixes(folder: Path, runs: Sequence[Path], keys: KeyRange, rows: int) -> None:
    """What the circumfixes of one range add to x6, x7 and x8 of their infixes."""
    counted = (
        part | {"count": np.ones(len(part["key"]), np.uint8)} for part in read_range(runs, keys)
    )
    triples = merge(counted, rows)
    circumfixes = np.cumsum(is_first(triples["key"])) - 1
    occurrences = sums(circumfixes, triples["count"], 0)[circumfixes]
    infixes = np.bincount(circumfixes)[circumfixes]
    candidates, groups = distinct(triples["subkey"].astype(np.uint64))
    x6, x7, x8 = np.bincount(groups), sums(groups, occurrences, 0), sums(groups, infixes, 0)
    save_run(folder / "tallies", candidates, x6=x6, x7=x7, x8=x8)


def finish_candidates(
    folder: Path,
    blocks: Sequence[Path],
    circumfix_totals: Sequence[Path],
    candidates: KeyRange,
    context_ids: int,
    rows: int,
) -> None:
    """Writes every column for one range of candidates."""
    low, high = candidates
    pairs = (low * context_ids, (high + 1) * context_ids - 1)
    for name, side in (("x2", "prefix"), ("x4", "suffix")):
        keys = merge(read_range((block / side for block in blocks), pairs), rows)["key"]
        owners = (keys // np.uint64(context_ids)).view(np.int64) - low
        np.save(folder / f"{name}.npy", narrowest(np.bincount(owners)))
    columns = {
        name: np.zeros(high + 1 - low, np.int64) for name in COLUMNS if name not in ("x2", "x4")
    }
    runs: Iterator[Path] = (task / "tallies" for task in chain(blocks, circumfix_totals))
    for part in read_range(runs, candidates):
        at = part.pop("key").view(np.int64) - low
        for name, values in part.items():
            combine = np.maximum if name in _MAXIMA else np.add
            columns[name][at] = combine(columns[name][at], values.astype(np.int64))
    for name, column in columns.items():
        np.save(folder / f"{name}.npy", narrowest(column))
