"""The component among spaCy's other parts and commands."""

import json
import warnings

import pytest
import spacy
from spacy.cli.debug_config import debug_config
from spacy.cli.evaluate import evaluate
from spacy.cli.train import train as spacy_train
from spacy.tokens import DocBin
from spacy.training import Example
from support import DEMO, ROOT, carried, members, pipeline_with, write

from spacy_mwe_context import MweError, annotate, evaluate_gold
from spacy_mwe_context.common.errors import MweWarning
from spacy_mwe_context.pipeline.factories import make_gold_corpus
from spacy_mwe_context.text.docs import sentences_of

TRAIN_CONFIG = ROOT / "configs/train.cfg"
TEXT = "Ann Lee picked it up in spite of the ice cream."


@pytest.fixture
def nlp(list_model):
    return pipeline_with(model=str(list_model), include=["pick something up"])


def with_entities(nlp, **place):
    ruler = nlp.add_pipe("entity_ruler", first=True)
    ruler.add_patterns([{"label": "PERSON", "pattern": "Ann Lee"}])
    nlp.add_pipe("merge_entities", **place)
    return nlp


def test_predict_changes_nothing_and_set_annotations_writes(nlp):
    component, docs = nlp.get_pipe("mwe_context"), [nlp.make_doc(text) for text in ("", TEXT)]
    predictions = component.predict(docs)
    assert [len(doc.spans) for doc in docs] == [0, 0]
    component.set_annotations(docs, predictions)
    assert list(map(members, docs)) == [[], ["picked up", "in spite of", "ice cream"]]


def test_a_retokeniser_works_before_the_component(nlp):
    expected = carried(nlp(TEXT))
    with_entities(nlp, before="mwe_context").add_pipe("merge_mwes")
    with warnings.catch_warnings(action="error"):
        doc = nlp(TEXT)
    assert doc[0].text == "Ann Lee"
    assert [span.text for span in doc.spans["mwe"]] == [row[0] for row in expected]


def test_a_retokeniser_after_the_component_is_noticed(nlp, tmp_path):
    with_entities(nlp, last=True)
    for run in (nlp, lambda text: list(nlp.pipe([text]))):
        with pytest.warns(MweWarning, match="'merge_entities' moves the spans .* before mwe_"):
            run(TEXT)
    nlp.to_disk(tmp_path)
    with pytest.raises(MweError, match="'merge_entities' moves the spans"):
        annotate(TEXT, pipeline=str(tmp_path))


@pytest.mark.parametrize("merged", [slice(0, 2), slice(3, 5), None])
def test_a_span_that_slid_off_its_words_says_so(merged, nlp):
    doc = nlp(TEXT)
    with doc.retokenize() as retokenizer:
        if merged:
            retokenizer.merge(doc[merged])
        else:
            retokenizer.split(doc[0], ["A", "nn"], heads=[doc[1], doc[1]])
    with pytest.raises(MweError, match="'pick something up' now lies on"):
        _ = doc.spans["mwe"][0]._.mwe_tokens


@pytest.mark.parametrize("is_set_first", [True, False])
def test_the_error_handler_is_called(is_set_first, list_model, monkeypatch):
    nlp, failed = spacy.blank("en"), []

    def handler(name, component, docs, error):
        failed.append((name, [doc.text for doc in docs], type(error)))

    nlp.set_error_handler(handler if is_set_first else spacy.util.raise_error)
    component = nlp.add_pipe("mwe_context", config={"model": str(list_model)})
    if not is_set_first:
        nlp.set_error_handler(handler)
    predict = component.predict
    monkeypatch.setattr(component, "predict", lambda docs: predict(docs) * (docs[0].text != "bad"))
    docs = nlp.pipe(["ice cream", "bad", "hot dog"], batch_size=1)
    assert list(map(members, docs)) == [["ice cream"], ["hot dog"]]
    assert nlp("bad").text == "bad"
    assert failed == [("mwe_context", ["bad"], ValueError)] * 2


def test_it_is_said_to_retokenize_only_when_it_merges(list_model):
    pipelines = [pipeline_with(model=str(list_model), merge=m) for m in (False, True, False)]
    summaries = [nlp.analyze_pipes()["summary"]["mwe_context"] for nlp in pipelines]
    assert [summary["retokenizes"] for summary in summaries] == [False, True, False]


@pytest.mark.parametrize(
    ("lang", "model", "cause"),
    [
        ("en", "nowhere", "no such model folder"),
        ("fi", None, "No model is packaged for the language 'fi'"),
    ],
)
def test_a_model_that_cannot_be_had_is_named_at_first_use(lang, model, cause):
    nlp = pipeline_with(lang, model=model)
    for use in (lambda: nlp("a"), lambda: list(nlp.pipe([])), nlp.initialize, nlp.to_bytes):
        with pytest.raises(MweError, match=cause):
            use()
    with pytest.raises(MweError, match=cause):
        annotate([], model=model, lang=lang)


def test_dollars_in_entries_survive_saving(list_model, tmp_path):
    text = "A US$ account, a $$ store and ice $ cream."
    config = {"include": ["US$ account", "$$ store", "ice $ cream"], "exclude": ["ice $ cream"]}
    nlp = pipeline_with(model=str(list_model), **config)
    expected = members(nlp(text))
    assert len(expected) == 2
    for _ in range(5):
        nlp.to_disk(tmp_path)
        nlp = spacy.load(tmp_path)
        assert members(nlp(text)) == expected


def test_an_entry_that_no_config_can_hold_is_refused_when_saving(list_model, tmp_path):
    with pytest.raises(MweError, match="for a variable"):
        pipeline_with(model=str(list_model), include=["${HOME} folder"]).to_disk(tmp_path)


