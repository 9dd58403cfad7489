"""Learning the tagger's vocabulary: its words, and their usual parts of speech."""

from collections import Counter, defaultdict
from collections.abc import Mapping

import numpy as np

from ..common.hashing import Table, hash_words, short_keys
from ..languages import Habits
from ..lexicon.vectors import commonest_words
from ..matching.wordtypes import CLASSES, Vocabulary, class_clues
from ..stats.statistics import Statistics

MOST_TRAINING_WORDS = 25_000
RARE = 10  # the endings of words this rare tell the class of unseen ones
FEWEST_WORDS_WITH_ENDING = 3


def learn_vocabulary(
    tagged_words: Mapping[tuple[str, str], int], habits: Habits, stats: Statistics | None
) -> Vocabulary:
    counts: Counter[str] = Counter()
    for (spelling, _), count in tagged_words.items():
        counts[habits.normalise(spelling)] += count
    keys = hash_words(word for word, count in counts.most_common(MOST_TRAINING_WORDS) if count > 1)
    if stats:
        keys = np.append(keys, stats["word_keys"][commonest_words(stats)])
    stop_words = short_keys(hash_words(sorted(habits.stop_words)))
    return Vocabulary(
        Table.from_rows(short_keys(keys)), _classes(tagged_words, counts, habits), stop_words
    )


def _classes(
    tagged_words: Mapping[tuple[str, str], int], counts: Mapping[str, int], habits: Habits
) -> Table:
    votes: dict[str, Counter[int]] = defaultdict(Counter)
    for (spelling, tag), count in tagged_words.items():
        if tag and tag in CLASSES:
            word, *endings = (clue for (clue,) in class_clues([habits.normalise(spelling)]))
            # Any word can be part of a name, so its lower-case uses have more say.
            votes[word][CLASSES.index(tag)] += count * (5 if spelling == word else 1)
            for ending in endings if spelling == word and counts[word] <= RARE else ():
                votes[ending][CLASSES.index(tag)] += 1
    usual = {
        clue: tally.most_common(1)[0][0]
        for clue, tally in votes.items()
        if clue in counts or tally.total() >= FEWEST_WORDS_WITH_ENDING
    }
    indices = np.array(list(usual.values()), np.uint8)
    return Table.from_rows(short_keys(hash_words(usual)), index=indices)
