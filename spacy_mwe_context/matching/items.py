"""Tokens as one row of *items*: words and punctuation, with padding between sentences."""

from dataclasses import dataclass

import numpy as np
from spacy.attrs import DEP, ENT_IOB, ENT_TYPE, HEAD, ORTH, POS, SENT_START, SPACY, TAG

from ..common.hashing import multipliers
from ..text.spellings import PAD, Pieces
from ..text.words import BLANK_LINE, HYPHEN, skipped_tokens
from .wordtypes import TAG_BITS, WordTypes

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
    pieces: np.ndarray  # its position among the batch's pieces, or -1 for padding
    hyphens: np.ndarray  # flags for the hyphens that were skipped beside it
    opens_line: np.ndarray  # capitalised after a line break, as headings and list items are
    syntax: Syntax | None
    row: Pieces

    def __len__(self) -> int:
        return len(self.types)

    def window(self, start: int, stop: int) -> "Items":
        part = slice(start, stop)
        types = self.types[part].copy()
        types[:PADDING] = types[-PADDING:] = PAD
        syntax = self.syntax and Syntax(self.syntax.tags[part], self.syntax.heads[part])
        flags = self.hyphens[part], self.opens_line[part]
        return Items(types, self.pieces[part], *flags, syntax, self.row)

    def first_tokens(self, places: np.ndarray) -> np.ndarray:
        return self.row.first_tokens[self.pieces[places]]

    def last_tokens(self, places: np.ndarray) -> np.ndarray:
        return self.row.last_tokens[self.pieces[places]]

    def places_by_token(self) -> dict[int, list[int]]:
        """The items that start in each token. A token that is skipped has none."""
        filled = np.flatnonzero(self.types != PAD)
        places: dict[int, list[int]] = {}
        for place, token in zip(filled.tolist(), self.first_tokens(filled).tolist(), strict=True):
            places.setdefault(token, []).append(place)
        return places


def lay_out(
    word_types: WordTypes,
    types: np.ndarray,
    spaces: np.ndarray,
    starts: np.ndarray,
    syntax: Syntax | None,
) -> Items:
    """The arrays have an item a token. `starts` is true where a document or sentence starts."""
    row = word_types.cut(types, spaces, starts)
    types, roles = row.types, word_types.roles[row.types]
    is_skipped, is_blank = skipped_tokens(roles, row.spaces, row.starts), roles == BLANK_LINE
    if word_types.habits.fusing:
        fuses = word_types.is_fusing[types[:-1]] & word_types.is_fused_article[types[1:]]
        is_skipped[1:] |= fuses & ~row.starts[1:]
    opens = row.starts.copy()
    opens[0] = True
    opens[1:] |= (word_types.ends_sentence[types] | is_blank)[:-1]
    kept = np.flatnonzero(~(is_skipped | is_blank))
    places = np.arange(len(kept)) + PADDING * opens.cumsum()[kept]
    length = (int(places[-1]) + 1 if len(places) else 0) + PADDING

    def spread(values: np.ndarray, empty: int = 0) -> np.ndarray:
        """From a value a kept piece to a value an item."""
        items = np.full((length, *values.shape[1:]), empty, values.dtype)
        items[places] = values
        return items

    hyphens, opens_line = np.zeros(len(types), np.uint8), np.zeros(len(types), bool)
    if len(kept) < len(types):
        joints = np.flatnonzero(is_skipped & (roles == HYPHEN))
        hyphens[joints + 1] = FOLLOWS_HYPHEN
        hyphens[joints - 1] |= PRECEDES_HYPHEN
        opens_line[1:] = word_types.breaks_line[types[:-1]] & word_types.is_capitalised[types[1:]]
    if syntax:
        tokens, place_of = row.first_tokens[kept], np.zeros(len(syntax.heads), np.intp)
        place_of[tokens] = places
        heads = place_of[tokens + syntax.heads[tokens]] - place_of[tokens]
        syntax = Syntax(spread(syntax.tags[tokens]), spread(heads))
    flags = spread(hyphens[kept]), spread(opens_line[kept])
    return Items(spread(types[kept], PAD), spread(kept, -1), *flags, syntax, row)
