"""Sentences that a plain sample would have too few of: some for each idiom and each formula."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

import numpy as np
from spacy.training import minibatch_by_words

from ..common.hashing import Table
from ..encoder.judging import is_idiomatic
from ..formats.corpus import CorpusFile, ReadOptions
from ..formats.wordlists import Listed
from ..languages import Habits
from ..matching.entries import listed_table, parse_entries
from ..matching.proposals import Batch
from ..matching.termlist import TermList
from ..matching.wordtypes import Vocabulary, WordTypes
from ..text.pipelines import blank_pipeline
from ..text.sentence import Sentence
from ..text.spellings import PAD
from ..text.words import WORD
from .sampling import as_sentence, lines_of

SENTENCES_PER_IDIOM = 6
# Formulas such as "by the way" mostly stand apart, so these are places within a clause.
SENTENCES_PER_FORMULA = 40
CONTEXT_ITEMS = 9  # on each side; the rest of a long sentence tells little, and takes time
BATCH_WORDS = 3_000


def sample_uses(
    files: Sequence[CorpusFile],
    habits: Habits,
    options: ReadOptions,
    known: Table,
    gold: Iterable[Sentence],
) -> list[Sentence]:
    """Of the idioms among `known`, and of the discourse formulas that `gold` marks."""
    formulas = _formulas(gold, habits)
    entries = formulas.plus(known.where(is_idiomatic(known)[:-1]))
    is_formula = formulas.has(entries["keys"])
    most = np.where(is_formula, SENTENCES_PER_FORMULA, SENTENCES_PER_IDIOM)
    terms = TermList(entries, habits)
    # By entry, then by file, so that each entry's sentences can come from all the files in turn.
    uses: dict[int, list[tuple[int, Sentence]]] = defaultdict(list)
    for file in files if len(entries) else ():
        nlp, word_types = blank_pipeline(habits.lang), WordTypes(habits, Vocabulary.empty(), None)
        found = np.zeros(len(most), int)
        for docs in minibatch_by_words(nlp.pipe(lines_of(file, options)), BATCH_WORDS):
            batch = Batch.of(docs, word_types)
            offsets = np.cumsum([0, *map(len, docs)])
            for window, matches, rows in terms.matches(batch):
                types = window.items.types
                is_word = word_types.roles[types] == WORD
                is_apart = ~(is_word[matches.first - 1] & is_word[matches.last + 1])
                for at in np.flatnonzero(
                    (found[rows] < most[rows]) & ~(is_formula[rows] & is_apart)
                ):
                    row, first = rows.item(at), matches.first.item(at)
                    if found[row] < most[row] and first + window.start in window.core:
                        start, end = window.items.first_tokens(
                            _around(types, first, matches.last.item(at))
                        )
                        number = offsets.searchsorted(start, "right") - 1
                        span = docs[number][start - offsets[number] : end + 1 - offsets[number]]
                        uses[row].append((found.item(row), as_sentence(span)))
                        found[row] += 1
    chosen = (
        use for row in uses for _, use in sorted(uses[row], key=lambda use: use[0])[: most[row]]
    )
    return list({sentence.text: sentence for sentence in chosen}.values())


def _formulas(gold: Iterable[Sentence], habits: Habits) -> Table:
    texts = {
        " ".join(sentence.words[member].lower() for member in expression.members)
        for sentence in gold
        for expression in sentence.expressions
        if expression.kind == "PHRASE"
    }
    return listed_table(parse_entries(map(Listed, sorted(texts)), habits))


def _around(types: np.ndarray, first: int, last: int) -> np.ndarray:
    """The first and last place of a match's context, which stays within its sentence."""
    start, end = first, last
    while first - start < CONTEXT_ITEMS and types[start - 1] != PAD:
        start -= 1
    while end - last < CONTEXT_ITEMS and types[end + 1] != PAD:
        end += 1
    return np.array([start, end])
