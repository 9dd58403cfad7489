"""Making scores into probabilities, on text that the network hasn't learned from."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_expit, logit

from ..matching.choosing import choose
from ..matching.lexicon import Lexicon
from ..matching.wordtypes import WordTypes
from ..tagger.tagger import Tagger
from .examples import Chunk

UNCHANGED = np.array([1, 0], np.float32)
LOWEST_SCORE = 0.1
PULL_TOWARD_UNCHANGED = 5  # since a small held-out fold can give any answer
THRESHOLD_RANGE = (0.3, 0.5)


@dataclass(frozen=True)
class Calibration:
    line: np.ndarray  # the slope and the offset for the log odds
    best_f1: float | None

    @property
    def threshold(self) -> float:
        """For calibrated scores, half of the best F1 is the threshold that reaches it."""
        return round(float(np.clip((self.best_f1 or 1) / 2, *THRESHOLD_RANGE)), 2)


def calibrate(tagger: Tagger, lexicon: Lexicon, lang: str, chunks: Sequence[Chunk]) -> Calibration:
    """Platt scaling, on the expressions that the tagger would choose."""
    word_types = WordTypes(lang, tagger.vocabulary, tagger.weights["embeddings"])
    scores, is_right, wanted = [], [], 0
    for chunk in chunks:
        for syntax in [None, chunk.syntax] if chunk.syntax else [None]:
            items = chunk.items(word_types, syntax)
            proposals = tagger.propose(items, word_types, lexicon)
            proposals = proposals.take(proposals.scores >= LOWEST_SCORE)
            chosen = proposals.take(choose(proposals))
            scores += chosen.scores.tolist()
            is_right += (chunk.marked_kinds(chosen.ids) >= 0).tolist()
            wanted += len(chunk.expressions)
    if not scores:
        return Calibration(UNCHANGED, None)
    hits = np.cumsum(np.array(is_right)[np.argsort(scores)[::-1]])
    best_f1 = float((2 * hits / (np.arange(1, len(hits) + 1) + wanted)).max())
    odds, signs = logit(np.clip(scores, 1e-6, 1 - 1e-6)), np.where(is_right, 1, -1)

    def loss(line: np.ndarray) -> float:
        pull = PULL_TOWARD_UNCHANGED * ((line - UNCHANGED) ** 2).sum()
        return float(pull - log_expit(signs * (line[0] * odds + line[1])).sum())

    line = minimize(loss, (1, 0), bounds=((0.2, 3), (-3, 3))).x
    return Calibration(line.astype(np.float32), best_f1)
