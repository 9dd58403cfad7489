"""What any release saved must open in every later one. Add samples; never replace one."""

import json
from pathlib import Path

import pytest
import spacy
from spacy.tokens import DocBin
from spacy.vocab import Vocab
from support import DEMO, carried, pipeline_with

from spacy_mwe_context import MweError, Statistics, explain, extract, train
from spacy_mwe_context.model import saving
from spacy_mwe_context.stats import statistics

SAVED = Path(__file__).parent / "saved"
VERSIONS = sorted(SAVED.glob("v*"))
TEXT = "She picked it up in spite of the traffic jams, and made up her mind."


def expected(folder, name):
    return json.loads((folder / "expected.json").read_text("utf-8"))[name]


def assert_finds(doc, rows):
    assert [list(row) for row in carried(doc)] == [
        [text, tokens, pytest.approx(score, abs=0.002), base_form, label]
        for text, tokens, score, base_form, label in rows
    ]


def test_the_current_versions_have_samples():
    assert (SAVED / f"v{statistics.FORMAT_VERSION}/statistics").is_dir()
    assert (SAVED / f"v{saving.FORMAT_VERSION}/model").is_dir()


@pytest.mark.parametrize("folder", VERSIONS)
def test_statistics(folder, demo_stats, tmp_path):
    stats = Statistics(folder / "statistics")
    assert list(stats.features()) == list(demo_stats.features())
    assert extract(stats) == extract(demo_stats)
    assert explain(stats, "ice cream") == explain(demo_stats, "ice cream")
    assert train(stats, tmp_path, labels=DEMO / "labels.tsv")["labels_used"] > 30


@pytest.mark.parametrize("folder", VERSIONS)
def test_models_pipelines_and_docs(folder):
    assert_finds(pipeline_with(model=str(folder / "model"))(TEXT), expected(folder, "model"))
    assert_finds(spacy.load(folder / "pipeline")(TEXT), expected(folder, "pipeline"))
    (doc,) = DocBin().from_disk(folder / "docs.spacy").get_docs(Vocab())
    assert_finds(doc, expected(folder, "pipeline"))


def test_newer_statistics_are_refused(tmp_path):
    (tmp_path / "meta.json").write_text(
        json.dumps({"format": statistics.FORMAT, "format_version": 99})
    )
    with pytest.raises(MweError, match="newer than this release reads"):
        Statistics(tmp_path)
