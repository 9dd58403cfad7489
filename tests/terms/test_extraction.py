import csv
import json

import pytest
from support import DEMO, members, pipeline_with, write

from spacy_mwe_context import MweError, evaluate_gold, extract, train


def by_text(rows):
    return {row["expression"]: row for row in rows}


def test_a_row(demo_stats):
    row = by_text(extract(demo_stats))["fire station"]
    assert (row["count"], row["kind"], row["known"], row["label"]) == (5, "NOUN", True, None)
    assert "fire station" in row["example"]
    assert row["example"] in (DEMO / "corpus.txt").read_text("utf-8").splitlines()


def test_variants_are_one_row(demo_stats):
    rows = [row for row in extract(demo_stats, top=0) if "bargaining chips" in row["variants"]]
    assert [(row["expression"], row["count"]) for row in rows] == [("bargaining chip", 5)]


@pytest.mark.parametrize("rank", ["terms", "general"])
def test_expressions_come_before_fragments(rank, demo_stats):
    rows = extract(demo_stats, rank=rank, top=0)
    order = list(by_text(rows))
    assert max(map(order.index, ("ice cream", "traffic jam"))) < order.index("of the")
    assert [row["score"] for row in rows] == sorted((row["score"] for row in rows), reverse=True)


def test_filters(demo_stats):
    def listed(**options):
        return extract(demo_stats, top=0, **options)

    assert {row["known"] for row in listed(only_new=True)} == {False}
    assert {row["kind"] for row in listed(kinds=["verb"])} == {"VERB"}
    assert min(row["count"] for row in listed(min_count=5)) == 5
    assert "New York" in by_text(listed(names=True)).keys() - by_text(listed()).keys()


def test_nested_expressions_are_all_listed(tmp_path):
    lines = [f"{a} ice cream cone {b}" for a, b in ("ab", "cd")]
    lines += [f"{a} ice cream {b}" for a, b in ("ef", "gh")] + ["my cream cone", "no cream cone"]
    rows = extract(write(tmp_path / "a.txt", "\n".join(lines)))
    assert set(by_text(rows)) == {"ice cream", "cream cone", "ice cream cone"}


def test_without_a_model_or_a_list_it_says_so(cli):
    done = cli("extract", DEMO / "corpus.txt", "--lang", "sv", "--top", 3)
    assert "unsupervised" in done.remarks
    assert done.out.startswith("expression\tscore\t")
    assert len(done.out.splitlines()) == 4
    assert "SVM" in extract(DEMO / "corpus.txt", lang="sv", lexicon=DEMO / "lexicon.tsv").method


def test_statistics_of_another_language_are_refused(demo_stats):
    with pytest.raises(MweError, match="language 'en', not 'de'"):
        extract(demo_stats, lang="de")


def test_output_formats_hold_the_same_rows(demo_stats, tmp_path, cli):
    for name in ("a.csv", "a.jsonl"):
        cli("extract", demo_stats.path, "-o", tmp_path / name)
    assert (tmp_path / "a.csv").read_bytes().startswith(b"\xef\xbb\xbfexpression,score,")
    sheet = csv.DictReader((tmp_path / "a.csv").read_text("utf-8-sig").splitlines())
    records = map(json.loads, (tmp_path / "a.jsonl").read_text("utf-8").splitlines())
    assert [row["example"] for row in sheet] == [row["example"] for row in records]


def test_marks_in_an_exported_sheet_adapt_the_model(demo_stats, english, tmp_path, cli):
    cli("extract", demo_stats.path, "-o", tmp_path / "a.csv", "--top", 0)
    rows = list(csv.reader((tmp_path / "a.csv").read_text("utf-8-sig").splitlines()))
    for row in rows:
        row[6] = {"the price of": "1", "ice cream": "0"}.get(row[0].lower(), row[6])
    with (tmp_path / "a.csv").open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file, delimiter=";").writerows(rows)
    options = ["--base", "en", "--labels", tmp_path / "a.csv", "-o", tmp_path / "model"]
    assert "Learned from 2 labels" in cli("train", demo_stats.path, *options).remarks

    text = "She gave it up, and asked the prices of ice creams."
    assert members(english(text)) == ["gave up", "ice creams"]
    adapted = pipeline_with(model=str(tmp_path / "model"))
    assert members(adapted(text)) == ["gave up", "the prices of"]
    first, *others, last = extract(demo_stats, model=tmp_path / "model", top=5)
    assert (first["expression"], first["known"], first["label"]) == ("the price of", True, 1)
    assert [row["label"] for row in others] == [None] * 4
    assert (last["expression"], last["score"], last["label"]) == ("ice cream", 0, 0)


def test_labels_that_the_corpus_lacks_are_marked(demo_stats, tmp_path):
    labels = write(tmp_path / "a.tsv", "expression\tlabel\nyaw bearing\t1\n")
    train(demo_stats, tmp_path / "model", base="en", labels=labels)
    assert members(pipeline_with(model=str(tmp_path / "model"))("Two yaw bearings")) == [
        "yaw bearings"
    ]


def test_texts_in_memory_give_the_files_list(demo_stats):
    lines = (DEMO / "corpus.txt").read_text("utf-8").splitlines()
    rows = extract(texts=iter([*lines, None, float("nan")]), top=20)
    assert [row | {"source": None} for row in rows] == [
        row | {"source": None} for row in extract(demo_stats, top=20)
    ]


def test_wrong_arguments_say_what_to_pass(demo_stats):
    texts = ["We like ice cream. " * 50, "And ice cream likes us."]
    for wrong in (texts, texts[1:], [None], None):
        with pytest.raises(MweError, match="texts="):
            extract(wrong)
    with pytest.raises(MweError, match=r"no argument 'tpo'\. Did you mean 'top'"):
        extract(demo_stats, tpo=3)


def test_a_fields_own_terms_lead_and_cost_little_elsewhere(shared, tmp_path, cli):
    cli("build", shared / "data/corpus/en/podcasts-00.jsonl.xz", "-o", tmp_path / "stats")
    rows = extract(tmp_path / "stats", top=100)
    assert {"open source", "pull request"} <= {row["expression"].rstrip("s") for row in rows}
    assert sum(row["kind"] == "NOUN" for row in rows) >= 90

    train(tmp_path / "stats", tmp_path / "model", base="en")
    for name in ("streusle", "tweets"):
        gold = shared / f"data/gold/en/{name}-dev.cupt"
        assert (
            evaluate_gold(gold, model=tmp_path / "model")["f1"] > evaluate_gold(gold)["f1"] - 0.01
        )
