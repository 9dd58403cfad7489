"""Training a tagger, and a twin that never sees the held-out fold and so can calibrate it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..common.progress import with_progress
from ..languages import Habits
from ..lexicon.vectors import context_vectors
from ..matching.choosing import choose
from ..matching.lexicon import Lexicon
from ..matching.trie import MEMBER_BITS
from ..matching.wordtypes import FIRST_WORD_ROW, Vocabulary, WordTypes
from ..stats.statistics import Statistics
from ..tagger.tagger import Design, Tagger, Tagging
from ..tagger.view import MODEL_LABELLED
from ..text.folds import HELD_OUT
from .calibration import LOWEST_SCORE, UNCHANGED, Calibration, calibrate
from .course import Course
from .coverage import SORTS
from .descent import VECTOR_WIDTH, Descent, Rates
from .examples import Examples
from .trust import with_trust
from .vocabulary import learn_vocabulary

FEWEST_STEPS = 250
WARM_UP_STEPS = 20
SHARED_PART = 0.6  # of the schedule, which the two networks go through as one
CONTEXT_VECTOR_LENGTH = 2


@dataclass(frozen=True)
class Schedule:
    gold_passes: int
    other_passes: int
    rates: Rates


# With little text, the embeddings must hardly move, or they learn it by heart.
WITH_GOLD_ALONE = Schedule(8, 1, Rates(layers=0.005, embeddings=0.001, facts=0.18, dropout=0.4))
WITH_FEW_MODEL_LABELS = Schedule(
    8, 3, Rates(layers=0.004, embeddings=0.005, facts=0.15, dropout=0.3)
)
MANY_MODEL_LABELLED_WORDS = 600_000
WITH_MODEL_LABELS = Schedule(16, 3, Rates(layers=0.003, embeddings=0.015, facts=0.1, dropout=0.15))


@dataclass(frozen=True)
class Learned:
    tagger: Tagger
    lexicon: Lexicon  # with the trust in its entries
    calibration: Calibration
    is_fully_marked: list[bool]  # an item a file


def learn_tagger(
    examples: Examples,
    lexicon: Lexicon,
    habits: Habits,
    stats: Statistics | None,
    trusts_compounds: bool | None = None,
    progress: bool = False,
) -> Learned:
    vocabulary = learn_vocabulary(examples.tagged_words, habits, stats)
    course = Course(examples, lexicon, WordTypes(habits, vocabulary, None))
    schedule = _schedule_for(course)
    descent = Descent(_first_embeddings(vocabulary, stats), schedule.rates)
    is_held_out = np.array([c.fold == HELD_OUT and course.is_gold(c) for c in course.chunks])
    times, chunks = _timetable(course, schedule, is_held_out, descent.random)

    def follow(descent: Descent, steps: np.ndarray, title: str) -> None:
        for count, step in enumerate(
            with_progress(np.flatnonzero(steps), title, shown=progress), 1
        ):
            if lesson := course.lesson(chunks[step], descent.random):
                pace = min(1, 2 * (1 - times[step]), count / WARM_UP_STEPS)
                descent.step(lesson, course.word_types, pace)

    follow(descent, times < SHARED_PART, "Training")
    twin = descent.fork()
    follow(twin, (times >= SHARED_PART) & ~is_held_out[chunks], "Calibrating")
    trial = Tagger(
        Design(),
        vocabulary,
        course.inventories[HELD_OUT],
        twin.weights | {"calibration": UNCHANGED},
    )
    calibration = calibrate(
        *held_out_results(course, trial, lexicon, np.flatnonzero(is_held_out).tolist())
    )

    follow(descent, times >= SHARED_PART, "Finishing")
    inventory = course.tally.inventory(course.sources, without_fold=None)
    tagger = Tagger(
        Design(), vocabulary, inventory, descent.weights | {"calibration": calibration.line}
    )
    trusted = with_trust(course, trusts_compounds)
    return Learned(tagger, trusted, calibration, course.is_full.tolist())


def _schedule_for(course: Course) -> Schedule:
    words = sum(len(c.words) for c in course.chunks if course.sources[c.file] == MODEL_LABELLED)
    if words >= MANY_MODEL_LABELLED_WORDS:
        return WITH_MODEL_LABELS
    return WITH_FEW_MODEL_LABELS if words else WITH_GOLD_ALONE


def _timetable(
    course: Course, schedule: Schedule, is_held_out: np.ndarray, random: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """Each step's time, from 0 to 1, and its chunk. A chunk's passes are spread evenly."""
    usual = schedule.gold_passes if course.has_gold else schedule.other_passes
    gold_passes = max(usual, FEWEST_STEPS // len(course.chunks))
    times = []
    for chunk, is_late in zip(course.chunks, is_held_out, strict=True):
        passes = gold_passes if course.is_gold(chunk) else schedule.other_passes
        passes, start = (round(passes * SHARED_PART), SHARED_PART) if is_late else (passes, 0)
        times.append(start + (1 - start) * (np.arange(passes) + random.random(passes)) / passes)
    chunks = np.repeat(np.arange(len(times)), list(map(len, times)))
    order = np.concatenate(times).argsort()
    return np.concatenate(times)[order], chunks[order]


def held_out_results(
    course: Course, tagger: Tagger, lexicon: Lexicon, chunks: Sequence[int]
) -> tuple[np.ndarray, np.ndarray, int]:
    """The score of each chosen expression, whether it is right, and how many were marked."""
    tagging = Tagging(tagger, lexicon)
    word_types = WordTypes(
        course.word_types.habits, tagger.vocabulary, tagger.weights["embeddings"]
    )
    scores, is_right, wanted = [], [], 0
    for index in (index for index in chunks if not course.chunks[index].is_spot_checked.any()):
        chunk, marked = course.chunks[index], set(course.marks[index].expressions["id"].tolist())
        is_judged = (
            course.covers[chunk.file].reshape(SORTS).any((1, 2)) | course.is_full[chunk.file]
        )
        for syntax in [None, chunk.syntax] if chunk.syntax else [None]:
            for proposal, is_chosen in choose(
                tagging.propose(chunk.batch(word_types, syntax), LOWEST_SCORE)
            ):
                if is_chosen and is_judged[proposal.kind]:
                    first = proposal.places[0]
                    members = sum(1 << place - first for place in proposal.places)
                    scores.append(proposal.score)
                    is_right.append(first << MEMBER_BITS | members in marked)
            wanted += len(chunk.expressions)
    return np.array(scores), np.array(is_right, bool), wanted


def _first_embeddings(vocabulary: Vocabulary, stats: Statistics | None) -> np.ndarray:
    embeddings = np.zeros((FIRST_WORD_ROW + len(vocabulary.words), VECTOR_WIDTH), np.float32)
    if stats:
        keys, vectors = context_vectors(stats, VECTOR_WIDTH)
        embeddings[vocabulary.rows_of(keys)] = CONTEXT_VECTOR_LENGTH * vectors
        embeddings[0] = 0
    return embeddings
