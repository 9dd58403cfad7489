"""What a word and a segment are, for the corpus, users' lists and the component alike.

A word is usually one of spaCy's tokens. A token that holds more, such as "type-2" or "card</b",
is cut into *pieces*, and `spellings.py` joins a few that the tokenizer cuts, such as "CI/CD".
"""

import re
import unicodedata

import numpy as np

WORD, PUNCTUATION, HYPHEN, SPACE, BLANK_LINE = range(5)
SENTENCE_ENDS = ".!?…。｡．！？।॥؟۔։።"
HYPHENS = "-\u2010\u2011\ufe63\uff0d"
ZERO_WIDTH_SPACE = "\u200b"
# Soft hyphens, word joiners, marks of writing direction and the like.
INVISIBLE = "\xad\u200c\u200d\u200e\u200f\u202a\u202b\u202c\u2060\ufe0e\ufe0f\ufeff"
# Scripts that leave no spaces between words: Thai, Japanese and Chinese.
UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uf900-\ufaff\U00020000-\U0002ffff"

_LIGATURES_AND_WIDE_LETTERS = (*range(0xFB00, 0xFB07), 0x132, 0x133, *range(0xFF01, 0xFF5F))
_PLAIN = (
    {code: unicodedata.normalize("NFKC", chr(code)) for code in _LIGATURES_AND_WIDE_LETTERS}
    | dict.fromkeys(map(ord, INVISIBLE + ZERO_WIDTH_SPACE), "")
    | dict.fromkeys(map(ord, HYPHENS), "-")
    | dict.fromkeys(map(ord, "’ʼ"), "'")
)
_EMOJI = "\U0001f000-\U0001faff\u2600-\u27bf\u2b00-\u2bff"
_MARKUP = r"\[\](){}<>\"“”„«»*`|" + _EMOJI
_ADDRESS = re.compile(r"(?:https?://|www\.)\S+|(?<![\w.+-])[\w.+-]{0,64}@\w[\w.-]*", re.IGNORECASE)
_SEPARATOR = re.compile(
    rf"({_ADDRESS.pattern}|[{_MARKUP};!?…—–{ZERO_WIDTH_SPACE}]|,(?!\d)|(?!^.\d)[{HYPHENS}])",
    re.IGNORECASE,
)
_IS_MARKUP = re.compile(f"[{_MARKUP}]")
_SURROGATE = re.compile("[\ud800-\udfff]")
_LINE_BREAK = re.compile(r"\r\n|[\n\r\x85\u2028]")


def normalise(text: str) -> str:
    """In lower case, and in the plainest of the spellings that look alike."""
    if text.isascii():
        return text.lower()
    return unicodedata.normalize("NFC", (text.translate(_PLAIN) or text).lower())


def is_encodable(text: str) -> bool:
    return text.isascii() or not _SURROGATE.search(text)


def is_alphabetic(word: str) -> bool:
    """Unlike `str.isalpha`, true of words with vowel signs or other combining marks."""
    return word.isalpha() or (bool(word) and all(unicodedata.category(c)[0] in "LM" for c in word))


def pieces(token: str) -> list[str]:
    """Parts that add up to the token: its words, and the hyphens and markup between them."""
    if token.isalnum() or not any(map(str.isalnum, token)):
        return [token]
    return list(filter(None, _SEPARATOR.split(token)))


def role_of(piece: str) -> int:
    """Addresses, handles, emoji and markup end a segment, as punctuation does."""
    if piece.isalnum():
        return WORD
    visible = piece.strip(INVISIBLE + ZERO_WIDTH_SPACE)
    if not visible or visible.isspace():
        return BLANK_LINE if len(_LINE_BREAK.findall(piece)) > 1 or "\u2029" in piece else SPACE
    if len(visible) == 1 and visible in HYPHENS:
        return HYPHEN
    is_punctuation = all(unicodedata.category(char).startswith("P") for char in visible)
    if is_punctuation or _IS_MARKUP.search(visible) or _ADDRESS.fullmatch(visible):
        return PUNCTUATION
    return WORD


def ends_sentence(piece: str) -> bool:
    return not piece.strip(SENTENCE_ENDS)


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
