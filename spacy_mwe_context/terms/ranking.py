"""Putting a corpus's candidates in order."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..common.errors import MweError
from ..common.hashing import Table, short_keys
from ..common.storage import AnyPath
from ..formats.lines import BadRecords, files_in
from ..formats.wordlists import read_known
from ..lexicon.candidates import Candidates
from ..lexicon.measures import freedom, has_content_edges, unsupervised_scores
from ..lexicon.scorer import Scorer, learn_scorer
from ..matching.entries import listed_table, parse_entries
from ..matching.lexicon import Lexicon, measure_of
from ..model.saving import has_packaged_model, load_model
from ..stats.statistics import Statistics
from ..text.sentence import KINDS, NAME, UNKNOWN_KIND

RANKS = ("terms", "general")
# An expression this many times as common as in general text counts as half specific.
HALF_SPECIFIC = 20
UNSEEN_REFERENCE_COUNT = 3
# A field's terms are mostly nouns, with content words at both edges.
OTHER_KIND_WEIGHT = 0.2
STOP_WORD_EDGE_WEIGHT = 0.05
_TERM_KINDS = [KINDS.index(kind) for kind in ("NOUN", NAME, UNKNOWN_KIND)]


@dataclass(frozen=True)
class Ranking:
    """Its arrays have an item a group of the candidates."""

    candidates: Candidates
    scorer: Scorer
    known: Table
    banned: np.ndarray
    reference: Lexicon | None

    @classmethod
    def learn(
        cls,
        stats: Statistics,
        model: AnyPath | None,
        lexicon: AnyPath | Iterable[AnyPath],
        encoding: str,
        bad: BadRecords,
    ) -> "Ranking":
        has_model = model is not None or has_packaged_model(stats.lang)
        loaded = load_model(model, stats.lang) if has_model else None
        candidates = Candidates(stats, loaded.habits if loaded else None)
        listed = (item for path in files_in(lexicon) for item in read_known(path, encoding, bad))
        known = listed_table(parse_entries(listed, candidates.habits))
        banned, reference = np.zeros(0, np.uint64), None
        if loaded:
            known, banned, reference = loaded.known.plus(known), loaded.banned, loaded.lexicon
        return cls(candidates, learn_scorer(candidates, known, banned), known, banned, reference)

    @property
    def method(self) -> str:
        count = self.scorer.positives
        if self.scorer.svm:
            return f"Scored by an SVM that learned from {count:,} known expressions in this corpus."
        cause = f"only {count} known expressions occur" if len(self.known) else "no model or list"
        return f"Ranked by an unsupervised score ({cause}). A --lexicon of known ones does better."

    @cached_property
    def _scored(self) -> tuple[np.ndarray, np.ndarray]:
        return self.scorer.score_groups()

    @property
    def probabilities(self) -> np.ndarray:
        return self._scored[0]

    @cached_property
    def is_known(self) -> np.ndarray:
        return self.known.has(self.candidates.keys)

    @cached_property
    def kinds(self) -> np.ndarray:
        listed = self.known["kind"][self.known.find(self.candidates.keys)]
        return settled_kinds(listed, self._scored[1])

    def specificity(self, groups: np.ndarray) -> np.ndarray:
        """Near 1 for what is far commoner here than in the model's general text."""
        if not self.reference or not self.reference.reference_words:
            return np.ones(len(groups))
        ngrams = self.reference.ngrams
        rows = ngrams.find(short_keys(self.candidates.keys[groups]))
        counts = np.expm1(measure_of(ngrams, rows, "log reference count")) + UNSEEN_REFERENCE_COUNT
        usual_rate = counts / self.reference.reference_words
        rate = self.candidates.group_counts[groups] / self.candidates.stats.word_count
        return rate / (rate + HALF_SPECIFIC * usual_rate)

    def scores(self, rank: str) -> np.ndarray:
        check_rank(rank)
        if rank == "general":
            return self.probabilities
        return np.concatenate([self._term_scores(at) for at in self.candidates.blocks()])

    def _term_scores(self, at: np.ndarray) -> np.ndarray:
        candidates, groups = self.candidates, self.candidates.group_of[at]
        # A list of general expressions teaches the SVM little about a field's own words.
        likelihood = np.sqrt(self.probabilities[groups] * unsupervised_scores(candidates, at))
        likelihood *= freedom(candidates, at)
        likelihood *= np.where(has_content_edges(candidates, at), 1, STOP_WORD_EDGE_WEIGHT)
        likelihood *= np.where(np.isin(self.kinds[groups], _TERM_KINDS), 1, OTHER_KIND_WEIGHT)
        commonness = np.sqrt(candidates.group_counts[groups] / self._greatest_count)
        return np.cbrt(likelihood * self.specificity(groups) ** 2 * commonness).astype(np.float32)

    @cached_property
    def _greatest_count(self) -> int:
        return int(self.candidates.group_counts.max())


def check_rank(rank: str) -> None:
    if rank not in RANKS:
        raise MweError(f"--rank must be {' or '.join(RANKS)}, not '{rank}'.")


def settled_kinds(listed: np.ndarray, guessed: np.ndarray) -> np.ndarray:
    """A list's kind comes before the guess, but the corpus says what is a name here."""
    name = KINDS.index(NAME)
    return np.where((listed > 0) & (listed != name) & (guessed != name), listed, guessed)
