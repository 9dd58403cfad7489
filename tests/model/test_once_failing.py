"""Checks that a model has failed before. One that fails again is marked so, and never changed."""

import pytest
from support import members, pipeline_with, write

from spacy_mwe_context import evaluate_gold, extract, train


def test_a_hot_dog_is_found_until_someone_rejects_it(demo_stats, english, tmp_path):
    text = "She gave it up, and asked the prices of a hot dog."
    assert members(english(text)) == ["gave up", "hot dog"]
    labels = write(tmp_path / "a.csv", "expression;label\nThe price of;1\nhot dogs;0\n")
    train(demo_stats, tmp_path / "model", base="en", labels=labels)
    adapted = pipeline_with(model=str(tmp_path / "model"))
    assert members(adapted(text)) == ["gave up", "the prices of"]
    listed = extract(demo_stats, model=tmp_path / "model", top=0)
    assert [row["label"] for row in listed if row["expression"] in ("hot dog", "hot dogs")] == [0]


@pytest.mark.usefixtures("sm")
def test_the_floor_on_tweets_after_a_full_pipeline(shared):
    gold = shared / "data/gold/en/tweets-dev.cupt"
    assert evaluate_gold(gold, pipeline="en_core_web_sm")["f1"] >= 0.49
