"""Opening a model of format 1, which named neither its features nor its rules.

Everything here is frozen: it says what that format meant.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ..common.hashing import hash_words
from ..languages import Forms, Habits
from ..languages.version1 import PROBES

CITATION = "\1"  # opens a `headwords` cell that holds this format's numbers

_KINDS = ("MWE", "NOUN", "VERB", "ADJ", "ADV", "FUNC", "PHRASE", "NAME")
_WORD_CLASSES = (
    *("", "NOUN", "PROPN", "ADJ", "NUM", "VERB", "ADV", "ADP", "AUX", "CCONJ", "DET", "INTJ"),
    *("PART", "PRON", "PUNCT", "SCONJ", "SYM", "X"),
)
_LINKED = ("before", "first", "second", "last", "after")
_NUMBERS = (
    *("in a partly marked file", "listed", "spelled as listed", "fills a placeholder"),
    *("rare entry", "within a rare entry", "lacks its filler", "several gaps", "entry's score"),
    *(
        f"{unit}: {measure} in {source} text"
        for unit in ("words", "pattern")
        for measure in ("share marked", "times seen")
        for source in ("gold", "partly marked", "model-labelled")
    ),
    *(
        f"{ngram}: {measure}"
        for ngram in ("members", "pair across the start", "pair across the end")
        for measure in ("score", "log count", "cohesion", "capitalised", "log reference count")
    ),
    *("rival that starts alike", "rival that ends alike"),
    *("rival that starts at its end", "rival that ends at its start"),
    *(f"{how} {kind}" for how in ("listed as", "usually marked") for kind in _KINDS[1:]),
    *("2 words", "3 words", "4 words", "5 words", "6 words or more"),
    *(f"gap of {size}" for size in range(5)),
    *(
        f"head of {slot} " + ("lies to the right" if slot == head else f"is {head}")
        for slot in _LINKED
        for head in _LINKED
    ),
)
_FACTS = (
    *("stems+gapped", "words", "symbols+gapped", "symbols+listing"),
    *("stems+before.stem", "stems+after.stem", "stems+before.symbol", "stems+after.symbol"),
    *("stems+gap.symbol", "stems+gap_end.symbol", "stems+first.symbol", "stems+first.word"),
    *("symbols+first.stem", "symbols+last.stem", "symbols+before.symbol", "symbols+after.symbol"),
    *("stems+setting", "symbols+setting"),
    *("before.stem+first.stem", "last.stem+after.stem", "first.stem+listing", "last.stem+listing"),
    *("stems+first.tag", "stems+last.tag", "stems+last.dep", "stems+first.dep"),
)


def settings(meta: dict[str, Any]) -> dict[str, Any]:
    """What format 2 would have said of this model."""
    probes = PROBES.get(meta["lang"], {})
    facts = [f"{name}@{position}" for position, name in enumerate(_FACTS)]
    design = {"numbers": _NUMBERS, "facts": facts, "kinds": _KINDS, "rules": ()}
    return {
        **{name: meta[name] for name in ("lang", "threshold", "reference_words")},
        "language_rules": "version1",
        "dictionaries": {"simplemma": "2.0"},
        "probes": dict(zip(probes, hash_words(probes.values()).tolist(), strict=True)),
        "kinds": _KINDS,
        "types": ("",),
        "word_classes": _WORD_CLASSES,
        "features": design if meta["has_tagger"] else None,
    }


def migrated(arrays: dict[str, np.ndarray]) -> dict[str, np.ndarray]:
    for table in ("entries", "terms"):
        names = ("listed", "needs_filler", "citation", "fillers")
        rows = list(zip(*(arrays[f"{table}.{name}"].tolist() for name in names), strict=True))
        cells = {
            row: CITATION + "{:d} {} {}".format(*row[1:]) if row[0] else "" for row in set(rows)
        }
        arrays[f"{table}.headwords"] = np.array([cells[row] for row in rows], object)
        del arrays[f"{table}.citation"], arrays[f"{table}.fillers"]
    return arrays


def base_form(cell: str, members: Sequence[Forms], has_gap: bool, habits: Habits) -> str:
    """Two bits a member chose its word, lemma or stem, and four the placeholder before it."""
    needs_filler, citation, fillers = map(int, cell.removeprefix(CITATION).split())
    words = []
    for index, forms in enumerate(members):
        if (has_gap or needs_filler) and (filler := fillers >> 4 * index & 15):
            words.append(habits.placeholders[filler - 1])
        words.append(forms[citation >> 2 * index & 3])
    return habits.joined(words)
