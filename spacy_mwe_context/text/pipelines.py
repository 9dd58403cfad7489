"""Loading spaCy's pipelines, with a clear message where one can't be had."""

from functools import lru_cache

from spacy.language import Language
from spacy.util import get_lang_class, load_model

from ..common.errors import MweError


def blank_pipeline(lang: str) -> Language:
    try:
        return get_lang_class(lang)()
    except ImportError as error:
        cause = str(error).splitlines()[0]
        raise MweError(f"spaCy can't load the language '{lang}': {cause}") from error


def load_pipeline(name: str, lang: str | None) -> Language:
    try:
        nlp = load_model(name)
    except OSError as error:
        raise MweError(
            f"Can't load the spaCy pipeline '{name}'. Give its folder, or install it with "
            f"`python -m spacy download {name}`."
        ) from error
    if lang not in (None, nlp.lang):
        raise MweError(f"The pipeline '{name}' is for the language '{nlp.lang}', not '{lang}'.")
    return nlp


@lru_cache(maxsize=2)
def shared_pipeline(lang: str) -> Language:
    return blank_pipeline(lang)
