"""Portuguese. A pronoun clings to its verb with a hyphen, which parts them like any other."""

import re

from .habits import listing, mapping
from .romance import Romance


class Portuguese(Romance):
    name = "portuguese.v2"
    clitic_cut = re.compile(r"(?<=^d['’])(?=\w)", re.IGNORECASE)
    lemmas = mapping("uma,uns,umas>um a>a para>para como>como entre>entre sobre>sobre")
    stems = mapping(
        "se,me,te>se do,da,dos,das,d'>de no,na,nos,nas,num,numa>em ao,aos,à,às,a>a os,as>o "
        "pelo,pela,pelos,pelas>por sua,seus,suas,meu,minha>seu para>para "
        "este,esta,estes,estas>este como>como entre>entre sobre>sobre "
        "feito,feita>faz aberto>abr posto,ponho>por morto,morta>morr escrito,escrita>escrev "
        "comendo>com entrava>entr começo>começ partido,partida>partid"
    )
    endings = re.compile(r"(?:[aeo]s?|[aei]r)$")
    # Brazil and Portugal differ in such accents: "econômico" and "económico".
    respellings = str.maketrans({"ô": "o", "ó": "o", "ê": "e"})
    fusing = listing("a de em por")
    fused_articles = listing("o a os as")
    probes = listing("direitos humanas deu fez ações tem levou papéis")

    placeholders = listing("alguém algo")
    determiners = listing("o a um seu")
    conjugations = mapping("ar>ando|aram er>endo|emos ir>indo|imos")
    participle_verbs = mapping("ado,ada,ados,adas>ar ido,ida,idos,idas>er|ir")
    copulas = listing("ser estar")
    irregular_verbs = re.compile("ser|ir|ver|dar|ter|vir|pôr|.+[^s]por")
    linking_words = listing("de a em para por com")
    participles = re.compile("[aií]d[oa]s?$")

    def with_reflexive(self, infinitive: str) -> str:
        return f"{infinitive}-se"
