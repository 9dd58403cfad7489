"""Applying a fitted linear model to candidates' features."""

from dataclasses import dataclass

import numpy as np

from .features import Features


@dataclass(frozen=True)
class Linear:
    """The weights' last axis has an item an output."""

    means: np.ndarray
    number_weights: np.ndarray
    fact_weights: np.ndarray
    intercepts: np.ndarray

    def decisions(self, features: Features) -> np.ndarray:
        total = (features.number_matrix() - self.means) @ self.number_weights + self.intercepts
        for columns in features.facts.values():
            total += self.fact_weights[columns]
        return total

    def contributions(self, features: Features) -> dict[str, np.ndarray]:
        """What each feature adds to the first output, beside the intercept."""
        numbers = (features.number_matrix() - self.means) * self.number_weights[:, 0]
        facts = {name: self.fact_weights[columns, 0] for name, columns in features.facts.items()}
        return dict(zip(features.numbers, numbers.T, strict=True)) | facts
