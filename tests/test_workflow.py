import json
import shutil
import tarfile

import pytest
import spacy
from support import DEMO, ROOT, members, run_python


@pytest.fixture
def project(tmp_path):
    folder = tmp_path / "a project"
    for part in ("assets/demo", "configs"):
        shutil.copytree(ROOT / part, folder / part)
    shutil.copy(ROOT / "project.yml", folder)
    return folder


def test_the_demo_runs_and_then_skips_what_is_unchanged(project):
    run_python("-m", "spacy", "project", "run", "demo", cwd=project)
    output = project / "output/demo"
    assert json.loads((output / "metrics/gold.json").read_text())["f1"] > 0.8
    assert json.loads((output / "metrics/labels.json").read_text())["accuracy"] > 0.7
    assert "\nice cream\t" in (output / "expressions.tsv").read_text("utf-8")
    assert members(spacy.load(output / "pipeline")("He picked us up.")) == ["picked up"]
    (archive,) = output.glob("packages/*/dist/*.tar.gz")
    with tarfile.open(archive) as files:
        required = files.extractfile("en_mwe_demo-0.1.0/en_mwe_demo.egg-info/requires.txt").read()
    assert b"spacy-mwe-context" in required.replace(b"_", b"-")

    again = run_python("-m", "spacy", "project", "run", "demo", cwd=project)
    assert again.count("Skipping") == 6


def test_spacy_train_and_evaluate(demo_stats, tmp_path):
    paths = {"train": "train.cupt", "dev": "dev.cupt", "lexicon": "lexicon.tsv"}
    options = [part for name, file in paths.items() for part in (f"--paths.{name}", DEMO / file)]
    options += ["--paths.statistics", demo_stats.path, "--output", tmp_path]
    run_python("-m", "spacy", "train", ROOT / "configs/train.cfg", *options)
    best = tmp_path / "model-best"
    assert json.loads((best / "meta.json").read_text())["performance"]["mwe_f"] > 0.8
    packaged = ROOT / "spacy_mwe_context/packaged/en/arrays.npz"
    assert (best / "mwe_context/arrays.npz").read_bytes() != packaged.read_bytes()

    marked, scores = tmp_path / "marked.spacy", tmp_path / "scores.json"
    run_python("-m", "spacy_mwe_context", "annotate", DEMO / "corpus.txt", "-o", marked)
    run_python("-m", "spacy", "evaluate", best, marked, "--output", scores)
    assert 0.5 < json.loads(scores.read_text())["mwe_f"] < 1
