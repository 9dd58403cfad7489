"""Dutch."""

import re

from .germanic import VerbLast
from .habits import listing, mapping


class Dutch(VerbLast):
    name = "dutch.v2"
    stems = mapping("zich,zichzelf,me,mezelf,jezelf>zich het,'t>de z'n,haar,mijn,hun>een")
    endings = re.compile(r"(?:en|e|'s|s)$")
    probes = listing("vindt rode nam huizen genomen kinderen openbare stelde")

    placeholders = listing("iemand iemands iets")
    opening_placeholders = placeholders
    determiners = listing("de een")
    reflexive = "zich"
    particles = listing(
        "aan achter af bekend bij binnen deel door goed in mee na neer om onder op open over "
        "plaats rond samen stil tegen terecht terug thuis toe uit vast verder voor voort vrij "
        "waar weer weg"
    )
    # The present participle is the one form that keeps the infinitive's spelling.
    conjugations = mapping("en>end|ende|t")
    copulas = listing("zijn worden")
    irregular_verbs = re.compile("zijn|hebben|worden|.*(?:gaan|staan|slaan|doen|zien)")
    dummy_subject = "er"
    linking_words = listing("van voor op in de")
    participles = re.compile("^(?:.*ge|ver|be|ont).+[dt]e$|ende$")

    def stem_of(self, lemma: str) -> str:
        """Vowels and consonants double or not with the ending: "groot", "grote"; "wit", "witte"."""
        stem = super().stem_of(lemma)
        return re.sub(r"(\w)\1(?=\w?$)", r"\1", stem) if len(lemma) > 3 else stem
