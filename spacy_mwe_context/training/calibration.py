"""Making scores into probabilities, on text that the network hasn't learned from."""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_expit, logit

UNCHANGED = np.array([1, 0], np.float32)
LOWEST_SCORE = 0.1
PULL_TOWARD_UNCHANGED = 5  # since a small held-out fold can give any answer
SLOPE_RANGE, OFFSET_RANGE = (0.2, 3), (-3, 3)
THRESHOLD_RANGE = (0.3, 0.5)


@dataclass(frozen=True)
class Calibration:
    line: np.ndarray  # the slope and the offset for the log odds
    best_f1: float | None

    @property
    def threshold(self) -> float:
        """For calibrated scores, half of the best F1 is the threshold that reaches it."""
        return round(float(np.clip((self.best_f1 or 1) / 2, *THRESHOLD_RANGE)), 2)


def calibrate(scores: np.ndarray, is_right: np.ndarray, wanted: int) -> Calibration:
    """Platt scaling, from the expressions that a tagger chose and the number that were marked."""
    if not len(scores):
        return Calibration(UNCHANGED, None)
    hits = np.cumsum(is_right[np.argsort(scores)[::-1]])
    best_f1 = float((2 * hits / (np.arange(1, len(hits) + 1) + wanted)).max())
    odds, signs = logit(np.clip(scores, 1e-6, 1 - 1e-6)), np.where(is_right, 1, -1)

    def loss(line: np.ndarray) -> float:
        pull = PULL_TOWARD_UNCHANGED * ((line - UNCHANGED) ** 2).sum()
        return float(pull - log_expit(signs * (line[0] * odds + line[1])).sum())

    line = minimize(loss, (1, 0), bounds=(SLOPE_RANGE, OFFSET_RANGE)).x
    return Calibration(line.astype(np.float32), best_f1)
