"""Many strings in two arrays, so that they can be saved, mapped and reordered as arrays."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np


@dataclass(frozen=True)
class Strings:
    data: np.ndarray  # the UTF-8 bytes of all of them
    offsets: np.ndarray  # where each starts, and then the end

    @classmethod
    def of(cls, strings: Iterable[str]) -> "Strings":
        encoded = list(map(str.encode, strings))
        lengths = np.fromiter(map(len, encoded), np.int64, len(encoded))
        return cls(np.frombuffer(b"".join(encoded), np.uint8), offsets_of(lengths))

    @classmethod
    def joined(cls, parts: Sequence["Strings"]) -> "Strings":
        lengths = np.concatenate([np.diff(part.offsets) for part in parts])
        return cls(np.concatenate([part.data for part in parts]), offsets_of(lengths))

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __getitem__(self, index: int) -> str:
        return self.data[self.offsets[index] : self.offsets[index + 1]].tobytes().decode()

    def between(self, start: int, stop: int) -> "Strings":
        offsets = np.array(self.offsets[start : stop + 1], np.int64)
        return Strings(np.array(self.data[offsets[0] : offsets[-1]]), offsets - offsets[0])

    def take(self, indices: np.ndarray) -> "Strings":
        starts = self.offsets[indices].astype(np.int64)
        lengths = self.offsets[1:][indices] - starts
        offsets = offsets_of(lengths)
        sources = np.repeat(starts - offsets[:-1], lengths) + np.arange(offsets[-1])
        return Strings(self.data[sources], offsets)

    def tolist(self) -> list[str]:
        data, offsets = self.data.tobytes(), self.offsets.tolist()
        return [data[start:end].decode() for start, end in pairwise(offsets)]


def offsets_of(lengths: Sequence[int] | np.ndarray) -> np.ndarray:
    offsets = np.zeros(len(lengths) + 1, np.int64)
    np.cumsum(lengths, out=offsets[1:])
    return offsets
