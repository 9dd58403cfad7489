"""Choosing among proposals, so that no token belongs to two expressions."""

from collections.abc import Iterator, Sequence

from .proposals import Proposal

_TAKEN = -1


def choose(proposals: Sequence[Proposal]) -> Iterator[tuple[Proposal, bool]]:
    """Each distinct proposal, from left to right, and whether it is chosen.

    What is certain goes first, then the best score, the most words, and the leftmost. An
    expression may lie within one gap of another, but two never cross.
    """
    rivals: list[Proposal] = []
    reach = -1
    for proposal in sorted(proposals, key=lambda proposal: proposal.members[0]):
        if proposal.members[0] > reach and rivals:
            yield from _settled(rivals) if len(rivals) > 1 else [(rivals[0], True)]
            rivals = []
        rivals.append(proposal)
        reach = max(reach, proposal.members[-1])
    yield from _settled(rivals)


def _settled(rivals: list[Proposal]) -> list[tuple[Proposal, bool]]:
    best_at: dict[int, list[Proposal]] = {}
    for proposal in rivals if any(rival.is_whole for rival in rivals) else ():
        best_at.setdefault(proposal.members[0], []).append(proposal)

    def rank(proposal: Proposal) -> tuple:
        members, score = proposal.members, proposal.score
        if proposal.is_whole:
            starting_within = (other for at in members for other in best_at.get(at, ()))
            score = max(o.score for o in starting_within if set(o.members).issubset(members))
        size = len(proposal.places) or len(members)
        return not proposal.is_certain, -score, -size, members[0], list(reversed(members))

    zones: dict[int, int] = {}  # each gap of a chosen expression is a zone of its own
    outcomes: dict[tuple[int, ...], tuple[Proposal, bool]] = {}
    for proposal in sorted(rivals, key=rank):
        if (members := tuple(proposal.members)) not in outcomes:
            outcomes[members] = proposal, _claim(zones, members)
    return [outcomes[members] for members in sorted(outcomes, key=lambda m: (m[0], -m[-1]))]


def _claim(zones: dict[int, int], members: tuple[int, ...]) -> bool:
    zone = zones.get(members[0])
    if zone == _TAKEN or any(zones.get(member) != zone for member in members):
        return False
    for token in range(members[0], members[-1] + 1):
        if token in members:
            zones[token], gap_zone = _TAKEN, token
        elif zones.get(token) == zone:
            zones[token] = gap_zone
    return True
