"""A chunk's marks as the matches that would equal them, and what they say of any match."""

from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ..common.hashing import MAX_MEMBERS
from ..matching.items import Items
from ..matching.trie import MEMBER_BITS, Matches
from ..matching.wordtypes import WordTypes
from ..text.sentence import KINDS, TYPES
from ..text.spellings import PAD
from .examples import Chunk

_ROW = np.dtype(
    [
        ("id", np.int64),
        ("is_expression", bool),
        ("target", np.float32),  # 1 or 0, or a model's probability
        ("kind", np.uint8),
        ("type", np.uint8),
        ("omits_article", bool),  # as gold text does with "le" in "à le niveau"
    ]
)


@dataclass(frozen=True)
class Marks:
    rows: np.ndarray  # in the order of their ids
    # An item an item:
    is_spot_checked: np.ndarray
    determiners: np.ndarray | None  # bit i: the item i places on is one. Only for spot checks.

    @classmethod
    def of(cls, chunk: Chunk, items: Items, word_types: WordTypes) -> "Marks":
        """Leaves out the marks that no match could equal."""
        places_of = items.places_by_token()
        rows = {}
        for is_expression, marks in ((False, chunk.non_expressions), (True, chunk.expressions)):
            for mark in marks:
                places = [place for member in mark.members for place in places_of.get(member, ())]
                if not 2 <= len(places) <= MAX_MEMBERS:
                    continue
                covered = items.types[places[0] : places[-1] + 1]
                gap = len(covered) - len(places)
                is_short = gap <= word_types.habits.longest_gap and len(covered) <= MEMBER_BITS
                if is_short and PAD not in covered:
                    match_id = places[0] << MEMBER_BITS | sum(1 << p - places[0] for p in places)
                    target = is_expression if mark.score is None else mark.score
                    labels = KINDS.index(mark.kind), TYPES.index(mark.type)
                    rows[match_id] = (
                        match_id,
                        is_expression,
                        target,
                        *labels,
                        mark.has_gap and not gap,
                    )
        is_spot_checked = chunk.is_spot_checked[items.first_tokens(np.arange(len(items)))]
        determiners = _determiner_bits(items, word_types) if is_spot_checked.any() else None
        return cls(np.array(sorted(rows.values()), _ROW), is_spot_checked, determiners)

    @property
    def expressions(self) -> np.ndarray:
        return self.rows[self.rows["is_expression"]]

    def judge(self, matches: Matches) -> tuple[np.ndarray, np.ndarray]:
        """Each match's target, or NaN where the file says nothing, and its marked kind, or -1."""
        rows = _positions(matches.ids, self.rows["id"])
        is_spot_checked = self.is_spot_checked[matches.first]
        if self.determiners is not None:
            rows = np.where(is_spot_checked, self._same_but_for_articles(matches), rows)
        targets = np.append(self.rows["target"], 0)[rows]
        kinds = np.append(self.rows["kind"].astype(np.intp), -1)[rows]
        is_unknown = is_spot_checked & (rows < 0)
        return np.where(is_unknown, np.nan, targets), np.where(targets >= 0.5, kinds, -1)

    def _same_but_for_articles(self, matches: Matches) -> np.ndarray:
        """Files that judge single idioms disagree on articles, so the fullest such match counts."""
        rows = _positions(self._cores(matches.ids), self._cores(self.rows["id"]))
        fullest = np.zeros(len(self.rows) + 1, np.int64)
        np.maximum.at(fullest, rows, matches.sizes)
        return np.where(matches.sizes == fullest[rows], rows, -1)

    def _cores(self, ids: np.ndarray) -> np.ndarray:
        assert self.determiners is not None
        firsts, members = np.divmod(ids, 2**MEMBER_BITS)
        members = members & ~self.determiners[firsts]
        shifts = np.maximum(np.frexp(members & -members)[1] - 1, 0)
        return (firsts + shifts) << MEMBER_BITS | members >> shifts


def _positions(values: np.ndarray, among: np.ndarray) -> np.ndarray:
    """Of each value, or -1."""
    order = np.append(among.argsort(kind="stable"), -1)
    at = order[among.searchsorted(values, sorter=order[:-1])]
    return np.where(np.append(among, -1)[at] == values, at, -1)


def _determiner_bits(items: Items, word_types: WordTypes) -> np.ndarray:
    stems = (word_types.forms[type_].stem for type_ in items.types.tolist())
    flags = [stem in word_types.habits.determiners for stem in stems] + [False] * (MEMBER_BITS - 1)
    return sliding_window_view(flags, MEMBER_BITS) @ (1 << np.arange(MEMBER_BITS))
