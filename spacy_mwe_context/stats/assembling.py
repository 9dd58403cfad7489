"""The last task: joining the parts that the workers wrote into the arrays that stay."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from .statistics import COLUMNS


def assemble(
    folder: Path, words: Sequence[Path], candidates: Sequence[Path], blocks: Sequence[Path]
) -> None:
    parts = dict.fromkeys(("word_keys", "word_counts", "word_lengths", "word_text"), words)
    parts |= dict.fromkeys(COLUMNS, candidates) | {"marks": blocks}
    for name, folders in parts.items():
        _join([part / f"{name}.npy" for part in folders], folder / f"{name}.npy")


def _join(parts: Sequence[Path], output: Path) -> None:
    length, dtype = 0, np.dtype(np.uint8)
    for part in parts:
        array = np.load(part, mmap_mode="r")
        length, dtype = length + len(array), np.promote_types(dtype, array.dtype)
    # Written as a stream, since a full disk under a mapped file kills the process.
    with output.open("wb") as file:
        header = {"descr": dtype.str, "fortran_order": False, "shape": (length,)}
        np.lib.format.write_array_header_1_0(file, header)
        for part in parts:
            file.write(np.load(part).astype(dtype).data)
