"""Acronyms that a text defines: "tip speed ratio (TSR)", or "TSR (tip speed ratio)"."""

import re
import unicodedata
from collections.abc import Iterator, Sequence

import numpy as np

from ..languages import Habits
from ..stats.scanning import Stretch

LONGEST_ACRONYM = 10
_PLURAL_ENDING = re.compile(r"(?<=[^\Wa-z])['’]?[a-z]$")


def acronyms_beside(
    stretch: Stretch, places: np.ndarray, sizes: np.ndarray, habits: Habits
) -> Iterator[tuple[int, str]]:
    """The occurrences that define an acronym, by their position in `places`, and the acronym."""
    tokens, spellings = stretch.shard.tokens, stretch.spellings
    if "(" not in spellings:
        return
    is_opening = tokens == spellings.index("(")
    is_closing = np.array([text in (")", ",", ";") for text in spellings])[tokens]
    starts, ends = stretch.token_at[places], stretch.token_at[places + sizes - 1] + 1
    follows = is_opening.take(ends, mode="clip") & is_closing.take(ends + 2, mode="clip")
    precedes = is_opening[starts - 1] & is_closing.take(ends, mode="clip") & (starts > 1)
    for are_defining, positions in ((follows, ends + 1), (precedes, starts - 2)):
        for at in np.flatnonzero(are_defining).tolist():
            short = _PLURAL_ENDING.sub("", spellings[tokens.take(positions[at], mode="clip")])
            spelled = stretch.spelling_at[places[at] : places[at] + sizes[at]].tolist()
            if abbreviates(short, [spellings[word] for word in spelled], habits):
                yield at, short


def abbreviates(short: str, words: Sequence[str], habits: Habits) -> bool:
    """Its letters come in order in the words, and include the initial of each content word.

    The last may be left out, as in "blade element momentum theory (BEM)".
    """
    letters = [char for char in _plain(short) if char.isalnum()]
    is_short = len(letters) <= min(LONGEST_ACRONYM, sum(map(len, words)) / 2)
    if not is_short or sum(map(str.isupper, short)) < 2:
        return False
    # How many of the letters the words so far can have given.
    used = {0}
    for number, word in enumerate(words, 1):
        may_be_left_out = number > 1 and habits.normalise(word) in habits.stop_words
        may_be_left_out |= number == len(words) and number > 2
        further = {at + n for at in used for n in _spans(letters[at:], _plain(word))}
        used = further | used if may_be_left_out else further
    return len(letters) in used


def _spans(letters: Sequence[str], word: str) -> Iterator[int]:
    """How many of the first letters the word can give, if the first is its initial."""
    if letters and word.startswith(letters[0]):
        rest = iter(word)
        for count, letter in enumerate(letters, 1):
            if letter not in rest:
                return
            yield count


def _plain(text: str) -> str:
    """Acronyms drop accents."""
    decomposed = unicodedata.normalize("NFD", text.lower())
    return "".join(char for char in decomposed if not unicodedata.combining(char))
