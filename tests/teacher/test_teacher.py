import sys

import pytest
from support import DEMO

from spacy_mwe_context.formats.gold import read_gold
from spacy_mwe_context.formats.lines import BadRecords

ARGUMENTS = ["teach", DEMO / "corpus.txt", "--gold", DEMO / "train.cupt"]


def test_a_missing_extra_is_named(cli, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    monkeypatch.delitem(sys.modules, "spacy_mwe_context.tagger.teacher", raising=False)
    assert "[teacher]" in cli(*ARGUMENTS, "-o", tmp_path / "a.cupt", fails=True).error


def test_a_tiny_teacher_labels_text(cli, tmp_path, monkeypatch):
    transformers = pytest.importorskip("transformers", reason="needs the teacher extra")
    words = set((DEMO / "corpus.txt").read_text("utf-8").lower().replace(".", " ").split())
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", *sorted(words)]
    config = transformers.BertConfig(
        vocab_size=len(pieces), hidden_size=48, num_hidden_layers=1, intermediate_size=96
    )
    transformers.set_seed(0)
    transformers.BertModel(config).save_pretrained(tmp_path)
    transformers.BertTokenizer({p: n for n, p in enumerate(pieces)}).save_pretrained(tmp_path)
    monkeypatch.setattr("spacy_mwe_context.tagger.teacher.LEARNING_RATE", 0.003)

    output = tmp_path / "labelled.cupt"
    cli(*ARGUMENTS, "-o", output, "--encoder", tmp_path, "--epochs", 60)
    sentences = list(read_gold(output, "utf-8", BadRecords()))
    marked = {" ".join(s.words[m] for m in e.members) for s in sentences for e in s.expressions}
    assert len(sentences) == 104
    assert {"ice cream", "post office", "picked up"} <= marked
    assert "of the" not in marked
