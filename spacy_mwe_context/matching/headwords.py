"""A listed expression's headword, kept as edits to the stems of its words.

A model holds no word list. But a match supplies the stems, and "put 's' after the second" then
turns "human right" into "human rights", whatever inflection the sentence had.
"""

from collections.abc import Sequence
from functools import lru_cache
from itertools import takewhile
from operator import eq
from typing import NamedTuple

# Then a letter for which stem, a letter for how many characters to cut from it, and any ending.
_STEM = "\0"
_ZERO = ord("A")


class Headword(NamedTuple):
    kind: str
    type: str
    has_placeholder: bool
    edits: str

    def spelled(self, stems: Sequence[str]) -> str:
        text, *parts = self.edits.split(_STEM)
        for part in parts:
            stem = stems[ord(part[0]) - _ZERO]
            text += stem[: len(stem) - (ord(part[1]) - _ZERO)] + part[2:]
        return text


def edits_of(text: str, words: Sequence[str], stems: Sequence[str]) -> str:
    """`words` are parts of `text`, in order."""
    edits, rest = "", text.replace(_STEM, "")
    for index, (word, stem) in enumerate(zip(words, stems, strict=True)):
        at, shared = rest.find(word), sum(takewhile(bool, map(eq, word, stem)))
        if at >= 0:
            reference = _STEM + chr(_ZERO + index) + chr(_ZERO + len(stem) - shared)
            edits += rest[:at] + reference + word[shared:]
            rest = rest[at + len(word) :]
    return edits + rest


def packed(headwords: Sequence[Headword]) -> str:
    """All the headwords of one entry as one string, which many entries have in common."""
    return "\n".join(f"{h.kind}\t{h.type}\t{h.has_placeholder:d}\t{h.edits}" for h in headwords)


@lru_cache(maxsize=2**12)
def unpacked(text: str) -> tuple[Headword, ...]:
    rows = (line.split("\t", 3) for line in text.split("\n"))
    return tuple(Headword(kind, type_, has == "1", edits) for kind, type_, has, edits in rows)
