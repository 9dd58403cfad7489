"""Which entries and patterns the tagger looks for, and how often each was marked in training.

Whatever is counted here is counted by fold. A training chunk is shown only what the *other* folds
tell, since the network would otherwise trust the counts far more than new text deserves.
"""

from collections.abc import Sequence

import numpy as np

from ..common.hashing import Table, sequence_keys, short_keys
from ..matching.lexicon import Lexicon
from ..matching.trie import ANY_GAPS, USUAL_GAP, build_trie, match
from ..matching.wordtypes import STEM, SYMBOL, WordTypes
from ..tagger.view import SOURCES, Inventory
from ..text.sentence import KINDS, TYPES
from .examples import Chunk
from .marks import Marks
from .sequences import Marked, all_sequences

# A mark from each source has this weight, and an entry or a pattern must reach the least one.
MARK_WEIGHTS = np.array([1, 0.5, 0.5])
LEAST_WEIGHT = 1
LEAST_PATTERN_PRECISION = 0.006
LONGEST_GAPPED_PATTERN = 3
MOST_SEEN = 5_000  # the count that fills a byte of `usage`


class Tally:
    """Its arrays have an item a sequence of `table`, or, with `mark_` in their name, a mark."""

    def __init__(
        self,
        chunks: Sequence[Chunk],
        marks: Sequence[Marks],
        word_types: WordTypes,
        lexicon: Lexicon,
    ) -> None:
        self.marked = marked = Marked.of(chunks, marks, word_types)
        self.table = table = all_sequences(lexicon.entries, marked, word_types)
        self.longest_gap = word_types.habits.longest_gap
        self.pools = table.find(table["pool"])
        self.pools[-1] = len(table)
        self.mark_sequences, self.mark_patterns = (
            table.find(sequence_keys(marked.letters(word_types, alphabet)))
            for alphabet in (STEM, SYMBOL)
        )
        self.mark_pools = self.pools[self.mark_sequences]
        self.mark_is_gapped = (marked.gaps > 0) * 1
        self.mark_folds = np.array([chunk.fold for chunk in chunks])[marked.chunks]
        self.mark_files = np.array([chunk.file for chunk in chunks])[marked.chunks]
        self.is_pattern = np.zeros(len(table), bool)
        self.is_pattern[self.mark_patterns] = True
        self.is_pattern &= ~table.column("in_lexicon")
        self.is_pattern[self.mark_sequences] = False
        self._count_occurrences(chunks, marks, word_types)

    def _count_occurrences(
        self, chunks: Sequence[Chunk], marks: Sequence[Marks], word_types: WordTypes
    ) -> None:
        gaps, widths = self._gaps(np.ones(len(self.mark_folds), bool))
        everything = np.ones(len(self.table), bool)
        trie = build_trie(self.table.column("letters"), gaps, widths, everything)
        found: dict[tuple[int, int], list[np.ndarray]] = {}
        for chunk, own in zip(chunks, marks, strict=True):
            matches = match(trie, chunk.batch(word_types).items, word_types, with_patterns=True)
            rows = self.pools[self.table.find(matches.keys[:, [STEM, SYMBOL]])]
            is_counted = rows < len(self.table)
            is_counted[:, 0] &= ~np.isnan(own.judge(matches)[0])
            is_counted[:, 1] &= ~own.is_spot_checked[matches.first]
            cells = (2 * rows + (matches.gaps > 0)[:, None])[is_counted]
            found.setdefault((chunk.file, chunk.fold), []).append(cells.astype(np.int32))
        self.seen_cells = {
            part: np.unique(np.concatenate(cells), return_counts=True)
            for part, cells in found.items()
        }

    def _gaps(self, is_used: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Where each sequence may have gaps, and how wide: as its language allows, or as marked."""
        gaps, widths = self.table.column("gaps").copy(), self.table.column("widths").copy()
        is_verb, mark_gaps = self.marked.is_verb, self.marked.gaps
        sequences = self.mark_sequences[is_used]
        np.bitwise_or.at(gaps, sequences, np.where(is_verb, ANY_GAPS, mark_gaps)[is_used])
        np.maximum.at(widths, sequences, np.where(is_verb, self.longest_gap, USUAL_GAP)[is_used])
        is_used = is_used & ((self.marked.types >= 0).sum(1) <= LONGEST_GAPPED_PATTERN)
        np.bitwise_or.at(gaps, self.mark_patterns[is_used], mark_gaps[is_used])
        return gaps, np.where(self.is_pattern, USUAL_GAP, widths)

    def inventory(self, sources: np.ndarray, without_fold: int | None) -> Inventory:
        """`sources` has an item a file."""
        is_used, mark_sources = self.mark_folds != without_fold, sources[self.mark_files]
        is_whole = is_used & ~self.marked.is_spot_checked
        # By sequence, then by whether there was a gap, then by source.
        seen, marked = np.zeros((2, len(self.table), 2, len(SOURCES)), np.float32)
        for (file, fold), (cells, counts) in self.seen_cells.items():
            if fold != without_fold:
                seen.reshape(-1, len(SOURCES))[cells, sources[file]] += counts
        np.add.at(marked, (self.mark_pools, self.mark_is_gapped, mark_sources), is_used)
        np.add.at(marked, (self.mark_patterns, self.mark_is_gapped, mark_sources), is_whole)

        is_entry = self.table.column("in_lexicon") | (marked.sum(1) @ MARK_WEIGHTS >= LEAST_WEIGHT)
        is_entry = is_entry[self.pools[:-1]] & ~self.is_pattern | self.table.column("in_lexicon")
        is_useful = self._useful_patterns(is_whole, mark_sources, seen)
        gaps, widths = self._gaps(is_used)
        gaps *= is_entry | is_useful[:, 1]
        sought = np.flatnonzero(is_entry | is_useful.any(1))
        may_be_unbroken = is_entry | is_useful[:, 0]
        trie = build_trie(
            self.table["letters"][sought], gaps[sought], widths[sought], may_be_unbroken[sought]
        )

        has_usage = np.where(self.is_pattern, marked.sum((1, 2)) > 1, is_entry & seen.any((1, 2)))
        omits = is_used * self.marked.rows["omits_article"]
        omissions = np.bincount(self.mark_pools, omits, len(self.table))
        usage = Table.from_rows(
            short_keys(self.table.column("keys")[has_usage]),
            measures=_usage_bytes(seen[has_usage], marked[has_usage]),
            omits_article=(2 * omissions > marked[:, 0].sum(1))[has_usage],
            kind=self._usual("kind", len(KINDS), is_whole)[has_usage],
            type=self._usual("type", len(TYPES), is_whole)[has_usage],
        )
        return Inventory(trie, usage, self._variants(is_entry))

    def _variants(self, is_entry: np.ndarray) -> Table:
        table = self.table.where(is_entry & (self.table["entry"] != self.table["keys"])[:-1])
        columns = {
            name: table[name] for name in ("keys", "entry", "is_reordered", "lacks_determiner")
        }
        return Table(columns | {"pool": short_keys(table["pool"])})

    def _useful_patterns(
        self, is_used: np.ndarray, mark_sources: np.ndarray, seen: np.ndarray
    ) -> np.ndarray:
        """Unbroken and with a gap: those that find enough expressions that no entry would."""
        folds_of_entry = np.zeros(len(self.table), np.uint8)
        fold_bits = (1 << self.mark_folds).astype(np.uint8)
        np.bitwise_or.at(folds_of_entry, self.mark_pools[is_used], fold_bits[is_used])
        is_novel = is_used & ~self.table["in_lexicon"][self.mark_sequences]
        is_novel &= folds_of_entry[self.mark_pools] == fold_bits
        novel = np.zeros_like(seen)
        np.add.at(novel, (self.mark_patterns, self.mark_is_gapped, mark_sources), is_novel)
        is_precise = novel >= LEAST_PATTERN_PRECISION * seen
        return (novel * is_precise) @ MARK_WEIGHTS >= LEAST_WEIGHT

    def _usual(self, column: str, choices: int, is_used: np.ndarray) -> np.ndarray:
        votes = np.zeros((len(self.table), choices), np.int32)
        for rows in (self.mark_pools, self.mark_patterns):
            np.add.at(votes, (rows, self.marked.rows[column]), is_used)
        return votes.argmax(1).astype(np.uint8)


def _usage_bytes(seen: np.ndarray, marked: np.ndarray) -> np.ndarray:
    shares = np.sqrt(np.minimum(marked / (seen + 0.5), 1))
    amounts = np.sqrt(np.minimum(np.log1p(seen) / np.log1p(MOST_SEEN), 1))
    return (31 * np.concatenate([shares, amounts], axis=2)).round().astype(np.uint8) * 8
