"""Runs: rows sorted by a 64-bit key, on disk. Tasks pass all their data to each other in these.

A task for a block of text writes a run. A task for a range of keys reads that range of every run.
"""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import numpy as np

from ..common.storage import narrowest

# Columns of equal length by name. "key", and "subkey" if there is one, identify a row.
Rows = dict[str, np.ndarray]
KeyRange = tuple[int, int]  # both ends included

LARGEST_KEY = 2**64 - 1
SAMPLES_PER_RUN = 256


def save_run(folder: Path, key: np.ndarray, **columns: np.ndarray) -> None:
    folder.mkdir()
    np.save(folder / "keys.npy", key.astype(np.uint64, copy=False))
    if columns:
        narrow = {name: narrowest(column) for name, column in columns.items()}
        record = [(name, column.dtype) for name, column in narrow.items()]
        np.save(folder / "values.npy", np.rec.fromarrays(list(narrow.values()), record))


def locate(run: Path, keys: KeyRange) -> tuple[slice, np.ndarray]:
    """The rows of the run that are in the range, and their keys."""
    saved = np.load(run / "keys.npy", mmap_mode="r")
    low, high = np.array(keys, np.uint64)
    rows = slice(saved.searchsorted(low), saved.searchsorted(high, "right"))
    return rows, np.array(saved[rows])


def read_range(runs: Iterable[Path], keys: KeyRange) -> Iterator[Rows]:
    for run in runs:
        rows, key = locate(run, keys)
        columns = {"key": key}
        if (run / "values.npy").exists():
            values = np.asarray(np.load(run / "values.npy", mmap_mode="r")[rows])
            columns |= {name: values[name].copy() for name in values.dtype.names or ()}
        yield columns


def choose_ranges(folder: Path, runs: Sequence[Path], rows_per_range: int) -> list[int]:
    """The first keys of ranges with about that many rows each, judged from a sample."""
    samples, weights = [], []
    random = np.random.default_rng(0)
    for run in runs:
        keys = np.load(run / "keys.npy", mmap_mode="r")
        stride = max(1, len(keys) // SAMPLES_PER_RUN)
        samples.append(np.array(keys[random.integers(stride) :: stride]))
        weights.append(np.full(len(samples[-1]), stride))
    order, sample = sort(np.concatenate(samples))
    ranges_so_far = np.cumsum(np.concatenate(weights)[order]) // rows_per_range
    return sorted({0, *sample[1:][np.diff(ranges_so_far) > 0].tolist()})


def ranges_from(first_keys: Sequence[int], end: int = LARGEST_KEY + 1) -> list[KeyRange]:
    return [(low, high - 1) for low, high in zip(first_keys, [*first_keys[1:], end], strict=True)]


def sort(keys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The order that sorts unsigned 64-bit keys, and the sorted keys."""
    index_bits = np.uint64(len(keys).bit_length())
    lowest = keys.min() if len(keys) else np.uint64(0)
    if int(keys.max(initial=0) - lowest).bit_length() + int(index_bits) > 64:
        order = keys.argsort()
        return order, keys[order]
    # Sorting is several times as fast as argsort, so each key carries its index when there's room.
    packed = keys - lowest
    packed <<= index_bits
    packed |= np.arange(len(keys), dtype=np.uint64)
    packed.sort()
    order = (packed & ((np.uint64(1) << index_bits) - np.uint64(1))).view(np.int64)
    packed >>= index_bits
    packed += lowest
    return order, packed


def pair_keys(first: np.ndarray, second: np.ndarray, seconds: int) -> np.ndarray:
    """Exact keys for pairs of ids under 2**32, of which the second is under `seconds`."""
    return first.astype(np.uint64) * np.uint64(seconds) + second.astype(np.uint64)


def is_first(sorted_keys: np.ndarray) -> np.ndarray:
    first = np.ones(len(sorted_keys), bool)
    first[1:] = sorted_keys[1:] != sorted_keys[:-1]
    return first


def group(rows: Rows) -> tuple[np.ndarray, np.ndarray]:
    """One row from each group of equal rows, in the order of keys, and the group of every row."""
    order, keys = sort(rows["key"])
    if "subkey" in rows:
        subkeys = rows["subkey"][order]
        ranks = np.cumsum(is_first(keys))
        order_within, keys = sort(pair_keys(ranks, subkeys, int(subkeys.max(initial=0)) + 1))
        order = order[order_within]
    first = is_first(keys)
    groups = np.empty(len(order), np.int32)
    groups[order] = np.cumsum(first, dtype=np.int32) - 1
    return order[first], groups


def distinct(keys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The sorted distinct keys, and the index among them of each key."""
    representatives, groups = group({"key": keys})
    return keys[representatives], groups


def sums(groups: np.ndarray, counts: np.ndarray, length: int) -> np.ndarray:
    # bincount adds in doubles, which is exact up to 2**53: far above any allowed count.
    return np.bincount(groups, counts, length).astype(np.int64)


def concatenate(parts: Sequence[Rows]) -> Rows:
    return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}


def merge(parts: Iterable[Rows], rows_in_memory: int) -> Rows:
    """The distinct rows, sorted, with their counts added up.

    It merges as it reads, because a key that every block repeats can't be split among ranges.
    """
    waiting: list[Rows] = []
    unmerged = 0
    for part in parts:
        if unmerged > rows_in_memory:
            waiting, unmerged = [_merged(waiting)], 0
        waiting.append(part)
        unmerged += len(part["key"])
    return _merged(waiting)


def _merged(parts: list[Rows]) -> Rows:
    rows = concatenate(parts)
    parts.clear()
    if len(rows) == 1:
        keys = np.sort(rows["key"])
        return {"key": keys[is_first(keys)]}
    kept, groups = group(rows)
    counts = sums(groups, rows.pop("count"), len(kept))
    return {name: column[kept] for name, column in rows.items()} | {"count": counts}
