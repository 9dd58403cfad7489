"""One definition of a word, for the corpus, users' lists and the component."""

import random

import pytest
from support import carried, pipeline_with

from spacy_mwe_context import MweError, build
from spacy_mwe_context.languages import habits_of
from spacy_mwe_context.languages.splitting import split_expression
from spacy_mwe_context.text.words import pieces


def included(nlp, text):
    return [(text, base) for text, _, score, base, _ in carried(nlp(text)) if score == 1]


@pytest.mark.parametrize(
    ("entry", "text", "found"),
    [
        ("hepatitis B", "He was tested for hepatitis B. It came back clear.", "hepatitis B."),
        ("no. 1 seed", "They are the No. 1 seeds.", "No. 1 seeds"),
        ("Yahoo! account", "I have a yahoo! account.", "yahoo! account"),
        ("credit card", "Pay by [credit card](pay.md) now.", "credit card](pay.md"),
        ("credit card", "Pay by <b>credit card</b> now.", "credit card</b"),
        ("credit card", "Pay by credit\u2011card now.", "credit\u2011card"),
        ("credit card", "Pay by credit\u200b card now.", "credit\u200b card"),
        ("type 2 diabetes", "She has type-2 diabetes.", "type-2 diabetes"),
        ("COVID-19", "It was covid-19 again.", "covid-19"),
        ("post office", "Go to the post of\ufb01ce now.", "post of\ufb01ce"),
        ("CI/CD pipeline", "Our CI/CD pipelines are slow.", "CI/CD pipelines"),
        ("C# developer", "We need two C# developers.", "C# developers"),
    ],
)
def test_an_entry_is_found_however_it_is_cut(entry, text, found, list_model):
    nlp = pipeline_with(model=str(list_model), include=[entry])
    assert included(nlp, text) == [(found, entry.lower())]
    assert [t.text for t in nlp(text)] == [t.text for t in nlp.make_doc(text)]


def test_exclude_matches_however_it_is_cut():
    text = "She joined the U.S. Army."
    assert "U.S. Army" in [span.text for span in pipeline_with()(text).spans["mwe"]]
    assert not pipeline_with(exclude=["u.s. army"])(text).spans["mwe"]


@pytest.mark.parametrize("entry", ["card", " ", "a b " * 9])
def test_an_entry_that_cannot_match_is_refused(entry, list_model):
    with pytest.raises(MweError):
        pipeline_with(model=str(list_model), include=[entry])("A text.")


WORDS = [
    *["hepatitis", "B", "U.S.", "No.", "1", "Yahoo!", "C#", "C++", "CI/CD", "COVID-19", "don't"],
    *[
        "cannot",
        "Straße",
        "naïve",
        "R&D",
        "3.5",
        "O'Neil",
        "e.g.",
        "km",
        "US$",
        "wed",
        "50%",
        "Dr.",
    ],
]
JOINTS = [" ", "  ", "\u00a0", "\u2009", "\t", "\n", "-", "\u2010", "\u2011", "\u2013", "\u200b"]
MARKS = ["", *".,;:!?()[]{}\"'“”«»*_/\\|<>#@&+=~`%…—-", "...", "</b>", "](a.md)", "😀"]


@pytest.mark.parametrize("seed", range(4))
def test_any_accepted_entry_is_found_in_any_spelling(seed, list_model):
    rng = random.Random(seed)
    entries = [rng.sample(WORDS, rng.randint(2, 4)) for _ in range(40)]
    nlp = pipeline_with(model=str(list_model), include=list(map(" ".join, entries)), overlaps=True)
    for words in entries * 10:
        written = "".join(word + rng.choice(JOINTS) for word in words[:-1]) + words[-1]
        mixed = "".join(rng.choice([c.lower(), c.upper()]) for c in written)
        written = rng.choice([written, written.lower(), written.upper(), written.title(), mixed])
        before = f"So {rng.choice(MARKS)}"
        doc = nlp(f"{before}{written}{rng.choice(MARKS)} then")
        assert any(
            span.start_char <= len(before) and len(before + written) <= span.end_char
            for span in doc.spans["mwe"]
        ), doc.text


def test_pieces_add_up_to_their_token():
    rng = random.Random(0)
    for lang in ("en", "es", "fr", "it", "xx"):
        for _ in range(300):
            token = "".join(rng.choices([*WORDS, *MARKS, "darse", "l'", "www.a.org"], k=4)) or "a"
            assert "".join(habits_of(lang).pieces(token)) == token
    assert pieces("card](https://a.org/b-c") == ["card", "]", "(", "https://a.org/b-c"]


def test_the_corpus_has_the_words_that_lists_have(tmp_path):
    spellings = ["post office", "Post of\ufb01ce", "<b>post office</b>", "post\u2011of\xadfice"]
    lines = [f"{spelling} w{n}" for n, spelling in enumerate(spellings)]
    lines += [f"x{n} CI/CD pipeline y{n}" for n in range(3)]
    lines += ["@bob likes 😀 www.a.org"] * 3
    stats = build(texts=lines, output=tmp_path)
    counts = {row["expression"]: row["x10"] for row in stats.features()}
    assert counts == {"post office": 4, "ci/cd pipeline": 3}
    assert split_expression("CI/CD pipeline", habits_of("en")) == ("ci/cd", "pipeline")


@pytest.mark.parametrize("end", "。।؟")
def test_sentences_end_in_any_script(end):
    assert habits_of("xx").ends_sentence(end)
