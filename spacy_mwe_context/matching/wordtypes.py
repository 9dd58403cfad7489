"""What the tagger knows about each spelling, worked out once and kept in arrays."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import groupby

import numpy as np

from ..common.hashing import Table, hash_words, short_keys
from ..languages import Forms, Habits
from ..text.spellings import PAD, Spellings
from ..text.words import WORD

# A table holds a class as its position here. A saved model lists the names it was made with.
CLASSES = (
    *("", "NOUN", "PROPN", "ADJ", "NUM", "VERB", "ADV", "ADP", "AUX", "CCONJ", "DET", "INTJ"),
    *("PART", "PRON", "PUNCT", "SCONJ", "SYM", "X"),
)
_OPEN_CLASSES = ("NOUN", "PROPN", "ADJ", "NUM")
ENDING_LENGTHS = (4, 3, 2)

# The embedding table has a zero row, rows for a token's tags, rows for facts about a spelling,
# and then a row for each word of the vocabulary.
TAG_BITS = 12
SPELLING_BITS = 13
FIRST_WORD_ROW = 2**TAG_BITS + 2**SPELLING_BITS
EMBEDDINGS_PER_TYPE = 6

STEM, SYMBOL, SPELLING = range(3)


@dataclass(frozen=True)
class Vocabulary:
    words: Table  # by short key, in the order of their embeddings
    classes: Table  # the usual part of speech, by the short key of a word or of "-" and an ending
    stop_words: np.ndarray  # short keys

    @classmethod
    def empty(cls) -> "Vocabulary":
        keys = np.zeros(0, np.uint32)
        return cls(Table.from_rows(keys), Table.from_rows(keys, index=np.zeros(0, np.uint8)), keys)

    def rows_of(self, keys: np.ndarray) -> np.ndarray:
        rows = self.words.find(short_keys(keys))
        return np.where(rows < len(self.words), FIRST_WORD_ROW + rows, 0)

    def classes_of(self, words: Sequence[str]) -> list[str]:
        clues = short_keys(np.array(list(map(hash_words, class_clues(words)))))
        found = self.classes["index"][self.classes.find(clues)]
        best = found[(found > 0).argmax(0), np.arange(len(words))]
        return [CLASSES[index] for index in best.tolist()]


def class_clues(words: Sequence[str]) -> list[Sequence[str]]:
    """The words, and then their endings of each length. The surest clue comes first."""
    return [words, *(["- " + word[-length:] for word in words] for length in ENDING_LENGTHS)]


class WordTypes(Spellings):
    def __init__(
        self, habits: Habits, vocabulary: Vocabulary, embeddings: np.ndarray | None
    ) -> None:
        self.habits = habits
        self.vocabulary = vocabulary
        self._embeddings = embeddings
        self._stop_words = frozenset(vocabulary.stop_words.tolist())
        # An item a spelling:
        self.forms: list[Forms] = []
        self.hashes = np.zeros((0, 3), np.uint64)  # STEM, SYMBOL and SPELLING
        self.ends_sentence = np.zeros(0, bool)
        self.is_capitalised = np.zeros(0, bool)
        self.is_fusing = np.zeros(0, bool)
        self.is_fused_article = np.zeros(0, bool)
        self.is_content = np.zeros(0, bool)
        self.is_verb = np.zeros(0, bool)
        self.may_be_in_gap = np.zeros(0, bool)
        self.breaks_line = np.zeros(0, bool)
        self.embedding_rows = np.zeros((0, EMBEDDINGS_PER_TYPE), np.int32)
        self.vectors = np.zeros((0, 0 if embeddings is None else embeddings.shape[1]), np.float32)
        super().__init__(habits)
        self.is_content[PAD] = self.is_verb[PAD] = self.may_be_in_gap[PAD] = False
        self.hashes[PAD] = hash_words([" pad "])

    def _describe(self, spellings: Sequence[str], roles: Sequence[int]) -> None:
        habits = self.habits
        words = list(map(habits.normalise, spellings))
        lemmas, stems = zip(*map(habits.base_forms, words), strict=True)
        keys, stem_keys = hash_words(words), hash_words(stems)
        classes = self.vocabulary.classes_of(words)
        is_stop = [key in self._stop_words for key in short_keys(keys).tolist()]
        symbols = hash_words(map(_symbol, spellings, stems, roles, classes, is_stop))
        facts = (
            ["-" + word[-3:] for word in words],
            [word[:2] + "-" for word in words],
            list(map(_shape, spellings)),
            [f"({word_class})" for word_class in classes],
        )
        fact_keys = np.array(list(map(hash_words, facts))).T
        fact_rows = 2**TAG_BITS + (fact_keys >> np.uint64(64 - SPELLING_BITS))
        word_rows = self.vocabulary.rows_of(np.stack([keys, stem_keys], axis=1))
        rows = np.hstack([word_rows, fact_rows.astype(np.int64)])
        is_word = np.array(roles) == WORD
        self._append(
            hashes=np.stack([stem_keys, symbols, keys], axis=1),
            ends_sentence=list(map(habits.ends_sentence, words)),
            is_capitalised=[spelling[0].isupper() for spelling in spellings],
            is_fusing=[word in habits.fusing for word in words],
            is_fused_article=[word in habits.fused_articles for word in words],
            is_content=is_word & ~np.array(is_stop),
            is_verb=[word_class in ("VERB", "AUX") for word_class in classes],
            may_be_in_gap=is_word | [word in habits.gap_punctuation for word in words],
            breaks_line=["\n" in spelling for spelling in spellings],
            embedding_rows=rows,
        )
        if self._embeddings is not None:
            self._append(vectors=self._embeddings.take(rows.T, axis=0).sum(0, dtype=np.float32))
        self.forms += map(Forms, words, lemmas, stems, classes)


def _shape(spelling: str) -> str:
    """Letter case, digits and other characters, with runs cut short. Most words need no loop."""
    if spelling.isalpha():
        case = spelling[0].isupper(), spelling[1:].islower(), spelling.isupper()
        return _shape_of_letters(case, min(len(spelling), 4))
    marks = (
        "d" if c.isdigit() else "X" if c.isupper() else "x" if c.isalpha() else c
        for c in spelling[:12]
    )
    return "".join(mark * min(len(list(run)), 4) for mark, run in groupby(marks))


@cache
def _shape_of_letters(case: tuple[bool, ...], length: int) -> str:
    return f"{case} {length}"


def _symbol(spelling: str, stem: str, role: int, word_class: str, is_stop: bool) -> str:
    """A word as patterns see it: a function word stands for itself, any other for its class."""
    if role != WORD or (is_stop and word_class not in _OPEN_CLASSES):
        return f"word {stem}"
    if spelling[0].isupper():
        return "capitalised"
    return "number" if spelling[0].isdigit() else f"class {word_class}"
