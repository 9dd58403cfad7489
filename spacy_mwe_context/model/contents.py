"""A model as named settings and plain arrays, and back."""

import warnings
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from typing import Any

import numpy as np

from ..common.errors import MweError
from ..common.hashing import Table, hash_words
from ..languages import Habits, habits_named
from ..languages.dictionary import VERSIONS
from ..matching.entries import COLUMN_TYPES
from ..matching.lexicon import Lexicon
from ..matching.wordtypes import CLASSES, Vocabulary
from ..tagger.tagger import Design, Tagger
from ..tagger.view import Inventory
from ..text.sentence import KINDS, TYPES
from .archive import Arrays
from .model import Model

# The two large tables of weights are saved as bytes, in steps of this size.
_WEIGHT_STEPS = {"embeddings": 1 / 64, "facts": 1 / 32}
_PROBES_FROM_STOP_WORDS = 20
_NO_VARIANTS = Table.from_rows(
    np.zeros(0, np.uint64),
    entry=np.zeros(0, np.uint64),
    pool=np.zeros(0, np.uint32),
    is_reordered=np.zeros(0, bool),
    lacks_determiner=np.zeros(0, bool),
)


def settings_of(model: Model) -> dict[str, Any]:
    habits = model.habits
    probes = habits.probes or sorted(habits.stop_words, key=lambda w: (-len(w), w))
    return {
        "lang": model.lang,
        "threshold": model.threshold,
        "reference_words": model.lexicon.reference_words,
        "language_rules": habits.name,
        "dictionaries": VERSIONS,
        "probes": _stem_hashes(probes[:_PROBES_FROM_STOP_WORDS], habits),
        "kinds": KINDS,
        "types": TYPES,
        "word_classes": CLASSES,
        "features": asdict(model.tagger.design) if model.tagger else None,
    }


def arrays_of(model: Model) -> Arrays:
    lexicon, tagger = model.lexicon, model.tagger
    tables = {"entries": lexicon.entries, "ngrams": lexicon.ngrams, "terms": model.terms}
    arrays = {"inflecting_edges": lexicon.inflecting_edges, "banned": model.banned}
    if tagger:
        tables |= vars(tagger.inventory)
        tables |= {"words": tagger.vocabulary.words, "classes": tagger.vocabulary.classes}
        weights = tagger.weights | {
            name: np.clip(tagger.weights[name] / step, -127, 127).round().astype(np.int8)
            for name, step in _WEIGHT_STEPS.items()
        }
        arrays |= {f"weights.{name}": array for name, array in weights.items()}
        arrays["stop_words"] = tagger.vocabulary.stop_words
    for group, table in tables.items():
        arrays |= {f"{group}.{name}": array for name, array in table.arrays.items()}
    return arrays


def model_of(settings: Mapping[str, Any], arrays: Arrays, **others: Any) -> Model:
    """`others` are the fields of `Model` that are saved elsewhere."""
    habits = habits_named(settings["language_rules"], settings["lang"])
    _check_dictionaries(settings, habits)
    kinds = _positions(settings["kinds"], KINDS)
    renumberings = {
        "kind": kinds,
        "other_kind": kinds,
        "type": _positions(settings["types"], TYPES),
    }
    renumberings["index"] = _positions(settings["word_classes"], CLASSES)

    def table(group: str, defaults: Mapping[str, Any] = {}) -> Table:
        columns = _under(group, arrays)
        columns |= {
            name: renumberings[name][columns[name]] for name in renumberings if name in columns
        }
        length = len(columns["keys"])
        return Table({name: np.zeros(length, dtype) for name, dtype in defaults.items()} | columns)

    edges = np.zeros((len(KINDS), 2), bool)
    edges[kinds] = arrays["inflecting_edges"]
    entries, terms = table("entries", COLUMN_TYPES), table("terms", COLUMN_TYPES)
    lexicon = Lexicon(entries, table("ngrams"), edges, settings["reference_words"])
    tagger = None
    if settings["features"]:
        weights = _under("weights", arrays)
        weights |= {name: weights[name] * np.float32(step) for name, step in _WEIGHT_STEPS.items()}
        variants = table("variants") if "variants.keys" in arrays else _NO_VARIANTS
        inventory = Inventory(table("trie"), table("usage", {"type": np.uint8}), variants)
        vocabulary = Vocabulary(table("words"), table("classes"), arrays["stop_words"])
        tagger = Tagger(Design(**settings["features"]), vocabulary, inventory, weights)
    return Model(habits, lexicon, tagger, settings["threshold"], terms, arrays["banned"], **others)


def _under(group: str, arrays: Arrays) -> Arrays:
    prefix = f"{group}."
    return {n.removeprefix(prefix): array for n, array in arrays.items() if n.startswith(prefix)}


def _positions(saved: Sequence[str], current: Sequence[str]) -> np.ndarray:
    if unknown := [name for name in saved if name not in current]:
        raise MweError(f"The model has the label '{unknown[0]}'. Upgrade spacy-mwe-context.")
    return np.array([current.index(name) for name in saved], np.uint8)


def _stem_hashes(words: Sequence[str], habits: Habits) -> dict[str, int]:
    hashes = hash_words(habits.base_forms(word)[1] for word in words)
    return dict(zip(words, hashes.tolist(), strict=True))


def _check_dictionaries(settings: Mapping[str, Any], habits: Habits) -> None:
    saved = settings["probes"]
    now = _stem_hashes(list(saved), habits)
    if changed := [word for word in saved if now[word] != saved[word]]:
        made_with = ", ".join(f"{name} {v}" for name, v in settings["dictionaries"].items())
        warnings.warn(
            f"The installed dictionary gives '{changed[0]}' another stem than when the model was "
            f"made, so some expressions will be missed. Install {made_with}, or train it again.",
            stacklevel=2,
        )
