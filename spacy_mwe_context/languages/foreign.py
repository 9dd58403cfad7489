"""Noticing that a text is plainly in another language than the one that was given."""

import pkgutil
import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress

import spacy.lang
from spacy.util import get_lang_class

from ..common.errors import warn
from . import LANGUAGES_WITH_HABITS

FEWEST_WORDS = 10  # distinct ones
FEWEST_LETTERS = 50
ENOUGH_CHARS = 10_000
# Shares of the words that are stop words. In prose, a language's own are about half.
HIGHEST_FOREIGN_SHARE = 0.25
LOWEST_NATIVE_SHARE = 0.2
LEAST_RATIO = 2
LOWEST_NATIVE_SCRIPT_SHARE = 0.2  # of the letters

_LETTERS = re.compile(r"\b[^\W\d_]+\b")


def check_language(sample: Iterable[str], lang: str) -> None:
    """Warns if some texts or tokens have another language's stop words, or another script."""
    words = Counter(word for text in sample for word in _LETTERS.findall(text.lower()))
    own = _stop_words(lang)
    if not own or (own_share := _share(words, own)) > HIGHEST_FOREIGN_SHARE:
        return
    advice = f"The text doesn't seem to be in the language '{lang}'. Name its language with --lang"
    if len(words) >= FEWEST_WORDS:
        # Loading all of spaCy's languages takes seconds, so that needs stronger evidence.
        is_stark = len(words) >= 10 * FEWEST_WORDS and own_share < HIGHEST_FOREIGN_SHARE / 2
        codes = _all_languages() if is_stark else LANGUAGES_WITH_HABITS
        share, likeliest = max((_share(words, _stop_words(code)), code) for code in codes)
        if share >= max(LOWEST_NATIVE_SHARE, LEAST_RATIO * own_share):
            warn(f"{advice}, perhaps --lang {likeliest}.")
            return
    if _is_in_other_script(words, own):
        warn(f"{advice}.")


class LanguageWatch:
    """For a stream of texts: checks its start, as soon as there is enough of it."""

    def __init__(self, lang: str) -> None:
        self.lang, self.start, self.is_done = lang, "", False

    def see(self, text: str) -> None:
        if not self.is_done:
            self.start += text[:ENOUGH_CHARS] + " "
            if len(self.start) >= ENOUGH_CHARS:
                self.finish()

    def finish(self) -> None:
        if not self.is_done:
            self.is_done = True
            check_language([self.start], self.lang)


def _all_languages() -> Iterator[str]:
    return (module.name for module in pkgutil.iter_modules(spacy.lang.__path__) if module.ispkg)


def _stop_words(lang: str) -> Collection[str]:
    with suppress(ImportError):
        return get_lang_class(lang).Defaults.stop_words
    return ()


def _share(words: Counter[str], stop_words: Collection[str]) -> float:
    return sum(count for word, count in words.items() if word in stop_words) / (words.total() or 1)


def _is_in_other_script(words: Counter[str], stop_words: Collection[str]) -> bool:
    scripts = set(map(_script_of, set("".join(stop_words))))
    letters = Counter("".join(words.elements()))
    native = sum(count for letter, count in letters.items() if _script_of(letter) in scripts)
    return (
        letters.total() >= FEWEST_LETTERS and native < LOWEST_NATIVE_SCRIPT_SHARE * letters.total()
    )


def _script_of(letter: str) -> str:
    return unicodedata.name(letter, "").partition(" ")[0]
