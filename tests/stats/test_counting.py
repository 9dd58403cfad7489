import json
import random

import numpy as np
import pytest
from slow_statistics import slow_statistics
from support import contents, random_lines, write

from spacy_mwe_context import MweError, build, extract
from spacy_mwe_context.stats import budget, counting, pieces, runs


def built(folder, lines, **options):
    return build(write(folder / "corpus.txt", "\n".join(lines)), folder / "stats", **options)


def expressions(stats):
    return {row["expression"] for row in stats.features()}


@pytest.fixture
def tiny_blocks(monkeypatch):
    """So that a small corpus takes the way of a large one, through many runs and ranges."""
    monkeypatch.setattr(pieces, "PIECE_CHARS", 2_000)
    monkeypatch.setattr(budget, "PREFERRED_BLOCK_WORDS", 400)


@pytest.mark.parametrize("seed", range(12))
def test_statistics_equal_the_slow_version(seed, tmp_path, request):
    if seed % 2:
        request.getfixturevalue("tiny_blocks")
    lines = random_lines(seed, 120, vocabulary=(3, 12, 80)[seed % 3])
    documents = ["\n".join(lines[at : at + 3]) + "\n\n" + lines[at + 3] for at in range(0, 120, 4)]
    corpus = write(tmp_path / "c.jsonl", "\n".join(json.dumps({"text": d}) for d in documents))
    min_count = 2 + seed // 10
    stats = build(corpus, tmp_path / "stats", min_count=min_count)
    table, features = slow_statistics(documents, min_count)
    assert [(r.size, r.tokens, r.types, r.frequent, r.significant) for r in stats.sizes] == table
    assert {row["expression"]: row for row in stats.features()} == features


def test_the_worked_example(shared, tmp_path, cli):
    cli("build", shared / "statistics/example.txt", "-o", tmp_path / "stats")
    expected = (shared / "statistics/example.tsv").read_text("utf-8")
    assert sorted(cli("features", tmp_path / "stats").out.split("\n")) == sorted(
        expected.split("\n")
    )


def test_order_and_block_size_change_nothing(tmp_path, request):
    lines = random_lines(1, 200)
    whole = contents(built(tmp_path / "whole", lines))
    request.getfixturevalue("tiny_blocks")
    random.Random(0).shuffle(lines)
    assert contents(built(tmp_path / "shuffled", lines)) == whole


def test_a_joined_token_is_not_two_words(tmp_path):
    stats = built(tmp_path, ["machine_learning works", "machine, learning"] * 3)
    assert expressions(stats) == {"machine_learning works"}


def test_no_ngram_crosses_documents(tmp_path):
    assert expressions(built(tmp_path, ["I like ice", "cream is nice"] * 3)) == {
        "i like ice",
        "cream is nice",
    }


@pytest.mark.parametrize("lines", [["ha ha ha ha ha ha no"], ["hong kong"] * 50])
@pytest.mark.parametrize("rank", ["terms", "general"])
def test_degenerate_text_has_scores_in_range(lines, rank, tmp_path):
    rows = extract(built(tmp_path, lines), rank=rank, names=True)
    assert rows
    assert all(0 <= row["score"] <= 1 for row in rows)


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        (["one two three"], "frequency filter"),
        (["one two three four five"] * 2, "redundancy filter"),
        (["one", "two"], "no two words side by side"),
        (["...", "!"], "no words"),
    ],
)
def test_the_cause_of_an_empty_list_is_named(lines, cause, tmp_path):
    with pytest.raises(MweError, match=cause):
        built(tmp_path, lines)


@pytest.mark.parametrize("limit", ["MAX_WORDS", "MAX_IDS"])
def test_a_corpus_past_a_limit_is_refused(limit, tmp_path, monkeypatch):
    monkeypatch.setattr(counting, limit, 5)
    with pytest.raises(MweError, match="over the limit of 5"):
        built(tmp_path, random_lines(0, 20))


def test_keys_and_sums_are_exact_at_the_limits():
    ids = np.array([counting.MAX_IDS - 1, counting.MAX_IDS - 2, 0], np.uint32)
    keys = runs.pair_keys(ids, ids, counting.MAX_IDS)
    assert keys.tolist() == [n * counting.MAX_IDS + n for n in ids.tolist()]
    assert runs.sort(keys)[1].tolist() == sorted(keys.tolist())
    counts = np.array([counting.MAX_WORDS - 1, 1])
    assert runs.sums(np.zeros(2, int), counts, 1).tolist() == [counting.MAX_WORDS]
