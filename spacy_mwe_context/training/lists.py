"""From a user's labels and word lists to tables of entries, and from those to a lexicon."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from ..common.hashing import Table
from ..formats.lines import BadRecords
from ..formats.wordlists import Listed, read_known, read_labels
from ..languages import Habits
from ..lexicon.candidates import Candidates
from ..lexicon.compiling import compile_lexicon
from ..lexicon.evaluation import check_classes
from ..lexicon.scorer import learn_scorer
from ..matching.entries import keys_of, listed_table, parse_entries
from ..matching.lexicon import Lexicon
from ..text.sentence import Sentence
from .settings import TrainingSettings

_IDIOM_COMMENT = re.compile(r"#\s*idiom\s*=\s*(.+)")


@dataclass(frozen=True)
class Lists:
    accepted: Table  # labelled 1
    rejected: np.ndarray  # the stem keys of what is labelled 0
    listed: Table
    labels_used: int
    labels_skipped: int


def read_lists(
    candidates: Candidates, settings: TrainingSettings, has_base: bool, bad: BadRecords
) -> Lists:
    """Of two labels for one expression, the later counts."""
    habits, encoding = candidates.habits, settings.encoding
    labels = [label for path in settings.labels for label in read_labels(path, encoding, bad)]
    parsed = parse_entries(labels, habits)
    entries = list({entry.stems: entry for entry in parsed}.values())
    keys, marks = keys_of(entries), np.array([entry.is_expression for entry in entries], bool)
    # A base model takes any label as it is. A new one must learn from those in its corpus.
    is_used = (candidates.groups_with(keys) >= 0) | has_base
    skipped = len(labels) - len(parsed) + int((~is_used).sum())
    if settings.labels and not has_base:
        has_other_positives = bool(settings.lexicon or settings.annotated)
        check_classes(marks[is_used], skipped, settings.labels, 0 if has_other_positives else 1)
    known = (item for path in settings.lexicon for item in read_known(path, encoding, bad))
    listed = listed_table(parse_entries(known, habits))
    accepted = listed_table(entry for entry in entries if entry.is_expression)
    listed = listed.where(~np.isin(listed.column("keys"), keys[~marks]))
    return Lists(accepted, np.sort(keys[~marks]), listed, int(is_used.sum()), skipped)


class GoldEntries:
    """Notes the expressions of annotated text as it goes by."""

    def __init__(self, habits: Habits) -> None:
        self._habits = habits
        self._marked: dict[Listed, None] = {}
        self._named: dict[Listed, None] = {}

    def noting(self, sentences: Iterable[Sentence]) -> Iterator[Sentence]:
        for sentence in sentences:
            for expression in sentence.expressions:
                text = " ".join(sentence.words[member] for member in expression.members)
                self._marked[Listed(text, expression.kind)] = None
            for comment in filter(None, map(_IDIOM_COMMENT.match, sentence.source_lines[:5])):
                self._named[Listed(comment[1])] = None
            yield sentence

    @property
    def marked(self) -> Table:
        return listed_table(parse_entries(self._marked, self._habits))

    @property
    def named(self) -> Table:
        """The dictionary forms that the text gives in comments such as "# idiom = lose face"."""
        return listed_table(parse_entries(self._named, self._habits))


def learn_lexicon(
    candidates: Candidates, lists: Lists, gold: GoldEntries, features: str
) -> tuple[Lexicon, int]:
    """With the number of known expressions in the corpus.

    Without any list, what the gold text marks teaches the SVM, but doesn't become listed.
    """
    known = lists.accepted.plus(lists.listed)
    positives = known if len(known) else gold.marked
    scorer = learn_scorer(candidates, positives, lists.rejected, features)
    scores, kinds = scorer.score_groups()
    lexicon = compile_lexicon(candidates, scores, kinds, known.plus(gold.named), lists.rejected)
    return lexicon, len(scorer.positives)
