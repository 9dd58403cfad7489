"""simplemma's dictionaries of lemmas, the one outside source that a model's hashes depend on."""

import simplemma
from simplemma.strategies import DefaultDictionaryFactory, DefaultStrategy, DictionaryLookupStrategy
from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

from ..text.words import normalise

VERSIONS = {"simplemma": simplemma.__version__}

_SIMPLEMMA_CODES = {"hr": "hbs", "sr": "hbs", "bs": "hbs"}
_FACTORY = DefaultDictionaryFactory()
_LOOKUP, _GUESSING = DictionaryLookupStrategy(_FACTORY), DefaultStrategy(False, _FACTORY)


class Dictionary:
    """Empty for a language that simplemma lacks. It is loaded when first asked."""

    def __init__(self, lang: str, guesses: bool) -> None:
        """With `guesses`, a word that isn't in it is taken apart, which is several times slower."""
        self._code = _SIMPLEMMA_CODES.get(lang, lang)
        self._exists = self._code in SUPPORTED_LANGUAGES
        self._strategy = _GUESSING if guesses else _LOOKUP

    def lemma(self, word: str) -> str | None:
        lemma = self._strategy.get_lemma(word, self._code) if self._exists else None
        return lemma and normalise(lemma).replace("_", "")

    def __contains__(self, word: str) -> bool:
        return self._exists and _LOOKUP.is_dictionary_member(word, self._code)

    def lemmas(self) -> set[str]:
        lemmas = set(_FACTORY.get_dictionary(self._code).values()) if self._exists else set()
        return {lemma.replace("_", "") for lemma in lemmas}
