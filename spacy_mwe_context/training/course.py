"""The examples as the network meets them: each chunk's matches, features and targets."""

from dataclasses import dataclass, replace

import numpy as np

from ..common.errors import MweError
from ..matching.items import TAG_COLUMNS, Items, Syntax
from ..matching.lexicon import Lexicon
from ..matching.wordtypes import WordTypes
from ..tagger.network import Features
from ..tagger.numbers import PARTLY_MARKED_FILE, YES
from ..tagger.tagger import Describer, Design
from ..tagger.view import GOLD, MODEL_LABELLED, PARTLY_MARKED, View, candidates
from ..text.folds import FOLDS
from ..text.sentence import KINDS
from .conventions import without_foreign_habits
from .coverage import SORTS, judge_coverage, sorts_of
from .examples import Chunk, Examples
from .inventory import Tally
from .marks import Marks

CASE_CHANCES = {"": 0.86, "lower": 0.1, "upper": 0.02, "capitalize": 0.02}
CHANCE_OF_NO_SYNTAX = 0.3
CHANCE_OF_MISSING_TAG = 0.1
# So often, a judged idiom is shown as if it were new, since most that users bring will be.
CHANCE_OF_FORGETTING = 0.4
# A teacher knows no dictionary, and marks rare entries less often than people do. So this share
# of the ones that it leaves unmarked is taken to be expressions.
OVERLOOKED_ENTRIES = 0.25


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
        self.lexicon, self.word_types = lexicon, word_types
        self.chunks = without_foreign_habits(examples)
        self.marks = [Marks.of(c, c.batch(word_types).items, word_types) for c in self.chunks]
        self.describe = Describer(Design())
        by_model = np.array(examples.is_model_labelled)
        self.has_gold = not by_model.all()
        self.tally = Tally(self.chunks, self.marks, word_types, lexicon)
        if not (by_model[self.tally.mark_files] != self.has_gold).any():
            raise MweError("The gold files mark no expression, so there is nothing to learn.")
        self.sources = np.where(by_model, MODEL_LABELLED, GOLD)
        self.inventories = [self.tally.inventory(self.sources, fold) for fold in range(FOLDS)]
        self.covers, self.is_full = self._judge_files(by_model)
        self.is_covered_by_gold = self.covers[~by_model].any(0)
        self.is_covered_by_none: np.ndarray = np.logical_not(self.covers.any(0))
        if self.is_full[~by_model].any() and not self.is_full[~by_model].all():
            self.sources[~self.is_full & ~by_model] = PARTLY_MARKED
            self.inventories = [self.tally.inventory(self.sources, fold) for fold in range(FOLDS)]

    def _judge_files(self, by_model: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        seen, marked = np.zeros((2, len(by_model), np.prod(SORTS)))
        kinds = np.zeros((len(by_model), len(KINDS)))
        for index, (chunk, marks) in enumerate(zip(self.chunks, self.marks, strict=True)):
            if not (by_model[chunk.file] or chunk.is_spot_checked.all()) and (
                view := self.view(index)
            ):
                is_whole = ~marks.is_spot_checked[view.matches.first]
                sorts = sorts_of(view)[is_whole]
                np.add.at(seen[chunk.file], sorts, 1)
                np.add.at(marked[chunk.file], sorts, marks.judge(view.matches)[1][is_whole] >= 0)
                np.add.at(kinds[chunk.file], marks.expressions["kind"], 1)
        covers, is_full = judge_coverage(seen, marked, kinds)
        covers[~kinds.any(1)] = False
        covers[by_model] = is_full[by_model] = True
        return covers, is_full

    def view(
        self, index: int, items: Items | None = None, is_forgetful: bool = False
    ) -> View | None:
        """Of a chunk's matches, if it has any."""
        chunk = self.chunks[index]
        items = items or chunk.batch(self.word_types).items
        inventory = self.inventories[chunk.fold]
        if is_forgetful:
            inventory = replace(
                inventory, usage=inventory.usage.where(np.zeros(len(inventory.usage), bool))
            )
        matches = candidates(inventory, items, self.word_types)
        return (
            View(matches, items, self.word_types, self.lexicon, inventory) if len(matches) else None
        )

    def is_gold(self, chunk: Chunk) -> bool:
        """Without any gold text, a model's labels take its place."""
        return self.sources[chunk.file] == GOLD or not self.has_gold

    def judged(self, index: int, view: View) -> tuple[np.ndarray, np.ndarray]:
        """The targets and kinds of a chunk's matches, as far as its file can tell."""
        marks = self.marks[index]
        targets, kinds = marks.judge(view.matches)
        is_told = self.covers[self.chunks[index].file, sorts_of(view)] | (kinds >= 0)
        return np.where(is_told | marks.is_spot_checked[view.matches.first], targets, np.nan), kinds

    def lesson(self, index: int, random: np.random.Generator) -> Lesson | None:
        chunk = self.chunks[index]
        is_spot_checked = bool(chunk.is_spot_checked.all())
        is_forgetful = is_spot_checked and random.random() < CHANCE_OF_FORGETTING
        view = self.view(index, self._varied(index, random), is_forgetful)
        if not view:
            return None
        targets, kinds = self.judged(index, view)
        features, source = self.describe(view), self.sources[chunk.file]
        if not is_spot_checked:
            # Where no file covers a sort, the lexicon's opinion is all there is.
            is_untaught = self.is_covered_by_none[sorts_of(view)] & np.isnan(targets)
            targets = np.where(is_untaught, view.entry("score") * ~view.is_gapped, targets)
        if source == MODEL_LABELLED:
            is_overlooked = view.is_rare_entry & (view.matches.sizes == 2)
            targets = np.maximum(targets, OVERLOOKED_ENTRIES * is_overlooked)
        if source == PARTLY_MARKED and not is_spot_checked:
            features.numbers[:, self.describe.numbers.names.index(PARTLY_MARKED_FILE)] = YES
        if is_forgetful:
            features.facts[self.describe.facts.is_about_words[self.describe.facts.used(view)]] = 0
        is_named_by_list = (kinds <= 0) & view.is_listed & (view.entry_kinds > 0) & ~view.is_gapped
        kinds = np.where(is_named_by_list, view.entry_kinds, kinds)
        if source != GOLD:
            kinds[kinds == 0] = -1
        return _told(Lesson(view.items, features, targets, kinds))

    def _varied(self, index: int, random: np.random.Generator) -> Items:
        """Now and then in another letter case, or as a pipeline with fewer components sees it."""
        chunk = self.chunks[index]
        if chunk.syntax and random.random() > CHANCE_OF_NO_SYNTAX:
            is_set = random.random(len(TAG_COLUMNS)) > CHANCE_OF_MISSING_TAG
            heads = chunk.syntax.heads * is_set[TAG_COLUMNS.index("dep")]
            return chunk.batch(self.word_types, Syntax(chunk.syntax.tags * is_set, heads)).items
        case = str(random.choice(list(CASE_CHANCES), p=list(CASE_CHANCES.values())))
        items = chunk.batch(self.word_types, None, case).items
        is_laid_out_alike = len(items) == len(self.marks[index].is_spot_checked)
        return items if is_laid_out_alike else chunk.batch(self.word_types).items


def _told(lesson: Lesson) -> Lesson | None:
    """Without the matches that teach nothing."""
    kept = np.flatnonzero(~np.isnan(lesson.targets))
    slots, numbers, facts = vars(lesson.features).values()
    features = Features(slots[kept], numbers[kept], facts[:, kept])
    return (
        Lesson(lesson.items, features, lesson.targets[kept], lesson.kinds[kept])
        if len(kept)
        else None
    )
