"""The commonest prefixes, suffixes and circumfixes of some n-grams, and a circumfix's infixes."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from ..common.hashing import mix
from ..stats.scanning import Stretch, Wanted, stretches
from ..stats.statistics import CANDIDATE_SIZES, Statistics
from ..text.words import normalise
from .evidence import Search, lowest_of_each

BOUNDARY = "#"
CONTEXTS = ("prefixes", "suffixes", "circumfixes")

Contexts = dict[str, list[tuple[str, int]]]


def gather_contexts(stats: Statistics, search: Search, most: int) -> list[Contexts]:
    """For each n-gram that is searched for, up to so many contexts of each sort, with counts."""
    tallies = {name: _ContextTally() for name in CONTEXTS}
    for number, stretch in enumerate(stretches(stats)):
        indices, places, sizes = search.occurrences(stretch)
        before, after = stretch.prefix_sizes(places), stretch.suffix_sizes(places + sizes)
        keys = stretch.keys(places - before, before), stretch.keys(places + sizes, after)
        examples = np.stack([np.full(len(places), number), places, before, sizes, after], axis=1)
        for name, key in zip(CONTEXTS, (*keys, mix(*keys)), strict=True):
            tallies[name].add(indices, key, examples)
    return _spelled(stats, search.size, {name: t.best(most) for name, t in tallies.items()})


class _ContextTally:
    """Counts contexts by key, and remembers one place where each can be read."""

    def __init__(self) -> None:
        self.parts: list[tuple[np.ndarray, ...]] = []

    def add(self, indices: np.ndarray, keys: np.ndarray, examples: np.ndarray) -> None:
        keys, firsts, counts = np.unique(mix(keys, indices), return_index=True, return_counts=True)
        self.parts.append(
            (keys, counts, np.column_stack([indices, examples])[firsts].astype(np.int32))
        )

    def best(self, most: int) -> np.ndarray:
        """Rows of count, n-gram, shard, place, and the sizes of prefix, n-gram and suffix."""
        keys, counts, examples = map(np.concatenate, zip(*self.parts, strict=True))
        _, firsts, groups = np.unique(keys, return_index=True, return_inverse=True)
        totals = np.bincount(groups, counts).astype(np.int64)
        best = lowest_of_each(examples[firsts, 0], -totals, most)
        return np.column_stack([totals[best], examples[firsts[best]]])


def _spelled(stats: Statistics, size: int, best: dict[str, np.ndarray]) -> list[Contexts]:
    contexts: list[Contexts] = [{name: [] for name in CONTEXTS} for _ in range(size)]
    for number, stretch in enumerate(stretches(stats)):
        for name, rows in best.items():
            for count, index, _, place, before, size, after in rows[rows[:, 2] == number].tolist():
                sides = (
                    _words(stretch, place - before, before),
                    _words(stretch, place + size, after),
                )
                text = dict(zip(CONTEXTS, (*sides, " … ".join(sides)), strict=True))[name]
                contexts[index][name].append((text, count))
    for found in contexts:
        for pairs in found.values():
            pairs.sort(key=lambda pair: (-pair[1], pair[0]))
    return contexts


def _words(stretch: Stretch, place: int, size: int) -> str:
    spellings = stretch.spelling_at[place : place + size].tolist()
    return " ".join(normalise(stretch.spellings[spelling]) for spelling in spellings) or BOUNDARY


def count_infixes(stats: Statistics, prefix: Sequence[str], suffix: Sequence[str]) -> Counter[str]:
    """The candidates with this prefix and this suffix. No words stand for the boundary."""
    prefix_key, suffix_key = (Wanted([side]).table.keys[0] for side in (prefix, suffix))
    infixes: Counter[str] = Counter()
    for stretch in stretches(stats):
        if prefix:
            places = stretch.occurrences(Wanted([prefix]))[1] + len(prefix)
        else:
            places = np.flatnonzero(stretch.marks)
        before = stretch.prefix_sizes(places)
        places = places[stretch.keys(places - before, before) == prefix_key]
        for size in CANDIDATE_SIZES:
            starts = places[stretch.marks[places] >> size - 1 & 1 > 0]
            ends = starts + size
            starts = starts[stretch.keys(ends, stretch.suffix_sizes(ends)) == suffix_key]
            infixes.update(_words(stretch, start, size) for start in starts.tolist())
    return infixes
