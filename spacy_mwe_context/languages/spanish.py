"""Spanish."""

import re

from .habits import listing, mapping
from .romance import Romance

_UNSTRESSED = str.maketrans("áéíóú", "aeiou")


class Spanish(Romance):
    name = "spanish.v2"
    clitic_cut = re.compile(r"(?:(?<=[aeií]r)|(?<=ndo))(?:se|me|te|nos)$", re.IGNORECASE)
    lemmas = mapping("se>se del>de al>a cuenta,cuentas>cuenta")
    stems = mapping(
        "se,me,te,nos,os>se del>de al>a un,una,unos,unas>un mi,mis,tu,tus,sus>su para>para "
        "este,esta,esto,estos,estas>este como>como entre>entre sobre>sobre "
        "puesto,puesta>pon hecho>hac dado>dar vuelta>volv cuenta>cont encuentro>encontr "
        "comienzo>comenz juego>jug dicho>dec visto,vista>ver caído,caída>caer roto,rota>romp "
        "muerto,muerta>mor escrito,escrita>escrib cubierto,cubierta>cubr vengo>ven salgo>sal "
        "saque>sac suelto,suelta>solt entraba,entraban>entr "
        "partido,partida>partid"  # "tomar partido" is no form of "tomar parte"
    )
    endings = re.compile(r"(?:[aeo]s?|[aeií]r)$")
    respellings = _UNSTRESSED
    fusing = listing("a de")
    fused_articles = listing("el")
    probes = listing("derechos humanas dio hizo luces tiene llevó pusieron")

    placeholders = listing("alguien algo")
    determiners = listing("el un su")
    conjugations = mapping("ar>ando|aron er>emos|ía ir>imos|ía ír>ímos")
    participle_verbs = mapping("ado,ada,ados,adas>ar ido,ida,idos,idas>er|ir")
    copulas = listing("ser estar")
    irregular_verbs = re.compile("ser|ir|ver|dar|haber")
    linking_words = listing("de a en para por con el")
    participles = re.compile("[ai]d[oa]s?$")

    def lemma_of(self, word: str) -> str:
        """A gerund gets an accent before a pronoun: "dándose"."""
        return super().lemma_of(word.translate(_UNSTRESSED) if word.endswith("ndo") else word)

    def takes_clitic(self, host: str) -> bool:
        host = host.lower()
        return self.is_infinitive(self.lemma_of(host) if host.endswith("ndo") else host)

    def with_reflexive(self, infinitive: str) -> str:
        return f"{infinitive}se"