@pytest.fixture(scope="module")
def saved(list_model, tmp_path_factory):
    nlp, folder = spacy.blank("en"), tmp_path_factory.mktemp("saved")
    lists = {"include": ["green door"], "exclude": ["ice cream"]}
    nlp.add_pipe("mwe_context", "own", config={"model": str(list_model), "spans_key": "k"} | lists)
    nlp.to_disk(folder)
    return folder


@pytest.mark.parametrize("option", ["--threshold", "--model", "--kind"])
def test_a_saved_pipeline_keeps_its_lists(option, saved, list_model, cli, tmp_path):
    value = {"--threshold": 0.5, "--model": list_model, "--kind": "NOUN"}[option]
    text = write(tmp_path / "a.txt", "A green door, ice cream, a hot dog and a red wall.")
    more = ["--include", write(tmp_path / "more.txt", "red wall")]
    out = cli("annotate", text, "--pipeline", saved, option, value, *more).out
    assert out == "A [green door], ice cream, a [hot dog] and a [red wall].\n"


def test_a_saved_pipeline_keeps_its_spans_key(saved, cli, tmp_path):
    text = write(tmp_path / "a.txt", "A green door.")
    shown = {"text": "green_door", "jsonl": '"green door"', "cupt": "\t1:", "html": "<mark>green"}
    for style, part in shown.items():
        merge = ["--merge"] * (style != "cupt")
        assert part in cli("annotate", text, "--pipeline", saved, "--format", style, *merge).out
    assert list(next(annotate("A green door.", pipeline=str(saved))).spans) == ["k"]
    assert evaluate_gold(DEMO / "dev.cupt", pipeline=str(saved))["f1"] > 0.5


@pytest.mark.parametrize("spans_key", ["sc", "mwe"])
def test_spacy_evaluate_prints_our_scores(spans_key, nlp, tmp_path, capsys):
    nlp.to_disk(tmp_path / "nlp")
    examples = list(make_gold_corpus(DEMO / "dev.cupt")(nlp))
    DocBin(docs=[example.reference for example in examples]).to_disk(tmp_path / "dev.spacy")
    evaluate(str(tmp_path / "nlp"), tmp_path / "dev.spacy", silent=False, spans_key=spans_key)
    printed = " ".join(capsys.readouterr().out.split())
    f1 = nlp.evaluate(examples)["mwe_f"]
    assert f1 > 0.5
    assert f"SPAN F {100 * f1:.2f}" in printed
    assert "NOUN" in printed


def test_the_training_config_is_whole(capsys):
    debug_config(TRAIN_CONFIG)
    assert "Config is valid" in capsys.readouterr().out


def trained(config, folder, **overrides):
    paths = {"paths.train": str(DEMO / "train.cupt"), "paths.dev": str(DEMO / "dev.cupt")}
    spacy_train(config, folder, overrides=paths | overrides)
    return folder / "model-best"


def test_spacy_train_fits_a_new_component(demo_stats, tmp_path):
    own = {"paths.statistics": str(demo_stats.path), "paths.lexicon": str(DEMO / "lexicon.tsv")}
    best = trained(TRAIN_CONFIG, tmp_path, **own)
    assert json.loads((best / "meta.json").read_text())["performance"]["mwe_f"] > 0.8
    packaged = ROOT / "spacy_mwe_context/packaged/en/arrays.npz"
    assert (best / "mwe_context/arrays.npz").read_bytes() != packaged.read_bytes()
    about = json.loads((best / "mwe_context/meta.json").read_text("utf-8"))
    assert not {"command", "description", "sources"} & set(about)
    learned_from = about["trained_on"]
    assert (learned_from["gold_sentences"], learned_from["lexicon"]) == (90, ["lexicon.tsv"])

    nlp = spacy.load(best, config={"paths.train": "long gone.cupt"})
    nlp.add_pipe("textcat_multilabel").add_label("food")
    with nlp.select_pipes(enable="textcat_multilabel"):
        nlp.initialize()
    assert "ice cream" in members(nlp(TEXT))


@pytest.mark.parametrize("is_frozen", [False, True])
def test_spacy_train_fits_a_sourced_component_unless_it_is_frozen(is_frozen, nlp, tmp_path):
    nlp.to_disk(tmp_path / "source")
    source = f"source = {json.dumps(str(tmp_path / 'source'))}"
    config = TRAIN_CONFIG.read_text("utf-8").replace('factory = "mwe_context"', source)
    frozen = {"training.frozen_components": ["mwe_context"] * is_frozen}
    with warnings.catch_warnings(action="error", category=MweWarning):
        best = trained(write(tmp_path / "a.cfg", config), tmp_path / "out", **frozen)
    before, after = (f / "mwe_context/arrays.npz" for f in (tmp_path / "source", best))
    assert (before.read_bytes() == after.read_bytes()) == is_frozen
    assert "picked up" in members(spacy.load(best)(TEXT))


def test_updating_on_marked_text_says_how_to_train(nlp):
    with pytest.warns(MweWarning, match="train_sourced"):
        nlp.update([Example(nlp.make_doc(TEXT), nlp(TEXT))])


def test_partly_marked_text_reaches_spacy_train_as_it_is(nlp, tmp_path):
    rows = ["break\t1:NotMWE", "the\t_", "ice\t1", "up\t*"]
    cupt = "".join(f"{number}\t{row}\n" for number, row in enumerate(rows, 1))
    path = write(tmp_path / "a.cupt", "# global.columns = ID FORM PARSEME:MWE\n" + cupt)
    (example,) = make_gold_corpus(path)(nlp)
    (sentence,) = sentences_of(example.reference, "mwe")
    assert (sentence.expressions, sentence.unjudged) == ([], {1})
    assert [mark.members for mark in sentence.non_expressions] == [(0, 2)]
