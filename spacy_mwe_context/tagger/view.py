"""What is known of the matches in a row of items. Each thing is looked up when first needed."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..common.hashing import POSITION_WEIGHTS, Table, short_keys
from ..matching.items import FOLLOWS_HYPHEN, PRECEDES_HYPHEN, Items
from ..matching.lexicon import NGRAM_MEASURES, Lexicon
from ..matching.trie import Matches, match
from ..matching.wordtypes import SPELLING, STEM, SYMBOL, WordTypes
from ..text.words import WORD

SLOTS = ("before2", "before", "first", "second", "last", "after", "after2", "gap", "gap_end")
# Where the counts of a `usage` table come from.
SOURCE_NAMES = ("gold", "partly marked", "model-labelled")
SOURCES = GOLD, PARTLY_MARKED, MODEL_LABELLED = range(len(SOURCE_NAMES))
USAGE_MEASURES = ("share marked", "times seen")

_LOG_COUNT = list(NGRAM_MEASURES).index("log count")
_RARE = 57  # as a byte: about 90 occurrences
_MEMBER_SLOTS = slice(SLOTS.index("first"), SLOTS.index("last") + 1)


@dataclass(frozen=True)
class Inventory:
    """What a tagger looks for, and what training told of it."""

    trie: Table
    usage: Table  # how often each entry and pattern was seen and marked, by short key
    variants: Table  # for an entry in another order or without its article: which entry that is


def candidates(inventory: Inventory, items: Items, word_types: WordTypes) -> Matches:
    """Every match of the trie that doesn't cut a hyphenated token, or lie within a plain one."""
    matches = match(inventory.trie, items, word_types, with_patterns=True)
    tokens = items.row.first_tokens
    if not len(matches) or not (tokens[1:] == tokens[:-1]).any():
        return matches
    first, last = items.first_tokens(matches.first), items.last_tokens(matches.last)
    before, after = items.hyphens[matches.first], items.hyphens[matches.last]
    is_cut = (before & FOLLOWS_HYPHEN > 0) & (items.last_tokens(matches.first - 1) == first)
    is_cut |= (after & PRECEDES_HYPHEN > 0) & (items.first_tokens(matches.last + 1) == last)
    return matches.take(~(is_cut | ((first == last) & (after & FOLLOWS_HYPHEN == 0))))


