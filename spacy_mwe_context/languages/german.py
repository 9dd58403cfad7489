"""German: nouns have capitals, and adjectives and articles agree in case."""

import re

from .germanic import VerbLast
from .habits import listing, mapping


class German(VerbLast):
    name = "german.v2"
    clitic_cut = re.compile(r"['’]s$", re.IGNORECASE)
    stems = mapping(
        "sich,mich,dich,uns,euch,mir,dir>sich 's>es im,ins>in am,ans>an zum,zur>zu vom>von "
        "beim>bei aufs>auf ums>um fürs>für übers>über durchs>durch einer,eines,einem,einen>ein "
        "seine,seinen,seinem,seiner,seines,meine,meinen,meinem,meiner,deine,deinen>ihr "
        "gebissen>beiss geboten>biet geblasen>blas brach>brech gedacht>denk gegessen>ess "
        "gefahren>fahr gefallen>fall gefangen>fang stand,gestanden>steh verloren>verlier "
        "unter>unter hinter>hinter wieder>wieder weiter>weiter nieder>nieder oder>oder aber>aber"
    )
    endings = re.compile(r"(?:e[nmrs]?|(?<=e[lr])n)$")
    respellings = str.maketrans({"ä": "a", "ö": "o", "ü": "u", "ß": "ss"})
    probes = listing("gibt freie ging roten häuser genommen kindern stellte")

    placeholders = listing(
        "jemand jemanden jemandem jemandes etwas jdn jdm jds jdn. jdm. jds. etw etw."
    )
    opening_placeholders = placeholders
    determiners = listing("der ein ihr")
    reflexive = "sich"
    particles = listing(
        "ab an auf aus auseinander bei bereit bevor dabei dar davon dazu durch ein empor entgegen "
        "fehl fern fest fort frei gegenüber heim her herab heran herauf heraus herbei herein herum "
        "herunter hervor hin hinab hinauf hinaus hinein hinweg hinzu hoch los mit nach nahe nieder "
        "offen preis sicher stand statt teil um unter überein übrig vor voran voraus vorbei wahr "
        "bekannt daran entlang kaputt kennen klar leid schwer wett zugrunde zustande "
        "weg weiter wider wieder zu zurecht zurück zusammen"
    )
    conjugations = mapping("en>t|et|te n>t")
    copulas = listing("sein werden")
    irregular_verbs = re.compile("sein|haben|werden|wissen|.*tun")
    infinitive_marker = "zu"
    dummy_subject = "es"
    nouns_have_capitals = True
    linking_words = listing("der von für")
    participles = re.compile("(?:ge.+(?:t|en)|iert|end)e[mnrs]?$")
