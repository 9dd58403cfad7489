"""Base forms: what makes "kicked the bucket" and "kick the bucket" one expression.

A word has a *lemma*, which is shown, and a *stem*, which is matched. They differ for words
that are both a noun and a form of a verb: "meetings" has the lemma "meeting" and the stem "meet".
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import lru_cache

from simplemma.strategies import DefaultStrategy
from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

from ..text.words import normalise

LONGEST_INFLECTED_WORD = 40


@dataclass(frozen=True)
class Corrections:
    """What a language needs on top of simplemma's dictionary. All of it is optional."""

    lemmas: Mapping[str, str] = field(default_factory=dict)
    stems: Mapping[str, str] = field(default_factory=dict)
    # Patterns and their replacements, for spellings that should match alike.
    respellings: tuple[tuple[str, str], ...] = ()
    # Words that are left as they are.
    fixed: re.Pattern[str] | None = None
    # For lemmas that may be participles too: patterns and the roots they suggest, best first.
    participles: tuple[str, ...] = ()  # their endings
    participle_roots: tuple[tuple[str, str], ...] = ()
    # Words that fuse with the articles after them. Treebanks write "au" as "à le", so such an
    # article is skipped, and both spellings match alike.
    fusing: tuple[str, ...] = ()
    fused_articles: tuple[str, ...] = ()
    # A dictionary's stand-ins for words of the sentence. Models save positions in this tuple.
    placeholders: tuple[str, ...] = ()


def _pairs(text: str) -> dict[str, str]:
    return dict(pair.split(">") for pair in text.split())


_REFLEXIVES = "myself yourself himself herself itself ourselves yourselves themselves"
_CORRECTIONS = {
    "en": Corrections(
        lemmas=_pairs("lives>life leaves>leaf halves>half shelves>shelf calves>calf lay>lay")
        | dict.fromkeys(_REFLEXIVES.split(), "oneself"),
        stems=_pairs(
            "life>live leaf>leave left>leave felt>feel broke>break broken>break shot>shoot "
            "bit>bite ground>grind rose>rise wound>wind thought>think bore>bear drunk>drink "
            "stole>steal lost>lose bent>bend bound>bind won>win sat>sit fed>feed spent>spend "
            "done>do gone>go given>give worn>wear torn>tear blown>blow drawn>draw grown>grow "
            "struck>strike drove>drive rode>ride dove>dive spat>spit hung>hang sunk>sink "
            "built>build burnt>burn dug>dig spun>spin shook>shake woke>wake sold>sell being>be "
            "going>go doing>do lying>lie dying>die tying>tie lay>lie singe>sing"
        ),
        # "Best man" and "higher education" aren't forms of "good man" and "high education".
        fixed=re.compile(r".*(er|est)|.*\d.*|more|most|less|least|worse|worst|media"),
        participles=("ing", "ed"),
        participle_roots=(
            (r"(.*[aeiou])([bdgmnprt])\2(?:ing|ed)", r"\1\2"),
            (r"((?:.*[^aeiou])?[aeiou][^aeiouwxy]|.*[aeiouy].*[cgsuv])(?:ing|ed)", r"\1e"),
            (r"(.*[aeiouy].*[^e])(?:ing|ed)", r"\1"),
        ),
        placeholders=(
            *("one's", "someone's", "somebody's", "something's"),
            *("someone", "somebody", "something", "sb", "sth"),
        ),
    ),
    "fr": Corrections(
        lemmas=_pairs("des>de du>de au>à aux>à"),
        stems=_pairs("mise>mettre miser>mettre prise>prendre priser>prendre")
        | dict.fromkeys(["moi", "toi", "me", "te", "m'", "t'", "nous", "vous"], "se"),
        respellings=((r"^ex-(?=\w)", ""), ("œ", "oe")),
        fusing=("à", "de"),
        fused_articles=("le", "les"),
        placeholders=("quelqu'un",),
    ),
    "de": Corrections(placeholders=("jemanden", "jemandem", "jemandes")),
}
_DICTIONARY = DefaultStrategy()


def corrections_for(lang: str) -> Corrections:
    return _CORRECTIONS.get(lang) or Corrections()


def base_forms(word: str, lang: str) -> tuple[str, str]:
    """The lemma and the stem of a normalised word."""
    if len(word) > LONGEST_INFLECTED_WORD or lang not in SUPPORTED_LANGUAGES:
        return word, word
    return _base_forms(word, lang)


@lru_cache(maxsize=2**14)
def _base_forms(word: str, lang: str) -> tuple[str, str]:
    corrections = corrections_for(lang)
    lemma = _lemma(word, lang, corrections)
    root = _respelled(lemma, corrections)
    if root != word:
        root = _respelled(_lemma(root, lang, corrections), corrections)
    return lemma, corrections.stems.get(root) or _verb_of(root, lang, corrections)


def _respelled(word: str, corrections: Corrections) -> str:
    for pattern, replacement in corrections.respellings:
        word = re.sub(pattern, replacement, word)
    return word


def _lemma(word: str, lang: str, corrections: Corrections) -> str:
    if word in corrections.lemmas:
        return corrections.lemmas[word]
    if corrections.fixed and corrections.fixed.fullmatch(word):
        return word
    return normalise(_DICTIONARY.get_lemma(word, lang) or word)


def _verb_of(word: str, lang: str, corrections: Corrections) -> str:
    for pattern, template in (
        corrections.participle_roots if word.endswith(corrections.participles) else ()
    ):
        match = re.fullmatch(pattern, word)
        if match and _DICTIONARY.is_dictionary_member(match.expand(template), lang):
            return match.expand(template)
    return word
