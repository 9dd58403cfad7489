"""Saved models give what they gave when they were made. Never record a release's outputs again.

Until its release, the newest sample is made afresh by `saved/make_sample.py`.
"""

import json
import os
import re
import shutil

import pytest
import spacy
from released import RUNS, differences, texts_of
from support import ROOT, run_python

from spacy_mwe_context.matching import proposals

WINDOW_ITEMS = 4096  # fewer than usual, so that the longest text is read in parts


@pytest.mark.parametrize("name", RUNS)
def test_the_output_is_as_recorded(name, request, monkeypatch):
    monkeypatch.setattr(proposals, "WINDOW_ITEMS", WINDOW_ITEMS)
    run = RUNS[name]
    if not run.model.is_dir():
        pytest.skip("the source archive leaves out the first release's English model")
    nlp = request.getfixturevalue("sm") if run.pipeline else spacy.blank(run.lang)
    changed = differences(name, nlp)
    assert not changed, "\n".join(f"{text!r}: {change}" for text, change in changed.items())


def test_one_text_is_longer_than_a_window():
    assert len(spacy.blank("en")(texts_of(RUNS["en"])[-1])) > 5_000


# Each has its edits of the source, and which of two small models' output then changes: "adapted"
# has format 1, and "v2" format 2.
MUTATIONS = {
    "features are reordered and a kind is added": (
        [
            ("tagger/numbers.py", r"^NAMES = ", "GROUPS = GROUPS[::-1]\nNAMES = "),
            ("tagger/facts.py", r"\Z", "NAMES = NAMES[::-1]\n"),
            ("text/sentence.py", r"^KINDS = \(UNKNOWN_KIND, ", r'\g<0>"CLAUSE", '),
        ],
        [],
    ),
    "a stemming rule changes": ([("languages/english.py", r" gone>go", " made>made")], ["v2"]),
    "a stemming rule of format 1 changes": (
        [("languages/version1.py", r"life>live ", "make>mak ")],
        ["adapted"],
    ),
    "a hash changes": (
        [("common/hashing.py", r'multipliers\("position"', 'multipliers("place"')],
        ["adapted", "v2"],
    ),
}
PROGRAM = """
import json, spacy, released
names = ("adapted", "v2")
print(json.dumps([name for name in names if released.differences(name, spacy.blank("en"))]))
"""


@pytest.mark.parametrize("mutation", MUTATIONS)
def test_a_change_leaves_saved_models_as_they_were_or_is_caught(mutation, tmp_path):
    edits, caught = MUTATIONS[mutation]
    package, left_out = tmp_path / "spacy_mwe_context", shutil.ignore_patterns("packaged", "__pyc*")
    shutil.copytree(ROOT / package.name, package, ignore=left_out)
    for name, pattern, replacement in edits:
        source = (package / name).read_text("utf-8")
        source, count = re.subn(pattern, replacement, source, count=1, flags=re.MULTILINE)
        assert count, f"{name} no longer has {pattern}"
        (package / name).write_text(source, "utf-8")
    paths = os.pathsep.join([str(tmp_path), str(ROOT / "tests")])
    out = run_python("-c", PROGRAM, cwd=tmp_path, env=os.environ | {"PYTHONPATH": paths})
    assert json.loads(out) == caught
