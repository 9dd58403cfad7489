"""What a word and a segment are, for every stage."""

import re
import unicodedata
from collections.abc import Sequence

import numpy as np

from ..common.errors import MweError
from .pipelines import shared_pipeline

WORD, PUNCTUATION, HYPHEN, SPACE, BLANK_LINE = range(5)
SENTENCE_ENDS = ".!?…"

_HYPHENS = frozenset("-\u2010\u2011")
_SURROGATE = re.compile("[\ud800-\udfff]")
_LINE_BREAK = re.compile(r"\r\n|[\n\r\x85\u2028]")


def normalise(text: str) -> str:
    return unicodedata.normalize("NFC", text.lower()).replace("’", "'")


def is_encodable(text: str) -> bool:
    return text.isascii() or not _SURROGATE.search(text)


def role_of(token: str) -> int:
    if token.isalnum():
        return WORD
    if token.isspace():
        return BLANK_LINE if len(_LINE_BREAK.findall(token)) > 1 or "\u2029" in token else SPACE
    if token in _HYPHENS:
        return HYPHEN
    is_punctuation = all(unicodedata.category(char).startswith("P") for char in token)
    return PUNCTUATION if is_punctuation else WORD


def ends_sentence(token: str) -> bool:
    return not token.strip(SENTENCE_ENDS)


def skipped_tokens(roles: np.ndarray, spaces: np.ndarray, starts: np.ndarray) -> np.ndarray:
    """True for whitespace, and for a hyphen directly between two words.

    The arrays have an item a token: its role, whether a space follows it, and whether a
    document or a sentence starts at it.
    """
    skipped = roles == SPACE
    touches_next = ~(spaces[:-1] | starts[1:])
    is_word = roles == WORD
    skipped[1:-1] |= (
        (roles[1:-1] == HYPHEN) & is_word[:-2] & is_word[2:] & touches_next[:-1] & touches_next[1:]
    )
    return skipped


def find_words(
    roles: np.ndarray, spaces: np.ndarray, starts: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The position of each word among the tokens, and whether it opens a segment."""
    is_word = roles == WORD
    ends_segment = starts | ~(is_word | skipped_tokens(roles, spaces, starts))
    positions = np.flatnonzero(is_word)
    segments = np.cumsum(ends_segment, dtype=np.int32)[positions]
    return positions, np.diff(segments, prepend=-1) != 0


def split_expression(text: str, lang: str) -> tuple[str, ...]:
    """The normalised words of an expression as a user wrote it, and its punctuation."""
    if not is_encodable(text):
        raise MweError(f"{text[:60]!r} isn't valid Unicode text.")
    doc = shared_pipeline(lang).make_doc(text)
    return words_among([token.text for token in doc], doc.to_array("SPACY").astype(bool))


def words_among(tokens: Sequence[str], spaces: np.ndarray) -> tuple[str, ...]:
    roles = np.array([role_of(token) for token in tokens])
    skipped = skipped_tokens(roles, spaces, np.zeros(len(tokens), bool)) | (roles == BLANK_LINE)
    return tuple(normalise(token) for token, skip in zip(tokens, skipped, strict=True) if not skip)
