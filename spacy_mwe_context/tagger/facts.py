"""Facts about a match, such as "these stems, after a determiner", each hashed to one weight.

A fact's name joins one or two *atoms* with "+". A model lists the names that it was trained on.
"""

from collections.abc import Callable, Sequence

import numpy as np

from ..common.errors import MweError
from ..common.hashing import hash_words, multipliers, short_keys
from ..matching.items import TAG_COLUMNS
from ..matching.wordtypes import SPELLING, STEM, SYMBOL
from ..text.sentence import KINDS
from ..text.words import WORD
from .view import SLOTS, View

FACT_BITS = 21
NAMES = (
    *("pool+gap length", "stems+gapped", "words", "symbols+gapped", "symbols+kind"),
    *("pool+before.stem", "pool+after.stem", "pool+before.symbol", "pool+after.symbol"),
    *("pool+gap.symbol", "pool+gap_end.symbol", "pool+first.word", "pool+setting"),
    *("symbols+first.stem", "symbols+last.stem", "symbols+before.symbol", "symbols+after.symbol"),
    *("symbols+setting", "before.stem+first.stem", "last.stem+after.stem"),
    *("first.stem+kind", "last.stem+kind"),
    *("pool+first.tag", "pool+last.tag", "pool+last.dep", "pool+first.dep"),
)

_ASPECTS = {"stem": STEM, "symbol": SYMBOL, "word": SPELLING}
# Format 1 hashed a fact by its position in a list of this length. Its names end in "@" and that.
_POSITIONS_IN_FORMAT_1 = 26

Atom = Callable[[View], np.ndarray]


def _setting(view: View) -> np.ndarray:
    """Whether a word, rather than punctuation, stands before it and after it."""
    before, after = (view.word_types.roles.take(view.types_at(("before", "after"))) == WORD).T
    return before + 2 * after


def _of_item(slot: int, aspect: int) -> Atom:
    return lambda view: short_keys(view.item_hashes[:, aspect]).take(view.slots[:, slot])


def _of_tag(slot: int, column: int) -> Atom:
    return lambda view: view.items.syntax.tags[view.slots[:, slot], column]  # type: ignore[union-attr]


_TAG_ATOMS = {
    f"{slot}.{tag}": _of_tag(SLOTS.index(slot), column)
    for slot in SLOTS
    for column, tag in enumerate(TAG_COLUMNS)
}
_ATOMS: dict[str, Atom] = {
    **{f"{s}.{a}": _of_item(SLOTS.index(s), _ASPECTS[a]) for s in SLOTS for a in _ASPECTS},
    **_TAG_ATOMS,
    "stems": lambda view: view.short_keys[:, STEM],
    "symbols": lambda view: view.short_keys[:, SYMBOL],
    "words": lambda view: view.short_keys[:, SPELLING],
    "pool": lambda view: view.pool_keys,
    "gapped": lambda view: view.is_gapped,
    "gap length": lambda view: np.frexp(view.gap_words)[1],
    "setting": _setting,
    "nothing": lambda view: np.zeros(len(view.matches), np.uint32),
}


class Facts:
    def __init__(self, names: Sequence[str], kinds: Sequence[str]) -> None:
        """`kinds` are those that the model was made with."""
        positions = np.array([kinds.index(kind) if kind in kinds else 0 for kind in KINDS])
        kind_keys = short_keys(hash_words(KINDS))
        atoms = _ATOMS | {
            "kind": lambda view: kind_keys.take(view.entry_kinds) + view.is_listed,
            "listing": lambda view: 2 * positions.take(view.entry_kinds) + view.is_listed,
        }
        pairs = [[*name.partition("@")[0].split("+"), "nothing"][:2] for name in names]
        used = sorted({atom for pair in pairs for atom in pair}, key=lambda a: (a in _TAG_ATOMS, a))
        if unknown := [atom for atom in used if atom not in atoms]:
            raise MweError(
                f"The model needs the feature '{unknown[0]}'. Upgrade spacy-mwe-context."
            )
        self._atoms = [atoms[atom] for atom in used]
        self._untagged_atoms = sum(atom not in _TAG_ATOMS for atom in used)
        # By first or second atom, and then by fact:
        self._pairs = np.array([[used.index(atom) for atom in pair] for pair in pairs]).T
        self._weights = short_keys(np.array(list(map(_multipliers, names))).T[..., None]) | 1
        self._needs_tag = self._pairs[1] >= self._untagged_atoms
        self.is_about_words = np.array([pair[0] in ("pool", "stems", "words") for pair in pairs])

    def used(self, view: View) -> np.ndarray | slice:
        return slice(None) if view.items.syntax else ~self._needs_tag

    def __call__(self, view: View) -> np.ndarray:
        """Rows of weights: a row a fact, a column a match. Row 0 is for a missing tag."""
        used = self.used(view)
        count = len(self._atoms) if view.items.syntax else self._untagged_atoms
        atoms = np.empty((count, len(view.matches)), np.uint32)
        for row, atom in zip(atoms, self._atoms, strict=False):
            row[:] = atom(view)
        first, second = atoms.take(self._pairs[:, used], axis=0)
        weights = self._weights[:, used]
        facts = (first * weights[0] + second * weights[1]) >> np.uint32(32 - FACT_BITS)
        if view.items.syntax:
            facts[self._needs_tag] *= second[self._needs_tag] > 0
        return facts


def _multipliers(name: str) -> np.ndarray:
    _, is_old, position = name.partition("@")
    if is_old:
        return multipliers("template", 2 * _POSITIONS_IN_FORMAT_1).reshape(2, -1)[:, int(position)]
    return multipliers(name, 2)
