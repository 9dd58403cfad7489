import pickle

import pytest
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.model_selection import GridSearchCV
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline
from support import members, pipeline_with

from spacy_mwe_context import MweError, Phraser

TEXTS = [
    "The yaw bearing is worn, as well as the yaw motor.",
    "We fixed the yaw bearings with a torque adapter.",
    "A torque adapter fits the yaw motor.",
    "Take the yaw bearing out.",
]
NEW = "Two yaw-bearings as well as a credit card\nare here."


@pytest.fixture(scope="module")
def phraser():
    return Phraser().fit(iter(TEXTS))


def test_it_merges_the_corpus_terms_and_content_expressions(phraser):
    assert set(phraser.terms_) == {"yaw bearing", "yaw motor", "torque adapter"}
    merged = "Two yaw_bearings as well as a credit_card are here ."
    assert phraser.transform([NEW, None, "", "She gave it up"]) == [
        merged,
        "",
        "",
        "She gave it up",
    ]


@pytest.mark.parametrize(
    ("settings", "merged"),
    [
        ({"labels": ["FUNC"]}, "Two yaw - bearings as_well_as a credit card"),
        ({"base_forms": True, "joiner": "+"}, "Two yaw+bearing as well as a credit+card"),
        (
            {"keep_words": True},
            "Two yaw - bearings yaw_bearings as well as a credit card credit_card",
        ),
    ],
)
def test_settings(settings, merged, phraser):
    copy = pickle.loads(pickle.dumps(phraser)).set_params(**settings)
    assert copy.transform([NEW]) == [f"{merged} are here ."]


def test_it_saves_as_a_model(phraser, tmp_path):
    phraser.save(tmp_path / "model")
    doc = pipeline_with(model=str(tmp_path / "model"))("I need two torque adapters.")
    assert members(doc) == ["torque adapters"]
    assert (doc.spans["mwe"][0].id_, doc.spans["mwe"][0]._.mwe_listed) == ("torque adapter", False)


def test_grid_search_in_two_processes():
    pipeline = make_pipeline(Phraser(), CountVectorizer(), MultinomialNB())
    search = GridSearchCV(pipeline, {"phraser__top": [1]}, cv=2, n_jobs=2, error_score="raise")
    search.fit(TEXTS * 4, [0, 1] * 8)
    (term,) = search.best_estimator_[0].terms_
    assert term.replace(" ", "_") in search.best_estimator_[:-1].get_feature_names_out()


def test_a_language_without_a_model():
    texts = ["Det är en elektrisk ledning.", "Vi har en elektrisk ledning."]
    assert Phraser("sv").fit_transform(iter(texts))[0] == "Det är en elektrisk_ledning ."


def test_too_few_texts_still_merge_what_the_model_knows():
    with pytest.warns(UserWarning, match="too few"):
        assert Phraser().fit_transform(["I lost my credit card"]) == ["I lost my credit_card"]


def test_wrong_use(phraser):
    with pytest.raises(NotFittedError):
        clone(phraser).transform(TEXTS)
    with pytest.raises(MweError, match="not one text"):
        phraser.transform(TEXTS[0])
    with pytest.raises(MweError, match="No kind is named"):
        Phraser(labels=["nouns"]).fit(TEXTS)
