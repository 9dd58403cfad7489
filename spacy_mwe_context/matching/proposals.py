"""The one protocol of every source of matches: given a batch of Docs, propose scored matches."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, pairwise
from typing import Any, NamedTuple, Protocol

import numpy as np
from spacy.attrs import SENT_START
from spacy.tokens import Doc

from ..text.words import HYPHEN, SPACE
from .items import ATTRIBUTES, Items, Syntax, lay_out
from .trie import MEMBER_BITS, Matches, places_of
from .wordtypes import SPELLING, WordTypes

WINDOW_ITEMS = 16_384  # so that memory doesn't grow with a document
WINDOW_MARGIN = 48  # more than a match and its rivals reach
SCORE_DECIMALS = 3


class Proposal(NamedTuple):
    members: Sequence[int]  # positions among the batch's tokens
    places: Sequence[int]  # and among its items
    score: float
    kind: int
    key: int  # of the stems of its entry, or else of its own
    spelling: int  # a key of its words as they are written
    type: int = 0
    is_certain: bool = False  # the user asked for it, so it beats every score
    is_whole: bool = False  # a listed idiom, which beats the expressions within it
    base_form: str = ""  # where its source knows better than the model


class Proposer(Protocol):
    def propose(self, batch: "Batch", threshold: float) -> list[Proposal]:
        """All that score at least the threshold. They may overlap."""


class Window(NamedTuple):
    items: Items
    start: int  # the place of its first item in the batch
    core: range  # the places whose matches it answers for


@dataclass(frozen=True)
class Batch:
    """Some Docs, with at least one token, as one row of tokens and one row of items."""

    word_types: WordTypes
    # An item a token:
    types: np.ndarray
    spaces: np.ndarray  # whether a space follows
    starts: np.ndarray  # whether a document or a sentence starts at it
    syntax: Syntax | None

    @classmethod
    def of(cls, docs: Sequence[Doc], word_types: WordTypes) -> "Batch":
        attributes = np.concatenate([doc.to_array(ATTRIBUTES) for doc in docs])
        starts = attributes[:, ATTRIBUTES.index(SENT_START)] == 1
        starts[[at for at in accumulate(map(len, docs), initial=0) if at < len(starts)]] = True
        stores: list[Any] = list({id(doc.vocab): doc.vocab.strings for doc in docs}.values())

        def spelling_of(key: int) -> str:
            return next(store[key] for store in stores if key in store)

        types = word_types.number(
            attributes[:, 0].tolist(), stores[0].__getitem__ if len(stores) == 1 else spelling_of
        )
        return cls(word_types, types, attributes[:, 1] > 0, starts, Syntax.of(attributes))

    @cached_property
    def items(self) -> Items:
        return lay_out(self.word_types, self.types, self.spaces, self.starts, self.syntax)

    def windows(self) -> Iterator[Window]:
        if len(self.items) <= WINDOW_ITEMS:
            yield Window(self.items, 0, range(WINDOW_ITEMS))
            return
        for core in range(0, len(self.items), WINDOW_ITEMS):
            start, end = max(core - WINDOW_MARGIN, 0), core + WINDOW_ITEMS
            yield Window(self.items.window(start, end + WINDOW_MARGIN), start, range(core, end))

    def proposals(
        self, window: Window, matches: Matches, omits_articles: np.ndarray, *columns: np.ndarray
    ) -> list[Proposal]:
        """`columns` are the score, the kind, the key, and any of the fields after `spelling`."""
        places = [places_of(i) for i in (matches.ids + (window.start << MEMBER_BITS)).tolist()]
        starts = window.items.first_tokens(matches.first)
        ends = window.items.last_tokens(matches.last) + 1
        members: list[Sequence[int]] = list(map(range, starts.tolist(), ends.tolist()))
        for at in np.flatnonzero((ends - starts != matches.sizes) | (matches.gaps > 0)).tolist():
            members[at] = self.members_at(places[at], omits_articles[at])
        lists = [
            column.tolist() for column in (*columns[:3], matches.keys[:, SPELLING], *columns[3:])
        ]
        return list(map(Proposal, members, places, *lists))

    def members_at(self, places: Sequence[int], omits_articles: bool = False) -> list[int]:
        """The tokens of these items, with any skipped hyphen or article between two of them."""
        row, roles = self.items.row, self.word_types.roles
        pieces = [self.items.pieces.item(place) for place in places]
        extents = [(row.first_tokens.item(at), row.last_tokens.item(at) + 1) for at in pieces]
        members = {token for start, end in extents for token in range(start, end)}
        for (before, (_, end)), (place, (start, _)) in pairwise(zip(places, extents, strict=True)):
            for token in range(end, start) if place == before + 1 else ():
                role = roles[self.types[token]]
                if role == HYPHEN or not (omits_articles or role == SPACE):
                    members.add(token)
        return sorted(members)


def passing(window: Window, matches: Matches, scores: np.ndarray, threshold: float) -> np.ndarray:
    """The indices of the window's own matches whose scores, as shown, reach the threshold."""
    kept = np.flatnonzero(scores.astype(float).round(SCORE_DECIMALS) >= threshold)
    firsts = matches.first[kept] + window.start
    return kept[(firsts >= window.core.start) & (firsts < window.core.stop)]
