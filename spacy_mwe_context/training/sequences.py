"""Every sequence that a tagger might look for: entries, marked expressions and their patterns."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..common.hashing import MAX_MEMBERS, Table, sequence_keys
from ..languages import Habits
from ..languages.habits import DETERMINER, FUNCTION_WORD, HEAD_VERB
from ..matching.arrangements import Arrangements, arrange
from ..matching.trie import places_of
from ..matching.wordtypes import STEM, SYMBOL, WordTypes
from ..text.sentence import KINDS, VERB
from .examples import Chunk
from .marks import Marks


@dataclass(frozen=True)
class Marked:
    """An item a marked expression, in all chunks."""

    rows: np.ndarray  # of its chunk's `Marks`
    types: np.ndarray  # of its members, padded with -1
    gaps: np.ndarray
    chunks: np.ndarray
    is_spot_checked: np.ndarray

    @classmethod
    def of(cls, chunks: Sequence[Chunk], marks: Sequence[Marks], word_types: WordTypes) -> "Marked":
        rows = [own.expressions for own in marks]
        counts = list(map(len, rows))
        types = np.full((sum(counts), MAX_MEMBERS), -1, np.int32)
        gaps: list[int] = []
        spot_checks = []
        for chunk, own, expressions in zip(chunks, marks, rows, strict=True):
            item_types = chunk.batch(word_types).items.types
            for places in map(places_of, expressions["id"].tolist()):
                types[len(gaps), : len(places)] = item_types[places]
                gaps.append(
                    sum(1 << i for i in range(1, len(places)) if places[i] > places[i - 1] + 1)
                )
                spot_checks.append(own.is_spot_checked[places[0]])
        numbers = np.repeat(np.arange(len(chunks)), counts)
        return cls(
            np.concatenate(rows),
            types,
            np.array(gaps, np.int64),
            numbers,
            np.array(spot_checks, bool),
        )

    @property
    def is_verb(self) -> np.ndarray:
        return self.rows["kind"] == KINDS.index(VERB)

    def letters(self, word_types: WordTypes, alphabet: int) -> np.ndarray:
        return word_types.hashes[self.types, alphabet] * (self.types >= 0)


def all_sequences(entries: Table, marked: Marked, word_types: WordTypes) -> Table:
    """By key. A sequence's `entry` is the key of the expression that it is an arrangement of, and
    its `pool` the key under which it is counted, with the other orders of the same words.
    """
    habits, is_listed = word_types.habits, entries.column("listed")
    parts = [_of_entries(entries.where(rows), habits) for rows in (is_listed, ~is_listed)]
    from_lexicon = parts[0].plus(parts[1])
    patterns = _table(marked.letters(word_types, SYMBOL))
    return from_lexicon.plus(_of_marks(marked, from_lexicon, word_types)).plus(patterns)


def _of_entries(entries: Table, habits: Habits) -> Table:
    stems, shapes = entries.column("stems"), entries.column("shape").copy()
    if not habits.has_free_order:
        for row in np.flatnonzero(entries.column("kind") == KINDS.index(VERB)).tolist():
            shapes[row] = shapes[row] or HEAD_VERB.ljust(
                np.count_nonzero(stems[row]), FUNCTION_WORD
            )
    is_compound = np.isin(entries.column("kind"), [KINDS.index("NOUN"), KINDS.index("NAME")])
    shapes[is_compound & (entries.column("type") == 0)] = ""
    ways = arrange(stems, shapes, entries.column("slots"), habits, is_judged=True)
    is_verbal = np.array([HEAD_VERB in (shape or "") for shape in shapes.tolist()], bool)
    table = _arranged(ways, entries.column("keys"), is_verbal)
    return Table(table.arrays | {"in_lexicon": np.arange(len(table) + 1) < len(table)})


def _of_marks(marked: Marked, from_lexicon: Table, word_types: WordTypes) -> Table:
    """Where order is free, a verb's words in any order are one expression: the commonest."""
    habits, letters = word_types.habits, marked.letters(word_types, STEM)
    _, firsts, counts = np.unique(sequence_keys(letters), return_index=True, return_counts=True)
    firsts = firsts[np.argsort(-counts, kind="stable")]
    own = _table(letters[firsts])
    if not habits.has_free_order:
        return own
    verbs = firsts[marked.is_verb[firsts]]
    shapes = []
    for types in marked.types[verbs].tolist():
        members = [word_types.forms[type_] for type_ in types if type_ >= 0]
        shape = habits.shape_of(members, habits.verb_among(members))
        shapes.append(shape.replace(DETERMINER, FUNCTION_WORD))
    no_slots = np.zeros(len(verbs), np.uint16)
    ways = arrange(letters[verbs], np.array(shapes, object), no_slots, habits, is_judged=True)
    listed = from_lexicon.where(from_lexicon.column("is_verbal"))
    keys = sequence_keys(letters[verbs])
    by_words = Table.from_rows(
        np.append(listed.column("letters").sum(1), letters[verbs].sum(1)),
        **{name: np.append(listed.column(name), keys) for name in ("entry", "pool")},
        lacks_determiner=np.append(listed.column("lacks_determiner"), np.zeros(len(keys), bool)),
    )
    table = _arranged(ways, keys, np.ones(len(keys), bool))
    rows = by_words.find(table["letters"].sum(1))
    pooled = {name: by_words[name][rows] for name in ("entry", "pool", "lacks_determiner")}
    # How these were ordered in other folds is no feature, since new text can't know it.
    is_reordered = from_lexicon.has(pooled["entry"])
    return Table(table.arrays | pooled | {"is_reordered": is_reordered}).plus(own)


def _arranged(ways: Arrangements, entry_keys: np.ndarray, is_verbal: np.ndarray) -> Table:
    _, firsts, pools = np.unique(2 * ways.sources + ways.lacks_determiner, True, True)
    return _table(
        ways.letters,
        entry=entry_keys[ways.sources],
        pool=ways.keys[firsts][pools],
        gaps=ways.gaps,
        widths=ways.widths,
        is_verbal=is_verbal[ways.sources],
        is_reordered=ways.is_reordered,
        lacks_determiner=ways.lacks_determiner,
    )


def _table(letters: np.ndarray, **columns: np.ndarray) -> Table:
    keys, zeros = sequence_keys(letters), np.zeros(len(letters), np.int64)
    flags = dict.fromkeys(
        ("in_lexicon", "is_verbal", "is_reordered", "lacks_determiner"), zeros > 0
    )
    defaults = {"entry": keys, "pool": keys, "gaps": zeros, "widths": zeros, **flags}
    return Table.from_rows(keys, letters=letters, **defaults | columns)
