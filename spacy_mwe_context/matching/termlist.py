"""Proposing matches of entries with the scores they carry, without a trained tagger."""

from collections.abc import Iterator

import numpy as np

from ..common.hashing import Table
from ..languages import Habits
from .arrangements import arrange
from .proposals import Batch, Proposal, Window, passing
from .trie import Matches, build_trie, match
from .wordtypes import STEM


class TermList:
    """An entry matches unbroken, or with a gap where it has a placeholder.

    In a language with free word order, a verb may also stand apart from the rest of its entry.
    """

    def __init__(
        self, entries: Table, habits: Habits, is_certain: bool = False, is_judged: bool = False
    ) -> None:
        """`is_judged` is for a caller that scores the matches itself; see `arrange`."""
        self.entries, self.is_certain = entries, is_certain
        stems, shapes, slots = (entries.column(name) for name in ("stems", "shape", "slots"))
        ways = arrange(stems, shapes, slots, habits, is_judged)
        may_be_unbroken = ~entries["needs_filler"][ways.sources] | ways.is_reordered
        self.trie = build_trie(ways.letters, ways.gaps, ways.widths, may_be_unbroken)
        self.sources = Table.from_rows(ways.keys, row=ways.sources)

    def matches(self, batch: Batch) -> Iterator[tuple[Window, Matches, np.ndarray]]:
        """With the row of each match's entry."""
        for window in batch.windows():
            matches = match(self.trie, window.items, batch.word_types, with_patterns=False)
            yield window, matches, self.sources["row"][self.sources.find(matches.keys[:, STEM])]

    def propose(self, batch: Batch, threshold: float) -> list[Proposal]:
        proposals = []
        for window, matches, rows in self.matches(batch):
            scores = self.entries["score"][rows].astype(np.float32)
            if batch.word_types.habits.has_free_order:
                keys = self.entries["keys"][rows]
                scores[matches.have_closer_twins(keys, np.arange(len(rows)))] = -1
            kept = passing(window, matches, scores, threshold)
            columns = (self.entries[name][rows[kept]] for name in ("kind", "keys", "type"))
            is_certain, omits_articles = (np.full(len(kept), v) for v in (self.is_certain, False))
            proposals += batch.proposals(
                window, matches.take(kept), omits_articles, scores[kept], *columns, is_certain
            )
        return proposals
