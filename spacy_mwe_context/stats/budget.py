"""From a memory budget to a number of workers and the size of their tasks."""

import re
from dataclasses import dataclass

import psutil

from ..common.errors import MweError

MB = 2**20
SMALLEST_BUDGET = 256 * MB
PROCESS_BYTES = 130 * MB  # Python with spaCy and numpy
PIECE_BYTES = 100 * MB  # tokenising one piece
TOKENISER_BYTES_PER_WORD = 50  # at worst, in a small corpus, where most chunks are new
BYTES_PER_BLOCK_WORD = 200  # at the peak of the hungriest task

# Small blocks fit the processor's caches, but each range of keys is read from every block's file.
PREFERRED_BLOCK_WORDS = 1_500_000
PREFERRED_MOST_BLOCKS = 500
LARGEST_BLOCK_WORDS = 200_000_000  # rows within a task are numbered in 31 bits

_SIZE = re.compile(r"(\d+(?:\.\d+)?)\s*([kmgt])i?b?", re.IGNORECASE)


def parse_memory(memory: str | None) -> int:
    if not memory:
        return max(psutil.virtual_memory().total // 2, SMALLEST_BUDGET)
    match = _SIZE.fullmatch(str(memory).strip())
    if not match:
        raise MweError(
            f"--memory must be a size with a unit, such as 2GB or 500MB, not '{memory}'."
        )
    size = int(float(match[1]) * 1024 ** ("kmgt".index(match[2].lower()) + 1))
    if size < SMALLEST_BUDGET:
        raise MweError(f"--memory must be at least {SMALLEST_BUDGET // MB}MB, not {memory}.")
    return size


@dataclass(frozen=True)
class Budget:
    workers: int
    bytes_per_worker: int

    @classmethod
    def local(cls, total: int, most_workers: int) -> "Budget":
        """Fewer workers than asked for if the memory is too small for them."""
        workers = min(most_workers, (total - PROCESS_BYTES) // SMALLEST_BUDGET)
        return cls(workers, (total - PROCESS_BYTES) // workers) if workers > 1 else cls(1, total)

    @classmethod
    def cluster(cls, total: int, workers: int) -> "Budget":
        if total // workers < SMALLEST_BUDGET:
            needed = workers * SMALLEST_BUDGET // MB
            raise MweError(
                f"The cluster's {workers} threads need a --memory of at least {needed}MB."
            )
        return cls(workers, total // workers)

    @property
    def tokenizer_cache_bytes(self) -> int:
        return min(self.bytes_per_worker - PROCESS_BYTES - PIECE_BYTES, 1000 * MB)

    @property
    def most_block_words(self) -> int:
        words = (self.bytes_per_worker - PROCESS_BYTES) // BYTES_PER_BLOCK_WORD
        return min(words, LARGEST_BLOCK_WORDS)

    def has_room_to_count_after_tokenising(self, corpus_words: int) -> bool:
        """In the same process, to which the tokeniser never gives its memory back."""
        kept = min(corpus_words * TOKENISER_BYTES_PER_WORD, self.tokenizer_cache_bytes)
        needed = self.block_words(corpus_words) * BYTES_PER_BLOCK_WORD
        return PROCESS_BYTES + PIECE_BYTES + kept + needed <= self.bytes_per_worker

    def block_words(self, corpus_words: int) -> int:
        preferred = max(PREFERRED_BLOCK_WORDS, corpus_words // PREFERRED_MOST_BLOCKS)
        return min(preferred, self.most_block_words)
