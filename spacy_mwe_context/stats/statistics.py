"""Saved statistics: what the folder holds, and reading it through memory maps."""

import zlib
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from tokenize import TokenError
from typing import Any

import numpy as np

from ..common.errors import MweError
from ..common.hashing import hash_words
from ..common.storage import META, AnyPath, check_version, read_json
from .folder import FORMAT, is_statistics
from .strings import Strings, offsets_of

FORMAT_VERSION = 2

SIZES = range(1, 8)
CANDIDATE_SIZES = range(2, 5)
PAPER_COLUMNS = tuple(f"x{number}" for number in range(1, 11))
WORD_COLUMNS = ("word1", "word2", "word3", "word4")  # 0 beyond the candidate's size
COLUMNS = (
    *PAPER_COLUMNS,
    *WORD_COLUMNS,
    "head",  # count of the n-gram without its last word
    "tail",  # and without its first
    "extended_left",  # count of the commonest n-gram that adds a word before it; 1 may show as 0
    "extended_right",
    "opens_segment",  # these four count occurrences
    "first_capitalised",  # not at the start of a segment
    "last_capitalised",
    "hyphenated",  # before the last word
)
BLOCK_ROWS = 100_000

_ARRAYS = (*COLUMNS, "word_keys", "word_counts", "word_lengths", "word_text", "marks")
_NEVER_ZERO = ("x6", "x9", "x10", "head", "tail", "word_keys", "word_counts")


@dataclass(frozen=True)
class SizeCounts:
    """A row of the paper's table of counts."""

    size: int
    tokens: int
    types: int
    threshold: int
    frequent: int
    significant: int


def checksums_of(folder: Path) -> dict[str, int]:
    return {name: _checksum(folder / f"{name}.npy") for name in _ARRAYS}


def _checksum(path: Path) -> int:
    checksum = 0
    with path.open("rb") as file:
        while chunk := file.read(2**20):
            checksum = zlib.crc32(chunk, checksum)
    return checksum


class Statistics:
    """A finished folder of statistics. Its candidates are rows, ordered by size and word ids."""

    def __init__(self, path: AnyPath) -> None:
        self.path = Path(path)
        self.meta = self.read_meta(self.path)
        self.files_read = 0
        try:
            self.lang: str = self.meta["lang"]
            self.sizes = [SizeCounts(**row) for row in self.meta["sizes"]]
            self._arrays = {name: self._load(name) for name in _ARRAYS}
        except (KeyError, TypeError, AttributeError) as error:
            raise _damaged(self.path / META) from error

    @staticmethod
    def read_meta(path: Path) -> dict[str, Any]:
        if not path.exists():
            raise MweError(f"{path}: no such folder. Make statistics with `mwe-context build`.")
        if not is_statistics(path):
            raise MweError(
                f"{path} isn't a folder of statistics. Make one with `mwe-context build`."
            )
        if not (path / META).exists():
            raise MweError(
                f"The build of {path} hasn't finished. Run the same command to resume it."
            )
        try:
            meta = read_json(path / META)
        except MweError as error:
            raise _damaged(path / META) from error
        if not isinstance(meta, dict) or meta.get("format") != FORMAT:
            raise _damaged(path / META)
        check_version(meta, FORMAT_VERSION, path)
        return meta

    def _load(self, name: str) -> np.ndarray:
        path = self.path / self.meta["counts"] / f"{name}.npy"
        try:
            if self.meta["format_version"] > 1 and _checksum(path) != self.meta["checksums"][name]:
                raise _damaged(path)
            array = np.asarray(np.load(path, "r"))
        except (FileNotFoundError, ValueError, EOFError, TokenError) as error:
            raise _damaged(path) from error
        # Version 1 has no checksums, so this is all that shows an array to be zeroed.
        if name in _NEVER_ZERO and not array.all():
            raise _damaged(path)
        return array

    def __len__(self) -> int:
        return len(self._arrays["x9"])

    def __getitem__(self, array: str) -> np.ndarray:
        return self._arrays[array]

    @property
    def word_count(self) -> int:
        return self.sizes[0].tokens

    @cached_property
    def vocabulary(self) -> Strings:
        """The words that occur more than once, by id."""
        return Strings(self["word_text"], offsets_of(self["word_lengths"]))

    def ids_of_keys(self, keys: np.ndarray) -> np.ndarray:
        """The id of the word with each hash, or -1."""
        ids = np.minimum(self["word_keys"].searchsorted(keys), len(self["word_keys"]) - 1)
        return np.where(self["word_keys"][ids] == keys, ids, -1)

    def word_ids(self, rows: np.ndarray) -> np.ndarray:
        """The words of each candidate, padded with -1 to four."""
        ids = np.stack([self[name][rows] for name in WORD_COLUMNS], axis=1).astype(np.int64)
        ids[np.arange(len(WORD_COLUMNS)) >= self["x9"][rows][:, None]] = -1
        return ids

    def words(self, rows: np.ndarray) -> list[tuple[str, ...]]:
        ids = self.word_ids(rows)
        words = iter(self.vocabulary.take(ids[ids >= 0]).tolist())
        return [tuple(next(words) for _ in range(size)) for size in self["x9"][rows].tolist()]

    def find(self, words: Sequence[str]) -> int | None:
        """The row of the candidate with these normalised words."""
        wanted = [len(words), *self.ids_of_keys(hash_words(words)).tolist()]
        if len(words) not in CANDIDATE_SIZES or -1 in wanted:
            return None
        columns = [self[name] for name in ("x9", *WORD_COLUMNS)][: len(wanted)]

        def key(row: int) -> list[int]:
            return [column.item(row) for column in columns]

        row = bisect_left(range(len(self)), wanted, key=key)
        return row if row < len(self) and key(row) == wanted else None

    def blocks(self) -> Iterator[np.ndarray]:
        for start in range(0, len(self), BLOCK_ROWS):
            yield np.arange(start, min(start + BLOCK_ROWS, len(self)))

    def features(self) -> Iterator[dict[str, Any]]:
        """The paper's features of each candidate: `expression`, and `x1` to `x11`."""
        for rows in self.blocks():
            yield from self.features_of(rows)

    def features_of(self, rows: np.ndarray) -> Iterator[dict[str, Any]]:
        columns = np.stack([self[name][rows].astype(np.int64) for name in PAPER_COLUMNS], 1)
        word_counts = self["word_counts"][self.word_ids(rows)].tolist()
        described = zip(self.words(rows), columns.tolist(), word_counts, strict=True)
        for words, values, counts in described:
            row = dict(zip(PAPER_COLUMNS, values, strict=True))
            yield {"expression": " ".join(words), **row, "x11": counts[: len(words)]}


def _damaged(path: Path) -> MweError:
    return MweError(f"{path} is damaged. The same `build` command repairs it.")


def open_statistics(statistics: Statistics | AnyPath) -> Statistics:
    return statistics if isinstance(statistics, Statistics) else Statistics(statistics)
