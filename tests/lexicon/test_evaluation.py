import json

import pytest
from support import DEMO, write

from spacy_mwe_context import MweError, evaluate_labels

LABELS = DEMO / "labels.tsv"


@pytest.mark.parametrize("features", ["extended", "paper"])
def test_five_runs(features, demo_stats, tmp_path, cli):
    options = ["--labels", LABELS, "--features", features, "-o", tmp_path / "r.json"]
    printed = cli("evaluate", demo_stats.path, *options).out
    results = json.loads((tmp_path / "r.json").read_text())
    assert len(results["runs"]) == 5
    for name in ("precision", "recall", "accuracy"):
        assert results[name] == pytest.approx(sum(run[name] for run in results["runs"]) / 5)
    assert 0.7 < results["accuracy"] <= 1
    assert printed.split()[-1] == f"{100 * results['accuracy']:.1f}"


def test_labels_that_the_corpus_lacks_are_skipped_and_counted(demo_stats, tmp_path):
    extra = write(tmp_path / "a.tsv", "expression\tlabel\npurple tiger\t1\nferry\t0\n")
    plain, more = (evaluate_labels(demo_stats, files) for files in ([LABELS], [LABELS, extra]))
    assert more == plain | {"skipped_labels": plain["skipped_labels"] + 2}


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ("ice cream\t1\npost office\t1\nof course\t1", "only one class"),
        ("ice cream\t1\nof the\t0", "too few of one class"),
        ("purple tiger\t1\ngreen lion\t0", "none of the 2 labels"),
    ],
)
def test_useless_labels(rows, cause, demo_stats, tmp_path):
    with pytest.raises(MweError, match=cause):
        evaluate_labels(demo_stats, write(tmp_path / "a.tsv", f"expression\tlabel\n{rows}"))
