"""What the text shows of some n-grams: their spellings, acronyms and sentences."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Protocol

import numpy as np

from ..common.hashing import Table, mix
from ..stats.runs import is_first
from ..stats.scanning import Stretch, Wanted, stretches
from ..text.words import HYPHEN
from .acronyms import acronyms_beside
from .phrases import LONGEST_TERM
from .words import Words

IDEAL_SENTENCE_TOKENS = 18

Line = tuple[str, str, str]  # before, the expression, after
Found = tuple[np.ndarray, np.ndarray, np.ndarray]  # which n-gram, at which place, of which size


class Search(Protocol):
    size: int  # how many n-grams it looks for

    def occurrences(self, stretch: Stretch) -> Found: ...


class AsWritten:
    def __init__(self, ngrams: Sequence[Sequence[str]]) -> None:
        self.size, self._wanted = len(ngrams), Wanted(ngrams)

    def occurrences(self, stretch: Stretch) -> Found:
        indices, places = stretch.occurrences(self._wanted)
        return indices, places, self._wanted.sizes[indices]


class InAnyForm:
    def __init__(self, words: Words, keys: np.ndarray) -> None:
        self.size, self._words = len(keys), words
        self._table = Table.from_rows(keys, index=np.arange(len(keys)))

    def occurrences(self, stretch: Stretch) -> Found:
        found = self._words.occurrences(self._words.at_places(stretch), self._table, LONGEST_TERM)
        parts = [(self._table["index"][r], at, np.full(len(at), size)) for size, r, at in found]
        indices, places, sizes = map(np.concatenate, zip(*parts, strict=True))
        return indices, places, sizes


@dataclass(slots=True)
class Variant:
    spellings: list[str]  # of its words
    words: list[int]
    count: int = 0
    inside_segments: int = 0  # where a capital letter says something about the spelling


@dataclass(slots=True)
class Evidence:
    variants: dict[str, Variant] = field(default_factory=dict)
    acronyms: Counter[str] = field(default_factory=Counter)
    lines: list[Line] = field(default_factory=list)
    sources: list[str | None] = field(default_factory=list)  # of the lines

    @property
    def count(self) -> int:
        return sum(variant.count for variant in self.variants.values())


def gather_evidence(words: Words, search: Search, lines: int) -> list[Evidence]:
    """For each n-gram that is searched for, with up to so many concordance lines."""
    evidence = [Evidence() for _ in range(search.size)]
    for stretch in stretches(words.stats):
        indices, places, sizes = found = search.occurrences(stretch)
        if len(indices):
            _add_variants(evidence, stretch, found, words.at_places(stretch))
            _add_lines(evidence, stretch, found, lines)
            for at, acronym in acronyms_beside(stretch, places, sizes, words.habits):
                evidence[indices[at]].acronyms[acronym] += 1
    return evidence


def _add_variants(
    evidence: list[Evidence], stretch: Stretch, found: Found, words: np.ndarray
) -> None:
    indices, places, sizes = found
    starts, ends = stretch.token_at[places], stretch.token_at[places + sizes - 1] + 1
    shard = stretch.shard
    hyphens = np.cumsum(shard.roles[shard.tokens] == HYPHEN)
    spellings = stretch.windows(places, sizes, int(sizes.max(initial=1)))
    keys = mix(*(spellings.T + 1), hyphens[ends - 1] - hyphens[starts], shard.spaces[starts])
    _, examples, groups, counts = np.unique(keys, True, True, True)
    insides = np.bincount(groups, stretch.spelling_at[places - 1] >= 0).astype(int)
    columns = [column[examples] for column in (indices, places, sizes, starts, ends)]
    for index, place, size, start, end, count, inside in zip(
        *(column.tolist() for column in (*columns, counts, insides)), strict=True
    ):
        text, span = " ".join(stretch.text(start, end).split()), slice(place, place + size)
        variants = evidence[index].variants
        if text not in variants:
            spelled = [stretch.spellings[at] for at in stretch.spelling_at[span].tolist()]
            variants[text] = Variant(spelled, words[span].tolist())
        variants[text].count += count
        variants[text].inside_segments += inside


def _add_lines(evidence: list[Evidence], stretch: Stretch, found: Found, most: int) -> None:
    is_needed = np.array([len(known.lines) < most for known in evidence], bool)[found[0]]
    indices, places, sizes = (column[is_needed] for column in found)
    if not len(indices):
        return
    starts, ends = stretch.token_at[places], stretch.token_at[places + sizes - 1] + 1
    lefts, rights = stretch.sentences_around(starts, ends)
    best = lowest_of_each(indices, abs(rights - lefts - IDEAL_SENTENCE_TOKENS), 2 * most)
    columns = (indices, lefts, starts, ends, rights, stretch.documents_at(places))
    for index, left, start, end, right, document in zip(
        *(column[best].tolist() for column in columns), strict=True
    ):
        lines = evidence[index].lines
        if len(lines) < most:
            middle = stretch.text(start, end)
            after = middle[len(middle.rstrip()) :] + stretch.text(end, right)
            line = (
                _one_line(stretch.text(left, start)).lstrip(),
                " ".join(middle.split()),
                _one_line(after).rstrip(),
            )
            if line not in lines:
                lines.append(line)
                evidence[index].sources.append(_source(*stretch.origin_of(document)))


def _source(document_id: str | int | None, source: str | None) -> str | None:
    if document_id is None or str(document_id) in (source or "").split(", "):
        return source
    return f"{source}, id {document_id}" if source else f"id {document_id}"


def _one_line(text: str) -> str:
    return " ".join(f"[{text}]".split())[1:-1]


def lowest_of_each(owners: np.ndarray, ranks: np.ndarray, most: int) -> np.ndarray:
    """The positions of each owner's lowest ranks."""
    order = np.lexsort((ranks, owners))
    positions = np.arange(len(order))
    return order[positions - np.maximum.accumulate(positions * is_first(owners[order])) < most]
