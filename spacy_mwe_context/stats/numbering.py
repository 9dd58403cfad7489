"""Adding up each key's count over all blocks, and numbering the keys that are common enough.

Numbers follow the order of the keys, so they don't depend on how the work was divided.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ..common.storage import narrowest
from ..languages import habits_of
from .runs import KeyRange, Rows, concatenate, group, locate, read_range, sums
from .strings import Strings, offsets_of

_ANSWER = np.dtype([("rank", "<u4"), ("count", "<i8")])


@dataclass(frozen=True)
class Numbering:
    """Where the finished answers lie, a folder for each range of keys."""

    folders: Sequence[Path]
    numbered: Sequence[int]  # how many keys of each range got a number
    distinct: int
    min_count: int

    @property
    def size(self) -> int:
        return sum(self.numbered)

    def answers_for(self, block: int) -> tuple[np.ndarray, np.ndarray]:
        """For each row of the block's run: its key's number (or -1), and its total count."""
        parts = []
        for folder in self.folders:
            with (folder / "answers").open("rb") as file:
                file.seek(8 * block)
                start, end = np.frombuffer(file.read(16), "<i8").tolist()
                file.seek(start)
                parts.append(np.frombuffer(file.read(end - start), _ANSWER))
        firsts = np.repeat(offsets_of(self.numbered)[:-1], [len(part) for part in parts])
        counts = np.concatenate([part["count"] for part in parts])
        numbers = firsts + np.concatenate([part["rank"] for part in parts])
        numbers[counts < self.min_count] = -1
        return numbers, counts


def number_keys(folder: Path, runs: Sequence[Path], keys: KeyRange, min_count: int) -> dict:
    return _number(folder, runs, keys, min_count)[0]


def number_words(
    folder: Path, runs: Sequence[Path], keys: KeyRange, min_count: int, lang: str
) -> dict:
    """Also writes this range's part of the vocabulary."""
    summary, words = _number(folder, runs, keys, min_count)
    parts = []
    for run in runs:
        rows, _ = locate(run, keys)
        saved = (np.load(run / f"{name}.npy", mmap_mode="r") for name in ("text", "offsets"))
        parts.append(Strings(*saved).between(rows.start, rows.stop))
    text = Strings.of(
        map(habits_of(lang).normalise, Strings.joined(parts).take(words["row"]).tolist())
    )
    np.save(folder / "word_keys.npy", words["key"])
    np.save(folder / "word_counts.npy", narrowest(words["count"]))
    np.save(folder / "word_lengths.npy", narrowest(np.diff(text.offsets)))
    np.save(folder / "word_text.npy", text.data)
    return summary


def _number(
    folder: Path, runs: Sequence[Path], keys: KeyRange, min_count: int
) -> tuple[dict, Rows]:
    parts = list(read_range(runs, keys))
    offsets = offsets_of([len(part["key"]) for part in parts])
    rows = concatenate(parts)
    del parts
    representatives, groups = group(rows)
    counts = sums(groups, rows["count"], len(representatives))
    is_common = counts >= min_count
    answers = np.empty(len(groups), _ANSWER)
    answers["rank"] = (np.cumsum(is_common) - is_common)[groups]
    answers["count"] = counts[groups]
    with (folder / "answers").open("wb") as file:
        file.write((offsets.nbytes + offsets * _ANSWER.itemsize).astype("<i8").data)
        file.write(answers.data)
    kept = representatives[is_common]
    numbered = {"row": kept, "key": rows["key"][kept], "count": counts[is_common]}
    return {"numbered": len(kept), "distinct": len(counts)}, numbered
