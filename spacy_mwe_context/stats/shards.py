"""A shard: some tokenised documents, with their original spelling."""

import json
import zipfile
import zlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import compress
from pathlib import Path

import numpy as np

from ..common.errors import MweError
from ..common.hashing import hash_words
from ..common.storage import narrowest, new_file
from ..formats.documents import DocumentId
from ..text.spellings import Pieces, Spellings
from ..text.words import HYPHEN, find_words, normalise
from .strings import Strings

_SIGNS_OF_DAMAGE = (zipfile.BadZipFile, ValueError, KeyError, EOFError, NotImplementedError)

Origin = tuple[DocumentId, str | None]  # a document's id and source


def pack_origins(origins: Sequence[Origin]) -> bytes:
    return zlib.compress(json.dumps(origins).encode(), 1)


def word_keys(words: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
    """Two unrelated hashes, 96 bits in all, which stand for each normalised word."""
    return hash_words(words), np.array([zlib.crc32(word.encode()) for word in words], np.uint32)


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
    def of(cls, pieces: Pieces, numbered: Spellings) -> "Shard":
        """A shard's tokens are the pieces of `text/words.py`."""
        is_used = np.zeros(len(numbered), bool)
        is_used[pieces.types] = True
        tokens, spaces, starts = (is_used.cumsum() - 1)[pieces.types], pieces.spaces, pieces.starts
        spellings = list(compress(numbered.texts, is_used.tolist()))
        roles = numbered.roles[: len(numbered)][is_used]
        capitalised = np.array([spelling[0].isupper() for spelling in spellings], bool)
        keys = word_keys([normalise(spelling) for spelling in spellings])
        return cls(tokens, spaces, starts, Strings.of(spellings), roles, capitalised, *keys)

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