@dataclass
class View:
    """Its arrays have a row a match."""

    matches: Matches
    items: Items
    word_types: WordTypes
    lexicon: Lexicon
    inventory: Inventory

    @cached_property
    def slots(self) -> np.ndarray:
        """Positions of items. Position 0 is padding, and stands for a slot that a match lacks."""
        matches = self.matches
        first, last, members = matches.first, matches.last, matches.members
        gap_start = first + np.frexp(~members & (members + 1))[1] - 1
        gap_end = first + np.frexp(~members & ((1 << last - first) - 1))[1] - 1
        second = matches.second * (matches.sizes > 2)
        around = (first - 2, first - 1, first, second, last, last + 1, last + 2)
        return np.array([*around, gap_start * self.is_gapped, gap_end * self.is_gapped]).T

    def types_at(self, slots: Sequence[str]) -> np.ndarray:
        return self.items.types.take(self.slots[:, [SLOTS.index(slot) for slot in slots]])

    @cached_property
    def item_hashes(self) -> np.ndarray:
        return self.word_types.hashes.take(self.items.types, axis=0)

    @cached_property
    def short_keys(self) -> np.ndarray:
        return short_keys(self.matches.keys)

    @cached_property
    def is_gapped(self) -> np.ndarray:
        return self.matches.gaps > 0

    @cached_property
    def gap_words(self) -> np.ndarray:
        return self.matches.last - self.matches.first + 1 - self.matches.sizes

    @cached_property
    def _variant_rows(self) -> np.ndarray:
        return self.inventory.variants.find(self.matches.keys[:, STEM])

    def variant(self, column: str) -> np.ndarray:
        return self.inventory.variants[column].take(self._variant_rows)

    @cached_property
    def is_variant(self) -> np.ndarray:
        return self._variant_rows < len(self.inventory.variants)

    @cached_property
    def entry_keys(self) -> np.ndarray:
        return np.where(self.is_variant, self.variant("entry"), self.matches.keys[:, STEM])

    @cached_property
    def pool_keys(self) -> np.ndarray:
        """Short keys that are the same for the same words in any order."""
        return np.where(self.is_variant, self.variant("pool"), self.short_keys[:, STEM])

    @cached_property
    def _entry_rows(self) -> np.ndarray:
        return self.lexicon.entries.find(self.entry_keys)

    def entry(self, column: str) -> np.ndarray:
        """0 for a match that is no entry."""
        return self.lexicon.entries[column].take(self._entry_rows)

    @cached_property
    def is_listed(self) -> np.ndarray:
        return self.entry("listed")

    @cached_property
    def is_spelled_as_listed(self) -> np.ndarray:
        return (self.entry("spelling") == self.short_keys[:, SPELLING]) | self._is_other_headword

    @cached_property
    def _is_other_headword(self) -> np.ndarray:
        return self.entry("other_spelling") == self.short_keys[:, SPELLING]

    @cached_property
    def entry_kinds(self) -> np.ndarray:
        other_kinds = self.entry("other_kind") * self._is_other_headword
        return np.where(other_kinds > 0, other_kinds, self.entry("kind"))

    @cached_property
    def is_filled(self) -> np.ndarray:
        """A gap stands where the entry has a placeholder."""
        return ((self.entry("slots") & self.matches.gaps) > 0) & ~self.is_variant

    @cached_property
    def usage_rows(self) -> np.ndarray:
        """A column for the match's words, and one for its pattern."""
        keys = np.stack([self.pool_keys, self.short_keys[:, SYMBOL]], axis=1)
        return self.inventory.usage.find(keys)

    @cached_property
    def usages(self) -> np.ndarray:
        """By words or pattern, and then by measure and source."""
        by_gap = self.inventory.usage["measures"].reshape(-1, len(USAGE_MEASURES) * len(SOURCES))
        return by_gap.take(2 * self.usage_rows + self.is_gapped[:, None], axis=0)

    def usual(self, column: str) -> np.ndarray:
        """The `kind` or `type` that its entry has, or else that training gave it."""
        listed = self.entry_kinds if column == "kind" else self.entry(column)
        of_words, of_pattern = self.inventory.usage[column].take(self.usage_rows).T
        return np.where(listed > 0, listed, np.where(of_words > 0, of_words, of_pattern))

    @cached_property
    def ngram_measures(self) -> np.ndarray:
        """Of the members, and of the pairs of words that cross the two edges."""
        stems, ngrams = self.item_hashes[:, STEM], self.lexicon.ngrams
        pairs = stems[:-1] * POSITION_WEIGHTS[0] + stems[1:] * POSITION_WEIGHTS[1]
        own, pair_rows = (ngrams.find(short_keys(keys)) for keys in (self.entry_keys, pairs))
        rows = [own, pair_rows.take(self.matches.first - 1), pair_rows.take(self.matches.last)]
        return ngrams["measures"].take(np.array(rows).T, axis=0).reshape(len(self.matches), -1)

    @cached_property
    def is_rare_entry(self) -> np.ndarray:
        """Listed, seldom met, and with two content words or a filled placeholder."""
        is_rare = self.is_listed & (self.ngram_measures[:, _LOG_COUNT] < _RARE)
        members = self.items.types.take(self.slots[:, _MEMBER_SLOTS])
        has_content = self.word_types.is_content.take(members).sum(1) > 1
        has_content |= self.is_filled & (self.matches.sizes > 2)
        return is_rare & has_content & (self.is_filled == self.is_gapped) & ~self.is_variant

    def lies_within(self, is_outer: np.ndarray) -> np.ndarray:
        if not is_outer.any():
            return is_outer
        first, last = self.matches.first, self.matches.last
        reach = np.zeros(len(self.items), np.intp)
        np.maximum.at(reach, first[is_outer], last[is_outer])
        return (np.maximum.accumulate(reach)[first] >= last) & ~is_outer

    @cached_property
    def is_within_idiom(self) -> np.ndarray:
        return self.lies_within(self.is_rare_entry & (self.matches.sizes > 2))

    @cached_property
    def has_verb_in_gap(self) -> np.ndarray:
        return self._has_in_gap(self.word_types.is_verb.take(self.items.types))

    @cached_property
    def has_punctuation_in_gap(self) -> np.ndarray:
        return self._has_in_gap(self.word_types.roles.take(self.items.types) != WORD)

    def _has_in_gap(self, is_sought: np.ndarray) -> np.ndarray:
        """`is_sought` has a flag for each item. Members between two gaps count too."""
        totals = is_sought.cumsum()
        start, end = self.slots[:, SLOTS.index("gap")], self.slots[:, SLOTS.index("gap_end")]
        return (totals[end] > totals[start - 1]) & self.is_gapped
