"""Scoring a corpus's candidates: by an SVM that learns on that corpus, or without one."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.special import expit
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold

from ..common.hashing import Table
from ..stats.statistics import CANDIDATE_SIZES
from ..text.sentence import KINDS, NAME, UNKNOWN_KIND
from .candidates import Candidates
from .features import Describer, Features
from .linear import Linear
from .measures import unsupervised_scores
from .svm import fit_svm

FEWEST_POSITIVES = 3
CALIBRATION_FOLDS = 3
NEGATIVES_PER_POSITIVE = 25
FEWEST_NEGATIVES = 2_000  # of each size
MOST_EXAMPLES = 200_000
POSITIVE_WEIGHT = 1.0
LABELLED_NEGATIVE_WEIGHT = 3.0
# No list is complete, so calibration takes expressions to be commoner than the listed ones are.
LEAST_EXPRESSION_SHARE = 0.02
UNLISTED_PER_LISTED = 1.0


@dataclass(frozen=True)
class Scorer:
    describe: Describer
    svm: Linear | None  # scaled so that its output is in log odds; None is unsupervised
    size_offsets: np.ndarray
    kind_svm: Linear | None
    kinds: np.ndarray  # what the outputs of `kind_svm` stand for
    positives: int

    def score(self, at: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each candidate's probability of being an expression, and its likeliest kind."""
        candidates = self.describe.candidates
        is_name = candidates.is_name[candidates.group_of[at]]
        scores = unsupervised_scores(candidates, at)
        kinds = np.zeros(len(at), np.uint8)
        if self.svm:
            features = self.describe(at)
            odds = self.svm.decisions(features)[:, 0] + self.size_offsets[candidates.sizes[at]]
            # Lists have few of a corpus's names, so the SVM learns to reject them.
            scores = np.maximum(expit(odds), scores * is_name)
            if self.kind_svm:
                votes = self.kind_svm.decisions(features)
                kinds = self.kinds[votes.argmax(1) if votes.shape[1] > 1 else (votes[:, 0] > 0) * 1]
        return scores.astype(np.float32), np.where(is_name, np.uint8(KINDS.index(NAME)), kinds)

    def probabilities(self) -> np.ndarray:
        return self.score_groups()[0]

    def score_groups(self) -> tuple[np.ndarray, np.ndarray]:
        scores, kinds = zip(*map(self.score, self.describe.candidates.blocks()), strict=True)
        return np.concatenate(scores), np.concatenate(kinds)


def learn_scorer(
    candidates: Candidates,
    known: Table,
    rejected: np.ndarray | None = None,
    feature_set: str = "extended",
    may_learn_from: np.ndarray | None = None,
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
    unsupervised = Scorer(describe, None, np.zeros(0), None, np.zeros(0), len(positives))
    if min(len(positives), len(labelled) + is_unknown.sum()) < FEWEST_POSITIVES:
        return unsupervised

    random = np.random.default_rng(0)
    share = len(positives) / usable.sum()
    assumed = min(max(LEAST_EXPRESSION_SHARE, (1 + UNLISTED_PER_LISTED) * share), 0.5)
    positives = np.sort(random.permutation(positives)[: MOST_EXAMPLES // 4])
    labelled = np.sort(random.permutation(labelled)[: MOST_EXAMPLES // 4])
    drawn, stand_for = _draw_negatives(candidates, positives, is_unknown, random)
    at = candidates.commonest[np.concatenate([positives, labelled, drawn])]
    parts = [len(positives), len(labelled), len(drawn)]
    targets = np.repeat([True, False, False], parts)
    weights = np.repeat([POSITIVE_WEIGHT, LABELLED_NEGATIVE_WEIGHT, 1], parts)
    negatives = np.append(np.ones(len(labelled)), stand_for)
    positive_weight = assumed / (1 - assumed) * negatives.sum() / len(positives)
    natural_weights = np.append(np.full(len(positives), positive_weight), negatives)

    features = describe(at)
    svm, offsets = _calibrated(features, targets, weights, natural_weights)
    kind_svm, kinds = _kind_svm(describe, positives, known["kind"][rows[positives]])
    return replace(unsupervised, svm=svm, size_offsets=offsets, kind_svm=kind_svm, kinds=kinds)


def _draw_negatives(
    candidates: Candidates, positives: np.ndarray, pool: np.ndarray, random: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """Groups matched for size and leaning to common ones, and how many each stands for."""
    sizes = candidates.sizes[candidates.commonest]
    per_positive = min(NEGATIVES_PER_POSITIVE, MOST_EXAMPLES / len(positives) - 1)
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
    """Platt scaling on out-of-fold decisions, with an offset for each size."""
    decisions = np.zeros(len(targets))
    folds = StratifiedKFold(CALIBRATION_FOLDS, shuffle=True, random_state=0)
    for seen, unseen in folds.split(targets, targets):
        decisions[unseen] = fit_svm(features, targets, weights, seen).decisions(features)[unseen, 0]
    sizes = np.eye(CANDIDATE_SIZES.stop)[features.numbers["x9"]]
    platt = LogisticRegression(max_iter=500).fit(
        np.column_stack([decisions, sizes]), targets, natural_weights / natural_weights.mean()
    )
    # A handful of examples can give any slope, and a negative one would turn the ranking over.
    slope = np.float32(max(platt.coef_[0, 0], 1))
    svm = fit_svm(features, targets, weights)
    intercepts = slope * svm.intercepts + platt.intercept_.astype(np.float32)
    scaled = Linear(svm.means, slope * svm.number_weights, slope * svm.fact_weights, intercepts)
    return scaled, platt.coef_[0, 1:]


def _kind_svm(
    describe: Describer, groups: np.ndarray, kinds: np.ndarray
) -> tuple[Linear | None, np.ndarray]:
    has_kind = kinds != KINDS.index(UNKNOWN_KIND)
    classes = np.unique(kinds[has_kind])
    if len(classes) < 2:
        return None, classes
    features = describe(describe.candidates.commonest[groups[has_kind]])
    return fit_svm(features, kinds[has_kind]), classes
