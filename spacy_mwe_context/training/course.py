"""The examples as the network meets them: each chunk's matches, features and targets."""

from dataclasses import dataclass

import numpy as np

from ..common.errors import MweError
from ..matching.items import TAG_COLUMNS, Items, Syntax
from ..matching.lexicon import Lexicon
from ..matching.trie import Matches, match
from ..matching.wordtypes import WordTypes
from ..tagger.features import (
    GOLD,
    MODEL_LABELLED,
    PARTLY_MARKED,
    PARTLY_MARKED_COLUMN,
    Features,
    describe,
)
from .coverage import SORTS, judge_coverage, sorts_of
from .examples import Chunk, Examples
from .inventory import Inventory, Tally

CASE_CHANCES = {"": 0.86, "lower": 0.1, "upper": 0.02, "capitalize": 0.02}
CHANCE_OF_NO_SYNTAX = 0.3
CHANCE_OF_MISSING_TAG = 0.1
# A teacher knows no dictionary, and marks rare entries less often than people do. So this share
# of the ones that it leaves unmarked is taken to be expressions.
OVERLOOKED_PAIRS = 0.25
OVERLOOKED_IDIOMS = 0.6


@dataclass(frozen=True)
class Lesson:
    items: Items
    features: Features
    # An item a match:
    targets: np.ndarray  # a probability, or NaN where the file says nothing
    kinds: np.ndarray  # or -1


class Course:
    """Knows what each fold may be told of the others, and what each file covers."""

    def __init__(self, examples: Examples, lexicon: Lexicon, word_types: WordTypes) -> None:
        self.chunks, self.lexicon, self.word_types = examples.chunks, lexicon, word_types
        for chunk in self.chunks:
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

    def is_gold(self, chunk: Chunk) -> bool:
        return self.sources[chunk.file] == GOLD

    def lesson(self, chunk: Chunk, random: np.random.Generator) -> Lesson | None:
        items = self._varied(chunk, random)
        found = self._describe(items, self.inventories[chunk.fold])
        if not found:
            return None
        matches, features = found
        kinds, sorts = chunk.marked_kinds(matches.ids), sorts_of(matches, features)
        targets = np.where(self.covers[chunk.file, sorts], kinds >= 0, np.nan)
        # Where no file covers a sort, the lexicon's opinion is all there is.
        is_untaught = self.is_covered_by_none[sorts] & np.isnan(targets)
        targets = np.where(is_untaught, np.maximum(features.lexicon_scores, kinds >= 0), targets)
        kinds = np.where(is_untaught & (kinds < 0) & features.is_listed, features.kinds, kinds)
        if self.sources[chunk.file] == MODEL_LABELLED:
            overlooked = np.where(matches.sizes > 2, OVERLOOKED_IDIOMS, OVERLOOKED_PAIRS)
            targets = np.maximum(targets, overlooked * features.is_rare_entry)
            targets[features.is_within_idiom] *= 1 - OVERLOOKED_IDIOMS
        if self.sources[chunk.file] == PARTLY_MARKED:
            features.numbers[:, PARTLY_MARKED_COLUMN] = 255
            kinds[kinds == 0] = -1
        return Lesson(items, features, targets, kinds)

    def _varied(self, chunk: Chunk, random: np.random.Generator) -> Items:
        """Now and then in another letter case, or as a pipeline with fewer components sees it."""
        if chunk.syntax and random.random() > CHANCE_OF_NO_SYNTAX:
            is_set = random.random(len(TAG_COLUMNS)) > CHANCE_OF_MISSING_TAG
            heads = chunk.syntax.heads * is_set[TAG_COLUMNS.index("dep")]
            return chunk.items(self.word_types, Syntax(chunk.syntax.tags * is_set, heads))
        case = str(random.choice(list(CASE_CHANCES), p=list(CASE_CHANCES.values())))
        return chunk.items(self.word_types, None, case)
