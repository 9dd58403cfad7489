"""Each language's habits. Nothing outside this package names a language."""

from functools import cache

from ..common.errors import MweError
from .dutch import Dutch
from .english import English
from .french import French
from .german import German
from .habits import Forms, Habits
from .italian import Italian
from .polish import Polish
from .portuguese import Portuguese
from .russian import Russian
from .spanish import Spanish
from .turkish import Turkish
from .version1 import Version1

__all__ = ["DEFAULT_LANGUAGE", "Forms", "Habits", "habits_named", "habits_of"]

DEFAULT_LANGUAGE = "en"

_CURRENT: dict[str, type[Habits]] = {
    "de": German,
    "en": English,
    "es": Spanish,
    "fr": French,
    "it": Italian,
    "nl": Dutch,
    "pl": Polish,
    "pt": Portuguese,
    "ru": Russian,
    "tr": Turkish,
}
LANGUAGES_WITH_HABITS = tuple(_CURRENT)
# Rules that a release has saved in a model stay here for good, under their name.
_RELEASED: list[type[Habits]] = [Version1, Habits, *_CURRENT.values()]
_BY_NAME = {rules.name: rules for rules in _RELEASED}


def habits_of(lang: str) -> Habits:
    """The rules that a new model of this language gets."""
    return habits_named(_CURRENT.get(lang, Habits).name, lang)


@cache
def habits_named(name: str, lang: str) -> Habits:
    if name not in _BY_NAME:
        raise MweError(f"The model needs the language rules '{name}'. Upgrade spacy-mwe-context.")
    return _BY_NAME[name](lang)
