"""Scoring a corpus's candidates: by an SVM that learns on that corpus, or without one."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

import numpy as np
from scipy.special import expit
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold

from ..common.hashing import Table
from ..stats.statistics import CANDIDATE_SIZES
from ..text.sentence import KINDS, NAME, UNKNOWN_KIND
from .candidates import Candidates
from .features import Describer, Features
from .kernel import CONTEXT_LENGTHS, Parts
from .linear import Linear, scaled_mean
from .measures import unsupervised_scores
from .svm import fit_svm

FEWEST_POSITIVES = 3
CALIBRATION_FOLDS = 3
NEGATIVES_PER_POSITIVE = 25
FEWEST_NEGATIVES = 2_000  # of each size
MOST_EXAMPLES = 100_000
MOST_READ = 100_000  # the likeliest candidates, whose contexts are read from the text
POSITIVE_WEIGHT = 1.0
LABELLED_NEGATIVE_WEIGHT = 3.0
# No list is complete, so calibration takes expressions to be commoner than the listed ones are.
LEAST_EXPRESSION_SHARE = 0.02
UNLISTED_PER_LISTED = 1.0


@dataclass
class Scorer:
    """Its arrays have an item a group of the candidates."""

    describe: Describer
    known: Table
    positives: np.ndarray  # the groups that it learned from as expressions
    svm: Linear | None = None  # scaled so that its output is in log odds; None is unsupervised
    size_offsets: np.ndarray = field(default_factory=lambda: np.zeros(0))
    usual_contexts: float = 0  # what the contexts of an unlisted candidate add, on average
    # The groups whose own contexts were read. The rest are taken to have usual ones.
    _read: np.ndarray = field(default_factory=lambda: np.zeros(0, np.intp))

    def probabilities(self) -> np.ndarray:
        """Of being an expression."""
        return self._scored(with_kinds=False)[0]

    def score_groups(self) -> tuple[np.ndarray, np.ndarray]:
        """The probabilities, and the likeliest kinds."""
        return self._scored(with_kinds=True)

    def parts_of_odds(self, group: int) -> tuple[float, Features]:
        """Once the groups are scored: the log odds that one starts from, and what adds to them."""
        assert self.svm
        at = self.describe.candidates.commonest[[group]]
        start = self.svm.intercepts[0] + self.size_offsets[self.describe.candidates.sizes[at[0]]]
        if group in self._read:
            return float(start), self.describe(at)
        return float(start + self.usual_contexts), self.describe.without_reading(at)

    def _scored(self, with_kinds: bool) -> tuple[np.ndarray, np.ndarray]:
        candidates = self.describe.candidates
        scores = np.concatenate([unsupervised_scores(candidates, at) for at in candidates.blocks()])
        kinds, odds = np.zeros(len(scores), np.uint8), np.zeros(len(scores))
        if self.svm:
            kind_of = self._kind_guesser() if with_kinds else None
            for at in candidates.blocks():
                features, groups = self.describe.without_reading(at), candidates.group_of[at]
                offsets = self.size_offsets[candidates.sizes[at]] + self.usual_contexts
                odds[groups] = self.svm.decisions(features)[:, 0] + offsets
                if kind_of:
                    kinds[groups] = kind_of(features)
            self._read = np.argsort(-odds, kind="stable")[:MOST_READ].copy()
            contexts = self.describe.contexts(candidates.commonest[self._read])
            odds[self._read] += _added_by(contexts, self.svm) - self.usual_contexts
            # Lists have few of a corpus's names, so the SVM learns to reject them.
            scores = np.maximum(expit(odds), scores * candidates.is_name)
        kinds[candidates.is_name] = KINDS.index(NAME)
        return scores.astype(np.float32), kinds

    def _kind_guesser(self) -> Callable[[Features], np.ndarray] | None:
        candidates = self.describe.candidates
        kinds = self.known["kind"][self.known.find(candidates.keys[self.positives])]
        has_kind = kinds != KINDS.index(UNKNOWN_KIND)
        classes = np.unique(kinds[has_kind])
        if len(classes) < 2:
            return None
        examples = self.describe.without_reading(candidates.commonest[self.positives[has_kind]])
        svm = fit_svm(replace(examples, kernel={}), kinds[has_kind])

        def kind_of(features: Features) -> np.ndarray:
            votes = svm.decisions(replace(features, kernel={}))
            return classes[votes.argmax(1) if votes.shape[1] > 1 else (votes[:, 0] > 0) * 1]

        return kind_of


def _added_by(contexts: Parts, svm: Linear) -> np.ndarray | int:
    return sum(part @ svm.kernel_weights[name][:, 0] for name, part in contexts.items())


def learn_scorer(
    candidates: Candidates,
    known: Table,
    rejected: np.ndarray | None = None,
    feature_set: str = "extended",
    may_learn_from: np.ndarray | None = None,
    most_examples: int = MOST_EXAMPLES,
) -> Scorer:
    """`rejected` has stem keys that were labelled 0, and `may_learn_from` an item a group.

    With too few known expressions among the candidates, the scorer is the unsupervised one.
    """
    describe = Describer(candidates, feature_set, known)
    rows = known.find(candidates.keys)
    is_known = rows < len(known)
    is_rejected = np.isin(candidates.keys, np.zeros(0, np.uint64) if rejected is None else rejected)
    usable = np.ones(len(rows), bool) if may_learn_from is None else may_learn_from
    is_positive = is_known & (known["kind"][rows] != KINDS.index(NAME)) & usable
    is_unknown = ~is_known & ~is_rejected & usable
    positives, labelled = np.flatnonzero(is_positive), np.flatnonzero(is_rejected & usable)
    unsupervised = Scorer(describe, known, positives)
    if min(len(positives), len(labelled) + is_unknown.sum()) < FEWEST_POSITIVES:
        return unsupervised

    random = np.random.default_rng(0)
    share = len(positives) / usable.sum()
    assumed = min(max(LEAST_EXPRESSION_SHARE, (1 + UNLISTED_PER_LISTED) * share), 0.5)
    positives = np.sort(random.permutation(positives)[: most_examples // 4])
    labelled = np.sort(random.permutation(labelled)[: most_examples // 4])
    drawn, stand_for = _draw_negatives(candidates, positives, is_unknown, random, most_examples)
    at = candidates.commonest[np.concatenate([positives, labelled, drawn])]
    parts = [len(positives), len(labelled), len(drawn)]
    targets = np.repeat([True, False, False], parts)
    weights = np.repeat([POSITIVE_WEIGHT, LABELLED_NEGATIVE_WEIGHT, 1], parts)
    negatives = np.append(np.ones(len(labelled)), stand_for)
    positive_weight = assumed / (1 - assumed) * negatives.sum() / len(positives)
    natural_weights = np.append(np.full(len(positives), positive_weight), negatives)

    features = describe(at)
    svm, offsets = _calibrated(features, targets, weights, natural_weights)
    contexts = {name: part for name, part in features.kernel.items() if name in CONTEXT_LENGTHS}
    usual = float(np.sum(_added_by(contexts, svm) * ~targets)) / np.count_nonzero(~targets)
    return replace(unsupervised, svm=svm, size_offsets=offsets, usual_contexts=usual)


def _draw_negatives(
    candidates: Candidates,
    positives: np.ndarray,
    pool: np.ndarray,
    random: np.random.Generator,
    most_examples: int,
) -> tuple[np.ndarray, np.ndarray]:
    """Groups matched for size and leaning to common ones, and how many each stands for."""
    sizes = candidates.sizes[candidates.commonest]
    per_positive = min(NEGATIVES_PER_POSITIVE, most_examples / len(positives) - 1)
    chances = np.zeros(len(pool))
    for size in CANDIDATE_SIZES:
        wanted = max(per_positive * np.count_nonzero(sizes[positives] == size), FEWEST_NEGATIVES)
        members = pool & (sizes == size)
        leaning = np.sqrt(candidates.group_counts[members])
        chances[members] = np.minimum(wanted * leaning / max(leaning.sum(), 1), 1)
    drawn = np.flatnonzero(random.random(len(pool)) < chances)
    return drawn, 1 / chances[drawn]


def _calibrated(
    features: Features, targets: np.ndarray, weights: np.ndarray, natural_weights: np.ndarray
) -> tuple[Linear, np.ndarray]:
    """Platt scaling on out-of-fold decisions, with an offset for each size.

    The SVM is the mean of the folds' SVMs.
    """
    decisions, svms = np.zeros(len(targets)), []
    folds = StratifiedKFold(CALIBRATION_FOLDS, shuffle=True, random_state=0)
    for seen, unseen in folds.split(targets, targets):
        svms.append(fit_svm(features, targets, weights, seen))
        decisions[unseen] = svms[-1].decisions(features)[unseen, 0]
    sizes = np.eye(CANDIDATE_SIZES.stop)[features.numbers["x9"]]
    platt = LogisticRegression(max_iter=500).fit(
        np.column_stack([decisions, sizes]), targets, natural_weights / natural_weights.mean()
    )
    # A handful of examples can give any slope, and a negative one would turn the ranking over.
    return scaled_mean(svms, max(platt.coef_[0, 0], 1), platt.intercept_[0]), platt.coef_[0, 1:]
