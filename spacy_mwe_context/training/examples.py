"""Annotated sentences as arrays, a chunk at a time, small enough to keep millions of words."""

import sys
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np
from spacy.attrs import POS
from spacy.language import Language
from spacy.parts_of_speech import NAMES

from ..matching.items import ATTRIBUTES, Syntax
from ..matching.proposals import Batch
from ..matching.wordtypes import WordTypes
from ..text.folds import chunks_by_fold
from ..text.sentence import Expression, Sentence
from ..text.spans import doc_of

MOST_PARSED_CHUNKS = 600  # of each file: parsing takes far longer than learning


@dataclass(frozen=True)
class Chunk:
    file: int
    fold: int
    # An item a token:
    words: list[str]
    spaces: np.ndarray
    starts: np.ndarray
    syntax: Syntax | None
    is_spot_checked: np.ndarray  # its sentence is judged only in places
    # With members counted from the chunk's start:
    expressions: list[Expression]
    non_expressions: list[Expression]

    def batch(self, word_types: WordTypes, syntax: Syntax | None = None, case: str = "") -> Batch:
        """`case` names a method of strings, such as "lower"."""
        words = list(map(getattr(str, case), self.words)) if case else self.words
        return Batch(word_types, word_types.number(words), self.spaces, self.starts, syntax)


class Examples:
    def __init__(self) -> None:
        self.chunks: list[Chunk] = []
        self.is_model_labelled: list[bool] = []  # an item a file
        self.tagged_words: Counter[tuple[str, str]] = Counter()

    def add_file(
        self, sentences: Iterable[Sentence], pipeline: Language | None, is_model_labelled: bool
    ) -> None:
        """With a `pipeline`, the tagger also learns to use its tags and parse."""
        judged = (s for s in sentences if len(s.unjudged) < len(s.words))
        for number, (fold, chunk) in enumerate(chunks_by_fold(judged)):
            attributes = None
            if pipeline and number < MOST_PARSED_CHUNKS and not chunk[0].unjudged:
                docs = pipeline.pipe(doc_of(sentence, pipeline.vocab) for sentence in chunk)
                attributes = np.concatenate([doc.to_array(ATTRIBUTES) for doc in docs])
            self._add_chunk(fold, chunk, attributes)
        self.is_model_labelled.append(is_model_labelled)

    def _add_chunk(self, fold: int, chunk: list[Sentence], attributes: np.ndarray | None) -> None:
        words = [sys.intern(word) for sentence in chunk for word in sentence.words]
        lengths = [len(sentence.words) for sentence in chunk]
        firsts = np.cumsum([0, *lengths[:-1]]).tolist()
        starts = np.zeros(len(words), bool)
        starts[firsts] = True

        def shifted(marks: Iterable[list[Expression]]) -> list[Expression]:
            return [
                replace(mark, members=tuple(first + member for member in mark.members))
                for first, own in zip(firsts, marks, strict=True)
                for mark in own
            ]

        tags = [tag for s in chunk for tag in s.parts_of_speech or [""] * len(s.words)]
        if attributes is not None:
            guesses = attributes[:, ATTRIBUTES.index(POS)].tolist()
            tags = [tag or NAMES[guess] for tag, guess in zip(tags, guesses, strict=True)]
        # A sentence that is all idiom has no unjudged word, so its neighbours must tell.
        is_partial = np.array([bool(sentence.unjudged) for sentence in chunk])
        is_spot_checked = is_partial | (is_partial.mean() > 0.5)
        self.tagged_words.update(zip(words, tags, strict=True))
        self.chunks.append(
            Chunk(
                len(self.is_model_labelled),
                fold,
                words,
                np.array([space for sentence in chunk for space in sentence.spaces]),
                starts,
                None if attributes is None else Syntax.of(attributes),
                np.repeat(is_spot_checked, lengths),
                shifted(sentence.expressions for sentence in chunk),
                shifted(sentence.non_expressions for sentence in chunk),
            )
        )
