"""What the text shows of some n-grams: their spelling, sentences and commonest contexts."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from ..common.hashing import mix
from ..stats.runs import is_first
from ..stats.scanning import Stretch, Wanted, stretches
from ..stats.statistics import CANDIDATE_SIZES, Statistics
from ..text.words import HYPHEN, normalise

BOUNDARY = "#"
CONTEXTS = ("prefixes", "suffixes", "circumfixes")
IDEAL_SENTENCE_TOKENS = 18
SEGMENT_OPENER_WEIGHT = 1e-6  # its capital letter says nothing about the spelling

Line = tuple[str, str, str]  # before, the expression, after


@dataclass
class Evidence:
    count: int = 0
    spellings: dict[str, float] = field(default_factory=dict)
    lines: list[Line] = field(default_factory=list)
    contexts: dict[str, list[tuple[str, int]]] = field(default_factory=dict)

    @property
    def spelling(self) -> str:
        return max(sorted(self.spellings, reverse=True), key=self.spellings.__getitem__)


def gather_evidence(
    stats: Statistics, ngrams: Sequence[Sequence[str]], lines: int, contexts: int = 0
) -> list[Evidence]:
    """For each n-gram, up to so many concordance lines and contexts of each sort."""
    wanted = Wanted(ngrams)
    evidence = [Evidence() for _ in ngrams]
    tallies = {name: _ContextTally() for name in CONTEXTS if contexts}
    for number, stretch in enumerate(stretches(stats)):
        indices, places = stretch.occurrences(wanted)
        sizes = wanted.sizes[indices]
        _add_spellings(evidence, stretch, indices, places, sizes)
        _add_lines(evidence, lines, stretch, indices, places, sizes)
        if contexts:
            before, after = stretch.prefix_sizes(places), stretch.suffix_sizes(places + sizes)
            keys = stretch.keys(places - before, before), stretch.keys(places + sizes, after)
            examples = np.stack(
                [np.full(len(places), number), places, before, sizes, after], axis=1
            )
            for name, key in zip(CONTEXTS, (*keys, mix(*keys)), strict=True):
                tallies[name].add(indices, key, examples)
    if contexts:
        _spell_contexts(stats, evidence, {name: t.best(contexts) for name, t in tallies.items()})
    return evidence


def _add_spellings(
    evidence: list[Evidence],
    stretch: Stretch,
    indices: np.ndarray,
    places: np.ndarray,
    sizes: np.ndarray,
) -> None:
    starts, ends = stretch.token_at[places], stretch.token_at[places + sizes - 1] + 1
    shard = stretch.shard
    hyphens = np.cumsum(shard.roles[shard.tokens] == HYPHEN)
    spellings = stretch.windows(places, sizes, int(sizes.max(initial=1))).T + 1
    keys = mix(*spellings, hyphens[ends - 1] - hyphens[starts], shard.spaces[starts])
    _, examples, groups, counts = np.unique(keys, True, True, True)
    weights = np.bincount(
        groups, np.where(stretch.spelling_at[places - 1] < 0, SEGMENT_OPENER_WEIGHT, 1)
    )
    columns = (indices[examples], starts[examples], ends[examples], counts, weights)
    for index, start, end, count, weight in zip(*(c.tolist() for c in columns), strict=True):
        found, text = evidence[index], " ".join(stretch.text(start, end).split())
        found.spellings[text] = found.spellings.get(text, 0) + weight
        found.count += count


def _add_lines(
    evidence: list[Evidence],
    most: int,
    stretch: Stretch,
    indices: np.ndarray,
    places: np.ndarray,
    sizes: np.ndarray,
) -> None:
    is_needed = np.array([len(found.lines) < most for found in evidence], bool)[indices]
    indices, places, sizes = indices[is_needed], places[is_needed], sizes[is_needed]
    if not len(indices):
        return
    starts, ends = stretch.token_at[places], stretch.token_at[places + sizes - 1] + 1
    lefts, rights = stretch.sentences_around(starts, ends)
    best = _firsts(indices, abs(rights - lefts - IDEAL_SENTENCE_TOKENS), 2 * most)
    columns = (column[best].tolist() for column in (indices, lefts, starts, ends, rights))
    for index, left, start, end, right in zip(*columns, strict=True):
        lines = evidence[index].lines
        if len(lines) < most:
            middle = stretch.text(start, end)
            after = middle[len(middle.rstrip()) :] + stretch.text(end, right)
            line = (
                _one_line(stretch.text(left, start)).lstrip(),
                " ".join(middle.split()),
                _one_line(after).rstrip(),
            )
            lines += [line] * (line not in lines)


def _one_line(text: str) -> str:
    return " ".join(f"[{text}]".split())[1:-1]


def _firsts(owners: np.ndarray, ranks: np.ndarray, most: int) -> np.ndarray:
    """The positions of each owner's lowest ranks."""
    order = np.lexsort((ranks, owners))
    positions = np.arange(len(order))
    return order[positions - np.maximum.accumulate(positions * is_first(owners[order])) < most]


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
        best = _firsts(examples[firsts, 0], -totals, most)
        return np.column_stack([totals[best], examples[firsts[best]]])


def _spell_contexts(
    stats: Statistics, evidence: list[Evidence], best: dict[str, np.ndarray]
) -> None:
    for number, stretch in enumerate(stretches(stats)):
        for name, rows in best.items():
            for count, index, _, place, before, size, after in rows[rows[:, 2] == number].tolist():
                sides = (
                    _words(stretch, place - before, before),
                    _words(stretch, place + size, after),
                )
                text = dict(zip(CONTEXTS, (*sides, " … ".join(sides)), strict=True))[name]
                evidence[index].contexts.setdefault(name, []).append((text, count))
    for found in evidence:
        for pairs in found.contexts.values():
            pairs.sort(key=lambda pair: (-pair[1], pair[0]))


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
