"""Choosing among scored matches, so that no word belongs to two expressions."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from .matching import MEMBER_BITS, Matches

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


def choose(proposals: Proposals, length: int) -> dict[int, list[int]]:
    """The places of the members of each chosen proposal, by its index, from left to right.

    The best score goes first, then the most members, then the leftmost. An expression may lie
    within one gap of another, but two never cross.
    """
    sizes = np.bitwise_count(proposals.ids % 2**MEMBER_BITS).astype(np.int8)
    order = np.lexsort((proposals.ids, -sizes, -proposals.scores))
    zones = [0] * length  # each gap of a chosen expression is a zone of its own
    chosen = {}
    for index, match_id in zip(order.tolist(), proposals.ids[order].tolist(), strict=True):
        places = places_of(match_id)
        zone = zones[places[0]]
        if zone == _TAKEN or [zones[place] for place in places].count(zone) < len(places):
            continue
        for place in range(places[0], places[-1] + 1):
            if place in places:
                zones[place], gap_zone = _TAKEN, place
            elif zones[place] == zone:
                zones[place] = gap_zone
        chosen[index] = places
    return dict(sorted(chosen.items(), key=lambda item: item[1]))
