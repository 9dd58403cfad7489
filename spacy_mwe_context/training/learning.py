"""Training a tagger twice: without the held-out fold to calibrate it, and then on everything."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..common.progress import with_progress
from ..matching.lexicon import Lexicon
from ..matching.wordtypes import FIRST_WORD_ROW, Vocabulary, WordTypes
from ..stats.statistics import Statistics
from ..tagger.features import MODEL_LABELLED
from ..tagger.network import Weights
from ..tagger.tagger import Tagger
from .calibration import UNCHANGED, Calibration, calibrate
from .course import Course
from .descent import WIDTH, Descent, Rates
from .examples import Chunk, Examples
from .folds import HELD_OUT
from .vocabulary import context_vectors, learn_vocabulary

FEWEST_STEPS = 250
WARM_UP_STEPS = 20
CONTEXT_VECTOR_LENGTH = 2


@dataclass(frozen=True)
class Schedule:
    gold_passes: int
    other_passes: int
    rates: Rates


# With little text, the embeddings must hardly move, or they learn it by heart.
WITH_GOLD_ALONE = Schedule(8, 1, Rates(layers=0.005, embeddings=0.001, facts=0.18, dropout=0.4))
WITH_MODEL_LABELS = Schedule(8, 3, Rates(layers=0.002, embeddings=0.03, facts=0.1, dropout=0.1))


@dataclass(frozen=True)
class Learned:
    tagger: Tagger
    calibration: Calibration
    is_fully_marked: list[bool]  # an item a file


def learn_tagger(
    examples: Examples,
    lexicon: Lexicon,
    lang: str,
    stats: Statistics | None,
    progress: bool = False,
) -> Learned:
    vocabulary = learn_vocabulary(examples.tagged_words, lang, stats)
    course = Course(examples, lexicon, WordTypes(lang, vocabulary, None))
    embeddings = _first_embeddings(vocabulary, stats)

    seen = [c for c in course.chunks if c.fold != HELD_OUT or not course.is_gold(c)]
    held_out = [c for c in course.chunks if c.fold == HELD_OUT and course.is_gold(c)]
    weights = fit(course, seen, embeddings, "Calibrating" if progress else None)
    inventory = course.inventories[HELD_OUT]
    trial = Tagger(vocabulary, inventory.trie, inventory.usage, weights)
    calibration = calibrate(trial, lexicon, lang, [c for c in held_out if course.is_full[c.file]])

    weights = fit(course, course.chunks, embeddings, "Training" if progress else None)
    inventory = course.tally.inventory(course.sources, without_fold=None)
    weights["calibration"] = calibration.line
    tagger = Tagger(vocabulary, inventory.trie, inventory.usage, weights)
    return Learned(tagger, calibration, course.is_full.tolist())


def fit(
    course: Course, chunks: Sequence[Chunk], embeddings: np.ndarray, title: str | None
) -> Weights:
    """Gold chunks come round more often than the others, evenly spread among them."""
    schedule = WITH_MODEL_LABELS if MODEL_LABELLED in course.sources else WITH_GOLD_ALONE
    descent = Descent(embeddings, schedule.rates)
    gold_passes = max(schedule.gold_passes, FEWEST_STEPS // len(chunks))
    passes = [gold_passes if course.is_gold(chunk) else schedule.other_passes for chunk in chunks]
    times = np.concatenate([(np.arange(n) + descent.random.random(n)) / n for n in passes])
    order = np.repeat(np.arange(len(chunks)), passes)[np.argsort(times)]
    for step, index in enumerate(with_progress(order, title or "", shown=bool(title))):
        if lesson := course.lesson(chunks[index], descent.random):
            pace = min(1, 2 * (1 - step / len(order)), (step + 1) / WARM_UP_STEPS)
            descent.step(lesson, course.word_types, pace)
    return descent.weights | {"calibration": UNCHANGED}


def _first_embeddings(vocabulary: Vocabulary, stats: Statistics | None) -> np.ndarray:
    embeddings = np.zeros((FIRST_WORD_ROW + len(vocabulary.words), WIDTH), np.float32)
    if stats:
        keys, vectors = context_vectors(stats, WIDTH)
        embeddings[vocabulary.rows_of(keys)] = CONTEXT_VECTOR_LENGTH * vectors
    return embeddings
