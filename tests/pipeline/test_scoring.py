import pytest
from spacy.tokens import Doc
from spacy.training import Example
from spacy.vocab import Vocab

from spacy_mwe_context.pipeline.scoring import score_examples
from spacy_mwe_context.text.spans import make_span


def marked(text, *expressions):
    doc = Doc(Vocab(), text.split())
    doc.spans["mwe"] = [make_span(doc, members, 1, kind, "") for kind, *members in expressions]
    return doc


def test_measures():
    text = "gave it up in spite of hot dogs"
    gold = marked(text, ("VERB", 0, 2), ("FUNC", 3, 4, 5), ("NOUN", 6, 7))
    found = marked(text, ("VERB", 0, 1, 2), ("FUNC", 3, 4), ("NAME", 6, 7))
    scores = score_examples([Example(found, gold)], is_seen=lambda words: "hot" not in words)
    assert scores["mwe_f"] == pytest.approx(1 / 3)
    assert (scores["mwe_link_p"], scores["mwe_link_r"]) == (2 / 4, 3 / 4)
    assert scores["mwe_gapped_r"] == 0
    assert scores["mwe_unseen_f"] == pytest.approx(1)
    assert {kind: row["f"] for kind, row in scores["mwe_per_type"].items()} == dict.fromkeys(
        ("FUNC", "NAME", "NOUN", "VERB"), 0
    )


def test_tokens_may_differ():
    gold = marked("an ice-cream cone", ("NOUN", 1, 2))
    found = marked("an ice - cream cone", ("NOUN", 1, 2, 3, 4))
    assert score_examples([Example(found, gold)])["mwe_f"] == pytest.approx(1)
