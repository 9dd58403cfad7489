"""The rules that models of format 1 were made with. They never change."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from simplemma.strategies import DefaultStrategy
from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

from ..text.words import BLANK_LINE, HYPHEN, PUNCTUATION, SPACE, WORD
from .habits import Forms, Habits

_DICTIONARY = DefaultStrategy()
_LINE_BREAK = re.compile(r"\r\n|[\n\r\x85\u2028]")
# Before "'s" and "n't", and after "l'" and "qu'".
_CLITIC_SPACE = re.compile(r" (?=n't|'s\b|' |'$)|(?<=\b\w') |(?<=qu') ")
# What simplemma 2.0 made of some words, since these models record no probes of their own.
PROBES = {
    "en": {"children": "child", "took": "take", "cards": "card", "running": "run"},
    "fr": {"affaires": "affaire", "agit": "agir", "nationaux": "national", "pris": "prendre"},
    "de": {"gibt": "geben", "freie": "frei", "ging": "gehen", "roten": "rot"},
}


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


class Version1(Habits):
    name = "version1"
    joining_marks = ()
    longest_gap = 4
    gap_punctuation = ()

    def __init__(self, lang: str) -> None:
        super().__init__(lang)
        self._corrections = corrections = _CORRECTIONS.get(lang) or Corrections()
        self.fusing, self.fused_articles = corrections.fusing, corrections.fused_articles
        self.placeholders = corrections.placeholders

    def normalise(self, text: str) -> str:
        return _normalise(text)

    def pieces(self, token: str) -> list[str]:
        return [token]

    def role_of(self, piece: str) -> int:
        if piece.isspace():
            return BLANK_LINE if len(_LINE_BREAK.findall(piece)) > 1 or "\u2029" in piece else SPACE
        if piece in ("-", "\u2010", "\u2011"):
            return HYPHEN
        return PUNCTUATION if all(unicodedata.category(c)[0] == "P" for c in piece) else WORD

    def ends_sentence(self, piece: str) -> bool:
        return not piece.strip(".!?…")

    def base_forms(self, word: str) -> tuple[str, str]:
        lang, corrections = self.lang, self._corrections
        if len(word) > 40 or lang not in SUPPORTED_LANGUAGES:
            return word, word
        lemma = _lemma(word, lang, corrections)
        root = _respelled(lemma, corrections)
        if root != word:
            root = _respelled(_lemma(root, lang, corrections), corrections)
        return lemma, corrections.stems.get(root) or _verb_of(root, lang, corrections)

    def cite(self, members: Sequence[Forms], kind: str, edges: Sequence[bool]) -> str:
        words = [member.word for member in members]
        for edge in (0, -1):
            if edges[edge]:
                words[edge] = members[edge].stem if kind == "VERB" else members[edge].lemma
        return self.joined(words)

    def keeps_hyphens(self, members: Sequence[Forms], kind: str) -> bool:
        return False

    def joined(self, words: Sequence[str]) -> str:
        return _CLITIC_SPACE.sub("", " ".join(words))


def _normalise(text: str) -> str:
    return unicodedata.normalize("NFC", text.lower()).replace("’", "'")


def _respelled(word: str, corrections: Corrections) -> str:
    for pattern, replacement in corrections.respellings:
        word = re.sub(pattern, replacement, word)
    return word


def _lemma(word: str, lang: str, corrections: Corrections) -> str:
    if word in corrections.lemmas:
        return corrections.lemmas[word]
    if corrections.fixed and corrections.fixed.fullmatch(word):
        return word
    return _normalise(_DICTIONARY.get_lemma(word, lang) or word)


def _verb_of(word: str, lang: str, corrections: Corrections) -> str:
    for pattern, template in (
        corrections.participle_roots if word.endswith(corrections.participles) else ()
    ):
        match = re.fullmatch(pattern, word)
        if match and _DICTIONARY.is_dictionary_member(match.expand(template), lang):
            return match.expand(template)
    return word
