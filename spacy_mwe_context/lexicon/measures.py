"""Scores that need no learning, each a formula over a candidate's counts."""

import numpy as np

from .candidates import Candidates


def cohesion(candidates: Candidates, at: np.ndarray) -> np.ndarray:
    """Normalised PMI (Bouma, 2009), -1 to 1, where the first or last word joins, if weaker."""
    total = candidates.stats.word_count + 1
    word_counts = candidates.facts.counts
    first, last = word_counts[candidates.words[at, 0]], word_counts[candidates.last_words(at)]
    head, tail = (candidates.column(name, at).astype(float) for name in ("head", "tail"))
    chance = np.maximum(head * last, first * tail) / total**2
    observed = candidates.counts[at] / total
    return np.clip(np.log(observed / chance) / -np.log(observed), -1, 1)


def freedom(candidates: Candidates, at: np.ndarray) -> np.ndarray:
    """0 for a fragment that always has the same word beside it, near 1 if its contexts vary."""
    sides = [candidates.column(f"extended_{side}", at) for side in ("left", "right")]
    return 1 - np.maximum(np.maximum(*sides), 1) / candidates.counts[at]


def has_content_edges(candidates: Candidates, at: np.ndarray) -> np.ndarray:
    is_content = candidates.facts.is_alphabetic & ~candidates.facts.is_stop
    return is_content[candidates.words[at, 0]] & is_content[candidates.last_words(at)]


def unsupervised_parts(candidates: Candidates, at: np.ndarray) -> dict[str, np.ndarray]:
    """Factors from 0 to 1. Their product is the unsupervised score."""
    circumfixes = candidates.column("x6", at).astype(float)
    return {
        "cohesion": np.maximum(cohesion(candidates, at), 0),
        "freedom of its edges": np.sqrt(freedom(candidates, at)),
        "distinct circumfixes": circumfixes / (circumfixes + 3),
        "content words at the edges": np.where(has_content_edges(candidates, at), 1, 0.25),
    }


def unsupervised_scores(candidates: Candidates, at: np.ndarray) -> np.ndarray:
    return np.prod(list(unsupervised_parts(candidates, at).values()), axis=0)
