"""French."""

import re
from collections.abc import Sequence

from ..text.sentence import VERB
from .habits import Forms, listing, mapping
from .romance import Romance

_FORMER = re.compile(r"[Ee]x-\w")


class French(Romance):
    name = "french.v2"
    clitic_cut = re.compile(r"(?<=^[cdjlmnst]['’])(?=\w)", re.IGNORECASE)
    lemmas = mapping("des,du>de au,aux>à c>c d>d j>j l>l m>m n>n s>s t>t")  # "vitamine D"
    stems = mapping(
        "moi,toi,me,te,m',t',nous,vous,s'>se mise,mises,mis>mett prise,prises,pris>prend "
        "sa,ses,mon,ma,mes,leur,leurs,notre,nos,votre,vos>son n'>ne c'>ce jusqu'>jusqu "
        "mets>mett ouvert,ouverte>ouvr sors>sort paie>pay serre,serra>serr poussa>pouss rit>rir "
        "vécu>viv écrit>ecri joint>joind "
        "parti,partie>parti"  # "faire partie" is no form of "faire part"
    )
    endings = re.compile(r"(?:[eé]e?s?|er|ir|re|[sx])$")
    respellings = str.maketrans({"œ": "oe", "æ": "ae", "è": "e", "é": "e", "î": "i", "û": "u"})
    fusing = listing("à de")
    fused_articles = listing("le les")
    probes = listing("affaires agit nationaux pris yeux faisons belles travaux")

    placeholders = listing("quelqu'un qqn qqch qqn. qqch.")
    determiners = listing("le un son")
    conjugations = mapping("er>erait|ez ir>irait|ez re>rait")
    participle_verbs = mapping("u,ue>re|ir i,ie>ir|re")
    copulas = listing("être")
    irregular_verbs = re.compile("être|.*faire|.*oir")
    plural_endings = ("s", "x")
    linking_words = listing("de à en pour par sur le")
    participles = re.compile("(?:ée?|ie|ue)s?$")

    def pieces(self, token: str) -> list[str]:
        """An "ex-ministre" is a "ministre" to the expressions that have that word."""
        return [token] if _FORMER.match(token) and token[3:].isalpha() else super().pieces(token)

    def base_forms(self, word: str) -> tuple[str, str]:
        return (
            (word, super().base_forms(word[3:])[1])
            if _FORMER.match(word)
            else super().base_forms(word)
        )

    def cite(self, members: Sequence[Forms], kind: str, edges: Sequence[bool]) -> str:
        if members[0].word == "il":  # "il s'agit" and "il faut" are cited as they are said
            return self.joined([member.word for member in members])
        if kind == VERB:
            members = list(map(self._as_verb, members))
        return super().cite(members, kind, edges)

    def _as_verb(self, member: Forms) -> Forms:
        """The dictionary has "inspirant" as an adjective, and "prises" as a form of "priser"."""
        if member.word not in self.stems and not member.lemma.endswith("ant"):
            return member
        verbs = (member.stem.removesuffix("ant") + ending for ending in ("re", "er", "ir"))
        return member._replace(lemma=next(filter(self.is_infinitive, verbs), member.lemma))

    def with_reflexive(self, infinitive: str) -> str:
        return ("s'" if infinitive[0] in "aeéèêiîouh" else "se ") + infinitive
