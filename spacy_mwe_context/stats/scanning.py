"""Going through the saved text again, to find where given n-grams stand."""

from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np

from ..common.hashing import POSITION_WEIGHTS, Table, hash_words, sequence_keys
from ..text.words import ends_sentence
from .shards import Origin, Shard
from .statistics import SIZES, Statistics

MOST_CONTEXT_TOKENS = 30  # on each side of a concordance line


class Stretch:
    """One shard, with an item a place (see `Layout`)."""

    def __init__(self, shard: Shard, marks: np.ndarray, first_document: int = 0) -> None:
        self.shard, self.layout = shard, shard.layout()
        self.marks = marks  # bit n-1: a significant n-gram starts here
        self.spelling_at = self.layout.spread(
            shard.tokens[self.layout.positions].astype(np.int32), -1
        )
        self.token_at = self.layout.spread(self.layout.positions)
        self._keys = np.append(shard.keys, np.uint64(0))
        self.first_document = first_document
        self._document_starts = np.flatnonzero(shard.starts)

    def documents_at(self, places: np.ndarray) -> np.ndarray:
        """The number of the document at each place. Numbers run from 0 over the whole corpus."""
        within = self._document_starts.searchsorted(self.token_at[places], "right") - 1
        return self.first_document + within

    def origin_of(self, document: int) -> Origin:
        """The id and source of one of this shard's documents. Either may be None."""
        return self._origins[document - self.first_document]

    @cached_property
    def _origins(self) -> list[Origin]:
        return self.shard.origins()

    def windows(self, places: np.ndarray, sizes: np.ndarray, width: int) -> np.ndarray:
        """The spellings of `sizes` words from each place, padded with -1."""
        offsets = np.arange(width)
        spellings = self.spelling_at.take(places[:, None] + offsets, mode="clip")
        return np.where(offsets < sizes[:, None], spellings, -1)

    def keys(self, places: np.ndarray, sizes: np.ndarray) -> np.ndarray:
        """Of the normalised words. No words have the key 0."""
        return sequence_keys(self._keys[self.windows(places, sizes, int(sizes.max(initial=1)))])

    def occurrences(self, wanted: "Wanted") -> tuple[np.ndarray, np.ndarray]:
        """Which of the wanted n-grams occurs at which place."""
        places = np.flatnonzero(np.isin(self._keys, wanted.first_words)[self.spelling_at])
        keys = np.zeros(len(places), np.uint64)
        found = []
        for offset in range(int(wanted.sizes.max(initial=1))):
            spellings = self.spelling_at[places + offset]
            places, keys = places[spellings >= 0], keys[spellings >= 0]
            keys += self._keys[spellings[spellings >= 0]] * POSITION_WEIGHTS[offset]
            rows = wanted.table.find(keys)
            is_wanted = rows < len(wanted.table)
            found.append((wanted.table["index"][rows[is_wanted]], places[is_wanted]))
        indices, places = map(np.concatenate, zip(*found, strict=True))
        return indices, places

    def prefix_sizes(self, places: np.ndarray) -> np.ndarray:
        """Of the longest significant n-gram that ends right before each place, or 0."""
        sizes = np.zeros(len(places), np.intp)
        for size in SIZES:
            sizes[self.marks.take(places - size, mode="clip") >> size - 1 & 1 > 0] = size
        return sizes

    def suffix_sizes(self, places: np.ndarray) -> np.ndarray:
        """Of the longest significant n-gram that starts at each place, or 0."""
        return np.frexp(self.marks[places].astype(np.float32))[1].astype(np.intp)

    @cached_property
    def spellings(self) -> list[str]:
        return self.shard.spellings.tolist()

    def text(self, start: int, end: int) -> str:
        """Of a range of tokens, with a trailing space if the last has one."""
        tokens, spaces = (a[start:end].tolist() for a in (self.shard.tokens, self.shard.spaces))
        pieces = (
            self.spellings[token] + " " * space for token, space in zip(tokens, spaces, strict=True)
        )
        return "".join(pieces)

    def sentences_around(
        self, starts: np.ndarray, ends: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """Widens ranges of tokens to their sentences, as far as a line can show."""
        is_end = np.array([ends_sentence(text) or "\n" in text for text in self.spellings])
        opens = np.append(self.shard.starts, True)
        opens[1:] |= is_end[self.shard.tokens]
        edges = np.flatnonzero(opens)
        before, after = (
            edges[edges.searchsorted(starts, "right") - 1],
            edges[edges.searchsorted(ends)],
        )
        return np.maximum(before, starts - MOST_CONTEXT_TOKENS), np.minimum(
            after, ends + MOST_CONTEXT_TOKENS
        )


class Wanted:
    """Distinct n-grams of normalised words."""

    def __init__(self, ngrams: Sequence[Sequence[str]]) -> None:
        self.sizes = np.array([len(words) for words in ngrams], np.intp)
        hashes = np.zeros((len(ngrams), self.sizes.max(initial=1)), np.uint64)
        is_filled = np.arange(hashes.shape[1]) < self.sizes[:, None]
        hashes[is_filled] = hash_words(word for words in ngrams for word in words)
        self.first_words = hashes[:, 0]
        self.table = Table.from_rows(sequence_keys(hashes), index=np.arange(len(ngrams)))


def stretches(stats: Statistics) -> Iterator[Stretch]:
    start = documents = 0
    for name, places in stats.meta["shards"].items():
        shard = Shard.load(stats.path / name)
        yield Stretch(shard, stats["marks"][start : start + places], documents)
        start += places
        documents += int(shard.starts.sum())
