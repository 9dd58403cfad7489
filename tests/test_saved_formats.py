"""What any release saved must open in every later one. Add samples; never replace one."""

import json

import pytest
import spacy
from released import SAVED, TEXT
from spacy.tokens import DocBin
from spacy.vocab import Vocab
from support import DEMO, carried, pipeline_with, said

from spacy_mwe_context import MweError, Statistics, explain, extract, train
from spacy_mwe_context.model import saving
from spacy_mwe_context.stats import statistics
from spacy_mwe_context.text import notes


def folders_with(name):
    folders = sorted(path.parent for path in SAVED.glob(f"v*/{name}"))
    return pytest.mark.parametrize("folder", folders, ids=lambda folder: folder.name)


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
    assert (SAVED / f"v{notes.FORMAT_VERSION}/docs.spacy").is_file()


@folders_with("statistics")
def test_statistics(folder, demo_stats, tmp_path):
    stats = Statistics(folder / "statistics")
    assert list(stats.features()) == list(demo_stats.features())
    saved, fresh = ([row | {"source": None} for row in extract(s)] for s in (stats, demo_stats))
    assert saved == fresh
    saved, fresh = (explain(s, "ice cream") for s in (stats, demo_stats))
    saved["term"]["source"] = fresh["term"]["source"]
    assert saved == fresh
    assert train(stats, tmp_path, labels=DEMO / "labels.tsv")["labels_used"] > 30


@folders_with("model")
def test_models_pipelines_and_docs(folder):
    assert_finds(pipeline_with(model=str(folder / "model"))(TEXT), expected(folder, "model"))
    assert_finds(spacy.load(folder / "pipeline")(TEXT), expected(folder, "pipeline"))
    (doc,) = DocBin().from_disk(folder / "docs.spacy").get_docs(Vocab())
    assert_finds(doc, expected(folder, "pipeline"))


def test_what_saved_spans_say():
    old, new = (
        next(DocBin().from_disk(SAVED / version / "docs.spacy").get_docs(Vocab()))
        for version in ("v1", "v2")
    )
    assert said(old)[0] == [["picked", "up"], 1, "pick something up", "VERB", False, ""]
    assert said(new) == expected(SAVED / "v2", "docs")
    merged = [token.text for token in spacy.blank("en").create_pipe("merge_mwes")(old)]
    assert merged[4:7] == ["in spite of", "the", "traffic jams"]
    merged = [token.text for token in spacy.blank("en").create_pipe("merge_mwes")(new)]
    assert merged[4:7] == ["in spite of", "the traffic", "jams"]


def test_newer_statistics_are_refused(tmp_path):
    (tmp_path / "meta.json").write_text(
        json.dumps({"format": statistics.FORMAT, "format_version": 99})
    )
    with pytest.raises(MweError, match="newer than this release reads"):
        Statistics(tmp_path)
