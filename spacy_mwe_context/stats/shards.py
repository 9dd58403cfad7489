"""A shard: some tokenised documents, with their original spelling."""

import json
import zipfile
import zlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from ..common.errors import MweError
from ..common.hashing import hash_words
from ..common.storage import narrowest, new_file
from ..formats.documents import DocumentId
from ..languages import Habits
from ..text.spellings import Spellings
from ..text.words import HYPHEN, find_words
from .strings import Strings

_SIGNS_OF_DAMAGE = (zipfile.BadZipFile, ValueError, KeyError, EOFError, NotImplementedError)

Origin = tuple[DocumentId, str | None]  # a document's id and source


def pack_origins(origins: Sequence[Origin]) -> bytes:
    return zlib.compress(json.dumps(origins).encode(), 1)


class CorpusSpellings(Spellings):
    """Works out what a shard holds of a spelling once, for all the shards of one worker."""

    def __init__(self, habits: Habits) -> None:
        self._normalise = habits.normalise
        self.capitalised = np.zeros(0, bool)
        # Two unrelated hashes, 96 bits in all, stand for each normalised word.
        self.keys, self.subkeys = np.zeros(0, np.uint64), np.zeros(0, np.uint32)
        self.ranks = np.zeros(0, np.uint64)  # an order that is the same for every worker
        super().__init__(habits)

    def _describe(self, spellings: Sequence[str], roles: Sequence[int]) -> None:
        words = list(map(self._normalise, spellings))
        self._append(
            capitalised=[spelling[0].isupper() for spelling in spellings],
            keys=hash_words(words),
            subkeys=[zlib.crc32(word.encode()) for word in words],
            ranks=hash_words(spellings),
        )

    def shard_of(self, types: np.ndarray, spaces: np.ndarray, starts: np.ndarray) -> "Shard":
        """The arrays have an item a token. A shard's tokens are the pieces of `text/words.py`."""
        pieces = self.cut(types, spaces, starts)
        is_used = np.zeros(len(self), bool)
        is_used[pieces.types] = True
        used = np.flatnonzero(is_used)
        used = used[self.ranks[used].argsort()]
        index_of = np.zeros(len(self), np.int32)
        index_of[used] = np.arange(len(used))
        spellings = Strings.of(map(self.texts.__getitem__, used.tolist()))
        columns = (self.roles[used], self.capitalised[used], self.keys[used], self.subkeys[used])
        return Shard(index_of[pieces.types], pieces.spaces, pieces.starts, spellings, *columns)


@dataclass(frozen=True)
class Shard:
    # An item a token:
    tokens: np.ndarray  # the index of its spelling
    spaces: np.ndarray  # whether a space follows
    starts: np.ndarray  # whether a document starts at it
    # An item a spelling:
    spellings: Strings
    roles: np.ndarray
    capitalised: np.ndarray
    keys: np.ndarray
    subkeys: np.ndarray
    packed_origins: bytes = b""  # version 1 has none

    @classmethod
    def load(cls, path: Path) -> "Shard":
        try:
            with np.load(path) as saved:
                tokens = saved["tokens"]
                flags = np.unpackbits(saved["flags"], axis=1, count=len(tokens)).astype(bool)
                spellings = Strings(saved["text"], saved["offsets"].astype(np.int64))
                columns = (saved[name] for name in ("roles", "capitalised", "keys", "subkeys"))
                origins = saved["origins"].tobytes() if "origins" in saved else b""
                shard = cls(tokens, flags[0], flags[1], spellings, *columns)
                return replace(shard, packed_origins=origins)
        except (FileNotFoundError, *_SIGNS_OF_DAMAGE) as error:
            raise MweError(f"{path} is damaged. The same `build` command repairs it.") from error

    def save(self, path: Path) -> None:
        with new_file(path) as draft, draft.open("wb") as file:
            np.savez(
                file,
                tokens=narrowest(self.tokens),
                flags=np.packbits([self.spaces, self.starts], axis=1),
                text=self.spellings.data,
                offsets=narrowest(self.spellings.offsets),
                roles=self.roles,
                capitalised=self.capitalised,
                keys=self.keys,
                subkeys=self.subkeys,
                origins=np.frombuffer(self.packed_origins, np.uint8),
            )

    def origins(self) -> list[Origin]:
        """The id and source of each document."""
        if not self.packed_origins:
            return [(None, None)] * int(self.starts.sum())
        return list(map(tuple, json.loads(zlib.decompress(self.packed_origins))))

    def layout(self) -> "Layout":
        positions, opens_segment = find_words(self.roles[self.tokens], self.spaces, self.starts)
        places = np.arange(len(positions)) + np.cumsum(opens_segment)
        follows_hyphen = (self.roles[self.tokens[positions - 1]] == HYPHEN) & ~opens_segment
        length = int(places[-1]) + 2 if len(places) else 1
        return Layout(positions, places, opens_segment, follows_hyphen, length)


@dataclass(frozen=True)
class Layout:
    """The words in a row of *places*, with an empty place before and after each segment.

    An n-gram is then n filled places in a row, and no later step needs to know about segments.
    """

    # An item a word:
    positions: np.ndarray  # among the tokens
    places: np.ndarray
    opens_segment: np.ndarray
    follows_hyphen: np.ndarray
    length: int

    def spread(self, values: np.ndarray, empty: int = 0) -> np.ndarray:
        """From a value a word to a value a place."""
        row = np.full(self.length, empty, values.dtype)
        row[self.places] = values
        return row
