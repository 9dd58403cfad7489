"""The models that commit 2eaf9bb saved, and the texts on which their output is pinned."""

import re
from dataclasses import dataclass, field
from pathlib import Path

RELEASED = Path(__file__).parent / "saved" / "released"
LONG_DOC_COPIES = 5


@dataclass(frozen=True)
class Run:
    model: str
    lang: str = "en"
    pipeline: str | None = None
    config: dict = field(default_factory=dict)


RUNS = {
    "en": Run("en"),
    "en-after-sm": Run("en", pipeline="en_core_web_sm"),
    "en-configured": Run(
        "en",
        config={
            "threshold": 0.2,
            "labels": ["NOUN", "VERB", "ADV"],
            "include": ["old man", "silly plan", "cut something bread", "wear one's bow tie"],
            "exclude": ["ice creams", "pick up"],
        },
    ),
    "fr": Run("fr", "fr"),
    "lexicon": Run("lexicon"),
    "adapted": Run("adapted"),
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
    nlp.add_pipe("mwe_context", config={"model": str(RELEASED / "models" / run.model)} | run.config)
    return [list(map(_row, doc.spans["mwe"])) for doc in nlp.pipe(texts_of(run))]


def _row(span):
    tokens = span._.mwe_tokens
    words = " ".join(token.text for token in tokens)
    return [[token.idx for token in tokens], words, span.id_, span.label_, span._.mwe_score]
