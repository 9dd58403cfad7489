"""What the tagger knows about each spelling, worked out once and kept in arrays."""

import threading
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from itertools import groupby, repeat
from typing import Any

import numpy as np

from ..common.hashing import Table, hash_words, short_keys
from ..languages.inflection import base_forms, corrections_for
from ..text.words import PUNCTUATION, WORD, ends_sentence, normalise, role_of

# Positions in this tuple are saved in models.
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

PAD = 0  # the type that stands between sentences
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
        clues = short_keys(hash_words(clue for word in words for clue in class_clues(word)))
        found = self.classes["index"][self.classes.find(clues)].reshape(len(words), -1)
        best = found[np.arange(len(words)), (found > 0).argmax(1)]
        return [CLASSES[index] for index in best.tolist()]


def class_clues(word: str) -> list[str]:
    return [word, *(f"- {word[-length:]}" for length in ENDING_LENGTHS)]


class WordTypes:
    """Numbers spellings as they come. Several threads may use it at once."""

    def __init__(self, lang: str, vocabulary: Vocabulary, embeddings: np.ndarray | None) -> None:
        self.lang = lang
        self.corrections = corrections_for(lang)
        self.vocabulary = vocabulary
        self._embeddings = embeddings
        self._numbers: dict[Hashable, int] = {}
        self._lock = threading.Lock()
        # An item a type. The arrays have room to spare.
        self.forms: list[tuple[str, str, str]] = []  # the word, its lemma and its stem
        self.hashes = np.zeros((0, 3), np.uint64)  # STEM, SYMBOL and SPELLING
        self.roles = np.zeros(0, np.uint8)
        self.ends_sentence = np.zeros(0, bool)
        self.is_capitalised = np.zeros(0, bool)
        self.fusion = np.zeros(0, np.int8)  # 1 for a fusing word, -1 for its article
        self.is_content = np.zeros(0, bool)
        self.breaks_line = np.zeros(0, bool)
        self.embedding_rows = np.zeros((0, EMBEDDINGS_PER_TYPE), np.int32)
        self.vectors = np.zeros((0, 0 if embeddings is None else embeddings.shape[1]), np.float32)
        self._add(["between sentences"])
        self.is_content[PAD] = False
        self.roles[PAD], self.hashes[PAD] = PUNCTUATION, hash_words([" pad "])

    def __len__(self) -> int:
        return len(self.forms)

    def number(self, keys: Sequence[Hashable], spelling_of: Callable[[Any], str]) -> np.ndarray:
        types = np.fromiter(map(self._numbers.get, keys, repeat(PAD)), np.intp, len(keys))
        if types.all():
            return types
        unseen = np.flatnonzero(types == PAD)
        unseen_keys = [keys[at] for at in unseen.tolist()]
        with self._lock:
            new = [key for key in dict.fromkeys(unseen_keys) if key not in self._numbers]
            if new:
                self._add([spelling_of(key) for key in new])
                self._numbers.update(zip(new, range(len(self) - len(new), len(self)), strict=True))
        types[unseen] = [self._numbers[key] for key in unseen_keys]
        return types

    def _add(self, spellings: Sequence[str]) -> None:
        words = [normalise(spelling) for spelling in spellings]
        forms = [(word, *base_forms(word, self.lang)) for word in words]
        roles = [role_of(spelling) for spelling in spellings]
        keys, stems = hash_words(words), hash_words(stem for _, _, stem in forms)
        classes = self.vocabulary.classes_of(words)
        is_stop = np.isin(short_keys(keys), self.vocabulary.stop_words).tolist()
        stem_texts = (stem for _, _, stem in forms)
        symbols = hash_words(map(_symbol, spellings, stem_texts, roles, classes, is_stop))
        facts = hash_words(
            fact
            for spelling, word, word_class in zip(spellings, words, classes, strict=True)
            for fact in (f"-{word[-3:]}", f"{word[:2]}-", _shape(spelling), f"({word_class})")
        )
        fact_rows = 2**TAG_BITS + (facts >> np.uint64(64 - SPELLING_BITS)).reshape(len(words), -1)
        word_rows = self.vocabulary.rows_of(np.stack([keys, stems], axis=1))
        rows = np.hstack([word_rows, fact_rows.astype(np.int64)])
        self._append(
            hashes=np.stack([stems, symbols, keys], axis=1),
            roles=roles,
            ends_sentence=[ends_sentence(word) for word in words],
            is_capitalised=[spelling[0].isupper() for spelling in spellings],
            fusion=[
                (w in self.corrections.fusing) - (w in self.corrections.fused_articles)
                for w in words
            ],
            is_content=[
                role == WORD and not stop for role, stop in zip(roles, is_stop, strict=True)
            ],
            breaks_line=["\n" in spelling for spelling in spellings],
            embedding_rows=rows,
        )
        if self._embeddings is not None:
            self._append(vectors=self._embeddings[rows].sum(1, dtype=np.float32))
        self.forms += forms

    def _append(self, **columns: Sequence | np.ndarray) -> None:
        for name, values in columns.items():
            array, end = getattr(self, name), len(self) + len(values)
            if end > len(array):
                array = np.resize(array, (max(end, 2 * len(array)), *array.shape[1:]))
            array[len(self) : end] = values
            setattr(self, name, array)


def _shape(spelling: str) -> str:
    """Letter case, digits and other characters, with runs cut short. Most words need no loop."""
    if spelling.isalpha():
        case = spelling[0].isupper(), spelling[1:].islower(), spelling.isupper()
        return f"{case} {min(len(spelling), 4)}"
    marks = (
        "d" if c.isdigit() else "X" if c.isupper() else "x" if c.isalpha() else c
        for c in spelling[:12]
    )
    return "".join(mark * min(len(list(run)), 4) for mark, run in groupby(marks))


def _symbol(spelling: str, stem: str, role: int, word_class: str, is_stop: bool) -> str:
    """A word as patterns see it: a function word stands for itself, any other for its class."""
    if role != WORD or (is_stop and word_class not in _OPEN_CLASSES):
        return f"word {stem}"
    if spelling[0].isupper():
        return "capitalised"
    return "number" if spelling[0].isdigit() else f"class {word_class}"
