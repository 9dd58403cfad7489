"""What each packaged model finds on a blank pipeline. A new language needs a row here."""

import json

import numpy as np
import pytest
from support import carried, pipeline_with

from spacy_mwe_context.model.saving import PACKAGED

# A sentence, and the base form and label of some of its expressions.
FOUND = {
    "de": (
        "Die Sitzung findet am Montag um zehn Uhr im Rathaus statt. Es gibt zum Beispiel "
        "künstliche Intelligenz, aber er hat ins Gras gebissen.",
        "stattfinden=VERB es_gibt=VERB zum_beispiel künstliche_intelligenz=NOUN "
        "ins_gras_beißen=VERB",
    ),
    "en": (
        "They gave it up in spite of human rights, and the beans were spilled.",
        "give_up=VERB in_spite_of=FUNC human_rights=NOUN spill_the_beans=VERB",
    ),
    "es": (
        "A pesar de todo, se dio cuenta de los derechos humanos y tiró la toalla.",
        "derechos_humanos=NOUN tirar_la_toalla=VERB",
    ),
    "fr": (
        "Il s'agit du chiffre d'affaires, parce que la réunion a eu lieu.",
        "chiffre_d'affaires=NOUN parce_que=FUNC avoir_lieu=VERB",
    ),
    "it": (
        "Per esempio, la casa si trova qui e fa parte di due sistemi operativi.",
        "per_esempio trovarsi=VERB fare_parte=VERB sistema_operativo=NOUN",
    ),
    "nl": (
        "De vergadering vindt morgen plaats, met name over zwarte gaten.",
        "plaatsvinden=VERB met_name zwart_gat=NOUN",
    ),
    "pl": (
        "Na przykład wziął udział w badaniu pola magnetycznego i bardzo się bał.",
        "na_przykład wziąć_udział=VERB pole_magnetyczne=NOUN bać_się=VERB",
    ),
    "pt": (
        "No entanto, ela faz parte do grupo e tem dois cartões de crédito.",
        "no_entanto fazer_parte=VERB cartões_de_crédito=NOUN",
    ),
    "ru": (
        "Он принял участие в строительстве железной дороги, потому что любил поезда.",
        "принять_участие_в=VERB железная_дорога=NOUN потому_что",
    ),
}


def test_every_packaged_model_has_a_row():
    assert set(FOUND) == {folder.name for folder in PACKAGED.iterdir()}


@pytest.mark.parametrize("lang", FOUND)
def test_expressions_of_each_kind_are_found(lang):
    text, expected = FOUND[lang]
    found = {base_form: label for *_, base_form, label in carried(pipeline_with(lang)(text))}
    for base_form, _, label in (row.replace("_", " ").partition("=") for row in expected.split()):
        assert base_form in found
        assert label in ("", found[base_form])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Ele bateu ontem as botas.", ["bater as botas"]),
        ("O tempo nunca o levou para longe.", []),
        ("A causa do atraso ainda é um mistério.", []),
        ("As duas casas são diferentes.", []),
    ],
)
def test_a_verbal_entry_is_not_trusted_where_its_words_meet_by_chance(text, expected):
    found = carried(pipeline_with("pt")(text))
    assert [base_form for *_, base_form, label in found if label == "VERB"] == expected


def test_a_french_phrase_keeps_the_words_of_its_gap():
    nlp = pipeline_with("fr")
    for word in ("première", "troisième"):
        found = carried(nlp(f"La chaîne se classe en {word} position."))
        assert f"en {word} position" in [base_form for *_, base_form, _ in found]


def test_a_trusted_phrase_without_a_verb_is_no_verb():
    found = carried(pipeline_with("de")("Man sprach hinter verschlossenen Türen."))
    assert [label != "VERB" for text, *_, label in found if "Türen" in text] == [True]


@pytest.mark.parametrize("lang", FOUND)
def test_a_packaged_model_is_credited_and_only_numbers(lang):
    meta = json.loads((PACKAGED / lang / "meta.json").read_text("utf-8"))
    assert meta["license"].startswith("CC BY-SA 4.0")
    assert meta["command"] == f"spacy project run packaged . --vars.lang {lang} --vars.data DATA"
    assert all(source["license"] for source in meta["sources"])
    with np.load(PACKAGED / lang / "arrays.npz") as arrays:
        assert {array.dtype.kind for array in arrays.values()} <= set("biuf")


def test_the_models_are_small():
    sizes = {lang: (PACKAGED / lang / "arrays.npz").stat().st_size for lang in FOUND}
    assert sizes["en"] <= 15_000_000
    assert sum(sizes.values()) <= 44_000_000
