"""How far a listed entry is believed on the dictionary's word alone.

That training never met an entry is no evidence against it, least of all when it is long. So each
entry has a *trust*, below which the tagger never scores a plain use of it. Each plain use that the
training text left unmarked lowers it.
"""

from dataclasses import replace

import numpy as np

from ..common.hashing import Table, hash_words
from ..languages.habits import CONTENT_WORD, HEAD_VERB, PARTICLE
from ..matching.lexicon import Lexicon
from ..tagger.tagger import is_plain_use
from ..tagger.view import MODEL_LABELLED
from ..text.sentence import KINDS, NAME, TYPES, VERB
from .course import Course
from .coverage import SORTS

# For an entry with two content words or more, by its number of words, up to five.
TRUST_BY_SIZE = np.array([0, 0, 0.7, 0.75, 0.85, 0.95])
TRUST_IN_PHRASES = 0.65  # such as "sin embargo", with fewer content words
TRUST_IN_AGREED_COMPOUNDS = 0.55  # those that two lists have
MISSES_THAT_HALVE = 2
# A teacher that has seen no such expressions in this language misses many.
WEIGHT_OF_A_GUESSED_MISS = 0.1


def with_trust(course: Course, trusts_compounds: bool | None) -> Lexicon:
    """Short compounds are trusted where no gold text judges them, or on request."""
    is_unjudged = not course.is_covered_by_gold.reshape(SORTS)[KINDS.index("NOUN"), 1, 0]
    trusts_compounds = is_unjudged if trusts_compounds is None else trusts_compounds
    entries = course.lexicon.entries
    shapes = [shape or "" for shape in entries["shape"].tolist()]
    sizes = np.array(list(map(len, shapes)))
    content = np.array([shape.count(CONTENT_WORD) + shape.count(HEAD_VERB) for shape in shapes])
    kinds, is_idiom = entries["kind"], entries["type"] == TYPES.index("idiom")
    is_noun, is_verb = kinds == KINDS.index("NOUN"), kinds == KINDS.index(VERB)
    habits = course.word_types.habits
    copulas = hash_words(habits.forms(verb).stem for verb in habits.copulas)
    content -= is_verb & np.isin(entries["stems"], copulas).any(1)
    is_solid = (content > 1) & (
        is_unjudged
        | (trusts_compounds & (is_noun | is_idiom))
        | ((sizes > 2) & (~is_noun | is_idiom))
    )
    is_phrase = is_unjudged & ~is_verb & (is_idiom | ~is_noun)
    trust = np.where(is_solid, TRUST_BY_SIZE.take(sizes, mode="clip"), TRUST_IN_PHRASES * is_phrase)
    is_agreed = is_noun & (content > 1) & (entries["listings"] > 1)
    trust = np.maximum(trust, TRUST_IN_AGREED_COMPOUNDS * is_agreed)
    trust *= entries["listed"] & (kinds != KINDS.index(NAME)) & [PARTICLE not in s for s in shapes]

    by_gold, by_model = _misses(course)
    model_weight = np.where(is_solid, 0, WEIGHT_OF_A_GUESSED_MISS) if trusts_compounds else 1
    trust *= MISSES_THAT_HALVE / (MISSES_THAT_HALVE + by_gold + model_weight * by_model)
    return replace(
        course.lexicon, entries=Table(entries.arrays | {"trust": trust.round(2).astype(np.float16)})
    )


def _misses(course: Course) -> np.ndarray:
    """For gold and for model-labelled text, how many plain uses of each entry are unmarked."""
    entries = course.lexicon.entries
    misses = np.zeros((2, len(entries) + 1))
    for index, chunk in enumerate(course.chunks):
        if view := course.view(index):
            targets, _ = course.judged(index, view)
            is_counted = view.is_listed & is_plain_use(view) & ~np.isnan(targets)
            is_counted &= ~view.lies_within(targets >= 0.5)
            by_model = int(course.sources[chunk.file] == MODEL_LABELLED)
            np.add.at(
                misses[by_model], entries.find(view.entry_keys[is_counted]), 1 - targets[is_counted]
            )
    return misses
