"""Cutting annotated text into chunks, and dealing the chunks out into folds."""

from collections.abc import Iterable, Iterator
from itertools import chain, count, islice

from .sentence import Sentence

FOLDS = 5
HELD_OUT = FOLDS - 1  # calibrates the tagger, so the teacher must never see it
CHUNK_SENTENCES = 25  # neighbours stay together, since they repeat each other's expressions


def chunks_by_fold(sentences: Iterable[Sentence]) -> Iterator[tuple[int, list[Sentence]]]:
    """A short file gets shorter chunks, so that every fold has some of it."""
    rest = iter(sentences)
    first = list(islice(rest, 2 * FOLDS * CHUNK_SENTENCES))
    size = max(1, len(first) // (2 * FOLDS))
    rest = chain(first, rest)
    for index in count():
        chunk = list(islice(rest, size))
        if not chunk:
            return
        yield index % FOLDS, chunk
