"""Finding a user's own entries by their characters, however the tokenizer has cut the text.

The tokenizer's cuts depend on letter case and on the punctuation nearby: "U.S." is one token, and
"u.s." two. So an entry and a text are both read as *atoms*: runs of letters and digits, and single
marks. The tokens that hold an entry's atoms are its members.
"""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import accumulate, pairwise
from typing import NamedTuple

from ..languages import Habits
from ..text.words import BLANK_LINE, HYPHENS, INVISIBLE, UNSPACED, ZERO_WIDTH_SPACE, role_of
from .proposals import Batch, Proposal

_DASHES = "\u2012\u2013\u2212" + HYPHENS
_DASH = f"[{re.escape(_DASHES)}]"
_ACCENTS = "".join(c for c in map(chr, range(0x300, 0x3100)) if unicodedata.category(c)[0] == "M")
_LETTER = rf"[^\W_{UNSPACED}]"
_ATOM = re.compile(
    rf"{_LETTER}+(?:[{_ACCENTS}{INVISIBLE}]+{_LETTER}*)*|[^\s{ZERO_WIDTH_SPACE}{INVISIBLE}]"
)
_JOINT = re.compile(rf"(?<=\S)(?<!{_DASH}){_DASH}(?!{_DASH})(?=\S)")


class Literal(NamedTuple):
    text: str
    kind: int
    key: int


class _Atom(NamedTuple):
    stem: str
    folded: str  # the stem alone wouldn't do, since "STRASSE" is in no dictionary


class LiteralList:
    def __init__(self, literals: Sequence[Literal], habits: Habits) -> None:
        self._habits = habits
        # By the stems of the first two atoms, and again by their folded spellings.
        self._index: dict[tuple[str, str], list[tuple[list[_Atom], Literal]]] = {}
        for literal in literals:
            atoms = [_atom(found[0], habits) for found in atoms_of(literal.text)]
            for opening in {*zip(*atoms[:2], strict=True)} if len(atoms) > 1 else ():
                self._index.setdefault(opening, []).append((atoms, literal))  # type: ignore[arg-type]

    def propose(self, batch: Batch, threshold: float) -> list[Proposal]:
        spellings = batch.word_types.texts
        tokens = [spellings[type_] for type_ in batch.types.tolist()]
        written = [t + " " * space for t, space in zip(tokens, batch.spaces.tolist(), strict=True)]
        proposals = []
        for start, stop in pairwise([*batch.starts.nonzero()[0].tolist(), len(tokens)]):
            offsets = list(accumulate(map(len, written[start:stop]), initial=0))
            for first, last, literal in self._matches("".join(written[start:stop])):
                extent = range(
                    start + bisect_right(offsets, first) - 1, start + bisect_right(offsets, last)
                )
                members = [at for at in extent if tokens[at].strip(ZERO_WIDTH_SPACE).strip()]
                base_form = self._habits.normalise(literal.text)
                proposals.append(
                    Proposal(
                        members, (), 1, literal.kind, literal.key, 0, 0, True, False, base_form
                    )
                )
        return proposals

    def _matches(self, text: str) -> Iterator[tuple[int, int, Literal]]:
        """The first and the last character of each."""
        found = list(atoms_of(text))
        atoms = [_atom(match[0], self._habits) for match in found]
        for at, (first, second) in enumerate(pairwise(atoms)):
            by_stem = self._index.get((first.stem, second.stem), [])
            for wanted, literal in by_stem + self._index.get((first.folded, second.folded), []):
                there = found[at : at + len(wanted)]
                if (
                    len(there) == len(wanted)
                    and all(map(_is_alike, wanted, atoms[at : at + len(wanted)]))
                    and not any(
                        _is_blank_line(text[a.end() : b.start()]) for a, b in pairwise(there)
                    )
                ):
                    yield there[0].start(), there[-1].end() - 1, literal


def atoms_of(text: str) -> Iterator[re.Match[str]]:
    """A hyphen with no space beside it stands for a space."""
    return _ATOM.finditer(_JOINT.sub(" ", text))


@lru_cache(maxsize=2**15)
def _atom(text: str, habits: Habits) -> _Atom:
    word = "-" if text in _DASHES else habits.normalise(text)
    return _Atom(habits.base_forms(word)[1], word.upper().casefold())


def _is_alike(one: _Atom, other: _Atom) -> bool:
    return one.stem == other.stem or one.folded == other.folded


def _is_blank_line(between: str) -> bool:
    return bool(between) and role_of(between) == BLANK_LINE
