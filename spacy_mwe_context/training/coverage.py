"""Telling which sorts of expression an annotated file leaves unmarked on principle.

A *sort* is a match's likely kind, whether it is listed, and whether it has a gap.
"""

import numpy as np

from ..tagger.view import View
from ..text.sentence import KINDS, VERB

SORTS = (len(KINDS), 2, 2)
# A file that marks a sort less than this share of what is expected doesn't cover it.
LEAST_SHARE_OF_EXPECTED = 0.25
CHANCE_ALLOWANCE = 2
# With no better file to compare, this share of the listed, unbroken matches is expected.
USUAL_SHARE_OF_LISTED = 0.2
MOST_UNCOVERED_IN_FULL_FILE = 0.15
LEAST_SHARE_IN_FILE_OF_VERBS = 0.97


def sorts_of(view: View) -> np.ndarray:
    return np.ravel_multi_index((view.usual("kind"), view.is_listed * 1, view.is_gapped * 1), SORTS)


def judge_coverage(
    seen: np.ndarray, marked: np.ndarray, kinds: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Which sorts each file covers, and whether it is full.

    `seen` and `marked` count matches by file and sort, and `kinds` marks by file and kind.
    """
    shares = (marked / (seen + 10)).max(0).reshape(SORTS)
    shares[:, 1, 0] = np.maximum(shares[:, 1, 0], USUAL_SHARE_OF_LISTED)
    expected = (seen * shares.ravel()).reshape(-1, *SORTS)
    marked = marked.reshape(-1, *SORTS)

    def is_lacking(*summed: int) -> np.ndarray:
        found, wanted = (counts.sum(summed, keepdims=True) for counts in (marked, expected))
        return found + CHANCE_ALLOWANCE < LEAST_SHARE_OF_EXPECTED * wanted

    # Single sorts can be too rare to tell, so a whole kind and all gaps are judged too.
    lacks_gaps = is_lacking(1, 2) & np.array([False, True])
    is_uncovered = is_lacking() | is_lacking(2, 3) | lacks_gaps
    has_only_verbs = kinds[:, KINDS.index(VERB)] > LEAST_SHARE_IN_FILE_OF_VERBS * kinds.sum(1)
    is_uncovered[has_only_verbs] = (np.array(KINDS) != VERB)[:, None, None]
    missing = (expected * is_uncovered).sum((1, 2, 3)) / np.maximum(expected.sum((1, 2, 3)), 1)
    is_full = (missing <= MOST_UNCOVERED_IN_FULL_FILE) & ~has_only_verbs & kinds.any(1)
    return ~is_uncovered.reshape(len(seen), -1) | is_full[:, None], is_full
