"""How an entry can stand in a sentence: in other orders, with gaps, without its article."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..common.hashing import MAX_MEMBERS, sequence_keys
from ..languages import Habits
from ..languages.habits import CONTENT_WORD, DETERMINER, FUNCTION_WORD, HEAD_VERB
from .trie import ANY_GAPS, USUAL_GAP

MODIFIER_WORDS = 3


class _Way(NamedTuple):
    order: tuple[int, ...]  # positions in the entry
    gaps: int = 0  # bit i: a gap may stand before word i
    width: int = 0


@dataclass(frozen=True)
class Arrangements:
    """An item an arrangement. An entry's own order comes before all others."""

    sources: np.ndarray  # the index of its entry
    letters: np.ndarray  # a row of stem hashes
    gaps: np.ndarray
    widths: np.ndarray  # the most items in one gap
    is_reordered: np.ndarray
    lacks_determiner: np.ndarray

    @property
    def keys(self) -> np.ndarray:
        return sequence_keys(self.letters)


def arrange(
    stems: np.ndarray, shapes: np.ndarray, slots: np.ndarray, habits: Habits, is_judged: bool
) -> Arrangements:
    """The arrays have an item an entry. One whose shape is empty keeps its form.

    If a tagger will judge each match, `is_judged` allows ways that are often no expression.
    """
    rows_by_shape: dict[str, list[int]] = {"": []}
    for row, shape in enumerate(shapes.tolist()):
        rows_by_shape.setdefault(shape or "", []).append(row)
    parts = []
    for shape, rows in rows_by_shape.items():
        own = tuple(range(len(shape) or MAX_MEMBERS))
        ways = _loose_ways(shape, habits) if is_judged else _safe_ways(shape, habits)
        for order, gaps, width in dict.fromkeys(ways) if shape else [_Way(own)]:
            letters = np.zeros((len(rows), MAX_MEMBERS), np.uint64)
            letters[:, : len(order)] = stems[rows][:, order]
            own_slots = slots[rows].astype(np.int64) * (order == own)
            widths = np.maximum(width, USUAL_GAP * (own_slots > 0))
            flags = list(order) != sorted(order), len(order) < len(own)
            filled = (np.full(len(rows), flag) for flag in flags)
            parts.append((np.array(rows, np.intp), letters, gaps | own_slots, widths, *filled))
    columns = list(map(np.concatenate, zip(*parts, strict=True)))
    plainest_first = np.lexsort((columns[0], columns[-2], columns[-1]))
    return Arrangements(*(column[plainest_first] for column in columns))


def _safe_ways(shape: str, habits: Habits) -> Iterator[_Way]:
    if HEAD_VERB in shape and habits.has_free_order:
        yield from (_Way(order, ANY_GAPS, USUAL_GAP) for order in habits.orders(shape))
    else:
        yield _Way(tuple(range(len(shape))))


def _loose_ways(shape: str, habits: Habits) -> Iterator[_Way]:
    everything = tuple(range(len(shape)))
    bare = tuple(at for at in everything if shape[at] != DETERMINER)
    can_be_bare = len(bare) > 1 and CONTENT_WORD in shape and shape[-1] != DETERMINER
    if HEAD_VERB in shape:
        for order in habits.orders(shape):
            yield _Way(order, ANY_GAPS, habits.longest_gap)
            if can_be_bare:
                yield _Way(tuple(at for at in order if at in bare), ANY_GAPS, habits.longest_gap)
    elif habits.idioms_take_modifiers:
        for order in (
            (everything, bare) if can_be_bare and CONTENT_WORD in shape[2:] else [everything]
        ):
            gaps = sum(
                1 << index
                for index, at in enumerate(order)
                if index
                and shape[at] == CONTENT_WORD
                and shape[at - 1] in DETERMINER + FUNCTION_WORD
            )
            yield _Way(order, gaps, MODIFIER_WORDS)
    else:
        yield _Way(everything)
