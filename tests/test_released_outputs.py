"""Models that the first release saved give what they gave then. Never record the outputs again.

A result that was wrong and has been corrected goes in `corrected.json`, under its run and text.
"""

import json

import pytest
import spacy
from released import RELEASED, RUNS, outputs_of, texts_of

# The last decimal may be rounded the other way on another processor.
SCORE_TOLERANCE = 0.0015


def recorded(name):
    lines = (RELEASED / "outputs" / f"{name}.jsonl").read_text("utf-8").splitlines()
    corrected = json.loads((RELEASED / "corrected.json").read_text("utf-8")).get(name, {})
    pairs = zip(texts_of(RUNS[name]), map(json.loads, lines), strict=True)
    return [(text, corrected.get(text, rows)) for text, rows in pairs]


def differences(name, nlp):
    """For each text whose output has changed, the rows that were lost and those that are new."""
    changed = {}
    for (text, rows), now in zip(recorded(name), outputs_of(RUNS[name], nlp), strict=True):
        then = [[*row[:-1], pytest.approx(row[-1], abs=SCORE_TOLERANCE)] for row in rows]
        if now != then:
            lost = [row for row, near in zip(rows, then, strict=True) if near not in now]
            changed[text[:80]] = {"lost": lost[:3], "new": [r for r in now if r not in then][:3]}
    return changed


@pytest.mark.parametrize("name", RUNS)
def test_the_output_is_as_recorded(name, request):
    run = RUNS[name]
    if not (RELEASED / "models" / run.model).is_dir():
        pytest.skip("the source archive leaves out the first release's English model")
    nlp = request.getfixturevalue("sm") if run.pipeline else spacy.blank(run.lang)
    changed = differences(name, nlp)
    assert not changed, "\n".join(f"{text!r}: {change}" for text, change in changed.items())


def test_one_text_is_longer_than_a_batch():
    assert len(spacy.blank("en")(texts_of(RUNS["en"])[-1])) > 5_000
