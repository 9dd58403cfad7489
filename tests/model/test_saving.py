import shutil

import pytest
from support import pipeline_with

from spacy_mwe_context import MweError
from spacy_mwe_context.languages.dictionary import Dictionary
from spacy_mwe_context.model.saving import SavedModel

HARMS = {
    "cut arrays": ("arrays.npz", lambda data: data[:-20], "damaged"),
    "altered arrays": ("arrays.npz", lambda data: data[:99] + b"??" + data[101:], "damaged"),
    "cut meta": ("meta.json", lambda data: data[:50], "damaged"),
    "altered meta": ("meta.json", lambda data: data.replace(b"0.5", b"0.1"), "altered"),
    "newer": ("meta.json", lambda data: data.replace(b'version": 2', b'version": 99'), "Upgrade"),
    "other meta": ("meta.json", lambda data: b"[]", "isn't a model"),
}


@pytest.mark.parametrize("harm", HARMS)
def test_a_harmed_model_is_refused(harm, list_model, tmp_path):
    name, change, cause = HARMS[harm]
    folder = shutil.copytree(list_model, tmp_path / "model")
    (folder / name).write_bytes(change((folder / name).read_bytes()))
    with pytest.raises(MweError, match=cause):
        nlp = pipeline_with(model=str(folder))
        assert harm == "other meta", "a folder that says it is a model is refused at once"
        nlp("A text.")


def test_a_language_without_a_model_is_told_how_to_build_one():
    with pytest.raises(MweError, match=r"mwe-context build CORPUS --lang sv.*mwe-context train"):
        pipeline_with("sv")("En mening.")


def test_a_model_of_another_language_is_refused(list_model):
    with pytest.raises(MweError, match="for the language 'en'"):
        pipeline_with("de", model=str(list_model))


def test_a_changed_dictionary_gives_a_warning(list_model, monkeypatch):
    monkeypatch.setattr(Dictionary, "lemma", lambda _, word: word)
    with pytest.warns(UserWarning, match="another stem .* Install simplemma 2"):
        SavedModel.read(list_model).load()
