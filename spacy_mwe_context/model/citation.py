"""An expression's base form: its headword if a list has it, and else as its language cites it."""

import re
from collections.abc import Sequence

from ..common.hashing import hash_words
from ..languages import Forms, Habits
from ..matching.headwords import Headword, unpacked
from ..text.sentence import UNKNOWN_KIND, VERB
from . import version1

_WORD = re.compile(r"\w+")


def listed_base_form(
    headwords: str,
    stem_hashes: Sequence[int] | None,
    members: Sequence[Forms],
    kind: str,
    has_gap: bool,
    habits: Habits,
) -> tuple[str, Headword | None]:
    """`stem_hashes` are the entry's, if the members differ from them in order or in articles."""
    if headwords.startswith(version1.CITATION):
        return version1.base_form(headwords, members, has_gap, habits), None
    stems = [member.stem for member in members]
    if stem_hashes is not None:
        stems += habits.determiners
        by_hash = dict(zip(hash_words(stems).tolist(), stems, strict=True))
        stems = [by_hash[stem] for stem in stem_hashes if stem]
    spelled = [(headword.spelled(stems), headword) for headword in unpacked(headwords)]
    if len(spelled) == 1:
        return spelled[0]

    def closeness(pair: tuple[str, Headword]) -> tuple:
        """Of "hand down" and "hands down", a verb is the first and an adverb the second."""
        words, headword = set(_WORD.findall(pair[0])), pair[1]
        fits_kind = headword.kind == UNKNOWN_KIND or (headword.kind == VERB) == (kind == VERB)
        # A verb's inflection belongs to its sentence, not to its headword.
        shown = members[kind == VERB and not habits.has_free_order :]
        as_written = sum(member.word in words for member in shown)
        as_lemma = sum(member.lemma in words for member in members)
        return fits_kind, headword.has_placeholder == has_gap, as_written, as_lemma

    return max(spelled, key=closeness)


def fits(
    text: str,
    headword: Headword,
    members: Sequence[Forms],
    kind: str,
    keeps_hyphens: bool,
    habits: Habits,
) -> bool:
    """Whether a dictionary's headword is truly the base form of words that have its stems."""
    written = [member.word for member in members]
    if kind not in ("NOUN", VERB):
        # Such phrases don't inflect: "à partir" only shares its stems with "à part".
        words = set(_WORD.findall(text))
        whole = (member for member in members if member.word.isalpha())
        return not habits.endings or all(
            member.word in words
            or (kind == "ADJ" and member.lemma in words and member.stem not in habits.fusing)
            for member in whole
        )
    if kind == VERB:  # a verbal noun has its verb's stem
        return headword.kind != "NOUN" or not habits.endings
    if headword.kind != UNKNOWN_KIND or headword.type or " " not in text:
        return True
    # A list of bare titles has plurals too, and one is no base form for its own singular.
    singular = habits.cite_noun(list(map(habits.forms, text.split())))
    return not keeps_hyphens and (singular == text or singular != habits.joined(written))
