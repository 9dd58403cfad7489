"""Against terms that people marked, by the measures of benchmarks/terms.py."""

import runpy

import numpy as np
import pytest
from support import ROOT

from spacy_mwe_context import build, extract

BENCHMARK = runpy.run_path(str(ROOT / "benchmarks/terms.py"))


@pytest.mark.parametrize(("lang", "floor"), [("fr", 21), ("nl", 14)])
def test_average_precision(lang, floor, shared, tmp_path):
    precisions = []
    for field in ("corp", "wind"):
        stats = build(shared / f"data/terms/{field}-{lang}.jsonl.xz", tmp_path / field, lang=lang)
        lines = (shared / f"data/terms/{field}-{lang}.tsv").read_text("utf-8").splitlines()[1:]
        gold = set(BENCHMARK["keys_of"]((line.split("\t")[0] for line in lines), lang))
        ranked = BENCHMARK["keys_of"]((row["expression"] for row in extract(stats, top=0)), lang)
        precisions.append(BENCHMARK["measures"](ranked, gold)[0])
    assert np.mean(precisions) >= floor


def test_english_terms_and_the_round_trip(shared):
    fields = [
        dict(BENCHMARK["measure"](shared / f"data/terms/{field}-en.jsonl.xz", None, peers=False))
        for field in ("corp", "wind")
    ]
    precision, first_100 = np.mean([field["extract: AP, right of 100"] for field in fields], 0)
    assert precision >= 28
    assert first_100 >= 60
    for field in fields:
        before, after = field["unlabelled rows: AP before, after"]
        assert after > before
        assert field["accepted: % a span, % in a span"][1] >= 90
        assert field["top 500: % a span, % in a span"][1] >= 90
        assert field["rejected: % a span, % in a span"][0] == 0
