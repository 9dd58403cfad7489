"""Italian."""

import re
from collections.abc import Sequence

from .habits import Forms, listing, mapping
from .romance import Romance

_FUSED = {"de": "di", "a": "a", "da": "da", "ne": "in", "su": "su"}
_ARTICLE_ENDINGS = listing("l ll' llo lla lle i gli")


class Italian(Romance):
    name = "italian.v2"
    clitic_cut = re.compile(r"(?:(?<=[aeiou]r)|(?<=ndo))(?:si|mi|ci)$", re.IGNORECASE)
    lemmas = mapping("far>fare dar>dare star>stare aver>avere por>porre")
    stems = {start + end: word for start, word in _FUSED.items() for end in _ARTICLE_ENDINGS} | {
        **mapping("si,mi,ti,ci,vi,s',c'>si d'>di ad>a ed>e un,una,un'>uno lo,la,le,i,gli,l'>il"),
        **mapping("prese>prend messa>mett posto,posta>porr svolto,svolta>svolg"),
    }
    endings = re.compile(r"(?:[aei]re?|h?[ei]|[ao])$")
    fusing = listing("a di da in su")
    fused_articles = listing("il lo la le i gli l'")
    probes = listing("diritti umana reso fece uomini tiene trovò leggi")

    placeholders = listing("qualcuno qualcosa qlcu qlco")
    determiners = listing("il uno")
    reflexive = "si"
    conjugations = mapping("are>ando|ato ere>endo|eva ire>endo|ito")
    copulas = listing("essere")
    irregular_verbs = re.compile("essere|avere|.*fare|dare|stare|.*dire|.*rre")
    linking_words = listing("di a da in per con")
    participles = re.compile("[aiu]t[oaie]$")

    def lemma_of(self, word: str) -> str:
        """An infinitive loses its last vowel before a pronoun, and often in an idiom."""
        is_cut = word.endswith("r") and len(word) > 3 and self.is_infinitive(f"{word}e")
        return f"{word}e" if is_cut else super().lemma_of(word)

    def takes_clitic(self, host: str) -> bool:
        host = host.lower()
        return self.is_infinitive(self.lemma_of(host) if host.endswith("ndo") else f"{host}e")

    def listed_verb(self, members: Sequence[Forms]) -> int | None:
        if self.is_infinitive(f"{members[0].word}e"):
            return 0
        return super().listed_verb(members)

    def with_reflexive(self, infinitive: str) -> str:
        return re.sub("(?<=r)r?e$", "si", infinitive)

    def singular_of(self, noun: Forms) -> str:
        return noun.word if self.is_infinitive(noun.lemma) else noun.lemma
