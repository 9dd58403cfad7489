"""Tokens as one row of *items*: words and punctuation, with padding between sentences."""

from dataclasses import dataclass

import numpy as np
from spacy.attrs import DEP, ENT_IOB, ENT_TYPE, HEAD, ORTH, POS, SENT_START, SPACY, TAG

from ..common.hashing import multipliers
from ..text.words import BLANK_LINE, HYPHEN, skipped_tokens
from .wordtypes import PAD, TAG_BITS, WordTypes

ATTRIBUTES = [ORTH, SPACY, SENT_START, HEAD, POS, TAG, DEP, ENT_TYPE, ENT_IOB]
TAG_COLUMNS = ("pos", "tag", "dep", "entity")
PADDING = 2  # as far as the features look beyond a candidate
FOLLOWS_HYPHEN, PRECEDES_HYPHEN = 1, 2

_TAG_WEIGHTS = multipliers("tag", len(TAG_COLUMNS))


@dataclass(frozen=True)
class Syntax:
    """What earlier components have set, with an item a token or an item."""

    tags: np.ndarray  # embedding rows for the TAG_COLUMNS, or 0 where a tag isn't set
    heads: np.ndarray  # how far to the right the head is, or 0

    @classmethod
    def of(cls, attributes: np.ndarray) -> "Syntax | None":
        """From `Doc.to_array(ATTRIBUTES)`."""
        if not attributes[:, 4:].any():
            return None
        tags = attributes[:, 4:8].copy()
        tags[:, -1] += attributes[:, 8]
        rows = (tags * _TAG_WEIGHTS) >> np.uint64(64 - TAG_BITS)
        return cls(rows.astype(np.int16), attributes[:, 3].astype(np.int32))


@dataclass(frozen=True)
class Items:
    # An item an item:
    types: np.ndarray
    tokens: np.ndarray  # its position in the batch, or -1 for padding
    hyphens: np.ndarray  # flags for the hyphens that were skipped beside it
    opens_line: np.ndarray  # capitalised after a line break, as headings and list items are
    syntax: Syntax | None

    def __len__(self) -> int:
        return len(self.types)

    def window(self, start: int, stop: int) -> "Items":
        part = slice(start, stop)
        types = self.types[part].copy()
        types[:PADDING] = types[-PADDING:] = PAD
        syntax = self.syntax and Syntax(self.syntax.tags[part], self.syntax.heads[part])
        return Items(types, self.tokens[part], self.hyphens[part], self.opens_line[part], syntax)


def lay_out(
    word_types: WordTypes,
    types: np.ndarray,
    spaces: np.ndarray,
    starts: np.ndarray,
    syntax: Syntax | None,
) -> Items:
    """The arrays have an item a token. `starts` is true where a document or sentence starts."""
    roles = word_types.roles[types]
    is_skipped, is_blank = skipped_tokens(roles, spaces, starts), roles == BLANK_LINE
    if word_types.corrections.fusing:
        is_skipped[1:] |= (np.diff(word_types.fusion[types]) == -2) & ~starts[1:]
    opens = starts.copy()
    opens[0] = True
    opens[1:] |= (word_types.ends_sentence[types] | is_blank)[:-1]
    tokens = np.flatnonzero(~(is_skipped | is_blank))
    places = np.arange(len(tokens)) + PADDING * opens.cumsum()[tokens]
    length = (int(places[-1]) + 1 if len(places) else 0) + PADDING

    def spread(values: np.ndarray) -> np.ndarray:
        row = np.zeros((length, *values.shape[1:]), values.dtype)
        row[places] = values[tokens]
        return row

    hyphens, opens_line = np.zeros(len(types), np.uint8), np.zeros(len(types), bool)
    if len(tokens) < len(types):
        joints = np.flatnonzero(is_skipped & (roles == HYPHEN))
        hyphens[joints + 1] = FOLLOWS_HYPHEN
        hyphens[joints - 1] |= PRECEDES_HYPHEN
        opens_line[1:] = word_types.breaks_line[types[:-1]] & word_types.is_capitalised[types[1:]]
    positions = np.arange(len(types))
    if syntax:
        place_of = np.zeros(len(types), np.intp)
        place_of[tokens] = places
        syntax = Syntax(spread(syntax.tags), spread(place_of[positions + syntax.heads] - place_of))
    return Items(
        spread(types), spread(positions + 1) - 1, spread(hyphens), spread(opens_line), syntax
    )
