"""The lexicon that a model carries: scored entries, and a little about common n-grams."""

from dataclasses import dataclass

import numpy as np

from ..common.hashing import Table

# What the `ngrams` table has for each n-gram, a byte each, and what its greatest value stands for.
NGRAM_MEASURES = {
    "score": 1.0,  # its square root, since most are small
    "log count": 20.0,
    "cohesion": 1.0,
    "capitalised": 1.0,
    "log reference count": 20.0,
}


@dataclass(frozen=True)
class Lexicon:
    entries: Table
    ngrams: Table  # by short stem key; its column `measures` has the bytes
    inflecting_edges: np.ndarray  # for each kind, whether its first and its last word inflect
    reference_words: int  # the size of the corpus behind the reference counts

    @property
    def known(self) -> Table:
        return self.entries.where(self.entries.column("listed"))


def measure_bytes(measures: dict[str, np.ndarray]) -> np.ndarray:
    columns = [np.clip(measures[name] / top, 0, 1) for name, top in NGRAM_MEASURES.items()]
    # 64 levels are enough, and compress better than 256.
    return np.stack([(63 * column).round().astype(np.uint8) * 4 for column in columns], axis=1)


def measure_of(ngrams: Table, rows: np.ndarray, name: str) -> np.ndarray:
    column = ngrams["measures"][rows, list(NGRAM_MEASURES).index(name)]
    return column * np.float32(NGRAM_MEASURES[name] / 252)
