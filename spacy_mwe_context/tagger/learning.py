"""Training a tagger: first on the plentiful, imperfect files, then on the fully marked ones."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_expit, logit
from tqdm import tqdm

from ..errors import MweError
from ..lexicon.lexicon import Lexicon
from ..stats.statistics import Statistics
from .choosing import choose
from .coverage import SORTS, judge_coverage, sorts_of
from .descent import WIDTH, Descent
from .examples import Chunk, Examples
from .features import GOLD, MODEL_LABELLED, PARTLY_MARKED, Features, describe
from .folds import HELD_OUT
from .inventory import Inventory, Tally
from .items import TAG_COLUMNS, Items, Syntax
from .matching import Matches, match
from .tagger import Tagger
from .vocabulary import context_vectors, learn_vocabulary
from .wordtypes import FIRST_WORD_ROW, Vocabulary, WordTypes

FIRST_EPOCHS = 4
LAST_EPOCHS = 2
LAST_PACE = 0.15  # after the first stage; without one, the pace is full
EPOCHS_ALONE = 8
FEWEST_STEPS = 400
CONTEXT_VECTOR_LENGTH = 1.5
CASE_CHANCES = {"": 0.86, "lower": 0.1, "upper": 0.02, "capitalize": 0.02}
CHANCE_OF_NO_SYNTAX = 0.5
CHANCE_OF_MISSING_TAG = 0.1
LOWEST_CALIBRATED_SCORE = 0.1


@dataclass(frozen=True)
class Learned:
    tagger: Tagger
    threshold: float
    is_fully_marked: list[bool]  # an item a file
    held_out_f1: float | None


def learn_tagger(
    examples: Examples,
    lexicon: Lexicon,
    lang: str,
    stats: Statistics | None,
    progress: bool = False,
    seed: int = 0,
) -> Learned:
    vocabulary = learn_vocabulary(examples.tagged_words, lang, stats)
    course = Course(examples, lexicon, WordTypes(lang, vocabulary, None), progress)
    descent = Descent(_first_embeddings(vocabulary, stats), course.number_count(), seed)
    gold = course.chunks_from(GOLD)
    others = course.chunks_from(PARTLY_MARKED) + course.chunks_from(MODEL_LABELLED)
    course.train(descent, others, FIRST_EPOCHS, 1, "Learning from partial and model labels")
    schedule = (LAST_EPOCHS, LAST_PACE) if others else (EPOCHS_ALONE, 1)

    trial = descent.copy()
    course.train(trial, [c for c in gold if c.fold != HELD_OUT], *schedule, "Calibrating")
    calibration, f1 = course.calibrate(trial, [c for c in gold if c.fold == HELD_OUT])
    course.train(descent, gold, *schedule, "Learning from gold")
    inventory = course.tally.inventory(course.sources, without_fold=None)
    weights = descent.weights | {"calibration": calibration}
    # For calibrated scores, half of the best F1 is the threshold that reaches it.
    threshold = 0.5 if f1 is None else round(min(max(f1 / 2, 0.3), 0.5), 2)
    tagger = Tagger(vocabulary, inventory.trie, inventory.usage, weights)
    return Learned(tagger, threshold, course.is_full.tolist(), f1)


def _first_embeddings(vocabulary: Vocabulary, stats: Statistics | None) -> np.ndarray:
    embeddings = np.zeros((FIRST_WORD_ROW + len(vocabulary.words), WIDTH), np.float32)
    if stats:
        keys, vectors = context_vectors(stats, WIDTH)
        embeddings[vocabulary.rows_of(keys)] = CONTEXT_VECTOR_LENGTH * vectors
    return embeddings


class Course:
    """The examples, with what each fold may know of the others and what each file covers."""

    def __init__(
        self, examples: Examples, lexicon: Lexicon, word_types: WordTypes, progress: bool
    ) -> None:
        self.chunks, self.lexicon, self.word_types = examples.chunks, lexicon, word_types
        self.progress = progress
        for chunk in self.chunks:
            if chunk.expressions or not hasattr(chunk, "ids"):
                chunk.locate_expressions(chunk.items(word_types, None))
        by_model = np.array(examples.is_model_labelled)
        if not any(len(chunk.ids) for chunk in self.chunks if not by_model[chunk.file]):
            raise MweError("The gold files mark no expression, so there is nothing to learn.")
        self.tally = Tally(self.chunks, word_types, lexicon)
        self.sources = np.where(by_model, MODEL_LABELLED, GOLD)
        self.covers, self.is_full = self._judge_files(by_model)
        self.is_covered_by_none = ~self.covers[~by_model].any(0)
        if self.is_full[~by_model].any():
            self.sources[~self.is_full] = PARTLY_MARKED
        self.inventories = self.tally.inventories(self.sources)

    def _judge_files(self, by_model: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        inventories = self.tally.inventories(self.sources)
        seen, marked = np.zeros((2, len(by_model), np.prod(SORTS)))
        for chunk in (chunk for chunk in self.chunks if not by_model[chunk.file]):
            if found := self._describe(chunk.items(self.word_types, None), inventories[chunk.fold]):
                sorts = sorts_of(*found)
                np.add.at(seen[chunk.file], sorts, 1)
                np.add.at(marked[chunk.file], sorts, chunk.marked_kinds(found[0].ids) >= 0)
        covers, is_full = judge_coverage(seen, marked)
        covers[by_model] = True
        return covers, is_full

    def _describe(self, items: Items, inventory: Inventory) -> tuple[Matches, Features] | None:
        matches = match(inventory.trie, items, self.word_types, with_patterns=True)
        if not len(matches):
            return None
        return matches, describe(matches, items, self.word_types, self.lexicon, inventory.usage)

    def chunks_from(self, source: int) -> list[Chunk]:
        return [chunk for chunk in self.chunks if self.sources[chunk.file] == source]

    def number_count(self) -> int:
        inventory = self.tally.inventory(self.sources, without_fold=None)
        found = (self._describe(c.items(self.word_types, None), inventory) for c in self.chunks)
        return next(features for _, features in filter(None, found)).numbers.shape[1]

    def train(
        self, descent: Descent, chunks: Sequence[Chunk], epochs: int, pace: float, title: str
    ) -> None:
        if not chunks:
            return
        if pace == 1:
            epochs = max(epochs, FEWEST_STEPS // len(chunks))
        order = np.concatenate([descent.random.permutation(len(chunks)) for _ in range(epochs)])
        for step, index in enumerate(tqdm(order, title, leave=False, disable=not self.progress)):
            chunk = chunks[index]
            items = self._varied(chunk, descent.random)
            if found := self._describe(items, self.inventories[chunk.fold]):
                targets, kinds = self._targets(chunk, *found)
                decayed = pace * min(1, 2 * (1 - step / len(order)), (step + 1) / 20)
                descent.step(items, self.word_types, found[1], targets, kinds, decayed)

    def _varied(self, chunk: Chunk, random: np.random.Generator) -> Items:
        """Now and then in another letter case, or as a pipeline with fewer components sees it."""
        case = str(random.choice(list(CASE_CHANCES), p=list(CASE_CHANCES.values())))
        if not chunk.syntax or random.random() < CHANCE_OF_NO_SYNTAX:
            return chunk.items(self.word_types, None, case)
        is_set = random.random(len(TAG_COLUMNS)) > CHANCE_OF_MISSING_TAG
        heads = chunk.syntax.heads * is_set[TAG_COLUMNS.index("dep")]
        return chunk.items(self.word_types, Syntax(chunk.syntax.tags * is_set, heads))

    def _targets(
        self, chunk: Chunk, matches: Matches, features: Features
    ) -> tuple[np.ndarray, np.ndarray]:
        """For a sort that the file doesn't cover there is none, or else the lexicon's score."""
        kinds, sorts = chunk.marked_kinds(matches.ids), sorts_of(matches, features)
        targets = np.where(self.covers[chunk.file, sorts], kinds >= 0, np.nan)
        is_uncovered = self.is_covered_by_none[sorts] & np.isnan(targets)
        targets = np.where(is_uncovered, np.maximum(features.lexicon_scores, kinds >= 0), targets)
        kinds = np.where(is_uncovered & (kinds < 0) & features.is_listed, features.kinds, kinds)
        if self.sources[chunk.file] == PARTLY_MARKED:
            kinds[kinds == 0] = -1
        return targets, kinds

    def calibrate(self, trial: Descent, chunks: Sequence[Chunk]) -> tuple[np.ndarray, float | None]:
        """A slope and an offset for the log odds, and the best F1 on the held-out chunks."""
        inventory, unchanged = self.inventories[HELD_OUT], np.array([1, 0], np.float32)
        weights = trial.weights | {"calibration": unchanged}
        tagger = Tagger(self.word_types.vocabulary, inventory.trie, inventory.usage, weights)
        word_types = WordTypes(self.word_types.lang, tagger.vocabulary, weights["embeddings"])
        scores, is_right, wanted = [], [], 0
        for chunk in (chunk for chunk in chunks if self.is_full[chunk.file]):
            for syntax in [None, chunk.syntax] if chunk.syntax else [None]:
                items = chunk.items(word_types, syntax)
                proposals = tagger.propose(items, word_types, self.lexicon)
                proposals = proposals.take(proposals.scores >= LOWEST_CALIBRATED_SCORE)
                chosen = proposals.take(np.array(list(choose(proposals, len(items))), np.intp))
                scores += chosen.scores.tolist()
                is_right += (chunk.marked_kinds(chosen.ids) >= 0).tolist()
                wanted += chunk.expression_count
        if not scores:
            return unchanged, None
        hits = np.cumsum(np.array(is_right)[np.argsort(scores)[::-1]])
        f1 = float((2 * hits / (np.arange(1, len(hits) + 1) + wanted)).max())
        return _platt(logit(np.clip(scores, 1e-6, 1 - 1e-6)), np.array(is_right)), f1


def _platt(odds: np.ndarray, is_right: np.ndarray) -> np.ndarray:
    """Leans toward no change, since a small held-out fold can give any answer."""

    def loss(line: np.ndarray) -> float:
        adjusted = np.where(is_right, 1, -1) * (line[0] * odds + line[1])
        return float(-log_expit(adjusted).sum() + 5 * ((line - (1, 0)) ** 2).sum())

    return minimize(loss, (1, 0), bounds=((0.2, 3), (-3, 3))).x.astype(np.float32)
