import math
import random

import numpy as np
import pytest
from support import write

from spacy_mwe_context import build, evaluate_labels, explain, extract
from spacy_mwe_context.lexicon.candidates import Candidates
from spacy_mwe_context.lexicon.kernel import CONTEXT_LENGTHS, Kernel


def test_a_dot_product_is_the_hellinger_kernel(tmp_path):
    texts = ["a red hat", "a red hat", "a red hats", "my red hat", "my old cup", "(old cup"]
    texts += ["two hats", "two hats"]
    candidates = Candidates(build(texts=texts, output=tmp_path / "stats"))
    at = np.array([candidates.find_text(text) for text in ("red hat", "old cup")])
    part = Kernel(candidates).context_parts(at)["tokens before it"]
    similarities = (part @ part.T).toarray() / CONTEXT_LENGTHS["tokens before it"] ** 2
    shared = math.sqrt(1 / 4 * 1 / 2)  # "my"
    assert similarities.ravel() == pytest.approx([1, shared, shared, 1])


def test_it_learns_what_only_the_words_of_the_contexts_show(tmp_path):
    drawing = random.Random(0)
    pairs = {f"x{number}a y{number}b": number % 2 for number in range(60)}
    sides = [["under", "over", "near"], ["good", "bad", "new"]]
    texts = [f"{before} {pair}" for pair, label in pairs.items() for before in sides[label]]
    drawing.shuffle(texts)
    stats = build(texts=texts, output=tmp_path / "stats")
    rows = "".join(f"{pair}\t{label}\n" for pair, label in pairs.items())
    labels = write(tmp_path / "labels.tsv", f"expression\tlabel\n{rows}")
    assert evaluate_labels(stats, labels, features="paper")["accuracy"] < 0.6
    assert evaluate_labels(stats, labels)["accuracy"] > 0.95


def test_a_candidate_whose_contexts_are_not_read_is_explained_too(demo_stats, monkeypatch):
    monkeypatch.setattr("spacy_mwe_context.lexicon.scorer.MOST_READ", 3)
    found = explain(demo_stats, "of the")
    assert "prefixes" not in [part["feature"] for part in found["contributions"]]
    odds = found["baseline"] + sum(part["adds"] for part in found["contributions"])
    listed = {row["expression"]: row["score"] for row in extract(demo_stats, rank="general")}
    assert 1 / (1 + math.exp(-odds)) == pytest.approx(listed["of the"], abs=1e-4)
