"""Saved models, and the texts on which their output is pinned.

A result that was wrong and has been corrected goes in `corrected.json`, under its run and text.
"""

import json
import re
from dataclasses import dataclass, field
from pathlib import Path

import pytest

SAVED = Path(__file__).parent / "saved"
RELEASED = SAVED / "released"
TEXT = "She picked it up in spite of the traffic jams, and made up her mind."
LONG_DOC_COPIES = 5
# The last decimal may be rounded the other way on another processor.
SCORE_TOLERANCE = 0.0015


@dataclass(frozen=True)
class Run:
    model: Path
    outputs: Path
    lang: str = "en"
    pipeline: str | None = None
    config: dict = field(default_factory=dict)


_CONFIG = {
    "threshold": 0.2,
    "labels": ["NOUN", "VERB", "ADV"],
    "include": ["old man", "silly plan", "cut something bread", "wear one's bow tie"],
    "exclude": ["ice creams", "pick up"],
}
# Those of the first release, commit 2eaf9bb.
FIRST_RUNS = {
    name: Run(RELEASED / "models" / model, RELEASED / "outputs" / f"{name}.jsonl", **others)
    for name, model, others in [
        ("en", "en", {}),
        ("en-after-sm", "en", {"pipeline": "en_core_web_sm"}),
        ("en-configured", "en", {"config": _CONFIG}),
        ("fr", "fr", {"lang": "fr"}),
        ("lexicon", "lexicon", {}),
        ("adapted", "adapted", {}),
    ]
}
RUNS = FIRST_RUNS | {
    path.parent.name: Run(path.with_name("model"), path) for path in SAVED.glob("v*/outputs.jsonl")
}


def _unescaped(line):
    return re.sub(r"\\(u....|[nrt])", lambda m: m[0].encode().decode("unicode_escape"), line)


def texts_of(run):
    """Each line alone, and then one long text of those that have only plain words."""
    lines = (RELEASED / "texts" / f"{run.lang}.txt").read_text("utf-8").splitlines()
    plain = " ".join(line for line in lines if re.fullmatch(r"[\w ,']+[.?]", line))
    copies = 1 if run.pipeline else LONG_DOC_COPIES
    return [*map(_unescaped, lines), "\n\n".join([plain] * copies)]


def outputs_of(run, nlp):
    """For each text, a row an expression: its members' offsets, words, base form, label, score."""
    nlp.add_pipe("mwe_context", config={"model": str(run.model)} | run.config)
    return [list(map(_row, doc.spans["mwe"])) for doc in nlp.pipe(texts_of(run))]


def _row(span):
    tokens = span._.mwe_tokens
    words = " ".join(token.text for token in tokens)
    return [[token.idx for token in tokens], words, span.id_, span.label_, span._.mwe_score]


def record(run, nlp):
    lines = (json.dumps(rows, ensure_ascii=False) + "\n" for rows in outputs_of(run, nlp))
    run.outputs.write_text("".join(lines), "utf-8")


def differences(name, nlp):
    """For each text whose output has changed, some rows that were lost and some that are new."""
    run, changed = RUNS[name], {}
    corrected = json.loads((RELEASED / "corrected.json").read_text("utf-8")).get(name, {})
    recorded = map(json.loads, run.outputs.read_text("utf-8").splitlines())
    for text, rows, now in zip(texts_of(run), recorded, outputs_of(run, nlp), strict=True):
        rows = corrected.get(text, rows)
        then = [[*row[:-1], pytest.approx(row[-1], abs=SCORE_TOLERANCE)] for row in rows]
        if now != then:
            lost = [row for row, near in zip(rows, then, strict=True) if near not in now]
            changed[text[:80]] = {"lost": lost[:3], "new": [r for r in now if r not in then][:3]}
    return changed
