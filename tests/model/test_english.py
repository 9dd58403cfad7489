"""What the packaged model finds."""

import pytest
from support import carried, members

from spacy_mwe_context import evaluate_gold

FOUND = [
    ("She gave it up.", "gave up", "give up", "VERB"),
    ("They picked me up at noon.", "picked up", "pick up", "VERB"),
    ("We took full advantage of it.", "took advantage of", "take advantage of", "VERB"),
    ("He kicked the bucket.", "kicked the bucket", "kick the bucket", "VERB"),
    ("She made up her mind.", "made up mind", "make up one's mind", "VERB"),
    ("We went in spite of the rain.", "in spite of", "in spite of", "FUNC"),
    ("We ate two hot dogs.", "hot dogs", "hot dog", "NOUN"),
    ("I LOVE ICE CREAM", "ICE CREAM", "ice cream", "NOUN"),
    ("She lives in New York.", "New York", "new york", "NAME"),
]


@pytest.mark.parametrize(("text", "words", "base_form", "label"), FOUND)
def test_every_kind_is_found(text, words, base_form, label, english):
    found = [(" ".join(tokens), id_, kind) for _, tokens, _, id_, kind in carried(english(text))]
    assert found == [(words, base_form, label)]


@pytest.mark.parametrize(
    ("text", "base_form"),
    [
        ("They fought for human rights.", "human rights"),
        ("It began in the Middle Ages.", "middle ages"),
        ("Those are crocodile tears.", "crocodile tears"),
        ("She is tired of social networking.", "social networking"),
        ("The zebras met at the watering hole.", "watering hole"),
        ("She won hands down.", "hands down"),
        ("The court handed down its ruling.", "hand down"),
        ("We parted on good terms.", "on good terms"),
        ("At last he made a move.", "make a move"),
        ("I think he got the picture.", "get the picture"),
        ("Who is footing the bill?", "foot the bill"),
        ("She is playing with fire.", "play with fire"),
        ("I loved it growing up.", "grow up"),
        ("We mixed them up.", "mix up"),
        ("My brothers-in-law came.", "brother-in-law"),
    ],
)
def test_base_forms(text, base_form, english):
    assert base_form in [span.id_ for span in english(text).spans["mwe"]]


def test_an_idiom_says_that_it_is_one(english):
    (span,) = english("Who spilled the beans?").spans["mwe"]
    assert (span._.mwe_listed, span._.mwe_type) == (True, "idiom")


def test_the_sentence_decides(english):
    assert members(english("By the way, he left.")) == ["By the way"]
    assert "by the way" not in members(english("I was struck by the way he left."))


def test_common_pairs_are_not_expressions(english):
    assert members(english("He was at the end of the street.")) == []


@pytest.mark.parametrize("joint", ["  ", "\u00a0", "-", "\n", "\r\n"])
def test_members_may_be_joined_in_any_way(joint, english):
    (span,) = english(f"We had some ice{joint}cream for dessert.").spans["mwe"]
    assert (span.text, span.id_) == (f"ice{joint}cream", "ice cream")


@pytest.mark.parametrize(
    ("pipeline", "name", "least"),
    [
        (None, "streusle", 0.61),
        (None, "tweets", 0.46),
        ("en_core_web_sm", "streusle", 0.65),
        ("en_core_web_sm", "tweets", 0.47),
    ],
)
def test_accuracy(pipeline, name, least, shared, request):
    if pipeline:
        request.getfixturevalue("sm")
    assert evaluate_gold(shared / f"data/gold/en/{name}-dev.cupt", pipeline=pipeline)["f1"] >= least
