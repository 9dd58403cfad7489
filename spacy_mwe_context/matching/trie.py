"""Finding every place where a set of sequences occurs in a row of items, gaps allowed.

A sequence is spelled in stems, like an entry, or in symbols, like the pattern NOUN NOUN.
"""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from ..common.hashing import MAX_MEMBERS, POSITION_WEIGHTS, Table
from .items import Items
from .wordtypes import STEM, SYMBOL, WordTypes

USUAL_GAP = 4  # items, where a language's habits don't ask for more
ANY_GAPS = 2**MAX_MEMBERS - 2  # in a set of gaps, bit i is a gap before member i
MEMBER_BITS = 32

_ENDS_UNBROKEN, _ENDS_WITH_GAP = 1, 2
# The columns of a match under way, after its three keys.
_FIRST, _SECOND, _LAST, _MEMBERS, _GAPS, _SIZE, _ALPHABET = range(3, 10)


def build_trie(
    letters: np.ndarray, gaps: np.ndarray, widths: np.ndarray, may_be_unbroken: np.ndarray
) -> Table:
    """From rows of hashes, padded with 0, the gaps that each may have, and how wide they may be.

    A node is the key of the first letters of a sequence.
    """
    sequences, depths = np.nonzero(letters)
    weighted = letters * POSITION_WEIGHTS[: letters.shape[1]]
    keys, nodes = np.unique(weighted.cumsum(1)[sequences, depths], return_inverse=True)
    is_last = depths + 1 == np.count_nonzero(letters, axis=1)[sequences]
    gaps = gaps.astype(np.int64)[sequences]
    may_skip = (gaps >> depths + 1) & 1
    endings = _ENDS_UNBROKEN * may_be_unbroken[sequences] + _ENDS_WITH_GAP * (gaps > 0)
    steps, ends = np.zeros((2, len(keys)), np.uint8)
    allowed = np.zeros(len(keys), np.uint16)
    np.maximum.at(steps, nodes, (~is_last * (1 + may_skip * widths[sequences])).astype(np.uint8))
    np.bitwise_or.at(ends, nodes, (is_last * endings).astype(np.uint8))
    np.bitwise_or.at(allowed, nodes, (is_last * gaps).astype(np.uint16))
    return Table.from_rows(keys, steps=steps, ends=ends, gaps=allowed)


@dataclass(frozen=True)
class Matches:
    """An item a match, in the order of `ids`."""

    ids: np.ndarray  # `first`, and below it MEMBER_BITS of `members`
    keys: np.ndarray  # of the members' STEM, SYMBOL and SPELLING hashes
    first: np.ndarray
    second: np.ndarray
    last: np.ndarray
    members: np.ndarray  # bit i: the item at first + i belongs
    gaps: np.ndarray
    sizes: np.ndarray

    def __len__(self) -> int:
        return len(self.ids)

    def take(self, at: np.ndarray) -> "Matches":
        return Matches(*(column[at] for column in vars(self).values()))

    def have_closer_twins(self, entry_keys: np.ndarray, among: np.ndarray) -> np.ndarray:
        """Whether a match of the same entry shares an edge with each, and has shorter gaps."""
        has_twin = np.zeros(len(self), bool)
        gap_words = (self.last - self.first - self.sizes)[among]
        for edge in (self.first, self.last):
            twins = entry_keys[among] + edge[among].astype(np.uint64)
            order = np.lexsort((gap_words, twins))
            has_twin[among[order[1:]]] |= twins[order[1:]] == twins[order[:-1]]
        return has_twin


@lru_cache(maxsize=4096)
def _offsets(members: int) -> tuple[int, ...]:
    return tuple(bit for bit in range(members.bit_length()) if members >> bit & 1)


def places_of(match_id: int) -> list[int]:
    """The positions of a match's members among the items."""
    first, members = divmod(match_id, 2**MEMBER_BITS)
    return [first + offset for offset in _offsets(members)]


