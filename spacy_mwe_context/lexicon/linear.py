"""Applying a fitted linear model to candidates' features."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from .features import Features


@dataclass(frozen=True)
class Linear:
    """The weights' last axis has an item an output."""

    means: np.ndarray
    number_weights: np.ndarray
    fact_weights: np.ndarray
    kernel_weights: dict[str, np.ndarray]
    intercepts: np.ndarray

    def decisions(self, features: Features) -> np.ndarray:
        total = (features.number_matrix() - self.means) @ self.number_weights + self.intercepts
        for columns in features.facts.values():
            total += self.fact_weights[columns]
        for name, part in features.kernel.items():
            total += part @ self.kernel_weights[name]
        return total

    def contributions(self, features: Features) -> dict[str, np.ndarray]:
        """What each feature adds to the first output, beside the intercept."""
        numbers = (features.number_matrix() - self.means) * self.number_weights[:, 0]
        facts = {name: self.fact_weights[columns, 0] for name, columns in features.facts.items()}
        kernel = {n: part @ self.kernel_weights[n][:, 0] for n, part in features.kernel.items()}
        return dict(zip(features.numbers, numbers.T, strict=True)) | facts | kernel


def scaled_mean(models: Sequence[Linear], slope: float, offset: float) -> Linear:
    """The model whose decision is `offset` plus `slope` times the mean of theirs."""

    def mean(arrays: Sequence[np.ndarray]) -> np.ndarray:
        return (slope * np.mean(arrays, axis=0)).astype(np.float32)

    means = models[0].means
    return Linear(
        means,
        mean([model.number_weights for model in models]),
        mean([model.fact_weights for model in models]),
        {n: mean([model.kernel_weights[n] for model in models]) for n in models[0].kernel_weights},
        mean([m.intercepts + (means - m.means) @ m.number_weights for m in models])
        + np.float32(offset),
    )
