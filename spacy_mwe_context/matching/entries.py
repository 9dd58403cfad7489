"""Entries: expressions as hashes of their stems, so that any inflection finds them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from ..common.hashing import MAX_MEMBERS, Table, hash_words, sequence_keys, short_keys
from ..formats.wordlists import Listed
from ..languages.inflection import base_forms, corrections_for
from ..text.sentence import KINDS, NAME, UNKNOWN_KIND
from ..text.words import normalise, split_expression

# How the base form spells a member. An entry's `citation` has two bits for each.
AS_WRITTEN, AS_LEMMA, AS_STEM = range(3)
# Its `fillers` has four bits for each: 1 + the index of the placeholder before it, or 0.
FILLER_BITS = 4

COLUMN_TYPES = {
    "spelling": np.uint32,  # a short key of the words as listed
    "kind": np.uint8,
    "citation": np.uint32,
    "fillers": np.uint64,
    "slots": np.uint16,  # bit i: a placeholder stands before member i
    "needs_filler": bool,  # false if it is also listed without its placeholders
    "listed": bool,  # false for a candidate that the SVM accepted
    "score": np.float16,
}


@dataclass(frozen=True)
class Entry:
    words: tuple[str, ...]
    stems: tuple[str, ...]
    kind: str
    citation: int
    fillers: tuple[int, ...]  # an item a member
    is_expression: bool = True

    @property
    def slots(self) -> int:
        return sum(1 << member for member, filler in enumerate(self.fillers) if filler)

    @property
    def inflected_words(self) -> int:
        return sum(word != stem for word, stem in zip(self.words, self.stems, strict=True))


def parse_entries(listed: Iterable[Listed], lang: str) -> list[Entry]:
    """Leaves out single words, and what has more than `MAX_MEMBERS`."""
    entries = (parse_entry(item, lang) for item in listed if not item.text.isalpha())
    return [entry for entry in entries if entry]


def parse_entry(listed: Listed, lang: str) -> Entry | None:
    words, fillers = _without_placeholders(listed.text, lang)
    if len(words) < 2:
        words = split_expression(listed.text, lang)
        fillers = (0,) * len(words)
    if not 2 <= len(words) <= MAX_MEMBERS:
        return None
    forms = [base_forms(word, lang) for word in words]
    codes = [
        AS_STEM if word == stem else AS_LEMMA if word == lemma else AS_WRITTEN
        for word, (lemma, stem) in zip(words, forms, strict=True)
    ]
    parts = listed.text.split()
    is_name = listed.kind in ("NOUN", UNKNOWN_KIND) and parts[0][0].isupper()
    is_name = is_name and parts[-1][0].isupper() and not listed.text.isupper()
    return Entry(
        words,
        tuple(stem for _, stem in forms),
        NAME if is_name else listed.kind,
        sum(code << 2 * member for member, code in enumerate(codes)),
        fillers,
        listed.is_expression,
    )


def _without_placeholders(text: str, lang: str) -> tuple[tuple[str, ...], tuple[int, ...]]:
    """A first word is never a placeholder: "something else" means what it says."""
    placeholders = corrections_for(lang).placeholders
    parts = text.split()
    cuts = [at for at, part in enumerate(parts) if at and normalise(part) in placeholders]
    words: tuple[str, ...] = ()
    fillers: tuple[int, ...] = ()
    for before, end in pairwise([-1, *cuts, len(parts)]):
        piece = split_expression(" ".join(parts[before + 1 : end]), lang)
        if piece:
            filler = 1 + placeholders.index(normalise(parts[before])) if words else 0
            words += piece
            fillers += (filler, *[0] * (len(piece) - 1))
    return words, fillers


def padded_hashes(sequences: Sequence[Sequence[str]]) -> np.ndarray:
    sizes = np.array([len(sequence) for sequence in sequences], np.int64)
    hashes = np.zeros((len(sequences), MAX_MEMBERS), np.uint64)
    hashes[np.arange(MAX_MEMBERS) < sizes[:, None]] = hash_words(w for s in sequences for w in s)
    return hashes


def keys_of(entries: Sequence[Entry]) -> np.ndarray:
    return sequence_keys(padded_hashes([entry.stems for entry in entries]))


def entry_table(stems: np.ndarray, **columns: np.ndarray) -> Table:
    """From rows of stem hashes. Columns that aren't given are 0."""
    stems = np.pad(stems, ((0, 0), (0, MAX_MEMBERS - stems.shape[1])))
    filled = {
        name: np.asarray(columns.get(name, np.zeros(len(stems)))).astype(dtype)
        for name, dtype in COLUMN_TYPES.items()
    }
    return Table.from_rows(sequence_keys(stems), stems=stems, **filled)


def listed_table(entries: Iterable[Entry]) -> Table:
    """One row for each key: the entry nearest to a base form, with what the others add to it."""
    variants: dict[tuple[str, ...], list[Entry]] = {}
    for entry in sorted(entries, key=lambda e: (e.kind == NAME, e.inflected_words)):
        variants.setdefault(entry.stems, []).append(entry)
    groups = list(variants.values())
    kinds = [next((e.kind for e in g if e.kind != UNKNOWN_KIND), UNKNOWN_KIND) for g in groups]
    slotted = [max(group, key=lambda entry: entry.slots) for group in groups]
    fillers = [sum(f << FILLER_BITS * at for at, f in enumerate(e.fillers)) for e in slotted]
    return entry_table(
        padded_hashes(list(variants)),
        spelling=short_keys(sequence_keys(padded_hashes([group[0].words for group in groups]))),
        kind=np.array([KINDS.index(kind) for kind in kinds]),
        citation=np.array([group[0].citation for group in groups]),
        fillers=np.array(fillers, np.uint64),
        slots=np.array([entry.slots for entry in slotted]),
        needs_filler=np.array([all(entry.slots for entry in group) for group in groups]),
        listed=np.ones(len(groups)),
        score=np.ones(len(groups)),
    )
