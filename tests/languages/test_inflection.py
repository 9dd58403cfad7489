import pytest

from spacy_mwe_context.languages import habits_of

ALIKE = {
    "en": ["give gave given giving gives", "meet meeting meetings met", "life lives", "dog dogs"],
    "fr": [
        "œil oeil yeux",
        "cœur coeurs",
        "ministre ex-ministres",
        "prendre pris prises",
        "à au",
        "rendre rend rendu rendues",
        "finir fini",
        "ouvrir ouvert",
    ],
    "es": ["echar echó echado", "meter mete metido metidas", "ver visto", "morir muerto"],
    "pt": ["bater bateu batido", "perder perdida", "pôr posto"],
    "de": ["haus häuser"],
    "ru": ["дом дома"],
}


@pytest.mark.parametrize(("lang", "forms"), [(lang, f) for lang in ALIKE for f in ALIKE[lang]])
def test_forms_of_a_word_share_a_stem(lang, forms):
    assert len({habits_of(lang).base_forms(word)[1] for word in forms.split()}) == 1


@pytest.mark.parametrize(
    "forms",
    [
        *("play playing played", "think thinking", "grow growing", "cross crossing crosses"),
        *("mix mixed mixing mixes", "travel travelling travelled", "prefer preferred"),
        *("panic panicked", "freeze freezing", "handle handling", "breathe breathing"),
        *("swear swore swearing", "wife wives", "loaf loaves", "sale sales", "mean means meant"),
        *("ring rang rung", "tread trod trodden", "program programmed programming"),
    ],
)
def test_an_english_stem_is_spelled_as_today(forms):
    assert {habits_of("en").base_forms(word)[1] for word in forms.split()} == {forms.split()[0]}


@pytest.mark.parametrize("pair", ["best good", "higher high", "king k", "red r"])
def test_other_words_stay_apart(pair):
    assert len({habits_of("en").base_forms(word)[1] for word in pair.split()}) == 2


def test_a_language_without_a_dictionary_keeps_its_words():
    assert habits_of("xx").base_forms("dogs") == ("dogs", "dogs")
