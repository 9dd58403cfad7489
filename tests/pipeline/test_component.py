import random
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import pytest
import spacy
from spacy.tokens import Doc
from spacy.training import Example
from support import DEMO, carried, members, pipeline_with, run_python

from spacy_mwe_context import MweError
from spacy_mwe_context.matching import proposals
from spacy_mwe_context.model import finding, presenting

TEXT = "She gave it up in spite of the ice cream."
LINES = (DEMO / "corpus.txt").read_text("utf-8").splitlines()


def test_factories_resolve_without_an_import_and_stay_light():
    program = (
        "import sys, spacy; nlp = spacy.blank('en'); nlp.add_pipe('mwe_context');"
        f"nlp.add_pipe('merge_mwes'); print(nlp({TEXT!r})[4], 'sklearn' in sys.modules)"
    )
    assert run_python("-c", program).strip() == "in spite of False"


def test_it_works_after_a_full_pipeline(sm):
    sm.add_pipe("mwe_context")
    assert members(sm(TEXT)) == ["gave up", "in spite of", "ice cream"]


@pytest.mark.parametrize("text", ["", " \n\n ", "?!...", "🙂 🙃", "a" * 10_000, "-", "a - "])
def test_odd_documents_get_an_empty_group(text, english):
    assert list(english(text).spans["mwe"]) == []
    assert [members(doc) for doc in english.pipe([text, "ice cream", text])][::2] == [[], []]


def test_a_failed_longer_match_does_not_hide_a_shorter_one(list_model):
    nlp = pipeline_with(model=str(list_model), include=["in front", "in front of house"])
    assert members(nlp("in front of me")) == ["in front"]
    assert members(nlp("in front of house")) == ["in front of house"]


def test_nothing_crosses_a_blank_line_a_sentence_or_a_document():
    nlp = pipeline_with(include=["ice cream", "give up"])
    assert members(nlp("ice\n\ncream")) == []
    assert "gave Up" not in members(nlp("I gave. Up next."))
    assert members(nlp(Doc(nlp.vocab, ["ice", "cream"], sent_starts=[True, True]))) == []
    assert [members(doc) for doc in nlp.pipe(["I like ice", "cream is nice"])] == [[], []]


def test_labels_and_spans_key():
    doc = pipeline_with(labels=["noun", "FUNC"], spans_key="own")(TEXT)
    assert {key: [span.text for span in group] for key, group in doc.spans.items()} == {
        "own": ["in spite of", "ice cream"]
    }


def test_threshold():
    text = " ".join(LINES)
    low, high = (pipeline_with(threshold=threshold)(text) for threshold in (0.1, 0.9))
    assert 0 < len(high.spans["mwe"]) < len(low.spans["mwe"])
    assert carried(high) == [row for row in carried(low) if row[2] >= 0.9]


def test_include_and_exclude_in_any_inflection():
    nlp = pipeline_with(include=["green door", "paint something blue"], exclude=["give up"])
    doc = nlp("She gave it up, saw Green doors and painted the wall blue.")
    assert [(tokens, score, id_) for _, tokens, score, id_, _ in carried(doc)] == [
        (["Green", "doors"], 1, "green door"),
        (["painted", "blue"], 1, "paint something blue"),
    ]


@pytest.mark.parametrize(
    ("config", "cause"),
    [
        ({"threshold": 80}, "from 0 to 1"),
        ({"labels": ["NOUNS"]}, "No kind is named NOUNS"),
        ({"include": ["word"]}, "from 2 to 16 words"),
    ],
)
def test_bad_config(config, cause):
    with pytest.raises(MweError, match=cause):
        pipeline_with(**config)


def test_batches_and_windows_change_nothing(english, monkeypatch):
    def found(docs):
        return [(span.text, span.id_, span.label_) for doc in docs for span in doc.spans["mwe"]]

    alone = found(map(english, LINES))
    assert found(english.pipe(LINES)) == alone
    monkeypatch.setattr(proposals, "WINDOW_ITEMS", 50)
    assert found([english(" ".join(LINES))]) == alone


def test_several_threads(english, monkeypatch):
    monkeypatch.setattr(finding, "MOST_SPELLINGS", 40)
    nlp = pipeline_with()
    with ThreadPoolExecutor(4) as pool:
        found = list(pool.map(lambda line: members(nlp(line)), LINES * 4))
    assert found == [members(english(line)) for line in LINES] * 4


def peak_bytes(function, *arguments):
    tracemalloc.start()
    try:
        function(*arguments)
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("unit", ["ha ", "New ", "take up ", "she gave the big ice cream up "])
def test_memory_is_linear_in_a_document(unit, english):
    component = english.get_pipe("mwe_context")
    component(english.make_doc(unit * 9))
    usual, long = (english.make_doc(unit * (n // len(unit.split()))) for n in (2_000, 20_000))
    assert peak_bytes(component, long) < 11 * peak_bytes(component, usual)


def test_nothing_piles_up_in_memory_zones(monkeypatch):
    monkeypatch.setattr(finding, "MOST_SPELLINGS", 300)
    monkeypatch.setattr(presenting, "MOST_REMEMBERED", 300)
    nlp, rng = pipeline_with(), random.Random(0)
    nlp(TEXT)
    strings = len(nlp.vocab.strings)
    for _ in range(20):
        names = ["".join(rng.choices("abcdefgh", k=8)).title() for _ in range(100)]
        with nlp.memory_zone():
            docs = list(nlp.pipe(f"She met John {name} for ice cream." for name in names))
            assert all(doc.spans["mwe"][-1].id_ == "ice cream" for doc in docs)
    finder = nlp.get_pipe("mwe_context").held.finder
    assert len(nlp.vocab.strings) == strings
    assert max(len(finder._word_types), len(finder._presenter._remembered)) < 500


def test_initialize_and_update_keep_the_model(english):
    nlp = pipeline_with()
    nlp.add_pipe("textcat_multilabel").add_label("food")
    optimizer = nlp.initialize()
    losses = nlp.update(
        [Example.from_dict(nlp.make_doc(TEXT), {"cats": {"food": 1}})], sgd=optimizer
    )
    assert losses["textcat_multilabel"] > 0
    assert carried(nlp(TEXT)) == carried(english(TEXT))


def test_a_doc_from_another_vocab(english):
    assert carried(english(spacy.blank("en")("We ate zany hot dogs.")))[-1][3] == "hot dog"
