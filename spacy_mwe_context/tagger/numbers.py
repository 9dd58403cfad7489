"""The numbers that the network sees of a match, each a byte with a name.

A model lists the names that it was trained on. So a released name never changes its meaning, and
a better feature gets a new one.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from ..common.errors import MweError
from ..matching.lexicon import NGRAM_MEASURES
from ..text.sentence import KINDS, TYPES
from .view import SLOTS, SOURCE_NAMES, SOURCES, USAGE_MEASURES, View

# Set only in training, so that the habits of a partly marked file needn't become the model's.
PARTLY_MARKED_FILE = "in a partly marked file"
YES = np.uint8(255)

_LINKED = ("before", "first", "second", "last", "after")
_LISTED_STRENGTH = np.uint8(80)
_SIZES = ("0 words", "1 word", "2 words", "3 words", "4 words", "5 words", "6 words or more")
_GAPS = (*(f"gap of {n}" for n in range(5)), "gap of 5 to 7", "gap of 8 or more")


class Group(NamedTuple):
    """Numbers that are worked out together. `compute` gives a row a match."""

    names: tuple[str, ...]
    compute: Callable[[View], np.ndarray]


def _flags(flags: dict[str, Callable[[View], np.ndarray]]) -> Group:
    return Group(tuple(flags), lambda view: np.array([f(view) for f in flags.values()]).T * YES)


def _one_hot(names: Sequence[str], index_of: Callable[[View], np.ndarray], skipped: int) -> Group:
    rows = YES * np.eye(len(names), dtype=np.uint8)[:, skipped:]
    return Group(tuple(names[skipped:]), lambda view: rows.take(index_of(view), axis=0))


def _rivals(view: View) -> np.ndarray:
    """The strongest matches that share an edge word with each."""
    first, last = view.matches.first, view.matches.last
    shares = view.usages[:, 0, : len(SOURCES)]
    strength = np.maximum(shares.max(1), view.is_listed * _LISTED_STRENGTH)
    starting, ending = np.zeros((2, len(view.items)), np.uint8)
    np.maximum.at(starting, first, strength)
    np.maximum.at(ending, last, strength)
    same_edge = starting[first] - strength, ending[last] - strength
    return np.array([*same_edge, starting[last], ending[first]]).T


def _links(view: View) -> np.ndarray:
    if view.items.syntax is None:
        return np.zeros((len(view.matches), len(_LINKED) ** 2), np.uint8)
    places = view.slots[:, [SLOTS.index(slot) for slot in _LINKED]]
    offsets = view.items.syntax.heads[places]
    links = ((places + offsets)[:, :, None] == places[:, None, :]).reshape(len(places), -1)
    links[:, :: len(_LINKED) + 1] = offsets > 0
    return (links & np.repeat(offsets != 0, len(_LINKED), axis=1)) * YES


def _has_closer_twin(view: View) -> np.ndarray:
    is_known = view.is_listed | (view.usage_rows[:, 0] < len(view.inventory.usage))
    return view.matches.have_closer_twins(view.entry_keys, np.flatnonzero(is_known))


GROUPS = (
    _flags(
        {
            PARTLY_MARKED_FILE: lambda view: np.zeros(len(view.matches), bool),
            "listed": lambda view: view.is_listed,
            "spelled as listed": lambda view: view.is_spelled_as_listed,
            "fills a placeholder": lambda view: view.is_filled,
            "rare entry": lambda view: view.is_rare_entry,
            "within a rare entry": lambda view: view.is_within_idiom,
            "lacks its filler": lambda view: view.entry("needs_filler") & ~view.is_gapped,
            "several gaps": lambda view: view.matches.gaps & (view.matches.gaps - 1) > 0,
        }
    ),
    Group(
        ("entry's score",),
        lambda view: (255 * view.entry("score").astype(np.float32)).astype(np.uint8)[:, None],
    ),
    Group(
        tuple(
            f"{unit}: {measure} in {source} text"
            for unit in ("words", "pattern")
            for measure in USAGE_MEASURES
            for source in SOURCE_NAMES
        ),
        lambda view: view.usages.reshape(len(view.matches), -1),
    ),
    Group(
        tuple(
            f"{ngram}: {measure}"
            for ngram in ("members", "pair across the start", "pair across the end")
            for measure in NGRAM_MEASURES
        ),
        lambda view: view.ngram_measures,
    ),
    Group(
        tuple(
            f"rival that {how}"
            for how in ("starts alike", "ends alike", "starts at its end", "ends at its start")
        ),
        _rivals,
    ),
    _one_hot([f"listed as {kind}" for kind in KINDS], lambda view: view.entry_kinds, 1),
    _one_hot(
        [f"usually marked {kind}" for kind in KINDS],
        lambda view: view.inventory.usage["kind"].take(view.usage_rows[:, 0]),
        1,
    ),
    _one_hot(_SIZES, lambda view: np.minimum(view.matches.sizes, len(_SIZES) - 1), 2),
    _one_hot(_GAPS, lambda view: np.minimum(view.gap_words, 5) + (view.gap_words > 7), 0),
    Group(
        tuple(
            f"head of {slot} " + ("lies to the right" if slot == head else f"is {head}")
            for slot in _LINKED
            for head in _LINKED
        ),
        _links,
    ),
    _one_hot([f"listed as {type_}" for type_ in TYPES], lambda view: view.entry("type"), 1),
    _flags(
        {
            "listed more than once": lambda view: view.entry("listings") > 1,
            "reordered": lambda view: view.variant("is_reordered"),
            "lacks its determiner": lambda view: view.variant("lacks_determiner"),
            "has a closer twin": _has_closer_twin,
            "verb in its gap": lambda view: view.has_verb_in_gap,
            "punctuation in its gap": lambda view: view.has_punctuation_in_gap,
        }
    ),
)
NAMES = tuple(name for group in GROUPS for name in group.names)


class Numbers:
    """Works out the groups that hold the given names."""

    def __init__(self, names: Sequence[str]) -> None:
        if unknown := [name for name in names if name not in NAMES]:
            raise MweError(
                f"The model needs the feature '{unknown[0]}'. Upgrade spacy-mwe-context."
            )
        self._groups = [group for group in GROUPS if not set(names).isdisjoint(group.names)]
        self.names = [name for group in self._groups for name in group.names]
        self._columns = [self.names.index(name) for name in names]

    def __call__(self, view: View) -> np.ndarray:
        """A row a match, and a column for each of `self.names`."""
        return np.concatenate([group.compute(view) for group in self._groups], axis=1)

    def aligned(self, weights: np.ndarray) -> np.ndarray:
        """From a row for each given name to a row a column. Other columns get no weight."""
        rows = np.zeros((len(self.names), *weights.shape[1:]), weights.dtype)
        rows[self._columns] = weights
        return rows
