"""Spelling out an expression's base form from the words that were found."""

import re
from collections.abc import Sequence

import numpy as np

from ..common.hashing import Table
from ..languages.inflection import corrections_for
from ..matching.entries import AS_LEMMA, AS_STEM, AS_WRITTEN, FILLER_BITS
from ..text.sentence import KINDS

Forms = tuple[str, str, str]  # by AS_WRITTEN, AS_LEMMA and AS_STEM

# Before "'s" and "n't", and after "l'" and "qu'".
_CLITIC_SPACE = re.compile(r" (?=n't|'s\b|' |'$)|(?<=\b\w') |(?<=qu') ")


def listed_base_form(
    members: Sequence[Forms], has_gap: bool, entries: Table, row: int, lang: str
) -> str:
    """As its list spells it, placeholders included where the sentence fills them."""
    citation = entries["citation"].item(row)
    fillers = entries["fillers"].item(row) if has_gap or entries["needs_filler"][row] else 0
    words = []
    for index, forms in enumerate(members):
        if filler := (fillers >> FILLER_BITS * index) % 2**FILLER_BITS:
            words.append(corrections_for(lang).placeholders[filler - 1])
        words.append(forms[citation >> 2 * index & 3])
    return _joined(words)


def new_base_form(members: Sequence[Forms], kind: int, inflecting_edges: np.ndarray) -> str:
    words = [forms[AS_WRITTEN] for forms in members]
    for edge in (0, -1):
        if inflecting_edges.item(kind, edge):
            words[edge] = members[edge][AS_STEM if KINDS[kind] == "VERB" else AS_LEMMA]
    return _joined(words)


def _joined(words: Sequence[str]) -> str:
    text = " ".join(words)
    return _CLITIC_SPACE.sub("", text) if "'" in text else text
