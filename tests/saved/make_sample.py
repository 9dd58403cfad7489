"""Saves a model, a pipeline and Docs in today's formats: `python -m saved.make_sample v2`.

Run it in `tests`, until a release has these formats. From then on the sample never changes.
"""

import json
import os
import shutil
import sys
import tempfile
from pathlib import Path

import spacy
from released import RELEASED, SAVED, TEXT, Run, record
from spacy.tokens import DocBin
from support import DEMO, carried, pipeline_with, said

from spacy_mwe_context import build, train


def make_sample(folder, work):
    for name in ("model", "pipeline"):
        shutil.rmtree(folder / name, ignore_errors=True)
    stats, typed = build(DEMO / "corpus.txt", work / "stats"), work / "typed.tsv"
    typed.write_text("expression\tpos\ttype\nmake up one's mind\tVERB\tidiom\n", "utf-8")
    lexicon = [typed, DEMO / "lexicon.tsv", RELEASED / "sources/en-lexicon.tsv"]
    train(stats, folder / "model", lexicon=lexicon, gold=DEMO / "train.cupt")
    record(Run(folder / "model", folder / "outputs.jsonl"), spacy.blank("en"))

    os.chdir(work)  # so that the config names no folder of this machine
    train(stats, "model", lexicon=lexicon)
    nlp = pipeline_with(model="model", include=["pick something up", "the traffic"], overlaps=True)
    nlp.to_disk(folder / "pipeline", exclude=["vocab"])
    doc = nlp(TEXT)
    DocBin(docs=[doc]).to_disk(folder / "docs.spacy")
    model_doc = pipeline_with(model=str(folder / "model"))(TEXT)
    expected = {"model": carried(model_doc), "pipeline": carried(doc), "docs": said(doc)}
    (folder / "expected.json").write_text(json.dumps(expected, indent=1) + "\n", "utf-8")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as work:
        make_sample(SAVED.resolve() / sys.argv[1], Path(work))
