"""Choosing among scored matches, so that no word belongs to two expressions."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from .trie import MEMBER_BITS, Matches

_TAKEN = -1


@dataclass(frozen=True)
class Proposals:
    """An item a scored match."""

    ids: np.ndarray
    keys: np.ndarray
    scores: np.ndarray
    kinds: np.ndarray

    @classmethod
    def of(cls, matches: Matches, scores: np.ndarray, kinds: np.ndarray) -> "Proposals":
        return cls(matches.ids, matches.keys, scores, kinds)

    @classmethod
    def joined(cls, parts: Sequence["Proposals"]) -> "Proposals":
        if len(parts) == 1:
            return parts[0]
        return cls(*map(np.concatenate, zip(*(vars(part).values() for part in parts), strict=True)))

    def take(self, at: np.ndarray) -> "Proposals":
        return Proposals(self.ids[at], self.keys[at], self.scores[at], self.kinds[at])


@lru_cache(maxsize=4096)
def _offsets(members: int) -> tuple[int, ...]:
    return tuple(bit for bit in range(members.bit_length()) if members >> bit & 1)


def places_of(match_id: int) -> list[int]:
    first, members = divmod(match_id, 2**MEMBER_BITS)
    return [first + offset for offset in _offsets(members)]


def choose(proposals: Proposals) -> np.ndarray:
    """The indices of the chosen proposals, from left to right.

    The best score goes first, then the most members, then the leftmost. An expression may lie
    within one gap of another, but two never cross.
    """
    order = proposals.ids.argsort(kind="stable")
    if len(order) < 2:
        return order
    firsts, members = np.divmod(proposals.ids[order], 2**MEMBER_BITS)
    reach = np.maximum.accumulate(firsts + np.frexp(members)[1])
    overlaps_earlier = firsts[1:] < reach[:-1]
    if not overlaps_earlier.any():
        return order
    is_chosen = ~(np.append(overlaps_earlier, False) | np.append(False, overlaps_earlier))
    rivals = np.flatnonzero(~is_chosen)
    sizes = np.bitwise_count(members[rivals]).astype(np.int8)
    rivals = rivals[np.lexsort((-sizes, -proposals.scores[order[rivals]]))]
    zones = [0] * int(reach[-1])  # each gap of a chosen expression is a zone of its own
    for rival, match_id in zip(rivals.tolist(), proposals.ids[order[rivals]].tolist(), strict=True):
        is_chosen[rival] = _claim(zones, places_of(match_id))
    return order[is_chosen]


def _claim(zones: list[int], places: list[int]) -> bool:
    zone = zones[places[0]]
    if zone == _TAKEN or [zones[place] for place in places].count(zone) < len(places):
        return False
    for place in range(places[0], places[-1] + 1):
        if place in places:
            zones[place], gap_zone = _TAKEN, place
        elif zones[place] == zone:
            zones[place] = gap_zone
    return True
