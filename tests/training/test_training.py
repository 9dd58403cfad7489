import re

import pytest
from support import DEMO, carried, members, pipeline_with, write

from spacy_mwe_context import MweError, build, evaluate_gold, train

GOLD, LEXICON, LABELS = DEMO / "train.cupt", DEMO / "lexicon.tsv", DEMO / "labels.tsv"


def trained(stats, folder, **sources):
    train(stats, folder, **sources)
    return pipeline_with(model=str(folder))


@pytest.mark.parametrize("features", ["extended", "paper"])
def test_labels_alone(features, demo_stats, tmp_path):
    nlp = trained(demo_stats, tmp_path, labels=LABELS, features=features)
    doc = nlp("He was one of the few with credit cards.")
    assert [(span.id_, span.label_) for span in doc.spans["mwe"]] == [("credit card", "MWE")]


def test_a_list_alone_finds_inflections_and_fills_placeholders(list_model):
    doc = pipeline_with(model=str(list_model))("She made up her mind about TRAFFIC JAMS.")
    assert [(text, base, kind) for text, _, _, base, kind in carried(doc)] == [
        ("made up her mind", "make up one's mind", "VERB"),
        ("TRAFFIC JAMS", "traffic jam", "NOUN"),
    ]


@pytest.mark.parametrize(
    "sources", [{}, {"lexicon": LEXICON}, {"lexicon": LEXICON, "model_labelled": GOLD}]
)
def test_gold_text_teaches_gaps(sources, demo_stats, tmp_path):
    nlp = trained(demo_stats, tmp_path, gold=GOLD, **sources)
    assert members(nlp("The nurse picked him up at the post office.")) == [
        "picked up",
        "post office",
    ]
    assert evaluate_gold(DEMO / "dev.cupt", model=tmp_path)["f1"] > 0.8


def test_a_file_of_verbs_alone_does_not_teach_that_nouns_are_wrong(demo_stats, tmp_path):
    def verbs_only(sentence):
        for number in re.findall(r"\t(\d+):(?!VERB)", sentence):
            sentence = re.sub(rf"(?m)\t{number}(:\w+)?$", "\t*", sentence)
        return sentence

    sentences = GOLD.read_text("utf-8").split("\n\n")
    partial = write(tmp_path / "verbs.cupt", "\n\n".join(map(verbs_only, sentences * 4)))
    for name, gold in {"alone": [partial], "beside": [GOLD, partial]}.items():
        summary = train(demo_stats, tmp_path / name, gold=gold, lexicon=LEXICON)
        assert summary["partly_marked"] == ["verbs.cupt"]
        doc = pipeline_with(model=str(tmp_path / name))("He picked it up at the post office.")
        assert members(doc) == ["picked up", "post office"]


def test_training_learns_from_a_pipelines_tags(sm, demo_stats, tmp_path):
    train(demo_stats, tmp_path, gold=GOLD, lexicon=LEXICON, pipeline="en_core_web_sm")
    sm.add_pipe("mwe_context", config={"model": str(tmp_path)})
    text = "The nurse picked him up at the post office."
    with_tags, without = sm(text), pipeline_with(model=str(tmp_path))(text)
    assert members(with_tags) == members(without) == ["picked up", "post office"]
    unfamiliar = "The tired clerk looked the old sheets over, in view of a coming storm."
    every_score = {"model": str(tmp_path), "threshold": 0.0}
    sm.replace_pipe("mwe_context", "mwe_context", config=every_score)
    assert carried(sm(unfamiliar)) != carried(pipeline_with(**every_score)(unfamiliar))


def test_training_is_repeatable(demo_stats, tmp_path):
    for name in "ab":
        train(demo_stats, tmp_path / name, gold=GOLD, lexicon=LEXICON)
    assert (tmp_path / "a/meta.json").read_bytes() == (tmp_path / "b/meta.json").read_bytes()


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ("ice cream\t1\npost office\t1\nof course\t1", "only one class"),
        ("purple tiger\t1\ngreen lion\t0", "none of the 2 labels"),
        ("ice cream\tmaybe", "line 2"),
    ],
)
def test_bad_labels_leave_the_earlier_model_whole(rows, cause, demo_stats, tmp_path):
    train(demo_stats, tmp_path / "model", labels=LABELS)
    before = {path.name: path.read_bytes() for path in (tmp_path / "model").iterdir()}
    labels = write(tmp_path / "a.tsv", f"expression\tlabel\n{rows}")
    with pytest.raises(MweError, match=cause):
        train(demo_stats, tmp_path / "model", labels=labels)
    assert before == {path.name: path.read_bytes() for path in (tmp_path / "model").iterdir()}


def test_something_to_learn_from_is_needed(demo_stats, tmp_path):
    with pytest.raises(MweError, match="nothing to learn from"):
        train(demo_stats, tmp_path)


@pytest.fixture(scope="module")
def french_model(shared, tmp_path_factory):
    data, folder = shared / "data", tmp_path_factory.mktemp("french")
    stats = build(data / "corpus/fr", folder / "stats", lang="fr")
    gold = data / "gold/fr/sequoia-train.cupt"
    train(stats, folder / "model", gold=gold, lexicon=data / "lexicons/fr")
    return folder / "model"


def french_spans(model):
    doc = pipeline_with("fr", model=str(model))("Il s'agit du chiffre d'affaires.")
    return [span.text for span in doc.spans["mwe"]]


def test_french_reaches_its_published_accuracy(french_model, shared):
    assert evaluate_gold(shared / "data/gold/fr/sequoia-dev.cupt", model=french_model)["f1"] > 0.75
    assert "Il s'agit" in french_spans(french_model)


def test_chiffre_d_affaires(french_model):
    assert "chiffre d'affaires" in french_spans(french_model)


def test_a_base_model_takes_labels_that_its_corpus_lacks(demo_stats, list_model, tmp_path):
    labels = write(tmp_path / "a.tsv", "expression\tlabel\npurple tiger\t1\ncredit card\t0")
    nlp = trained(demo_stats, tmp_path / "model", base=list_model, labels=labels)
    assert members(nlp("Two purple tigers with a credit card.")) == ["purple tigers"]


def test_a_term_that_occurs_once_leaves_an_idiom_whole(demo_stats, tmp_path):
    nlp = trained(demo_stats, tmp_path / "model", base="en", labels=LABELS)
    assert members(nlp("They took good care of me.")) == ["took care of"]
    assert members(nlp("It needs good care.")) == ["good care"]


def test_a_pipeline_needs_gold_text(demo_stats, tmp_path):
    with pytest.raises(MweError, match=r"--pipeline .* --gold"):
        train(demo_stats, tmp_path, lexicon=LEXICON, pipeline="en_core_web_sm")
