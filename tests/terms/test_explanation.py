import math

import pytest
from support import random_lines, write

from spacy_mwe_context import build, explain, extract


def test_contributions_add_up_to_the_listed_score(demo_stats):
    found = explain(demo_stats, "Post  Office")
    odds = found["baseline"] + sum(part["adds"] for part in found["contributions"])
    listed = {row["expression"]: row["score"] for row in extract(demo_stats, rank="general")}
    assert 1 / (1 + math.exp(-odds)) == pytest.approx(listed["post office"], abs=1e-3)
    assert ("By the way, the ", "post office", " closes at noon.") in found["concordance"]


def test_shown_contexts_agree_with_the_features(tmp_path):
    stats = build(
        write(tmp_path / "a.txt", "\n".join(random_lines(3, 150))), tmp_path / "s", lang="sv"
    )
    for row in list(stats.features())[::60]:
        found = explain(stats, row["expression"], top=10_000)
        sizes = [len(found[name]) for name in ("prefixes", "suffixes", "circumfixes")]
        assert [found["count"], *sizes] == [row[name] for name in ("x10", "x2", "x4", "x6")]


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("sea salt", "frequency filter removed it. Its count is 1"),
        ("purple tiger", "never occurs"),
        (
            "in spite",
            'redundancy filter removed it. All its 5 occurrences lie inside "in spite of"',
        ),
        ("ferry", "2 to 4 words"),
    ],
)
def test_the_filter_that_removed_it_is_named(text, reason, demo_stats, cli):
    assert reason in cli("explain", demo_stats.path, text).out


def test_it_starts_with_a_plain_sentence(demo_stats, cli):
    listed = [row["expression"] for row in extract(demo_stats, top=0)]
    for text, term in (("post offices", "post office"), ("sea salt", "sea salt")):
        start = f'"{term}" is number {listed.index(term) + 1} of {len(listed)} in the list, mainly '
        assert cli("explain", demo_stats.path, text).out.startswith(start + "because ")
    assert explain(demo_stats, "purple tiger")["summary"] == (
        '"purple tiger" is not in the list, because the corpus doesn\'t have it, in any inflection.'
    )


def test_an_argument_that_is_not_unicode(demo_stats, cli):
    assert "isn't valid Unicode" in cli("explain", demo_stats.path, "ice \udce9", fails=True).error


@pytest.mark.parametrize("dots", ["…", "..."])
def test_infixes_of_a_circumfix(dots, tmp_path, cli):
    lines = ["the red hat of", "the old cup of", "a red hat", "an old cup", "red hat", "old cup"]
    lines += ["red", "hat", "old", "cup", *["the", "of"] * 5]
    cli("build", write(tmp_path / "a.txt", "\n".join(lines)), "-o", tmp_path / "s")
    assert explain(tmp_path / "s", f"the {dots} of")["infixes"] == [("old cup", 1), ("red hat", 1)]
    assert "2 infixes in 2 occurrences" in cli("explain", tmp_path / "s", f"the{dots}of").out
