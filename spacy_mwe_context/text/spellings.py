"""Numbering spellings as they come, and turning a row of tokens into a row of pieces."""

import threading
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from itertools import repeat
from typing import Any, Protocol

import numpy as np

from .words import PUNCTUATION, WORD

PAD = 0  # the number of a spelling that no text has
LONGEST_SLASHED_WORD = 4  # "CI/CD" and "TCP/IP" are words; "input/output" is two


class WordRules(Protocol):
    joining_marks: tuple[str, ...]

    def pieces(self, token: str) -> list[str]: ...

    def role_of(self, piece: str) -> int: ...


@dataclass(frozen=True)
class Pieces:
    """The arrays have an item a piece. Together the pieces spell the text exactly."""

    types: np.ndarray  # the number of its spelling
    spaces: np.ndarray  # whether a space follows
    starts: np.ndarray  # whether a document or a sentence starts at it
    first_tokens: np.ndarray
    last_tokens: np.ndarray

    def __len__(self) -> int:
        return len(self.types)


class Spellings:
    """Several threads may use it at once. Its arrays have an item a spelling, and room to spare."""

    def __init__(self, rules: WordRules) -> None:
        self._rules = rules
        self._numbers: dict[Hashable, int] = {}
        self._pieces: dict[int, list[str]] = {}
        self._lock = threading.Lock()
        self.texts: list[str] = []
        self.roles = np.zeros(0, np.uint8)
        self._piece_counts = np.zeros(0, np.int32)
        self._may_join = np.zeros(0, bool)
        self._add(["between sentences"])
        self.roles[PAD] = PUNCTUATION

    def __len__(self) -> int:
        return len(self.texts)

    def number(
        self, keys: Sequence[Hashable], spelling_of: Callable[[Any], str] = str
    ) -> np.ndarray:
        types = np.fromiter(map(self._numbers.get, keys, repeat(PAD)), np.intp, len(keys))
        if types.all():
            return types
        unseen = np.flatnonzero(types == PAD)
        unseen_keys = [keys[at] for at in unseen.tolist()]
        with self._lock:
            new = [key for key in dict.fromkeys(unseen_keys) if key not in self._numbers]
            if new:
                self._add([spelling_of(key) for key in new])
                self._numbers.update(zip(new, range(len(self) - len(new), len(self)), strict=True))
        types[unseen] = [self._numbers[key] for key in unseen_keys]
        return types

    def cut(self, types: np.ndarray, spaces: np.ndarray, starts: np.ndarray) -> Pieces:
        """The arrays have an item a token."""
        tokens, counts = np.arange(len(types)), self._piece_counts[types]
        if len(types) and counts.max() > 1:
            texts = [text for type_ in types[counts > 1].tolist() for text in self._pieces[type_]]
            tokens = np.repeat(tokens, counts)
            is_edge = np.diff(tokens, prepend=-1, append=-1) != 0
            types = types[tokens]
            types[counts[tokens] > 1] = self.number(texts)
            spaces, starts = spaces[tokens] & is_edge[1:], starts[tokens] & is_edge[:-1]
        return self._joined(Pieces(types, spaces, starts, tokens, tokens))

    def _joined(self, row: Pieces) -> Pieces:
        marks = np.flatnonzero(self._may_join[row.types[1:]]) + 1
        joins = [at for mark in marks.tolist() for at in self._joining(row, mark)]
        if not joins:
            return row
        opens_word = np.ones(len(row) + 1, bool)
        opens_word[joins] = False
        firsts, lasts = np.flatnonzero(opens_word[:-1]), np.flatnonzero(opens_word[1:])
        types, joined = row.types[firsts], np.flatnonzero(lasts > firsts)
        parts = (row.types[firsts[at] : lasts[at] + 1].tolist() for at in joined.tolist())
        types[joined] = self.number(["".join(self.texts[t] for t in part) for part in parts])
        tokens = row.first_tokens
        return Pieces(types, row.spaces[lasts], row.starts[firsts], tokens[firsts], tokens[lasts])

    def _joining(self, row: Pieces, mark: int) -> list[int]:
        """The pieces that this mark joins to the one before them: as in "CI/CD", or as in "C#"."""

        def touches(at: int) -> bool:
            return at < len(row) and not (row.spaces[at - 1] or row.starts[at])

        def is_short_word(at: int, longest: int) -> bool:
            return self.roles[row.types[at]] == WORD and len(self.texts[row.types[at]]) <= longest

        if not touches(mark):
            return []
        if self.texts[row.types[mark]] != "/":
            is_letter = is_short_word(mark - 1, 1) and self.texts[row.types[mark - 1]].isalpha()
            return [mark] if is_letter else []
        sides = (is_short_word(at, LONGEST_SLASHED_WORD) for at in (mark - 1, mark + 1))
        return [mark, mark + 1] if touches(mark + 1) and all(sides) else []

    def _add(self, spellings: Sequence[str]) -> None:
        cuts = list(map(self._rules.pieces, spellings))
        self._pieces.update((at, cut) for at, cut in enumerate(cuts, len(self)) if len(cut) > 1)
        roles = list(map(self._rules.role_of, spellings))
        may_join = [spelling in self._rules.joining_marks for spelling in spellings]
        self._append(roles=roles, _piece_counts=list(map(len, cuts)), _may_join=may_join)
        self._describe(spellings, roles)
        self.texts += spellings

    def _describe(self, spellings: Sequence[str], roles: Sequence[int]) -> None:
        """A subclass appends what else it knows of new spellings."""

    def _append(self, **columns: Sequence | np.ndarray) -> None:
        for name, values in columns.items():
            array, end = getattr(self, name), len(self) + len(values)
            if end > len(array):
                array = np.resize(array, (max(end, 2 * len(array)), *array.shape[1:]))
            array[len(self) : end] = values
            setattr(self, name, array)
