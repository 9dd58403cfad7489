"""The order of the counting steps, from shards to the finished arrays."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..common.errors import MweError
from .assembling import assemble
from .contexts import Significant, find_contexts, finish_candidates, total_circumfixes
from .folder import discard
from .ngrams import Level, count_longer, count_words, filter_ngrams
from .numbering import Numbering, number_keys, number_words
from .runs import choose_ranges, ranges_from
from .statistics import CANDIDATE_SIZES, SIZES, SizeCounts
from .steps import Steps

MAX_WORDS = 20_000_000_000
MAX_IDS = 2**32 - 1  # so that two of them fit in a key
REPEATED = 2


@dataclass(frozen=True)
class Counted:
    arrays: Path
    sizes: list[SizeCounts]
    shard_places: list[int]


@dataclass(frozen=True)
class Counter:
    steps: Steps
    block_words: int
    min_count: int
    lang: str

    def count(self, shards: Sequence[tuple[Path, int]]) -> Counted:
        """`shards` has the path and the number of words of each."""
        check_limit(sum(words for _, words in shards), MAX_WORDS, "words")
        blocks = _blocks(shards, self.block_words)
        words = self.steps.run("words", count_words, [(block,) for block in blocks])
        tokens = [sum(block["tokens"][size - 1] for block in words.summaries) for size in SIZES]

        levels: list[Level] = []
        types = []
        for size in SIZES:
            step = words
            if size > 1:
                calls = [(block, size, levels[0], levels[-1]) for block in range(len(blocks))]
                step = self.steps.run(f"{size}-grams", count_longer, calls)
            runs = [folder / "run" for folder in step.folders]
            task = number_words if size == 1 else number_keys
            numbering = self._number(f"{size}-gram-totals", task, runs, REPEATED)
            check_limit(numbering.size, MAX_IDS, f"distinct repeated {size}-grams")
            levels.append(Level(step.folders[0].parent, numbering))
            seen_once_unstored = tokens[size - 1] - sum(block["stored"] for block in step.summaries)
            types.append(numbering.distinct + seen_once_unstored)

        means = [-(-total // max(kinds, 1)) for total, kinds in zip(tokens, types, strict=True)]
        significant = self._filter(len(blocks), levels, [max(m, self.min_count) for m in means])
        sizes = [
            SizeCounts(size, tokens[size - 1], types[size - 1], threshold, kept.distinct, kept.size)
            for size, threshold, kept in zip(
                SIZES, significant.thresholds, significant.numberings, strict=True
            )
        ]
        _check_some_survive(sizes)
        arrays = self._describe_candidates(len(blocks), significant)
        return Counted(arrays, sizes, [n for block in words.summaries for n in block["places"]])

    def _filter(self, blocks: int, levels: list[Level], thresholds: list[int]) -> Significant:
        calls = [(block, levels, thresholds) for block in range(blocks)]
        folders = self.steps.run("filters", filter_ngrams, calls).folders
        numberings = [
            self._number(f"significant-{size}", number_keys, [f / str(size) for f in folders], 1)
            for size in SIZES
        ]
        significant = Significant(levels, thresholds, numberings)
        check_limit(significant.context_ids, MAX_IDS, "significant n-grams")
        return significant

    def _describe_candidates(self, block_count: int, significant: Significant) -> Path:
        calls: list[tuple] = [(block, significant) for block in range(block_count)]
        blocks = self.steps.run("contexts", find_contexts, calls).folders
        discard([level.folder for level in significant.levels])
        for numbering in (
            *(lv.numbering for lv in significant.levels[1:]),
            *significant.numberings,
        ):
            discard(numbering.folders)

        runs = [block / "circumfix" for block in blocks]
        ranges = ranges_from(self._first_keys("circumfixes", runs, self.block_words))
        calls = [(runs, keys, self.block_words) for keys in ranges]
        totals = self.steps.run("circumfixes", total_circumfixes, calls).folders
        discard(runs)

        ids = significant.context_ids
        runs = [block / side for block in blocks for side in ("prefix", "suffix")]
        firsts = {key // ids for key in self._first_keys("features", runs, 2 * self.block_words)}
        ranges = ranges_from(sorted(firsts), significant.candidates)
        calls = [(blocks, totals, keys, ids, self.block_words) for keys in ranges]
        parts = self.steps.run("features", finish_candidates, calls).folders
        vocabulary = significant.levels[0].numbering.folders
        return self.steps.run("arrays", assemble, [(vocabulary, parts, blocks)]).folders[0]

    def _number(
        self, name: str, task: Callable[..., Any], runs: list[Path], min_count: int
    ) -> Numbering:
        rows = self.block_words // (4 if task is number_words else 1)
        ranges = ranges_from(self._first_keys(name, runs, rows))
        settings = (min_count, self.lang) if task is number_words else (min_count,)
        step = self.steps.run(name, task, [(runs, keys, *settings) for keys in ranges])
        discard(runs)
        numbered = [part["numbered"] for part in step.summaries]
        distinct = sum(part["distinct"] for part in step.summaries)
        return Numbering(step.folders, numbered, distinct, min_count)

    def _first_keys(self, name: str, runs: list[Path], rows: int) -> list[int]:
        return self.steps.run(f"{name}-ranges", choose_ranges, [(runs, max(rows, 1))]).summaries[0]


def _blocks(shards: Sequence[tuple[Path, int]], block_words: int) -> list[list[Path]]:
    blocks: list[list[Path]] = []
    room = 0
    for path, words in shards:
        if words > room or not blocks:
            blocks.append([])
            room = block_words
        blocks[-1].append(path)
        room -= words
    return blocks


def check_limit(amount: int, limit: int, what: str) -> None:
    if amount > limit:
        raise MweError(f"The corpus has {amount:,} {what}, over the limit of {limit:,}. Split it.")


class NoCandidates(MweError):
    """The corpus is too small, or too repetitive, for any n-gram to pass the filters."""


def _check_some_survive(sizes: Sequence[SizeCounts]) -> None:
    rows = [row for row in sizes if row.size in CANDIDATE_SIZES]
    if not any(row.tokens for row in rows):
        cause = "the corpus has no two words side by side. Check --text-field and --unit"
    elif not any(row.frequent for row in rows):
        cause = (
            f"the frequency filter removed them all, as no pair of words occurs "
            f"{rows[0].threshold} times. Add more text"
            + (", or lower --min-count" if rows[0].threshold > 2 else "")
        )
    elif not any(row.significant for row in rows):
        cause = (
            "the redundancy filter removed them all, as each occurs only inside one longer "
            "n-gram. Add more varied text, or remove repeated documents"
        )
    else:
        return
    raise NoCandidates(f"No candidate is left: {cause}.")
