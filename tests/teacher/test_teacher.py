"""With a tiny transformer that starts from nothing."""

import json
import shutil
import sys

import pytest
import spacy
from support import DEMO, carried, members, pipeline_with, write

from spacy_mwe_context import MweError, evaluate_gold
from spacy_mwe_context.formats.gold import read_gold
from spacy_mwe_context.formats.lines import BadRecords

GOLD = ["--gold", DEMO / "train.cupt"]


def test_a_missing_extra_is_named(cli, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    for module in ("teacher.cache", "teacher.tuning", "encoder.network"):
        monkeypatch.delitem(sys.modules, f"spacy_mwe_context.{module}", raising=False)
    monkeypatch.delattr("spacy_mwe_context.teacher.cache", raising=False)
    outcome = cli("teach", DEMO / "corpus.txt", *GOLD, "-o", tmp_path / "a.cupt", fails=True)
    assert "[teacher]" in outcome.error


def test_something_to_make_is_needed(cli):
    assert "--save" in cli("teach", *GOLD, fails=True).error


def test_the_model_needs_a_folder_of_its_own(cli, tmp_path):
    folders = "--save", tmp_path, "--cache", tmp_path / "cache"
    assert "only the model" in cli("teach", *GOLD, *folders, fails=True).error


@pytest.fixture(scope="module")
def encoder(tmp_path_factory):
    transformers = pytest.importorskip("transformers", reason="needs the teacher extra")
    folder = tmp_path_factory.mktemp("encoder")
    words = set((DEMO / "corpus.txt").read_text("utf-8").lower().replace(".", " ").split())
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", *sorted(words)]
    config = transformers.BertConfig(
        vocab_size=len(pieces), hidden_size=48, num_hidden_layers=1, intermediate_size=96
    )
    transformers.set_seed(0)
    model = transformers.BertModel(config)
    # As in a pretrained encoder, a word outweighs its position. Else it learns by rote.
    model.embeddings.word_embeddings.weight.data *= 50
    model.save_pretrained(folder)
    transformers.BertTokenizer({p: n for n, p in enumerate(pieces)}).save_pretrained(folder)
    return folder


@pytest.fixture
def teach(cli, encoder, monkeypatch):
    monkeypatch.setattr("spacy_mwe_context.teacher.tuning.LEARNING_RATE", 0.003)
    monkeypatch.setattr("spacy_mwe_context.teacher.tuning.HEAD_LEARNING_RATE", 0.03)
    options = [*GOLD, "--encoder", encoder, "--epochs", 60]
    return lambda *arguments, **others: cli("teach", *arguments, *options, **others)


def test_a_tiny_teacher_labels_text_and_resumes(teach, tmp_path, monkeypatch):
    from spacy_mwe_context.teacher import cache

    read, batches = cache.Network.read, []

    def read_until_stopped(network, sentences):
        batches.append(len(sentences))
        if len(batches) == 3:
            raise MweError("stopped")
        return read(network, sentences)

    monkeypatch.setattr(cache, "PART_SENTENCES", 30)
    monkeypatch.setattr(cache.Network, "read", read_until_stopped)
    output = tmp_path / "labelled.cupt"
    teach(DEMO / "corpus.txt", "-o", output, fails=True)
    monkeypatch.delattr(cache, "fine_tune")
    teach(DEMO / "corpus.txt", "-o", output)
    assert batches[:5] == [30, 30, 30, 30, 14]
    assert list(tmp_path.iterdir()) == [output]

    sentences = list(read_gold(output, "utf-8", BadRecords()))
    marked = {" ".join(s.words[m] for m in e.members) for s in sentences for e in s.expressions}
    assert len(sentences) == 104
    assert {"ice cream", "post office", "picked up"} <= marked
    assert "of the" not in marked


def test_a_saved_teacher_is_a_model_like_any_other(teach, list_model, tmp_path):
    folder, text = tmp_path / "accurate", "She picked her up at the post office. "
    teach("--save", folder, "--base", list_model)
    assert {path.suffix for path in folder.rglob("*.*")} == {".json", ".npz", ".safetensors"}
    assert evaluate_gold(DEMO / "dev.cupt", model=folder)["f1"] > 0.7
    nlp = pipeline_with(model=str(folder), merge=True)
    doc = nlp(text)
    assert [row[3:] for row in carried(doc)] == [("pick up", "VERB"), ("post office", "NOUN")]
    assert doc[-2].text == "post office"
    assert members(nlp(text * 200)) == members(doc) * 200
    assert len(nlp("the post office and " * 300).spans["mwe"]) > 200
    assert [len(doc.spans["mwe"]) for doc in nlp.pipe(["", " \n", "!"])] == [0, 0, 0]

    nlp.to_disk(tmp_path / "pipeline")
    write(folder / "encoder/head.safetensors", b"cut")
    with pytest.raises(MweError, match="damaged"):
        pipeline_with(model=str(folder))(text)
    assert carried(spacy.load(tmp_path / "pipeline")(text)) == carried(doc)


@pytest.mark.xfail(
    strict=True,
    raises=AssertionError,
    reason='an encoder with no pretraining knows nothing of "him", which no gold gap has',
)
def test_a_tiny_teacher_skips_a_word_that_no_gap_had(teach, list_model, tmp_path):
    teach("--save", tmp_path, "--base", list_model)
    doc = pipeline_with(model=str(tmp_path))("She picked him up at the post office. ")
    assert members(doc) == ["picked up", "post office"]


def test_a_recipe_makes_a_model_that_credits_its_sources(encoder, tmp_path):
    from spacy_mwe_context.training.recipe import follow_recipe

    shutil.copytree(DEMO, tmp_path / "data")
    tuning = {"encoder": str(encoder), "layers": None, "epochs": 1, "most_words": 500}
    recipe = {
        "lang": "en",
        "credits": {"license": "CC0"},
        "teacher": tuning,
        **dict.fromkeys(("corpus", "teacher_corpus"), ("*.txt",)),
        **dict.fromkeys(("gold", "teacher_gold"), ("train.cupt",)),
        "lexicon": ["lexicon.tsv"],
        "teacher_words": 50,
    }
    follow_recipe(
        write(tmp_path / "a.json", json.dumps(recipe)), tmp_path / "data", tmp_path / "en"
    )
    meta = json.loads((tmp_path / "en/model/meta.json").read_text("utf-8"))
    assert (meta["license"], meta["trained_on"]["model_labelled"]) == ("CC0", ["labelled.cupt"])
    assert members(pipeline_with(model=str(tmp_path / "en/model"))("A post office.")) == [
        "post office"
    ]
