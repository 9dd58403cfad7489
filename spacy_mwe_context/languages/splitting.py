"""The words of an expression as someone wrote it, cut as they would be in a text."""

from collections.abc import Iterable
from functools import lru_cache
from itertools import pairwise

import numpy as np

from ..common.errors import MweError
from ..text.pipelines import shared_pipeline
from ..text.spellings import Spellings
from ..text.words import BLANK_LINE, is_encodable, skipped_tokens
from .habits import Habits


def split_expression(text: str, habits: Habits) -> tuple[str, ...]:
    """Its normalised words and its punctuation."""
    if not is_encodable(text):
        raise MweError(f"{text[:60]!r} isn't valid Unicode text.")
    return tuple(word for run in text.split() for word in _words_of_run(run, habits))


def without_fused_articles(words: Iterable[str], habits: Habits) -> tuple[str, ...]:
    row = ("", *words)
    return tuple(
        word
        for before, word in pairwise(row)
        if not (before in habits.fusing and word in habits.fused_articles)
    )


@lru_cache(maxsize=2**16)
def _words_of_run(run: str, habits: Habits) -> tuple[str, ...]:
    tokens = [token.text for token in shared_pipeline(habits.lang).make_doc(run)]
    if len(tokens) == 1 and run.isalpha():
        return tuple(map(habits.normalise, habits.pieces(run)))
    spellings, nowhere = Spellings(habits), np.zeros(len(tokens), bool)
    pieces = spellings.cut(spellings.number(tokens), nowhere, nowhere)
    roles = spellings.roles[pieces.types]
    is_skipped = skipped_tokens(roles, pieces.spaces, pieces.starts) | (roles == BLANK_LINE)
    return tuple(habits.normalise(spellings.texts[t]) for t in pieces.types[~is_skipped].tolist())
