"""Russian. A reflexive verb is one word, and so no expression."""

import re

from .habits import Forms, listing, mapping
from .slavic import Slavic

_ADJECTIVE_ENDINGS = ("ый", "ий", "ой")


class Russian(Slavic):
    name = "russian.v2"
    stems = mapping("со>с во>в об,обо>о ко>к изо>из ото>от")
    endings = re.compile(
        r"(?:[ая]ми|[ая]х|[ое]го|[ое]му|[ыи]ми|[ыио][йемх]|[ое][вм]|ей|ая|ую|[аеиоуыьюяй])$"
    )
    respellings = str.maketrans({"ё": "е", "\u0301": ""})
    probes = listing("железной дороги принял людей идёт имеет руками взяли")

    placeholders = listing(
        "кого-либо кому-либо кем-либо чего-либо что-либо чем-либо чей-либо кого-то кому-то"
    )
    conjugations = mapping("ть>л|ла ться>лся|лась")
    copulas = listing("быть")
    irregular_verbs = re.compile(
        r".*(?:[дй]ти|[сз]ти|[еои]чь)(?:сь|ся)?(?<!части)(?<!ости)(?<!ночь)(?<!речь)"
    )
    linking_words = listing("в на с по о для")
    participles = re.compile("(?:нн|[юуая]щ|[еи]м)(?:[ыи][йехм]|ая|ое|ее|[ое]й|[ое]го|ую)$")

    def is_adjective(self, member: Forms) -> bool:
        return member.lemma.endswith(_ADJECTIVE_ENDINGS) and member.word_class != "NOUN"

    def agreeing(self, adjective: str, noun: str) -> str:
        root, is_soft = adjective[:-2], adjective.endswith("ний")
        if noun.endswith(("о", "е", "ё", "мя")):
            return root + (
                "ее" if adjective.endswith(("ний", "ший", "щий", "чий", "жий")) else "ое"
            )
        if noun.endswith(("а", "я", "сть")):
            return root + ("яя" if is_soft else "ая")
        return adjective
