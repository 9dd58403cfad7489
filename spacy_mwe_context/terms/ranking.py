"""Putting a corpus's terms in order."""

from functools import cached_property

import numpy as np
from scipy.special import expit

from ..common.errors import MweError
from ..common.hashing import short_keys
from ..lexicon.candidates import Candidates
from ..lexicon.scorer import learn_scorer
from ..matching.lexicon import measure_of
from ..stats.budget import MB, parse_memory
from ..stats.statistics import Statistics
from .classic import ASSOCIATIONS, association, c_value
from .feedback import BACKGROUND_TERMS, Feedback
from .kinds import kinds_of
from .knowledge import Knowledge
from .signals import Signals
from .table import Terms
from .words import Words

CLASSIC_RANKS = ("c-value", *ASSOCIATIONS)
RANKS = ("terms", "general", *CLASSIC_RANKS)
UNLABELLED = -1
SVM_EXAMPLES = 30_000  # fewer than `train` uses, since someone is waiting
# The sum of the signals that is shown as 0.5, and how far from it 0.73 lies.
MIDDLE_SUM, SUM_SCALE = 4, 4
# An expression this many times as common as in general text counts as half specific.
HALF_SPECIFIC = 20
UNSEEN_REFERENCE_COUNT = 3
# The commonest noun phrases are kept, as many as fit in memory beside the model and the SVM.
FIXED_BYTES, BYTES_PER_PHRASE = 400 * MB, 200
FEWEST_PHRASES, MOST_PHRASES = 200_000, 5_000_000


class Ranking:
    """Its arrays have an item a term. The terms are the corpus's noun phrases at any count, the
    paper's candidates, and the known and labelled expressions that occur.
    """

    def __init__(
        self,
        candidates: Candidates,
        knowledge: Knowledge,
        min_words: int = 2,
        memory: str | None = None,
    ) -> None:
        self.candidates, self.knowledge, self.stats = candidates, knowledge, candidates.stats
        known = knowledge.known
        self.scorer = learn_scorer(
            candidates, known, knowledge.rejected, most_examples=SVM_EXAMPLES
        )
        probabilities = self.scorer.probabilities()
        self.words = Words(self.stats, knowledge.habits, knowledge.vocabulary)
        listed = known.column("keys")[~known.column("needs_filler")]
        others = np.concatenate([candidates.keys, listed, knowledge.rejected])
        fitting = (parse_memory(memory) - FIXED_BYTES) // BYTES_PER_PHRASE
        most = min(max(fitting, FEWEST_PHRASES), MOST_PHRASES)
        self.terms = terms = Terms(self.words, others, min_words, most)
        groups = candidates.groups_with(terms.keys)
        self.is_candidate = groups >= 0
        self.probabilities = probabilities[groups] * self.is_candidate
        self.kinds = np.concatenate([kinds_of(terms, at, known) for at in terms.blocks()])
        self.is_known = known.has(terms.keys)
        self.labels = np.full(len(terms), UNLABELLED, np.int8)
        self.labels[np.isin(terms.keys, knowledge.accepted)] = 1
        self.labels[np.isin(terms.keys, knowledge.rejected)] = 0

    @classmethod
    def of(
        cls, stats: Statistics, knowledge: Knowledge, min_words: int = 2, memory: str | None = None
    ) -> "Ranking":
        return cls(Candidates(stats, knowledge.habits), knowledge, min_words, memory)

    def method(self, rank: str) -> str:
        if rank in CLASSIC_RANKS:
            return f"Noun phrases, ranked by {rank}."
        count = len(self.scorer.positives)
        cause = (
            f"only {count} known expressions occur"
            if len(self.knowledge.known)
            else "no model or list"
        )
        advice = "A --lexicon of known ones does better."
        learned = f"an SVM that learned from {count:,} known expressions in this corpus"
        if not self.scorer.svm:
            return f"Ranked by an unsupervised score ({cause}). {advice}"
        if rank == "general":
            return f"Scored by {learned}."
        labels = int((self.labels != UNLABELLED).sum())
        yours = f", and by your {labels:,} label{'s' * (labels > 1)}" if labels else ""
        return f"Ranked by how each is used here, by {learned}{yours}."

    def scores(self, rank: str, at: np.ndarray) -> np.ndarray:
        if rank == "c-value":
            return c_value(self.terms, at)
        if rank in ASSOCIATIONS:
            return association(self.terms, at, rank)
        scores = self.probabilities[at] if rank == "general" else shown_score(self.sums[at])
        return np.where(self.labels[at] == UNLABELLED, scores, self.labels[at])

    @cached_property
    def sums(self) -> np.ndarray:
        """Of all the signals."""
        if self._feedback is None:
            return self.sums_before_labels
        return np.concatenate([sum(self.signals(at).values()) for at in self.terms.blocks()])

    @cached_property
    def sums_before_labels(self) -> np.ndarray:
        return np.concatenate([sum(self._plain_signals(at).values()) for at in self.terms.blocks()])

    def signals(self, at: np.ndarray) -> dict[str, np.ndarray]:
        signals = self._plain_signals(at)
        if self._feedback:
            # People label noun phrases, and what suits those would lift any frequent fragment.
            most = np.where(signals["no noun phrase"] < 0, np.float32(0), np.float32(np.inf))
            signals["your labels"] = np.minimum(self._feedback(at, signals), most)
        return signals

    def _plain_signals(self, at: np.ndarray) -> dict[str, np.ndarray]:
        return self._signals(at, self.kinds[at], self.probabilities[at])

    @cached_property
    def _signals(self) -> Signals:
        return Signals(self.terms, self.knowledge)

    @cached_property
    def _feedback(self) -> Feedback | None:
        labelled = np.flatnonzero(self.labels != UNLABELLED)
        if not len(labelled):
            return None
        at = np.union1d(labelled, np.argsort(-self.sums_before_labels)[:BACKGROUND_TERMS])
        return Feedback.learn(self.terms, at, self._plain_signals(at), self.labels[at])

    def specificity(self, at: np.ndarray) -> np.ndarray:
        """Near 1 for what is far commoner here than in the model's general text."""
        reference = self.knowledge.reference
        if not reference:
            return np.ones(len(at))
        rows = reference.ngrams.find(short_keys(self.terms.keys[at]))
        counts = np.expm1(measure_of(reference.ngrams, rows, "log reference count"))
        usual_rate = (counts + UNSEEN_REFERENCE_COUNT) / reference.reference_words
        rate = self.terms.counts[at] / self.stats.word_count
        return rate / (rate + HALF_SPECIFIC * usual_rate)


def shown_score(sums: np.ndarray) -> np.ndarray:
    return expit((sums.astype(float) - MIDDLE_SUM) / SUM_SCALE)


def check_rank(rank: str) -> None:
    if rank not in RANKS:
        raise MweError(f"--rank must be one of {', '.join(RANKS)}, not '{rank}'.")
