"""Learning from the user's labels what else they would accept."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.special import expit
from sklearn.linear_model import Ridge

from .table import Terms

BACKGROUND_TERMS = 2_000
BACKGROUND_WEIGHT = 0.02
REGULARISATION = 4.0
LOGISTIC_SLOPE = 0.25  # of the logistic curve at its middle
# These have learned from the labels already, and so fit the labelled terms better than any other.
SWAYED_BY_LABELS = ("SVM", "in the dictionary", "relatives in the dictionary")

Named = dict[str, np.ndarray]


@dataclass(frozen=True)
class Feedback:
    """A correction to the scores: one Newton step of a logistic regression that starts from them.

    It sees the signals, and which words a term has and at which edge.
    """

    terms: Terms
    means: np.ndarray
    weights: np.ndarray

    @classmethod
    def learn(cls, terms: Terms, at: np.ndarray, signals: Named, labels: np.ndarray) -> "Feedback":
        """`labels` has -1 for background terms, which hold the correction near 0 in general."""
        is_labelled, scores = labels >= 0, np.sum(list(signals.values()), axis=0)
        expected = expit((scores - np.median(scores[is_labelled])) / 2)
        surprises = (labels - expected) * is_labelled
        if len(set(labels[is_labelled].tolist())) > 1:
            surprises -= is_labelled * surprises[is_labelled].mean()
        means = _numbers(signals).mean(0)
        ridge = Ridge(REGULARISATION, fit_intercept=False, solver="sparse_cg")
        ridge.fit(
            _features(terms, at, _numbers(signals) - means),
            surprises / LOGISTIC_SLOPE,
            np.where(is_labelled, 1, BACKGROUND_WEIGHT),
        )
        return cls(terms, means, ridge.coef_)

    def __call__(self, at: np.ndarray, signals: Named) -> np.ndarray:
        features = _features(self.terms, at, _numbers(signals) - self.means)
        return (features @ self.weights).astype(np.float32)


def _numbers(signals: Named) -> np.ndarray:
    return np.column_stack([signals[name] for name in signals if name not in SWAYED_BY_LABELS])


def _features(terms: Terms, at: np.ndarray, signals: np.ndarray) -> sparse.csr_array:
    stem_ids, words = terms.lexis.stem_ids, terms.words[at]

    def bag(words: np.ndarray) -> sparse.csr_array:
        rows, columns = np.nonzero(words != terms.lexis.nothing)
        values = 1 / np.sqrt(np.bincount(rows)[rows])
        shape = (len(at), len(stem_ids))
        return sparse.csr_array((values, (rows, stem_ids[words[rows, columns]])), shape)

    edges = (words[:, :1], terms.last_words(at)[:, None])
    return sparse.hstack([sparse.csr_array(signals), bag(words), *map(bag, edges)], format="csr")
