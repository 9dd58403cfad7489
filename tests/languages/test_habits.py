"""A user's own entry is found in all its inflections, and its base form is the entry."""

from dataclasses import replace

import pytest
import spacy

from spacy_mwe_context.formats.wordlists import Listed
from spacy_mwe_context.languages import _CURRENT, habits_of
from spacy_mwe_context.lexicon.compiling import empty_lexicon
from spacy_mwe_context.model.finding import Finder, Preferences
from spacy_mwe_context.model.model import Model
from spacy_mwe_context.text.words import is_alphabetic

# A new language needs a row here.
ENTRIES = {
    "de": [
        ("freier Platz", "Es gibt noch freie Plätze.", "freie Plätze"),
        ("in Kraft treten", "Das Gesetz trat gestern in Kraft.", "trat in Kraft"),
        ("sich freuen", "Wir freuen uns.", "freuen uns"),
        ("jemandem auf die Nerven gehen", "Es geht mir auf die Nerven.", "geht auf die Nerven"),
    ],
    "en": [
        ("human rights", "It is a human right.", "human right"),
        ("make up one's mind", "She made up her mind.", "made up mind"),
        ("edge microservice", "Two edge microservices failed.", "edge microservices"),
    ],
    "es": [
        ("derechos humanos", "Es un derecho humano.", "derecho humano"),
        ("darse cuenta", "Ella se dio cuenta.", "se dio cuenta"),
        ("meter la pata", "Has metido la pata.", "metido la pata"),
        ("energía eólica", "Las energías eólicas crecen.", "energías eólicas"),
    ],
    "fr": [
        ("chiffre d'affaires", "Les chiffres d’affaires montent.", "chiffres d’ affaires"),
        ("état de le marché", "Les états du marché changent.", "états du marché"),
        ("se rendre compte", "Nous nous rendons compte.", "nous rendons compte"),
    ],
    "it": [
        ("carta di credito", "Due carte di credito.", "carte di credito"),
        ("rendersi conto", "Si è resa conto di tutto.", "Si resa conto"),
    ],
    "nl": [
        ("openbare ruimte", "De openbare ruimtes zijn leeg.", "openbare ruimtes"),
        ("rekening houden", "Wij houden er rekening mee.", "houden rekening"),
    ],
    "pl": [
        ("pole magnetyczne", "Nie ma pola magnetycznego.", "pola magnetycznego"),
        ("brać udział", "Udział brali wszyscy.", "Udział brali"),
    ],
    "pt": [
        ("cartão de crédito", "Dois cartões de crédito.", "cartões de crédito"),
        ("bater as botas", "Tinha batido as botas.", "batido as botas"),
        ("dar-se conta", "Ela deu-se conta disso.", "deu-se conta"),
    ],
    "ru": [
        ("железная дорога", "Он ехал по железной дороге.", "железной дороге"),
        ("принимать участие", "Участие принимали все.", "Участие принимали"),
    ],
    "tr": [("ılık su", "Ilık su iç.", "Ilık su")],
    "hr": [("željeznička pruga", "Nema željezničke pruge.", "željezničke pruge")],
    "sr": [("kreditna kartica", "Nema kreditne kartice.", "kreditne kartice")],
    "zh": [("机器学习", "我喜欢机器学习。", "机 器 学 习")],
    "hi": [("भारत सरकार", "यह भारत सरकार है।", "भारत सरकार")],
}


def test_every_module_has_rows():
    assert set(_CURRENT) <= set(ENTRIES)


@pytest.mark.parametrize("lang", ENTRIES)
def test_entries_are_found_in_any_inflection(lang):
    model, nlp = Model(habits_of(lang), empty_lexicon()), spacy.blank(lang)
    preferences = Preferences(0.5, include=[Listed(entry) for entry, _, _ in ENTRIES[lang]])
    for entry, text, words in ENTRIES[lang]:
        doc = nlp.make_doc(text)
        ((found,),) = Finder(model, preferences).find([doc])
        assert " ".join(doc[member].text for member in found.members) == words
        assert found.base_form == entry.lower()
        assert Finder(model, replace(preferences, exclude=[Listed(entry)])).find([doc]) == [[]]


@pytest.mark.parametrize(
    ("lang", "kind", "words", "base_form"),
    [
        ("en", "VERB", "gone unchecked", "go unchecked"),
        ("en", "NOUN", "data pipelines", "data pipeline"),
        ("en", "NOUN", "edge caching", "edge caching"),
        ("en", "NOUN", "points of presence", "point of presence"),
        ("en", "ADV", "on good terms", "on good terms"),
        ("de", "VERB", "findet statt", "stattfinden"),
        ("de", "VERB", "freuten uns", "sich freuen"),
        ("de", "VERB", "gibt es", "es gibt"),
        ("nl", "VERB", "vond plaats", "plaatsvinden"),
        ("fr", "VERB", "nous attendons", "s'attendre"),
        ("fr", "VERB", "se confondant", "se confondre"),
        ("fr", "VERB", "mesures prises", "prendre mesures"),
        ("fr", "FUNC", "lors des", "lors de"),
        ("fr", "NOUN", "prises de sang", "prise de sang"),
        ("es", "VERB", "se trata de", "tratarse de"),
        ("es", "NOUN", "redes neuronales", "red neuronal"),
        ("es", "NOUN", "placas fotovoltaicas", "placa fotovoltaica"),
        ("it", "VERB", "si trova", "trovarsi"),
        ("pt", "VERB", "se tornou", "tornar-se"),
        ("pl", "VERB", "się bał", "bać się"),
        ("pl", "NOUN", "czerwonej kartki", "czerwona kartka"),
        ("ru", "NOUN", "железной дороги", "железная дорога"),
    ],
)
def test_an_unlisted_expression_changes_only_what_inflects(lang, kind, words, base_form):
    habits = habits_of(lang)
    assert habits.cite(list(map(habits.forms, words.split())), kind, (False, False)) == base_form


def test_vowel_signs_are_letters():
    assert is_alphabetic("हिन्दी")
    assert not is_alphabetic("a1")
