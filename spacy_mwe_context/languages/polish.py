"""Polish."""

import re

from .habits import Forms, listing, mapping
from .slavic import Slavic


class Polish(Slavic):
    name = "polish.v2"
    lemmas = mapping("ma,mają,mam,mamy>mieć się>się znajdywać>znajdować")
    stems = mapping(
        "stała,stali>stać dali>dać dzieje,działo>dziać pełni>pełnić prowadzenie>prowadzić "
        "złożenie,złożony>złożyć"
    )
    endings = re.compile(r"(?:ami|ach|ego|emu|ych|ich|ymi|imi|ów|om|em|ej|[yi]m|[aąeęiouy])$")
    probes = listing("pola czerwonej wziął ludzie jest miał ręce brali")

    placeholders = listing("ktoś kogoś komuś kimś coś czegoś czemuś czymś czyjś czyjeś czyjąś")
    opening_placeholders = placeholders[1:4]
    reflexive = "się"
    conjugations = mapping("ć>ł|ła|li|cie eć>ał|ała ąć>ął|ęła")
    copulas = listing("być")
    irregular_verbs = re.compile(
        ".*(?:iść|jść|nieść|wieść|kłaść|paść|móc|leźć|jeść|wieźć|biec)|być"
    )
    head_comes_first = True
    linking_words = listing("do na z w o dla")
    participles = re.compile("(?:an|on|ąc|ęt)(?:[yaeą]|ego|ej|ych|ymi?)$")

    def lemma_of(self, word: str) -> str:
        lemma = super().lemma_of(word)
        return self.lemmas.get(lemma, lemma)

    def is_adjective(self, member: Forms) -> bool:
        return member.lemma.endswith(("y", "ki", "gi", "ni")) and member.word_class != "NOUN"

    def agreeing(self, adjective: str, noun: str) -> str:
        root = adjective[:-1] if adjective.endswith(("y", "ki", "gi")) else adjective
        if noun.endswith(("a", "ość")):
            return f"{root}a"
        if noun.endswith(("o", "e", "ę", "um")):
            return f"{adjective.removesuffix('y')}e"
        return adjective
