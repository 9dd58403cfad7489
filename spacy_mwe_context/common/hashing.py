"""Words and word sequences as 64-bit keys, and a table to look keys up in."""

from collections.abc import Iterable, Mapping
from functools import cached_property

import numpy as np
from spacy.strings import hash_string  # type: ignore[attr-defined]

MAX_MEMBERS = 16
MANY_KEYS = 200


def hash_words(words: Iterable[str]) -> np.ndarray:
    return np.fromiter(map(hash_string, words), np.uint64)


def multipliers(purpose: str, count: int) -> np.ndarray:
    """Arbitrary odd numbers, the same on every machine and in every release."""
    return hash_words(f"{purpose} {index}" for index in range(count)) | np.uint64(1)


POSITION_WEIGHTS = multipliers("position", MAX_MEMBERS)


def sequence_keys(hashes: np.ndarray) -> np.ndarray:
    """One key for each row of word hashes. Trailing zeros don't change a key."""
    return hashes @ POSITION_WEIGHTS[: hashes.shape[-1]]


def short_keys(keys: np.ndarray) -> np.ndarray:
    """Half the size, for tables in which one false hit in thousands does no harm."""
    return (keys >> np.uint64(32)).astype(np.uint32)


class Table:
    """Sorted keys with columns of values. A key that is absent finds a last row of zeros."""

    def __init__(self, arrays: Mapping[str, np.ndarray]) -> None:
        self.arrays = dict(arrays)
        self.keys = arrays["keys"]

    @classmethod
    def from_rows(cls, keys: np.ndarray, **columns: np.ndarray) -> "Table":
        """Of several rows with one key, the first is kept."""
        keys, rows = np.unique(keys, return_index=True)
        arrays = {"keys": np.append(keys, np.full(1, np.iinfo(keys.dtype).max, keys.dtype))}
        for name, column in columns.items():
            absent = np.zeros((1, *column.shape[1:]), column.dtype)
            arrays[name] = np.concatenate([column[rows], absent])
        return cls(arrays)

    def __len__(self) -> int:
        return len(self.keys) - 1

    def __getitem__(self, column: str) -> np.ndarray:
        return self.arrays[column]

    def find(self, keys: np.ndarray) -> np.ndarray:
        rows = self.keys.searchsorted(keys) if keys.size < MANY_KEYS else self._search(keys)
        return np.where(self.keys.take(rows) == keys, rows, len(self.keys) - 1)

    def _search(self, keys: np.ndarray) -> np.ndarray:
        """Like a binary search, with far fewer reads: hashes are spread evenly."""
        shift, bucket_starts = self._buckets
        rows = bucket_starts.take((keys >> shift).astype(np.intp)).astype(np.intp)
        rows += self.keys.take(rows) < keys
        is_behind = self.keys.take(rows) < keys
        rows[is_behind] = self.keys.searchsorted(keys[is_behind])
        return rows

    @cached_property
    def _buckets(self) -> tuple[int, np.ndarray]:
        bits = len(self.keys).bit_length() + 1
        shift = 8 * self.keys.itemsize - bits
        sizes = np.bincount((self.keys >> shift).astype(np.intp))
        return shift, (sizes.cumsum() - sizes).astype(np.int32)

    def column(self, name: str) -> np.ndarray:
        """Without the last row."""
        return self.arrays[name][:-1]

    def where(self, keep: np.ndarray) -> "Table":
        keep = np.append(keep, True)
        return Table({name: array[keep] for name, array in self.arrays.items()})

    def plus(self, other: "Table") -> "Table":
        """Both tables' rows. For a key that is in both, this one's."""
        columns = {n: np.concatenate([self.column(n), other.column(n)]) for n in self.arrays}
        return Table.from_rows(**columns)

    def has(self, keys: np.ndarray) -> np.ndarray:
        return self.find(keys) < len(self)


def mix(*parts: np.ndarray | np.uint64) -> np.ndarray:
    """One hash of several hashes or small numbers, with its best bits at the top."""
    weights = multipliers("mix", len(parts))
    total = sum(np.atleast_1d(p).astype(np.uint64) * w for p, w in zip(parts, weights, strict=True))
    return np.asarray(total)
