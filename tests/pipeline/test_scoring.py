import pytest
from spacy.tokens import Doc
from spacy.training import Example
from spacy.vocab import Vocab
from support import write

from spacy_mwe_context import MweError, evaluate_gold
from spacy_mwe_context.pipeline.scoring import score_examples
from spacy_mwe_context.text.spans import make_span


def marked(text, *expressions):
    doc = Doc(Vocab(), text.split())
    doc.spans["mwe"] = [make_span(doc, members, 1, kind, "") for kind, *members in expressions]
    return doc


def cupt_with(folder, words, marks):
    rows = enumerate(zip(words, marks, strict=True), 1)
    lines = "".join(f"{number}\t{word}\t{mark}\n" for number, (word, mark) in rows)
    return write(folder / "a.cupt", "# global.columns = ID FORM PARSEME:MWE\n" + lines)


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


@pytest.mark.parametrize(
    ("marks", "precision"),
    [
        ("* * * *", 1 / 2),
        ("_ _ _ _", 1),
        ("* _ _ _", 1 / 2),
        ("2:NotMWE 2 _ _", 1 / 2),
        ("_ 2:NotMWE 2 _", 1),
    ],
)
def test_only_what_someone_judged_is_scored(marks, precision, list_model, tmp_path):
    words = ["ice", "cream", "and", "a", "hot", "dog"]
    gold = cupt_with(tmp_path, words, [*marks.split(), "1:NID", "1"])
    scores = evaluate_gold(gold, model=list_model)
    assert (scores["precision"], scores["recall"]) == pytest.approx((precision, 1))
    assert scores["link"]["precision"] == pytest.approx(precision)


def test_a_file_without_annotation_is_not_scored(list_model, tmp_path):
    with pytest.raises(MweError, match="nothing to score"):
        evaluate_gold(cupt_with(tmp_path, ["hot", "dog"], "__"), model=list_model)
