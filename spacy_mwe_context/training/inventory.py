"""Which entries and patterns the tagger looks for, and how often each was marked in training.

Whatever is counted here is counted by fold. A training chunk is shown only what the *other* folds
tell, since the network would otherwise trust the counts far more than new text deserves.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..common.hashing import MAX_MEMBERS, Table, sequence_keys, short_keys
from ..matching.choosing import places_of
from ..matching.lexicon import Lexicon
from ..matching.trie import ANY_GAPS, build_trie, match
from ..matching.wordtypes import STEM, SYMBOL, WordTypes
from ..tagger.features import SOURCES
from ..text.sentence import KINDS, UNKNOWN_KIND
from .examples import Chunk
from .folds import FOLDS

# A mark from each source has this weight, and an entry or a pattern must reach the least one.
MARK_WEIGHTS = np.array([1, 0.5, 0.5])
LEAST_WEIGHT = 1
LEAST_PATTERN_PRECISION = 0.006
LONGEST_GAPPED_PATTERN = 3
MOST_SEEN = 5_000


@dataclass(frozen=True)
class Inventory:
    trie: Table
    usage: Table


class Tally:
    """An item a sequence, in the order of keys: the lexicon's entries, and all that was marked."""

    def __init__(self, chunks: Sequence[Chunk], word_types: WordTypes, lexicon: Lexicon) -> None:
        letters, gaps, self.mark_kinds, self.mark_chunks = _marks(chunks, word_types)
        self.mark_is_gapped = (gaps > 0) * 1
        entries = lexicon.entries
        every = np.concatenate(
            [letters[:, :, STEM], letters[:, :, SYMBOL], entries.column("stems")]
        )
        self.table = Table.from_rows(sequence_keys(every), letters=every)
        self.marked_entries, self.marked_patterns = (
            self.table.find(sequence_keys(letters[:, :, alphabet])) for alphabet in (STEM, SYMBOL)
        )
        self.mark_gaps = gaps
        self.mark_omits_skipped = np.concatenate([chunk.omits_skipped for chunk in chunks])
        self.mark_folds = np.array([chunk.fold for chunk in chunks])[self.mark_chunks]
        self.files = np.array([chunk.file for chunk in chunks])
        rows = self.table.find(entries.column("keys"))
        self.in_lexicon, self.is_pattern = np.zeros((2, len(self.table)), bool)
        self.in_lexicon[rows] = self.is_pattern[self.marked_patterns] = True
        self.lexicon_gaps = np.zeros(len(self.table), np.int64)
        self.lexicon_gaps[rows] = np.where(_is_verbal(entries), ANY_GAPS, entries.column("slots"))
        self._count_occurrences(chunks, word_types)

    def _count_occurrences(self, chunks: Sequence[Chunk], word_types: WordTypes) -> None:
        is_mark = np.ones(len(self.mark_gaps), bool)
        trie = build_trie(
            self.table.column("letters"), self._gaps(is_mark), np.ones(len(self.table), bool)
        )
        found: dict[tuple[int, int], list[np.ndarray]] = {}
        for chunk in chunks:
            matches = match(trie, chunk.items(word_types, None), word_types, with_patterns=True)
            rows = self.table.find(matches.keys[:, [STEM, SYMBOL]])
            cells = (2 * rows + (matches.gaps > 0)[:, None])[rows < len(self.table)]
            found.setdefault((chunk.file, chunk.fold), []).append(cells.astype(np.int32))
        self.seen_cells = {
            part: np.unique(np.concatenate(cells), return_counts=True)
            for part, cells in found.items()
        }

    def _gaps(self, is_used: np.ndarray) -> np.ndarray:
        gaps = self.lexicon_gaps.copy()
        is_verb = self.mark_kinds == KINDS.index("VERB")
        entry_gaps = np.where(is_verb, ANY_GAPS, self.mark_gaps)
        np.bitwise_or.at(gaps, self.marked_entries[is_used], entry_gaps[is_used])
        sizes = np.count_nonzero(self.table["letters"], axis=1)[self.marked_patterns]
        is_used = is_used & (sizes <= LONGEST_GAPPED_PATTERN)
        np.bitwise_or.at(gaps, self.marked_patterns[is_used], self.mark_gaps[is_used])
        return gaps

    def inventory(self, sources: np.ndarray, without_fold: int | None) -> Inventory:
        """`sources` has an item a file."""
        is_used = self.mark_folds != without_fold
        mark_sources = sources[self.files[self.mark_chunks]]
        # By sequence, then by whether there was a gap, then by source.
        seen, marked = np.zeros((2, len(self.table), 2, len(SOURCES)), np.float32)
        for (file, fold), (cells, counts) in self.seen_cells.items():
            if fold != without_fold:
                seen.reshape(-1, len(SOURCES))[cells, sources[file]] += counts
        for rows in (self.marked_entries, self.marked_patterns):
            np.add.at(marked, (rows, self.mark_is_gapped, mark_sources), is_used)

        is_entry = self.in_lexicon | (
            ~self.is_pattern & (marked.sum(1) @ MARK_WEIGHTS >= LEAST_WEIGHT)
        )
        is_useful = self._useful_patterns(is_used, mark_sources, seen)
        gaps = self._gaps(is_used) * (is_entry | is_useful[:, 1])
        is_sought = is_entry | is_useful.any(1)
        may_be_unbroken = is_entry | is_useful[:, 0]
        letters = self.table.column("letters")
        trie = build_trie(letters[is_sought], gaps[is_sought], may_be_unbroken[is_sought])

        has_usage = np.where(self.is_pattern, marked.sum((1, 2)) > 1, is_entry & seen.any((1, 2)))
        omissions = np.bincount(
            self.marked_entries, is_used * self.mark_omits_skipped, len(self.table)
        )
        usage = Table.from_rows(
            short_keys(self.table.column("keys")[has_usage]),
            measures=_usage_bytes(seen[has_usage], marked[has_usage]),
            omits_article=(2 * omissions > marked[:, 0].sum(1))[has_usage],
            kind=self._usual_kinds(is_used)[has_usage],
        )
        return Inventory(trie, usage)

    def _useful_patterns(
        self, is_used: np.ndarray, mark_sources: np.ndarray, seen: np.ndarray
    ) -> np.ndarray:
        """Unbroken and with a gap: those that find enough expressions that no entry would."""
        folds_of_entry = np.zeros(len(self.table), np.uint8)
        fold_bits = (1 << self.mark_folds).astype(np.uint8)
        np.bitwise_or.at(folds_of_entry, self.marked_entries[is_used], fold_bits[is_used])
        is_novel = is_used & ~self.in_lexicon[self.marked_entries]
        is_novel &= folds_of_entry[self.marked_entries] == fold_bits
        novel = np.zeros_like(seen)
        np.add.at(novel, (self.marked_patterns, self.mark_is_gapped, mark_sources), is_novel)
        is_precise = novel >= LEAST_PATTERN_PRECISION * seen
        return (novel * is_precise) @ MARK_WEIGHTS >= LEAST_WEIGHT

    def _usual_kinds(self, is_used: np.ndarray) -> np.ndarray:
        votes = np.zeros((len(self.table), len(KINDS)), np.int32)
        for rows in (self.marked_entries, self.marked_patterns):
            np.add.at(votes, (rows, self.mark_kinds), is_used)
        return votes.argmax(1).astype(np.uint8)

    def inventories(self, sources: np.ndarray) -> list[Inventory]:
        return [self.inventory(sources, without_fold=fold) for fold in range(FOLDS)]


