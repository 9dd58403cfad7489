"""Annotated sentences as arrays, a chunk at a time, small enough to keep millions of words."""

import sys
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np
from spacy.attrs import POS
from spacy.language import Language
from spacy.parts_of_speech import NAMES

from ..common.hashing import MAX_MEMBERS
from ..matching.items import ATTRIBUTES, Items, Syntax, lay_out
from ..matching.trie import MAX_GAP_WORDS, MEMBER_BITS
from ..matching.wordtypes import PAD, WordTypes
from ..text.sentence import KINDS, Expression, Sentence
from ..text.spans import doc_of
from .folds import chunks_by_fold

MOST_PARSED_CHUNKS = 3_000  # of each file: parsing takes far longer than learning


@dataclass
class Chunk:
    file: int
    fold: int
    # An item a token:
    words: list[str]
    spaces: np.ndarray
    starts: np.ndarray
    syntax: Syntax | None
    expressions: list[Expression]  # with members counted from the chunk's start
    # An item an expression that a match could equal, once `locate_expressions` has run:
    ids: np.ndarray = field(init=False)
    kinds: np.ndarray = field(init=False)
    omits_skipped: np.ndarray = field(init=False)  # such as the article in "à le niveau"

    def items(self, word_types: WordTypes, syntax: Syntax | None, case: str = "") -> Items:
        """`case` names a method of strings, such as "lower"."""
        words = list(map(getattr(str, case), self.words)) if case else self.words
        return lay_out(word_types, word_types.number(words, str), self.spaces, self.starts, syntax)

    def locate_expressions(self, items: Items) -> None:
        place_of = {token: place for place, token in enumerate(items.tokens.tolist())}
        kinds, omissions = {}, {}
        for expression in self.expressions:
            places = [place_of[member] for member in expression.members if member in place_of]
            if not 2 <= len(places) <= MAX_MEMBERS:
                continue
            covered = items.types[places[0] : places[-1] + 1]
            if len(covered) - len(places) <= MAX_GAP_WORDS and PAD not in covered:
                members = sum(1 << place - places[0] for place in places)
                match_id = places[0] << MEMBER_BITS | members
                kinds[match_id] = KINDS.index(expression.kind)
                omissions[match_id] = expression.has_gap and len(covered) == len(places)
        self.omits_skipped = np.array([omissions[match_id] for match_id in sorted(kinds)], bool)
        self.ids = np.array(sorted(kinds), np.int64)
        self.kinds = np.array([kinds[match_id] for match_id in sorted(kinds)], np.uint8)

    def marked_kinds(self, ids: np.ndarray) -> np.ndarray:
        """The kind of the expression that each match is, or -1."""
        at = self.ids.searchsorted(ids)
        is_marked = np.append(self.ids, -1)[at] == ids
        return np.where(is_marked, np.append(self.kinds, 0).astype(np.intp)[at], -1)


class Examples:
    def __init__(self) -> None:
        self.chunks: list[Chunk] = []
        self.is_model_labelled: list[bool] = []  # an item a file
        self.tagged_words: Counter[tuple[str, str]] = Counter()

    def add_file(
        self, sentences: Iterable[Sentence], pipeline: Language | None, is_model_labelled: bool
    ) -> None:
        """With a `pipeline`, the tagger also learns to use its tags and parse."""
        for number, (fold, chunk) in enumerate(chunks_by_fold(sentences)):
            attributes = None
            if pipeline and number < MOST_PARSED_CHUNKS:
                docs = pipeline.pipe(doc_of(sentence, pipeline.vocab) for sentence in chunk)
                attributes = np.concatenate([doc.to_array(ATTRIBUTES) for doc in docs])
            self._add_chunk(fold, chunk, attributes)
        self.is_model_labelled.append(is_model_labelled)

    def _add_chunk(self, fold: int, chunk: list[Sentence], attributes: np.ndarray | None) -> None:
        words = [sys.intern(word) for sentence in chunk for word in sentence.words]
        firsts = np.cumsum([0, *(len(sentence.words) for sentence in chunk[:-1])])
        starts = np.zeros(len(words), bool)
        starts[firsts] = True
        expressions = [
            Expression(tuple(first + member for member in expression.members), expression.kind)
            for first, sentence in zip(firsts.tolist(), chunk, strict=True)
            for expression in sentence.expressions
        ]
        tags = [tag for s in chunk for tag in s.parts_of_speech or [""] * len(s.words)]
        if attributes is not None:
            guesses = attributes[:, ATTRIBUTES.index(POS)].tolist()
            tags = [tag or NAMES[guess] for tag, guess in zip(tags, guesses, strict=True)]
        self.tagged_words.update(zip(words, tags, strict=True))
        spaces = np.array([space for sentence in chunk for space in sentence.spaces])
        syntax = None if attributes is None else Syntax.of(attributes)
        file = len(self.is_model_labelled)
        self.chunks.append(Chunk(file, fold, words, spaces, starts, syntax, expressions))
