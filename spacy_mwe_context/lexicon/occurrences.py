"""Finding sequences of stems in a stretch of text."""

from collections.abc import Iterator

import numpy as np

from ..common.hashing import POSITION_WEIGHTS, Table

Occurrences = tuple[int, np.ndarray, np.ndarray]  # a size, rows of a table of keys, and places


def occurrences(stems: np.ndarray, keys: Table, sizes: range) -> Iterator[Occurrences]:
    """`stems` has the hash of the stem at each place, and 0 where no sequence goes on."""
    places = np.flatnonzero(stems)
    running = np.zeros(len(places), np.uint64)
    for size in range(1, sizes.stop):
        following = stems[places + size - 1]
        goes_on = following != 0
        places = places[goes_on]
        running = running[goes_on] + following[goes_on] * POSITION_WEIGHTS[size - 1]
        if size in sizes:
            rows = keys.find(running)
            found = np.flatnonzero(rows < len(keys))
            yield size, rows[found], places[found]
