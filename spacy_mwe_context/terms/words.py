"""Every word of a corpus, with its stem and the part that it can play in a noun phrase."""

from collections.abc import Iterator

import numpy as np

from ..common.hashing import Table, hash_words
from ..languages import Forms, Habits, habits_of
from ..lexicon.occurrences import Occurrences, occurrences
from ..matching.wordtypes import Vocabulary
from ..stats.scanning import Stretch, stretches
from ..stats.shards import Shard
from ..stats.statistics import BLOCK_ROWS, Statistics
from ..stats.strings import Strings
from ..text.words import WORD

# A word's *part*. A LINK joins two phrases, as "of" does, and an ARTICLE may follow one.
OTHER, NOUN, ADJECTIVE, VERB, PARTICIPLE, VERBAL_NOUN, LINK, ARTICLE, SYMBOL = range(9)
_PARTS = {"NOUN": NOUN, "PROPN": NOUN, "X": NOUN, "": NOUN, "ADJ": ADJECTIVE, "VERB": VERB}
LONGEST_WORD = 60
# A word that is usually a verb is a noun in this corpus, if it follows a determiner this often.
LEAST_NOUN_SHARE = 0.1


class Words:
    """The arrays have an item a distinct word, and a last one for an empty place.

    `stems` follow a model's habits, so that they match its keys. All else follows the current ones.
    """

    def __init__(
        self, stats: Statistics, model_habits: Habits, vocabulary: Vocabulary | None
    ) -> None:
        self.stats, self.has_classes = stats, vocabulary is not None
        self.habits, self.model_habits = habits_of(stats.lang), model_habits
        keys, self._texts, counts = _all_words(stats, self.habits)
        self._table = Table.from_rows(keys, rows=np.arange(len(keys)), counts=counts)
        self.counts = self._table["counts"]
        blocks = np.array_split(self._table.column("rows"), 1 + len(keys) // BLOCK_ROWS)
        columns = zip(*(self._describe(rows, vocabulary) for rows in blocks), strict=True)
        self.stems, self.current_stems, self.classes, self.parts = (
            np.concatenate([*column, np.zeros(1, column[0].dtype)]) for column in columns
        )
        self.stem_ids = np.unique(self.stems, return_inverse=True)[1]
        self.stem_counts = self.sum_by_stem(self.counts)
        self.precedes_nouns = self.is_of("DET", "ADJ")
        self.precedes_verbs = self.is_of("AUX", "PRON", "ADV", "PART")
        self.is_noun_here = self._nouns_among_verbs()

    @property
    def nothing(self) -> int:
        return len(self._table)

    def is_of(self, *classes: str) -> np.ndarray:
        return np.isin(self.classes, [name.encode() for name in classes])

    def sum_by_stem(self, values: np.ndarray) -> np.ndarray:
        return np.bincount(self.stem_ids, values)[self.stem_ids]

    def at_places(self, stretch: Stretch) -> np.ndarray:
        words = np.append(self._table.find(stretch.shard.keys), self.nothing)
        return words.astype(np.int32)[stretch.spelling_at]

    def forms(self, word: int) -> Forms:
        text = self._texts[self._table["rows"].item(word)]
        return Forms(text, *self.habits.base_forms(text), self.classes[word].decode())

    def occurrences(self, words: np.ndarray, keys: Table, longest: int) -> Iterator[Occurrences]:
        """Where the stem keys of a table occur among the `words` of a stretch's places."""
        return occurrences(self.stems[words], keys, range(1, longest + 1))

    def _describe(self, rows: np.ndarray, vocabulary: Vocabulary | None) -> tuple[np.ndarray, ...]:
        words = self._texts.take(rows).tolist()
        stems = [self.habits.base_forms(word)[1] for word in words]
        classes = vocabulary.classes_of(words) if vocabulary else [""] * len(words)
        parts = [_part_of(*word, self.habits) for word in zip(words, stems, classes, strict=True)]
        hashes = model_hashes = hash_words(stems)
        if self.model_habits.name != self.habits.name:
            model_hashes = hash_words(self.model_habits.base_forms(word)[1] for word in words)
        return model_hashes, hashes, np.array(classes, "S5"), np.array(parts, np.uint8)

    def _nouns_among_verbs(self) -> np.ndarray:
        uses = np.zeros(len(self.counts), np.int64)
        for stretch in stretches(self.stats) if self.has_classes else ():
            words = self.at_places(stretch)
            np.add.at(uses, words[1:][self.precedes_nouns[words[:-1]]], 1)
        return (self.parts == VERB) & (uses >= LEAST_NOUN_SHARE * self.counts)


def _all_words(stats: Statistics, habits: Habits) -> tuple[np.ndarray, Strings, np.ndarray]:
    """Keys, texts and counts. The statistics' own vocabulary lacks the words that occur once."""
    keys, texts = [stats["word_keys"]], [_normalised(stats.vocabulary, habits)]
    for name in stats.meta["shards"]:
        shard = Shard.load(stats.path / name)
        lone = np.flatnonzero((stats.ids_of_keys(shard.keys) < 0) & (shard.roles == WORD))
        keys.append(shard.keys[lone])
        texts.append(_normalised(shard.spellings.take(lone), habits))
    counts = np.ones(sum(map(len, keys)), np.int64)
    counts[: len(keys[0])] = stats["word_counts"]
    return np.concatenate(keys), Strings.joined(texts), counts


def _normalised(words: Strings, habits: Habits) -> Strings:
    return Strings.of(map(habits.normalise, words.tolist()))


def _part_of(word: str, stem: str, word_class: str, habits: Habits) -> int:
    if stem in habits.determiners and stem not in habits.linking_words[:1]:
        return ARTICLE if stem == habits.determiners[0] or word_class == "DET" else OTHER
    if stem in habits.linking_words:
        return LINK
    if habits.role_of(word) != WORD or len(word) > LONGEST_WORD:
        return OTHER
    if habits.is_function_word(word) or (word in habits.stop_words and word_class != "NOUN"):
        return OTHER
    if habits.is_symbol(word):
        return SYMBOL
    part = _PARTS.get(word_class, OTHER)
    if part == VERB and habits.verbal_nouns and habits.verbal_nouns.search(word):
        return VERBAL_NOUN
    if part == VERB and habits.participles and habits.participles.search(word):
        return PARTICIPLE
    return part