def match(trie: Table, items: Items, word_types: WordTypes, with_patterns: bool) -> Matches:
    hashes = word_types.hashes.take(items.types, axis=0)
    # As signed numbers, keys share one array with positions, and overflow alike.
    letters, weights = hashes.view(np.int64), POSITION_WEIGHTS.view(np.int64)
    reach = _reach(word_types.may_be_in_gap[items.types])
    longest_gap = word_types.habits.longest_gap
    alphabets = hashes[:, [STEM, SYMBOL] if with_patterns else [STEM]]
    nodes = trie.find(alphabets.ravel() * POSITION_WEIGHTS[0])
    opened = np.flatnonzero(trie["steps"][nodes])
    states = np.zeros((len(opened), _ALPHABET + 1), np.int64)
    states[:, _FIRST], states[:, _ALPHABET] = np.divmod(opened, alphabets.shape[1])
    states[:, _LAST], states[:, _MEMBERS] = states[:, _FIRST], 1
    states[:, :3] = letters[states[:, _FIRST]] * weights[0]
    nodes = nodes[opened]
    keys = trie.keys[nodes].view(np.int64)
    passed, passed_nodes = [states[:0]], [nodes[:0]]
    for depth in range(1, MAX_MEMBERS):
        last = states[:, _LAST]
        room = min(longest_gap + depth, MEMBER_BITS - 1) - (last - states[:, _FIRST])
        steps = np.minimum(np.minimum(trie["steps"][nodes], reach[last]), room)
        steps = steps.clip(0, longest_gap + 1)
        source = np.repeat(np.arange(len(steps)), steps)
        if not len(source):
            break
        skipped = np.arange(len(source)) - (steps.cumsum() - steps).take(source)
        at = last[source] + skipped + 1
        keys = keys[source] + letters[at, states[:, _ALPHABET].take(source)] * weights[depth]
        nodes = trie.find(keys.view(np.uint64))
        found = np.flatnonzero(nodes < len(trie))
        states, at, keys, nodes = (
            states.take(source[found], 0),
            at[found],
            keys[found],
            nodes[found],
        )
        states[:, :3] += letters.take(at, 0) * weights[depth]
        states[:, _MEMBERS] |= 1 << at - states[:, _FIRST]
        states[:, _GAPS] |= (skipped[found] > 0) << depth
        states[:, _LAST], states[:, _SIZE] = at, depth + 1
        if depth == 1:
            states[:, _SECOND] = at
        passed.append(states)
        passed_nodes.append(nodes)
    return _complete(trie, items, np.concatenate(passed), np.concatenate(passed_nodes))


def _reach(may_be_in_gap: np.ndarray) -> np.ndarray:
    """How many of the following items could be the next member."""
    positions = np.arange(len(may_be_in_gap))
    barriers = np.where(may_be_in_gap, len(positions), positions)
    next_other = np.minimum.accumulate(barriers[::-1])[::-1]
    return np.append(next_other[1:] - positions[:-1], 0)


def _complete(trie: Table, items: Items, states: np.ndarray, nodes: np.ndarray) -> Matches:
    gaps = states[:, _GAPS]
    is_whole = trie["ends"][nodes] & np.where(gaps > 0, _ENDS_WITH_GAP, _ENDS_UNBROKEN) > 0
    is_whole &= gaps & ~trie["gaps"][nodes] == 0
    if items.opens_line.any():
        lines = items.opens_line.cumsum()
        is_whole &= (states[:, _ALPHABET] == STEM) | (
            lines[states[:, _FIRST]] == lines[states[:, _LAST]]
        )
    whole = np.flatnonzero(is_whole)
    ids = (states[:, _FIRST] << MEMBER_BITS | states[:, _MEMBERS])[whole]
    ids, distinct = np.unique(ids, return_index=True)
    states = states.take(whole[distinct], 0)
    return Matches(ids, states[:, :3].view(np.uint64), *states[:, _FIRST:_ALPHABET].T.copy())