def _marks(chunks: Sequence[Chunk], word_types: WordTypes) -> tuple[np.ndarray, ...]:
    """For each marked expression: its members' hashes, its gaps, its kind and its chunk."""
    counts = [len(chunk.ids) for chunk in chunks]
    letters = np.zeros((sum(counts), MAX_MEMBERS, 2), np.uint64)
    gaps: list[int] = []
    for chunk in chunks:
        types = chunk.items(word_types, None).types
        hashes = word_types.hashes[types][:, [STEM, SYMBOL]]
        for places in map(places_of, chunk.ids.tolist()):
            letters[len(gaps), : len(places)] = hashes[places]
            gaps.append(sum(1 << i for i in range(1, len(places)) if places[i] > places[i - 1] + 1))
    kinds = np.concatenate([chunk.kinds for chunk in chunks])
    return letters, np.array(gaps, np.int64), kinds, np.repeat(np.arange(len(chunks)), counts)


def _is_verbal(entries: Table) -> np.ndarray:
    """A verb, or an idiom of unknown kind that begins with a word that verbs begin with."""
    kinds, first_stems = entries.column("kind"), entries.column("stems")[:, 0]
    is_verb = kinds == KINDS.index("VERB")
    verbs = first_stems[is_verb & entries.column("listed")]
    return is_verb | ((kinds == KINDS.index(UNKNOWN_KIND)) & np.isin(first_stems, verbs))


def _usage_bytes(seen: np.ndarray, marked: np.ndarray) -> np.ndarray:
    shares = np.sqrt(np.minimum(marked / (seen + 0.5), 1))
    amounts = np.sqrt(np.minimum(np.log1p(seen) / np.log1p(MOST_SEEN), 1))
    return (31 * np.concatenate([shares, amounts], axis=2)).round().astype(np.uint8) * 8
