"""The tokens that spaCy gives, in a fraction of its time: each distinct chunk is tokenised once.

A *chunk* is a run of text without whitespace, with the space after it, or a run of whitespace.
"""

import re
import string
from array import array
from collections.abc import Iterable
from functools import cache
from itertools import pairwise
from typing import Any, cast

import numpy as np
from spacy.language import Language

from ..text.passages import DENSE_RUN_MARKS, long_passages, passages
from ..text.pipelines import blank_pipeline
from ..text.spellings import Spellings

Tokens = tuple[
    np.ndarray, np.ndarray, np.ndarray
]  # numbers of spellings, spaces, and starts of documents

_CHUNK = re.compile(r"\S+ ?|\s+")
_LETTERS = re.compile("[A-Za-z]+")
# Most new chunks are a plain word with some punctuation, which is cut by its shape alone.
_PLAIN = re.compile(r"""([("\[]?)([A-Za-z]{3,})([)"\],.;:!?]{0,3} ?)""")
_SHAPE = str.maketrans(string.ascii_letters, "x" * 26 + "X" * 26)
_EXAMPLE_LETTERS = 6


class ChunkTable(dict[str, int]):
    """Numbers the chunks as they are looked up, and keeps their tokens."""

    def __init__(self, nlp: Language, spellings: Spellings) -> None:
        self.nlp, self.spellings = nlp, spellings
        self.tokenizer = cast(Any, nlp.tokenizer)
        self.chunks: list[str] = []
        # An item a token, and where each chunk's tokens start:
        self.types, self.spaces, self.offsets = array("i"), array("B"), array("q", [0])
        self.unnumbered: list[str] = []  # the latest tokens, which `types` still lacks
        self.joint_chars, self.is_joint = _joints(str(nlp.lang), tuple(self.tokenizer.rules))
        # Which of those characters each chunk starts with, and which it ends with before a space:
        self.firsts, self.lasts = array("H"), array("H")
        self.special_words = set(_LETTERS.findall(" ".join(self.tokenizer.rules)))
        self.cuts_by_shape: dict[tuple[str, str, str], list[tuple[int, int]]] = {}
        self.trusts_shapes = self._rules_single_out_no_letters()

    def tokenise(self, documents: Iterable[str]) -> Tokens:
        found, starts = array("i"), []
        for document in documents:
            starts.append(len(found))
            for part in long_passages(document):
                found.extend(map(self.__getitem__, _CHUNK.findall(part)))
        opens = np.zeros(len(found), bool)
        opens[starts] = True
        numbers, opens = self._with_neighbours_joined(np.array(found, np.intp), opens)
        self.types.extend(self.spellings.number(self.unnumbered).tolist())
        self.unnumbered.clear()
        offsets = np.frombuffer(self.offsets, np.int64)
        firsts = offsets[numbers]
        lengths = offsets[numbers + 1] - firsts
        places = np.cumsum(lengths) - lengths
        tokens = np.repeat(firsts - places, lengths) + np.arange(lengths.sum())
        types, spaces = np.frombuffer(self.types, np.intc), np.frombuffer(self.spaces, bool)
        is_start = np.zeros(len(tokens), bool)
        is_start[places[opens]] = True
        return types[tokens], spaces[tokens], is_start

    def __missing__(self, chunk: str) -> int:
        if self.trusts_shapes and (cuts := self._cuts_by_shape(chunk)):
            for start, end in cuts:
                self.unnumbered.append(chunk[start:end])
                self.spaces.append(False)
            self.spaces[-1] = chunk[-1] == " "
        else:
            is_short = len(chunk) < DENSE_RUN_MARKS
            for part in [chunk] if is_short else passages(chunk, self.nlp):
                for token in self.tokenizer(part):
                    self.unnumbered.append(token.text)
                    self.spaces.append(bool(token.whitespace_))
        self.offsets.append(len(self.spaces))
        self.firsts.append(self.joint_chars.get(chunk[0], 0))
        self.lasts.append(self.joint_chars.get(chunk[-2:-1], 0) if chunk[-1] == " " else 0)
        self[chunk] = number = len(self.chunks)
        self.chunks.append(chunk)
        return number

    def _cuts_by_shape(self, chunk: str) -> list[tuple[int, int]] | None:
        """Where its tokens start and end, if the chunk is plain and its word stays whole."""
        if not (plain := _PLAIN.fullmatch(chunk)) or plain[2] in self.special_words:
            return None
        before, word, after = plain.groups()
        shape = (before, (word[0] + word[-2:]).translate(_SHAPE), after)
        if (cuts := self.cuts_by_shape.get(shape)) is None:
            example = f"{before}{shape[1][0]}zqj{shape[1][1:]}{after}"
            cuts = [(token.idx, token.idx + len(token)) for token in self.tokenizer(example)]
            self.cuts_by_shape[shape] = cuts
        shift, at = len(word) - _EXAMPLE_LETTERS, len(before)
        return [(s + shift * (s > at), e + shift * (e > at)) for s, e in cuts]

    def _rules_single_out_no_letters(self) -> bool:
        """Some languages' rules cut letters off a word, such as the name of a currency."""
        defaults = self.nlp.Defaults
        rules = [*(defaults.prefixes or ()), *(defaults.suffixes or ()), *(defaults.infixes or ())]
        words = (
            form.format(letters)
            for letters in {"x", *_LETTERS.findall(" ".join(map(str, rules)))}
            for form in ("{}xxx", "Xxx{}", "xx{}xx", "xxx{}.")
        )
        return all(
            cuts == [(token.idx, token.idx + len(token)) for token in self.tokenizer(word)]
            for word in words
            if (cuts := self._cuts_by_shape(word))
        )

    def _with_neighbours_joined(
        self, numbers: np.ndarray, opens: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """Chunks that a special case such as ": )" may span are tokenised together."""
        lasts = np.frombuffer(self.lasts, np.uint16)[numbers[:-1]]
        firsts = np.frombuffer(self.firsts, np.uint16)[numbers[1:]]
        joins_next = self.is_joint[lasts, firsts] & ~opens[1:]
        edges = np.flatnonzero(np.diff(joins_next, prepend=False, append=False))
        for first, last in edges.reshape(-1, 2).tolist():
            numbers[first] = self["".join(self.chunks[n] for n in numbers[first : last + 1])]
        kept = np.append(True, ~joins_next)
        return numbers[kept], opens[kept]


@cache
def _joints(lang: str, cases: tuple[str, ...]) -> tuple[dict[str, int], np.ndarray]:
    """Characters, numbered from 1, and between which of them other rules cut a special case.

    spaCy finds special cases as sequences of such tokens, whatever the spaces between them.
    """
    plain: Any = blank_pipeline(lang).tokenizer
    plain.rules = {}
    pairs = {
        (left.text[-1], right.text[0]) for case in cases for left, right in pairwise(plain(case))
    }
    numbers = {char: n for n, char in enumerate({char for pair in pairs for char in pair}, 1)}
    is_joint = np.zeros((len(numbers) + 1,) * 2, bool)
    for left, right in pairs:
        is_joint[numbers[left], numbers[right]] = True
    return numbers, is_joint
